"""The notebook that the launcher opens: the user's own copy of the explorer, or of a lesson."""

import json
import os
from functools import partial
from pathlib import Path
from typing import Any

from rt_explorer.cli.opening import open_bookmarks
from rt_explorer.cli.python_files import lines_that_run
from rt_explorer.files import free_name, shipped, user_path
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.writing import write_text

SHIPPED_CALL = "explorer = rt.explore()"


def own_copy(name: str, notebook: dict[str, Any]) -> Path:
    """A copy under a name that is free. An earlier copy serves again if no cell was changed."""
    path = free_name(_writable_folder() / f"{name}.ipynb", partial(_has_the_cells_of, notebook))
    if not path.exists():
        write_text(path, json.dumps(notebook, indent=1))
    return path


def _has_the_cells_of(notebook: dict[str, Any], path: Path) -> bool:
    def sources(cells: list[dict[str, Any]]) -> list[str]:
        return ["".join(cell["source"]) for cell in cells if cell["source"]]

    try:
        return sources(_read(path)["cells"]) == sources(notebook["cells"])
    except (OSError, ValueError, LookupError, TypeError):
        return False


def explorer_notebook(
    source: str, settings: list[str], conventions: str | None, shaders: Path | None
) -> tuple[str, dict[str, Any]]:
    """The scene is opened here first, so that a fault in it is told at the command line."""
    from rt_explorer.formats.loading import load
    from rt_explorer.formats.settings import parse_setting
    from rt_explorer.lecture.bookmark_file import is_bookmarks

    open_bookmarks(source, settings, conventions, shaders)
    if is_bookmarks(source) and (settings or conventions):
        raise SceneError("bookmarks open for editing as they were saved; leave out the changes")
    lines = lines_that_run(shaders)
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


def lessons() -> dict[str, Path]:
    files = sorted(shipped("notebooks").glob("*.ipynb"))
    return {file.stem: file for file in files if file.stem != "explorer"}


def lesson_notebook(wanted: str) -> tuple[str, dict[str, Any]]:
    """Any part of a lesson's name will do, if only one has it."""
    known = lessons()
    fitting = [name for name in known if wanted.lower() in name]
    if len(fitting) != 1:
        raise SceneError(unknown("lesson", wanted, fitting or known))
    return fitting[0], _read(known[fitting[0]])


def _read(path: Path) -> dict[str, Any]:
    notebook: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    return notebook


def _located(file_or_name: str) -> str:
    """The notebook may be in another folder, so files are named in full."""
    path = user_path(file_or_name)
    return str(path.absolute() if path.suffix or len(path.parts) > 1 else file_or_name)


def _writable_folder() -> Path:
    if os.access(".", os.W_OK):
        return Path.cwd()
    from platformdirs import user_data_path

    return user_data_path("rt-explorer", ensure_exists=True)
