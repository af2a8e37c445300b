"""Mesh files as objects of a scene."""

from collections.abc import Container, Hashable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from rt_explorer.file_versions import version_of
from rt_explorer.files import FilePath, user_path
from rt_explorer.formats.meshes.mesh_file import MeshFile
from rt_explorer.formats.meshes.mtl import matte, read_materials
from rt_explorer.formats.meshes.obj import read_obj
from rt_explorer.formats.meshes.stl import read_stl
from rt_explorer.formats.outside_files import marking_outside
from rt_explorer.formats.reading import reading
from rt_explorer.scene.errors import SceneError, collecting_warnings, unknown, warn
from rt_explorer.scene.groups import DEFAULT_MATERIAL_NAME, Group, Objects
from rt_explorer.scene.materials import Material
from rt_explorer.scene.shapes import Mesh

MESH_READERS = {".obj": read_obj, ".stl": read_stl}


def read_mesh_file(path: Path) -> MeshFile:
    """For use inside `reading`. A scene may name one file many times, so the last few are kept."""
    if path.suffix.lower() not in MESH_READERS:
        raise SceneError(unknown("mesh format", path.suffix, MESH_READERS))
    return _read(path.absolute(), version_of(path))


@lru_cache(maxsize=4)
def _read(path: Path, _version: Hashable) -> MeshFile:
    with collecting_warnings() as warnings:
        file = MESH_READERS[path.suffix.lower()](path)
    return replace(file, warnings=tuple(warnings))


def load_mesh(path: FilePath, *, file_materials: bool = True, **fields: Any) -> Mesh | Group:
    """Read an OBJ or STL file, and return a `Mesh` to put in a scene.

    If the file's own materials are used and it has several, the result is a `Group` with one mesh
    for each material.

    Args:
        path: The file to read.
        file_materials: Whether to use an OBJ file's own materials, if you give no `material`.
        **fields: Any fields of a `Mesh`, such as `material` and `transform`.
    """
    file = user_path(path)
    with reading(file):
        model = mesh_object(file, fields, file_materials)
    # A material that the caller gives is the caller's own, wherever its pictures are.
    return model if fields.get("material") else marking_outside(model, file.parent)


def mesh_object(
    path: Path,
    fields: dict[str, Any],
    file_materials: bool,
    table: dict[str, Material] | None = None,
    overriding: Container[str] = (),
) -> Mesh | Group:
    """For use inside `reading`. With a `table`, the file's materials go there under their names.
    Those that are in `overriding` are not read. All that was skipped makes one warning."""
    file = read_mesh_file(path)
    with collecting_warnings() as warnings:
        built = _with_materials(path, file, dict(fields), file_materials, table, overriding)
    if all_warnings := dict.fromkeys([*file.warnings, *warnings]):
        warn(f"{path}: {'; '.join(all_warnings)}")
    return built


def _with_materials(
    path: Path,
    file: MeshFile,
    fields: dict[str, Any],
    file_materials: bool,
    table: dict[str, Material] | None,
    overriding: Container[str],
) -> Mesh | Group:
    mesh = file.part(fields.pop("part", None))
    names = file.material_names if mesh.part is None else (mesh.part,)
    if fields.get("material") is not None or not file_materials:
        return mesh.replace(**fields)
    if not any(names):
        if file.painted and DEFAULT_MATERIAL_NAME not in overriding:
            fields["material"] = matte(file.painted)
        return mesh.replace(**fields)
    wanted = [name for name in names if name and name not in overriding]
    materials: dict[str, Material | str] = {name: name for name in names if name in overriding}
    for name, material in read_materials(path, file.libraries, wanted).items():
        is_entered = table is not None and table.setdefault(name, material) == material
        materials[name] = name if is_entered else material
    if len(names) == 1:
        return mesh.replace(**{**fields, "material": materials[names[0]]})
    shared = {name: fields.pop(name) for name in ("name", "transform") if name in fields}
    parts = [
        part.replace(**{**fields, "name": name, "material": materials.get(name)})
        for name, part in file.parts.items()
    ]
    return Group(objects=Objects(parts), **shared)
