"""The `rt-explorer` command. Each subcommand imports what is slow only when it runs."""

import re
import sys
import warnings
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Annotated, Any

import typer

from rt_explorer.cli.assignment import assignment
from rt_explorer.cli.autograde import autograde
from rt_explorer.cli.check import check
from rt_explorer.cli.convert import convert
from rt_explorer.cli.diagnose import diagnose
from rt_explorer.cli.divergence import divergence
from rt_explorer.cli.doctor import doctor
from rt_explorer.cli.exercises import exercises
from rt_explorer.cli.grade import grade
from rt_explorer.cli.handout import handout
from rt_explorer.cli.inspect import inspect, trace
from rt_explorer.cli.launch import launch
from rt_explorer.cli.learn import learn
from rt_explorer.cli.numbers import numbers
from rt_explorer.cli.present import present
from rt_explorer.cli.render import render
from rt_explorer.cli.sweep import sweep
from rt_explorer.cli.terminal import BAD_INPUT, complain, expanded, redirect_as_utf8
from rt_explorer.cli.test import test
from rt_explorer.files import shipped
from rt_explorer.garbage import collect_seldom
from rt_explorer.scene.errors import SceneError

COMMANDS: list[Callable[..., Any]] = [
    launch,
    render,
    inspect,
    trace,
    sweep,
    present,
    handout,
    exercises,
    test,
    diagnose,
    divergence,
    check,
    numbers,
    convert,
    learn,
    assignment,
    grade,
    autograde,
    doctor,
]
# What follows "--" is a student's command, which these find in their context's `obj`.
TAKE_A_COMMAND = "test", "assignment", "autograde"
DEFAULT_COMMAND = "launch"

app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in COMMANDS:
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("rt-explorer", version("rt-explorer"))
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """A Whitted ray tracer to learn from.

    With no command, `rt-explorer [SCENE]` opens the explorer in JupyterLab.
    """


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    complain(f"warning: {message}")


def _is_a_command(word: str) -> bool:
    """Or a misspelt one, which typer will correct; but not a scene with a similar name."""
    own_words = [*(command.__name__ for command in COMMANDS), "-h", "--help", "--version"]
    if word in own_words:
        return True
    is_scene = "." in word or word in (file.stem for file in shipped("scenes").iterdir())
    return not is_scene and bool(get_close_matches(word, own_words, cutoff=0.8))


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words[:1] in (["help"], ["version"]):
        words = [*words[1:], f"--{words[0]}"]
    if not words or not _is_a_command(words[0]):
        words.insert(0, DEFAULT_COMMAND)
    student_command: list[str] = []
    if words[0] in TAKE_A_COMMAND and "--" in words:
        words, student_command = words[: words.index("--")], words[words.index("--") + 1 :]
    if sys.platform == "win32":
        words = [each for word in words for each in expanded(word)]
    # The parser would take a negative number for an option, unless a space comes before it.
    words = [re.sub(r"^-\d+$", r" \g<0>", word) for word in words]
    redirect_as_utf8()
    collect_seldom()
    # jsonschema, which Jupyter imports, would spend 2 s on a grammar that none of its schemas uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    with warnings.catch_warnings():
        warnings.showwarning = _show_warning
        warnings.filterwarnings("ignore", ".*decompression bomb")  # Our own limit is lower.
        try:
            app(words, prog_name="rt-explorer", obj=student_command)
        except (SceneError, OSError) as error:
            message = str(error)
            if isinstance(error, OSError) and error.filename:
                message = f"{error.filename}: {error.strerror}"
            complain(message)
            sys.exit(BAD_INPUT)
        except MemoryError:
            complain("there is not enough memory for this job; try a smaller picture or scene")
            sys.exit(BAD_INPUT)
