"""Finds the glowing solids that have a light inside them."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from rt_explorer.rendering.packing.geometry import Geometry
from rt_explorer.rendering.packing.solids import bodies_of
from rt_explorer.scene.lights import PlacedLight
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.textures import brightest
from rt_explorer.tracer.support.tables import TRIANGLE, Table

_NO_LAMPS = np.empty(0, np.int32)


class _Lamps(NamedTuple):
    objects: list[int]
    """Those that were looked at."""
    materials: list[int]
    sides: Table


_last_found: WeakKeyDictionary[Geometry, _Lamps] = WeakKeyDictionary()


def pack_lamps(scene: Scene, geometry: Geometry, materials: Table) -> Table:
    """For each shape, the side that is outside its lamp (1 or −1), or 0; nothing if there are no
    lamps. Shadow rays must now stop to look at those materials, so that is noted in their rows."""
    places = [light.position for light in scene.lights if isinstance(light, PlacedLight)]
    glows = [any(brightest(material.emission)) for material in scene.materials.values()]
    if scene.conventions.lamps == "block" or not places or not any(glows):
        return _NO_LAMPS
    lights = np.array(places) - geometry.origin

    def hold_a_light(bounds: Any) -> Any:
        low, high = bounds[..., :1, :], bounds[..., 1:, :]
        return ((low <= lights) & (lights <= high)).all(axis=-1).any(axis=-1)

    used, bounds = np.asarray(geometry.objects)["material"], geometry.object_bounds
    is_loose = np.diff(geometry.first_shapes) == 1
    is_loose &= np.asarray(geometry.shapes)["kind"][geometry.first_shapes[:-1]] == TRIANGLE
    chosen = np.array(glows)[used] & hold_a_light(bounds)
    for material in np.unique(used[is_loose & np.array(glows)[used]]):
        own = is_loose & (used == material)
        whole = np.array([bounds[own, 0].min(axis=0), bounds[own, 1].max(axis=0)])
        chosen[own] = hold_a_light(whole)

    numbers = np.flatnonzero(chosen).tolist()
    if (found := _last_found.get(geometry)) is None or found.objects != numbers:
        _last_found[geometry] = found = _lamps_among(geometry, numbers)
    materials["stops_shadow_rays"][found.materials] = False
    return found.sides


def _lamps_among(geometry: Geometry, objects: list[int]) -> _Lamps:
    solids = [body for body in bodies_of(geometry, objects) if 0 < body.volume < np.inf]
    sides = np.zeros(len(geometry.shapes), np.int32) if solids else _NO_LAMPS
    for body in solids:
        sides[body.shapes] = body.sides
    return _Lamps(objects, [body.material for body in solids], sides)
