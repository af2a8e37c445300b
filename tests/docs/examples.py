"""Runs a page's examples, and compares what they print with what the page shows.

docs/CONTRIBUTING.md says how examples are written.
"""

import doctest
import io
import os
import re
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest

from rt_explorer.cli.app import main
from rt_explorer.cli.terminal import BAD_INPUT
from tests.docs.pages import ROOT, tokens

INSTRUCTION = re.compile(r"(?s)<!-- (setup|file):?\s(.*?)-->")


class Block(NamedTuple):
    kind: str
    """A fence's language, or "setup" or "file" for a comment that starts with that word."""
    text: str
    line: int


def blocks(page):
    for token in tokens(page):
        if token.type == "fence":
            yield Block(token.info.strip(), token.content, token.map[0] + 1)
        elif token.type == "html_block" and (comment := INSTRUCTION.match(token.content)):
            yield Block(*comment.groups(), token.map[0] + 1)


def compare(shown, printed, place, may_shorten=True):
    flags = doctest.NORMALIZE_WHITESPACE | (doctest.ELLIPSIS if may_shorten else 0)
    shown, printed = (each.replace(os.sep, "/") for each in (shown, printed))
    if not doctest.OutputChecker().check_output(shown, printed, flags):
        pytest.fail(f"{place} shows:\n{shown}\nbut it prints:\n{printed}", pytrace=False)


def run_python(block, namespace):
    # From a file, as in a notebook, so that messages can quote a line of the example.
    script = Path(f"../line-{block.line}.py").resolve()
    script.write_text(block.text, encoding="utf-8")
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile(block.text, script, "exec"), namespace)
    return printed.getvalue()


def run_command(command):
    """Its exit status, and what it prints. Our own command runs in this process, to save time."""
    program, *arguments = shlex.split(command, comments=True)
    if program == "rt-explorer":
        printed = io.StringIO()
        with redirect_stdout(printed), redirect_stderr(printed), pytest.raises(SystemExit) as end:
            main(arguments)
        return end.value.code, printed.getvalue()
    output = subprocess.check_output(command, shell=True, stderr=subprocess.STDOUT, text=True)
    return 0, output


def check_session(block, place):
    before, *exchanges = re.split(r"(?m)^\$ ", block.text.replace("\\\n", ""))
    assert not before, f'{place}: a console block starts with "$ "'
    for exchange in exchanges:
        command, shown = exchange.split("\n", 1)
        status, printed = run_command(command)
        # Or "..." could hide that the command was refused.
        compare(shown, printed, f"{place}: {command}", may_shorten=status != BAD_INPUT)


def check_page(page, folder):
    (work := folder / "work").mkdir()
    namespace = {"__name__": "examples", "ROOT": ROOT}
    waiting = list(blocks(page))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(work)
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        while waiting:
            block = waiting.pop(0)
            place = f"{page.name}, line {block.line}"
            if block.kind == "file":
                (file := Path(block.text.strip())).parent.mkdir(parents=True, exist_ok=True)
                file.write_text(waiting.pop(0).text, encoding="utf-8")
            elif block.kind == "setup":
                run_python(block, namespace)
            elif block.kind == "python":
                shown = waiting[0].text if waiting and waiting[0].kind == "text" else ""
                compare(shown, run_python(block, namespace), place)
            elif block.kind == "console":
                check_session(block, place)
