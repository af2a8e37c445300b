"""Meshes and pictures that lie outside the folder of the scene file that names them.

A scene file may come from anyone, and may name any picture on this computer. Such a picture is
drawn, but a saved file only names it, so that passing that file on does not pass the picture on.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from rt_explorer.scene.errors import warn
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Mesh, Shape
from rt_explorer.scene.textures import ImageTexture
from rt_explorer.scene.value import Value

Holder = TypeVar("Holder", bound=Value)
FromFile = Mesh | ImageTexture


def is_within(file: Path, folder: Path) -> bool:
    """Symbolic links are followed."""
    return file.resolve().is_relative_to(folder.resolve())


def marking_outside(value: Holder, folder: Path) -> Holder:
    """With `outside` set on each mesh and picture whose file is not within `folder`."""
    marked: Holder = _marked(value, lambda file, was: was or not is_within(file, folder))
    return marked


def embedding_outside(scene: Scene) -> Scene:
    """With those marks cleared, so that all its meshes and pictures can be embedded."""
    cleared: Scene = _marked(scene, lambda file, was: False)
    return cleared


def outside_files(*scenes: Scene) -> list[Path]:
    """The files that saving these scenes would name, and not embed."""
    found: set[Path] = set()

    def note(file: Path, outside: bool) -> bool:
        found.update([file.resolve()] if outside else [])
        return outside

    for scene in scenes:
        _marked(scene, note)
    return sorted(found)


def warn_of_outside_files(*scenes: Scene) -> None:
    for file in outside_files(*scenes):
        warn(
            f"{file} is outside its scene's folder, so only its name is saved. "
            "To embed it, move it into that folder, or save with embed_outside=True."
        )


def _marked(
    value: Any, mark: Callable[[Path, bool], bool], done: dict[int, Any] | None = None
) -> Any:
    """`value` with `outside` as `mark` gives it. What does not change stays the same object."""
    done = {} if done is None else done  # One group may stand in millions of places.
    changes: dict[Any, Any] = {}
    if isinstance(value, FromFile) and value.file:
        outside = mark(value.file, value.outside)
        changes = {"outside": outside} if outside != value.outside else {}
    for key, part in _parts(value).items():
        if id(part) not in done:
            done[id(part)] = _marked(part, mark, done)
        if (new := done[id(part)]) is not part:
            changes[key] = new
    if not changes:
        return value
    if isinstance(value, Value):
        return value.model_copy(update=changes)
    parts = {**_parts(value), **changes}
    return type(value)(parts if isinstance(value, Mapping) else parts.values())


def _parts(value: Any) -> Mapping[Any, Any]:
    if isinstance(value, Shape):  # There may be many thousands, so only this field is visited.
        return {"material": value.material}
    if isinstance(value, Value):
        return value.__dict__
    if isinstance(value, tuple) and value and isinstance(value[0], Value):
        return dict(enumerate(value))
    return value if isinstance(value, Mapping) else {}
