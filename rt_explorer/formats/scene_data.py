"""A scene as plain dicts, lists, numbers and strings, ready for TOML or JSON."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rt_explorer.files import FilePath
from rt_explorer.formats.conventions_file import FORMAT_VERSION, conventions_to_data
from rt_explorer.formats.embedding import VERSION_WITH_ASSETS, embed, embed_within
from rt_explorer.formats.meshes.loading import read_mesh_file
from rt_explorer.formats.outside_files import is_within
from rt_explorer.formats.reading import file_beside, reading
from rt_explorer.scene.colors import HexColor
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import MESH_ARRAYS, Mesh
from rt_explorer.scene.textures import ImageTexture, pixels_of
from rt_explorer.scene.transforms import Step
from rt_explorer.scene.value import Value, same


def scene_to_data(
    scene: Scene, folder: FilePath | None = None, *, name_files: bool = True
) -> dict[str, Any]:
    """An array that is used several times stands once, under "assets"."""
    data = to_data(scene, folder, name_files=name_files, embed=lambda array: array)
    if assets := embed_within(data):
        return {"version": VERSION_WITH_ASSETS, **data, "assets": assets}
    return {"version": FORMAT_VERSION, **data}


def to_data(
    value: Any,
    folder: FilePath | None,
    *,
    name_files: bool = True,
    embed: Callable[[NDArray[Any]], Any] = embed,
) -> Any:
    """Mesh and image files are named relative to `folder`. Without `name_files`, only those from
    outside their scene's folder are, and the rest are embedded. With no folder, all are embedded.
    """

    def fields_of(value: Value) -> dict[str, Any]:
        if folder is None:
            return fields_to_write(value, name_files=False)
        fields = fields_to_write(value, name_files or _is_outside(value))
        if fields.get("outside") and not is_within(fields["file"], Path(folder)):
            del fields["outside"]  # Its name says so.
        return fields

    def plain(value: Any) -> Any:
        if isinstance(value, float | int | str):
            return value
        if isinstance(value, HexColor):
            return value.code
        if isinstance(value, tuple):
            # Comprehensions would double the calls for each level of groups, past Python's limit.
            return list(map(plain, value))
        if isinstance(value, Step):
            return str(value)
        if isinstance(value, Conventions):
            return plain(conventions_to_data(value))
        if isinstance(value, Value):
            value = ({"type": value.type_name} if value.type_name else {}) | fields_of(value)
        if isinstance(value, Mapping):
            return dict(zip(value, map(plain, value.values()), strict=True))
        if isinstance(value, np.ndarray):
            return embed(value)
        return (
            relative_name(value, folder)
            if isinstance(value, Path) and folder is not None
            else value
        )

    return plain(value)


def fields_to_write(value: Value, name_files: bool) -> dict[str, Any]:
    """Those that are not at their defaults, with either the arrays or the file that has them."""
    fields = value.stated_fields()
    left_out: tuple[str, ...] = ("mistake_parameters", *value.provenance)
    if name_files and isinstance(value, Mesh | ImageTexture):
        is_in_its_file = _is_in_its_file(value)
        if is_in_its_file or _is_outside(value):
            left_out = ("pixels", *MESH_ARRAYS)
        is_bare = is_in_its_file and isinstance(value, Mesh) and value.material is None
        if is_bare and any(read_mesh_file(fields["file"]).material_names):
            fields["file_materials"] = False
    return {name: each for name, each in fields.items() if name not in left_out}


def _is_outside(value: Value) -> bool:
    return isinstance(value, Mesh | ImageTexture) and value.outside and value.file is not None


def _is_in_its_file(value: Mesh | ImageTexture) -> bool:
    """The file may have changed or gone since it was read, or have an unwritable name."""
    if value.file is None:
        return False
    try:
        with reading(path := file_beside(Path(), value.file.as_posix())):
            if isinstance(value, ImageTexture):
                return same(pixels_of(path, value.holes), value.pixels)
            mesh = read_mesh_file(path).part(value.part)
    except SceneError:
        return False
    return value.replace(**{name: getattr(mesh, name) for name in MESH_ARRAYS}) == value


def relative_name(file: Path, folder: FilePath) -> str:
    try:
        return Path(os.path.relpath(file.resolve(), Path(folder).resolve())).as_posix()
    except ValueError:  # Windows has no relative path to another drive.
        return file.resolve().as_posix()
