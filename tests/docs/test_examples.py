"""The manual's examples run, and print what their pages show."""

import re
import shlex

import pytest
import typer

import rt_explorer as rt
from rt_explorer.cli.app import DEFAULT_COMMAND, app
from tests.docs.examples import blocks, check_page
from tests.docs.pages import each_page


@pytest.fixture
def closing_explorers(monkeypatch):
    opened, explore = [], rt.explore

    def remembered(*arguments, **keywords):
        opened.append(explore(*arguments, **keywords))
        return opened[-1]

    monkeypatch.setattr(rt, "explore", remembered)
    yield
    for explorer in opened:
        explorer.close()


@each_page
def test_the_examples_print_what_the_page_shows(page, tmp_path, closing_explorers):
    check_page(page, tmp_path)


@each_page
def test_the_commands_that_are_not_run_have_only_real_options(page):
    program = typer.main.get_command(app)
    scripts = "".join(block.text for block in blocks(page) if block.kind == "sh")
    for line in re.findall(r"(?m)^rt-explorer (.*)", scripts.replace("\\\n", "")):
        words = shlex.split(line.partition(" -- ")[0], comments=True) or [DEFAULT_COMMAND]
        command = program.commands.get(words[0], program.commands[DEFAULT_COMMAND])
        parameters = *program.params, *command.params
        real = {
            "--help",
            *(name for each in parameters for name in each.opts + each.secondary_opts),
        }
        assert {word for word in words if re.fullmatch(r"--?[a-z][a-z-]*", word)} <= real, line


@pytest.mark.parametrize(
    "text",
    [
        "```python\nprint(1 + 1)\n```\n```text\n3\n```",
        "```python\nprint('not shown')\n```",
        "```python\nsilent = True\n```\n```text\nshown\n```",
        "```python\nprint('one two three')\n```\n```text\none ... four\n```",
        "```console\n$ echo two\nthree\n```",
        "```console\n$ rt-explorer --version\nrt-explorer 0.0.0\n```",
        "```console\n$ rt-explorer render absent.toml\n...\n```",
    ],
)
def test_a_page_that_shows_other_output_fails(text, tmp_path):
    (page := tmp_path / "page.md").write_text(text + "\n", encoding="utf-8")
    with pytest.raises(pytest.fail.Exception, match=r"page\.md, line 1.* shows"):
        check_page(page, tmp_path)
