"""Writing the .bookmarks file, which `bookmark_file` describes and reads."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rt_explorer.files import FilePath, output_path
from rt_explorer.formats.embedding import Assets
from rt_explorer.formats.outside_files import embedding_outside, warn_of_outside_files
from rt_explorer.formats.reading import decode
from rt_explorer.formats.scene_data import to_data
from rt_explorer.formats.toml.comments import comments_in, with_comments
from rt_explorer.formats.toml.layout import table_lines, value_text
from rt_explorer.lecture.bookmark import Bookmark
from rt_explorer.lecture.bookmark_names import SUFFIX
from rt_explorer.lecture.differences import changes_between
from rt_explorer.scene import limits
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.mistake_parameters import MistakeParameters
from rt_explorer.scene.scene import Scene
from rt_explorer.writing import write_text

VERSION = 2


def save_bookmarks(
    steps: Sequence[Bookmark], title: str, path: FilePath, embed_outside: bool
) -> None:
    target = output_path(path, [SUFFIX])
    if not steps:
        raise SceneError("there are no bookmarks to save")
    if embed_outside:
        steps = [step.replace(scene=embedding_outside(step.scene)) for step in steps]
    old = decode(target.read_bytes()) if target.is_file() else ""
    text = with_comments(file_text(steps, title, target.parent), comments_in(old))
    limits.refuse_past(limits.FILE_BYTES, len(text), "bytes")  # It could not be opened again.
    write_text(target, text)
    warn_of_outside_files(*(step.scene for step in steps))


def file_text(steps: Sequence[Bookmark], title: str, folder: Path, name_files: bool = False) -> str:
    return "\n".join(_lines(steps, title, folder, name_files)) + "\n"


def _lines(steps: Sequence[Bookmark], title: str, folder: Path, name_files: bool) -> Iterator[str]:
    yield from table_lines({"version": VERSION, "title": title})
    scenes: dict[str, Scene] = {}
    for step in steps:
        if step.scene.mistake_parameters != MistakeParameters():
            advice = "its scene has mistakes applied; list them in `mistakes` instead"
            raise SceneError(advice, step.name)
        name, changes = _nearest(scenes, step.scene)
        scenes.setdefault(name, step.scene)
        fields = {"name": step.name, "caption": step.caption} | step.stated_fields()
        yield "\n[[bookmarks]]"
        yield from table_lines(to_data(fields | {"scene": name}, None))
        if changes:
            yield "[bookmarks.set]"
            yield from (f"{value_text(path)} = {value_text(new)}" for path, new in changes.items())
    assets = Assets()
    for name, scene in scenes.items():
        yield f"\n[scenes.{name}]"
        data = to_data(scene, folder, name_files=name_files, embed=assets.embed)
        yield from table_lines(data, f"scenes.{name}.")
    if assets.table:
        yield "\n[assets]"
        yield from table_lines(assets.table)


def _nearest(scenes: dict[str, Scene], scene: Scene) -> tuple[str, dict[str, Any]]:
    """The stored scene that needs the fewest changes, or else a new name."""
    ways = ((name, changes_between(base, scene)) for name, base in scenes.items())
    possible = [(name, changes) for name, changes in ways if changes is not None]
    return min(possible, key=lambda way: len(way[1]), default=(f"scene-{len(scenes) + 1}", {}))
