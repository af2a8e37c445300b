"""Our own format: TOML, or plain JSON, whose tables are the scene's fields."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from rt_explorer.files import FilePath
from rt_explorer.formats.conventions_file import conventions_from_data, without_version
from rt_explorer.formats.courses.located_json import parse_plain_json
from rt_explorer.formats.embedding import VERSION_WITH_ASSETS, array_of, extract_assets
from rt_explorer.formats.meshes.loading import mesh_object
from rt_explorer.formats.parsing.counting import refuse_too_many_shapes
from rt_explorer.formats.reading import file_beside, parse_toml, read_text, reading
from rt_explorer.scene import limits
from rt_explorer.scene.colors import SHARE_FIELDS, mistaken_levels
from rt_explorer.scene.errors import SceneError, inside, unknown, warn
from rt_explorer.scene.groups import CSG, OBJECT_TYPES, Group
from rt_explorer.scene.materials import Material
from rt_explorer.scene.parameters import parameters
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import MESH_ARRAYS, Object, Shape
from rt_explorer.scene.textures import ImageTexture
from rt_explorer.scene.value import build_one_of


def read_toml(path: Path) -> Scene:
    refuse_too_many_shapes(path, b"\n[[objects")
    if not (data := parse_toml(read_text(path))):
        raise SceneError("is empty; a scene needs a camera, a light and an object to show anything")
    return scene_from_data(data, path.parent, by_hand="version" not in data)


def is_plain_json(text: str) -> bool:
    """No course's JSON has these keys."""
    return bool(re.search(r'"(conventions|look_at)"\s*:', text))


def read_plain_json(path: Path) -> Scene:
    refuse_too_many_shapes(path, b'"transform":')
    return scene_from_data(parse_plain_json(read_text(path)), path.parent)


def scene_from_data(data: Any, folder: FilePath | None = None, by_hand: bool = False) -> Scene:
    """A scene from plain dicts and lists. The files that they name are found from `folder`."""
    if not isinstance(data, dict):
        raise SceneError("a scene should be a table")
    fields = without_version(data, VERSION_WITH_ASSETS)
    assets = extract_assets(fields.pop("assets", {}))
    return _Reader(Path(folder or ""), by_hand, assets).scene(fields)


def _type_of(table: dict[str, Any]) -> str:
    return str(table.get("type")).lower()


class _Reader:
    """Puts what files and embedded arrays hold in their place. The values check the rest."""

    def __init__(self, folder: Path, by_hand: bool, assets: dict[str, Any]) -> None:
        self.folder, self.by_hand, self.assets = folder, by_hand, assets
        self.materials: dict[str, Any] = {}
        self.own_materials: set[str] = set()
        self.shape_count = 0

    def scene(self, fields: dict[str, Any]) -> Scene:
        if strangers := [name for name in fields if name not in parameters(Scene)]:
            raise SceneError(unknown("field", strangers[0], parameters(Scene)))
        fields = self.with_saved_colors(fields)
        readers: dict[str, Any] = {
            "conventions": lambda given: conventions_from_data(given, self.folder),
            "background": self.with_pictures,
            "materials": self.material_table,
            "objects": self.objects,
        }
        for name, read in readers.items():
            if name in fields:
                with inside(name):
                    fields[name] = read(fields[name])
        return Scene(**{**fields, "materials": self.materials})

    def material_table(self, given: Any) -> None:
        if not isinstance(given, dict):
            raise SceneError("should be tables with names, such as [materials.glass]")
        self.own_materials = set(given)
        for name, fields in given.items():
            with inside(name):
                if not isinstance(fields, dict):
                    raise SceneError(
                        f"should be a table of a material's fields, not {fields!r:.40}"
                    )
                self.materials[name] = Material(**self.with_pictures(fields))

    def with_saved_colors(self, table: dict[str, Any]) -> dict[str, Any]:
        """A color from 0 to 255 is refused. But what a program saved must open, so there it gives
        a warning and is taken at its word."""
        fields = dict(table)
        for name in () if self.by_hand else fields.keys() & SHARE_FIELDS:
            if problem := mistaken_levels(name, fields[name]):
                warn(f"{name}: {problem}")
                fields[name] = np.multiply(fields[name], 1.0).tolist()
        return fields

    def with_pictures(self, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = {}
        for name, value in self.with_saved_colors(given).items():
            with inside(name):
                fields[name] = (
                    array_of(value, self.assets) if name == "pixels" else self.with_pictures(value)
                )
        if _type_of(fields) == ImageTexture.type_name and "file" in fields:
            fields["file"] = file_beside(self.folder, fields["file"])
        return fields

    def objects(self, given: Any, has_material: bool = False, depth: int = 0) -> list[Object]:
        if not isinstance(given, list):
            raise SceneError("should be a list; start each object with [[objects]]")
        limits.refuse_past(limits.NESTED_TRANSFORMS, depth, "nested groups")
        objects = []
        for index, each in enumerate(given):
            try:
                objects.append(self.object(each, has_material, depth))
            except SceneError as error:
                raise error.inside(index) from None
        return objects

    def object(self, given: Any, has_material: bool, depth: int) -> Object:
        fields = dict(given) if isinstance(given, dict) else {}
        if isinstance(fields.get("material"), dict):
            with inside("material"):
                fields["material"] = self.with_pictures(fields["material"])
        has_material = has_material or "material" in fields
        built: Shape | Group
        if _type_of(fields) in (Group.type_name, CSG.type_name):
            with inside("objects"):
                fields["objects"] = self.objects(fields.get("objects", []), has_material, depth + 1)
            group: Group = build_one_of(fields, (Group, CSG), "shape")
            return group
        if _type_of(fields) == "mesh" and "file" in fields:
            built = self.mesh_file(fields, has_material)
        else:
            for name in fields.keys() & MESH_ARRAYS:
                with inside(name):
                    fields[name] = array_of(fields[name], self.assets)
            built = build_one_of(fields, OBJECT_TYPES, "shape")
        self.shape_count += built.shape_count
        limits.refuse_past(limits.SHAPES, self.shape_count, "shapes")
        return built

    def mesh_file(self, fields: dict[str, Any], has_material: bool) -> Shape | Group:
        del fields["type"]
        path = file_beside(self.folder, fields.pop("file"))
        keep_own = fields.pop("file_materials", not has_material)
        if not isinstance(keep_own, bool):
            raise SceneError("should be true or false", "file_materials")
        with reading(path):
            return mesh_object(path, fields, keep_own, self.materials, self.own_materials)
