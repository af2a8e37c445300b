"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

import rt_explorer as rt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run_from_top_to_bottom(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    opened, explore = [], rt.explore

    def remembered(*arguments, **keywords):
        opened.append(explore(*arguments, **keywords))
        return opened[-1]

    monkeypatch.setattr(rt, "explore", remembered)
    # From a file, as in a notebook, so that messages can quote a line of the example.
    script = tmp_path / "examples.py"
    script.write_text("\n".join(examples(page)), encoding="utf-8")
    try:
        exec(compile(script.read_text(encoding="utf-8"), script, "exec"), {"__name__": "examples"})
    finally:
        for explorer in opened:
            explorer.close()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
