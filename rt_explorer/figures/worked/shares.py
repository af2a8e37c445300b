"""A pixel's color as a sum: every source of light in the tree, times its way to the eye."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rt_explorer.figures.wording import counted, light_name, object_name
from rt_explorer.figures.worked.lighting import samples_by_light
from rt_explorer.rendering.ray_tree import Ray, RayTree
from rt_explorer.scene.fields import Triple, triple
from rt_explorer.scene.scene import Scene

MOST_SHARES = 10


class Share(NamedTuple):
    source: str
    ray: Ray | None
    """The ray at whose end it arises; None for a sum of small shares."""
    color: Triple


def _sources(scene: Scene, ray: Ray) -> Iterator[Share]:
    if not (hit := ray.hit):
        yield Share("background", ray, triple(np.multiply(ray.weight, ray.color)))
        return
    way = np.multiply(ray.weight, ray.kept) * hit.own_share
    surface = object_name(scene, hit.object)
    yield Share(f"ambient of {surface}", ray, triple(way * hit.ambient))
    yield Share(f"emission of {surface}", ray, triple(way * hit.emission))
    first = "shaded" if scene.materials[hit.material].shader else "matte"
    for index, samples in samples_by_light(ray).items():
        terms = way * np.sum([(each.diffuse, each.specular) for each, _ in samples], axis=0)
        for name, color in zip((first, "highlight"), terms, strict=True):
            yield Share(f"{light_name(scene, index)} on {surface}, {name}", ray, triple(color))


def shares(tree: RayTree, most: int | None = MOST_SHARES) -> list[Share]:
    """Largest first. Those past the `most` largest are summed into one."""
    found = [
        share
        for ray in tree.rays
        if not ray.lighting
        for share in _sources(tree.scene, ray)
        if any(share.color)
    ]
    found.sort(key=lambda share: -sum(map(abs, share.color)))
    if most is None or len(found) <= most + 1:
        return found
    rest = triple(np.sum([share.color for share in found[most:]], axis=0))
    return [*found[:most], Share(counted(len(found) - most, "smaller share"), None, rest)]
