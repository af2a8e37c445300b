"""`rt-explorer [SCENE]`: JupyterLab, open on a running explorer."""

import json
import os
import subprocess
import sys
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

from rt_explorer.cli import options
from rt_explorer.cli.opening import open_bookmarks
from rt_explorer.files import shipped, user_path
from rt_explorer.scene.errors import SceneError, unknown

COMPILE = "from rt_explorer.rendering.render import *; tracer_is_cached() or warm_up()"
SHIPPED_CALL = "explorer = rt.explore()"


def launch(
    source: options.SceneArgument = "default",
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
    shaders: options.ShadersOption = None,
    lesson: Annotated[
        str | None,
        typer.Option(metavar="NAME", help='Open a lesson instead; "list" names them all.'),
    ] = None,
    port: options.PortOption = None,
    browser: options.BrowserOption = True,
) -> None:
    """Open the explorer in JupyterLab. This is what runs when no command is named."""
    if lesson == "list":
        print("\n".join(_lessons()))
        return
    if lesson is None:
        name, notebook = _explorer_notebook(source, settings or [], conventions, shaders)
    else:
        name, notebook = _lesson_notebook(lesson)
    copy = copy_notebook(notebook, name, _writable_folder())

    # -P keeps the user's own files from standing in for modules.
    compiler = subprocess.Popen([sys.executable, "-P", "-c", COMPILE], stderr=subprocess.DEVNULL)
    try:
        from rt_explorer.cli.lab_server import serve

        serve(copy, port, browser)
    finally:
        compiler.kill()
        compiler.wait()


def copy_notebook(notebook: dict[str, Any], name: str, folder: Path) -> Path:
    """A copy under a name that is free. An earlier copy serves again if no cell was changed."""
    for number in count(1):
        path = folder / (f"{name}-{number}.ipynb" if number > 1 else f"{name}.ipynb")
        try:
            with path.open("x", encoding="utf-8") as file:
                json.dump(notebook, file, indent=1)
            break
        except FileExistsError:
            if _has_the_cells_of(notebook, path):
                break
    return path


def _has_the_cells_of(notebook: dict[str, Any], path: Path) -> bool:
    def sources(cells: list[dict[str, Any]]) -> list[str]:
        return ["".join(cell["source"]) for cell in cells if cell["source"]]

    try:
        return sources(_read(path)["cells"]) == sources(notebook["cells"])
    except (OSError, ValueError, LookupError, TypeError):
        return False


def _explorer_notebook(
    source: str, settings: list[str], conventions: str | None, shaders: Path | None
) -> tuple[str, dict[str, Any]]:
    """The scene is opened here first, so that a fault in it is told at the command line."""
    from rt_explorer.formats.loading import load
    from rt_explorer.formats.settings import parse_setting
    from rt_explorer.lecture.bookmark_file import is_bookmarks

    open_bookmarks(source, settings, conventions, shaders)
    if is_bookmarks(source) and (settings or conventions):
        raise SceneError("bookmarks open for editing as they were saved; leave out the changes")
    lines = [f"import runpy\nrunpy.run_path({_located(shaders)!r})"] if shaders else []
    opened = load(source) if settings else None
    changes = ["{!r}: {!r}".format(*parse_setting(opened, each)) for each in settings if opened]
    if conventions:
        changes.append(f"'conventions': rt.load_conventions({_located(conventions)!r})")
    scene = repr(_located(source))
    if changes:
        lines.append(f"scene = rt.load({scene}).update({{{', '.join(changes)}}})")
    lines.append(f"explorer = rt.explore({'scene' if changes else scene})")

    notebook = _read(shipped("notebooks") / "explorer.ipynb")
    first = notebook["cells"][0]
    first["source"] = "".join(first["source"]).replace(SHIPPED_CALL, "\n".join(lines))
    return "explorer" if source == "default" else f"explorer-{Path(source).stem}", notebook


def _lessons() -> dict[str, Path]:
    files = sorted(shipped("notebooks").glob("*.ipynb"))
    return {file.stem: file for file in files if file.stem != "explorer"}


def _lesson_notebook(wanted: str) -> tuple[str, dict[str, Any]]:
    """Any part of a lesson's name will do, if only one has it."""
    lessons = _lessons()
    fitting = [name for name in lessons if wanted.lower() in name]
    if len(fitting) != 1:
        raise SceneError(unknown("lesson", wanted, fitting or lessons))
    return fitting[0], _read(lessons[fitting[0]])


def _read(path: Path) -> dict[str, Any]:
    notebook: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    return notebook


def _located(file_or_name: str | Path) -> str:
    """The notebook may be in another folder, so files are named in full."""
    path = user_path(file_or_name)
    return str(path.absolute() if path.suffix or len(path.parts) > 1 else file_or_name)


def _writable_folder() -> Path:
    if os.access(".", os.W_OK):
        return Path.cwd()
    from platformdirs import user_data_path

    return user_data_path("rt-explorer", ensure_exists=True)
