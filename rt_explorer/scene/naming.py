"""Names for the materials that objects were given directly."""

from itertools import count
from typing import Any

from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.groups import Group, Objects
from rt_explorer.scene.materials import Material
from rt_explorer.scene.shapes import Object
from rt_explorer.scene.textures import brightest


class MaterialNamer:
    """Moves materials out of objects and into a table, and checks the names already there."""

    def __init__(self, table: dict[str, Material] | None = None) -> None:
        self.table = {} if table is None else table
        self.names = {material: name for name, material in reversed(self.table.items())}
        self.done: dict[int, Object] = {}  # One group may stand in millions of places.
        self.numbers = {look: count(1) for look in ("glass", "mirror", "shiny", "matte")}

    def name(self, material: Material) -> str:
        """Its name in the table, where it is added if it is new."""
        return self.names.get(material) or self._add(material)

    def name_all(self, objects: Objects) -> Objects:
        named = []
        for index, each in enumerate(objects):
            try:
                if id(each) not in self.done:
                    self.done[id(each)] = self._name_one(each)
                named.append(self.done[id(each)])
            except SceneError as error:
                raise error.inside("objects", index) from None
        return Objects(named)

    def _name_one(self, each: Object) -> Object:
        changes: dict[str, Any] = {}
        if isinstance(each.material, Material):
            changes["material"] = self.name(each.material)
        elif each.material and each.material not in self.table:
            raise SceneError(unknown("material", each.material, self.table), "material")
        if isinstance(each, Group):
            changes["objects"] = self.name_all(each.objects)
        return each.model_copy(update=changes) if changes else each

    def _add(self, material: Material) -> str:
        looks = {"glass": material.transmit, "mirror": material.mirror, "shiny": material.specular}
        look = next((look for look, paint in looks.items() if any(brightest(paint))), "matte")
        candidates = (f"{look}{number}" if number > 1 else look for number in self.numbers[look])
        name = next(name for name in candidates if name not in self.table)
        self.table[name], self.names[material] = material, name
        return name
