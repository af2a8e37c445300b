"""The .bookmarks file: TOML that holds all that its bookmarks need.

Each bookmark names one of the file's scenes, and may `set` some of its values. The scenes name
their meshes and pictures in turn, so each is held once, both in the file and once it is loaded.
"""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from rt_explorer.files import FilePath, user_path
from rt_explorer.formats.conventions_file import without_version
from rt_explorer.formats.embedding import insert_assets
from rt_explorer.formats.outside_files import marking_outside
from rt_explorer.formats.reading import parse_toml, read_text, reading
from rt_explorer.formats.toml.reader import scene_from_data
from rt_explorer.lecture.bookmark_names import SUFFIX, names_bookmarks, shipped_bookmarks
from rt_explorer.lecture.bookmark_writer import VERSION, file_text
from rt_explorer.lecture.bookmarks import Bookmark, Bookmarks
from rt_explorer.scene.errors import SceneError, inside, unknown
from rt_explorer.scene.scene import Scene

SECTIONS = "title", "bookmarks", "scenes", "assets"

BookmarksLike = Bookmarks | list[Bookmark] | FilePath


def is_bookmarks(given: object) -> bool:
    """Whether this is a demonstration, its file or its bare name, and so not a scene."""
    if isinstance(given, str | PathLike):
        return names_bookmarks(given)
    return isinstance(given, Bookmarks)


def as_bookmarks(given: BookmarksLike) -> Bookmarks:
    if isinstance(given, Bookmarks):
        return given
    return Bookmarks(given) if isinstance(given, list | tuple) else load_bookmarks(given)


def load_bookmarks(path: FilePath) -> Bookmarks:
    """Read `Bookmarks` from a .bookmarks file, or load a built-in demonstration by its name."""
    file = user_path(path)
    if not is_bookmarks(path):
        examples = ", ".join(shipped_bookmarks())
        raise SceneError(f"should be a {SUFFIX} file, or a built-in example: {examples}", str(path))
    file = shipped_bookmarks().get(str(path).lower(), file)
    with reading(file):
        bookmarks = bookmarks_from_text(read_text(file), file.parent)
        if not bookmarks:
            raise SceneError("has no bookmarks; start each with [[bookmarks]]")
        return bookmarks


def bookmarks_to_text(bookmarks: Bookmarks, folder: Path, *, name_files: bool = False) -> str:
    """The text of a .bookmarks file in `folder`. With `name_files`, meshes and pictures that are
    still in their files are named and not embedded."""
    return file_text(bookmarks, bookmarks.title, folder, name_files)


def bookmarks_from_text(text: str, folder: Path) -> Bookmarks:
    """What a .bookmarks file in `folder` holds, if this is its text."""
    data = without_version(parse_toml(text), VERSION)
    if strangers := [name for name in data if name not in SECTIONS]:
        raise SceneError(unknown("field", strangers[0], SECTIONS))
    stored = _table(data.get("scenes", {}), "scenes")
    insert_assets(stored, _table(data.get("assets", {}), "assets"))
    scenes, steps = {}, []
    for name, given in stored.items():
        with inside("scenes", name):
            scenes[name] = scene_from_data(given, folder)
    if not isinstance(listed := data.get("bookmarks", []), list):
        raise SceneError("should be a list; start each with [[bookmarks]]", "bookmarks")
    for number, given in enumerate(listed, 1):
        try:
            steps.append(_bookmark(_table(given), scenes, folder))
        except SceneError as error:
            raise SceneError(str(error), f"bookmark {number}") from None
    return Bookmarks(steps, data.get("title", ""))


def _table(given: Any, where: str = "") -> dict[str, Any]:
    if not isinstance(given, dict):
        raise SceneError(f"should be a table, not {given!r:.40}", where)
    return given


def _bookmark(fields: dict[str, Any], scenes: dict[str, Scene], folder: Path) -> Bookmark:
    if (name := str(fields.pop("scene", ""))) not in scenes:
        raise SceneError(unknown("scene", name, scenes))
    with inside("set"):
        scene = scenes[name].update(dict(_by_path(_table(fields.pop("set", {})))))
    scene = marking_outside(scene, folder)  # A change can name a picture too.
    if "sweep" in fields:
        fields["sweep"] = dict(_by_path(_table(fields["sweep"], "sweep")))
    return Bookmark(scene=scene, **fields)


def _by_path(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Without its quotes, TOML reads `camera.aperture = 0.1` as a table inside a table."""
    for key, value in table.items():
        if isinstance(value, dict) and value and "type" not in value and "." not in key:
            yield from ((f"{key}.{path}", inner) for path, inner in _by_path(value))
        else:
            yield key, value
