"""The notebook that the launcher opens: a copy of one of ours, or the user's own."""

import json
import re
from pathlib import Path
from typing import Any

from rt_explorer.cli.opening import open_bookmarks, open_scene
from rt_explorer.cli.python_files import lines_that_run
from rt_explorer.files import free_name, shipped, user_path
from rt_explorer.lecture.bookmark_names import names_bookmarks
from rt_explorer.scene.errors import SceneError
from rt_explorer.writing import can_write_in, write_text

SHIPPED_CALL = "explorer = rt.explore()"


def own_copy(name: str, notebook: dict[str, Any]) -> Path:
    """A copy under a name that is free. An earlier copy serves again if no cell was changed."""
    wanted = writable_folder() / f"{name}.ipynb"
    path = free_name(wanted, lambda each: _sources_in(each) == _sources(notebook))
    if not path.exists():
        write_text(path, json.dumps(notebook, indent=1))
    if edited := edited_copies(name, notebook):
        print(f"Opening {path.name}. Your earlier work is still in {edited[0].name}.")
    return path


def edited_copies(name: str, notebook: dict[str, Any]) -> list[Path]:
    """The copies whose cells were changed, with the one saved last in front."""
    numbered = re.compile(rf"{re.escape(name)}(-\d+)?\.ipynb")
    copies = [each for each in writable_folder().iterdir() if numbered.fullmatch(each.name)]
    edited = [each for each in copies if _sources_in(each) not in (None, _sources(notebook))]
    return sorted(edited, key=lambda each: each.stat().st_mtime_ns, reverse=True)


def _sources(notebook: dict[str, Any]) -> list[str]:
    return ["".join(cell["source"]) for cell in notebook["cells"] if cell["source"]]


def _sources_in(path: Path) -> list[str] | None:
    """None if the file is no notebook."""
    try:
        return _sources(_read(path))
    except (OSError, ValueError, LookupError, TypeError):
        return None


def explorer_notebook(
    source: str, settings: list[str], conventions: str | None, shaders: Path | None
) -> tuple[str, dict[str, Any]]:
    """The scene is opened here first, so that a fault in it is told at the command line."""
    from rt_explorer.formats.loading import load
    from rt_explorer.formats.settings import parse_setting

    if not names_bookmarks(source):
        open_scene(source, settings, conventions, shaders=shaders)
    elif settings or conventions:
        raise SceneError("bookmarks open for editing as they were saved; leave out the changes")
    else:
        open_bookmarks(source, None, None, shaders)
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


def users_notebook(name: str) -> Path:
    from rt_explorer.formats.reading import reading

    with reading(path := user_path(name)):
        if _sources_in(path) is None:
            raise SceneError("is not a Jupyter notebook")
    return path.resolve()


def _read(path: Path) -> dict[str, Any]:
    notebook: dict[str, Any] = json.loads(path.read_bytes())
    return notebook


def _located(file_or_name: str) -> str:
    """The notebook may be in another folder, so files are named in full."""
    path = user_path(file_or_name)
    return str(path.absolute() if path.suffix or len(path.parts) > 1 else file_or_name)


def writable_folder() -> Path:
    if can_write_in(Path.cwd()):
        return Path.cwd()
    from platformdirs import user_data_path

    return user_data_path("rt-explorer", ensure_exists=True)
