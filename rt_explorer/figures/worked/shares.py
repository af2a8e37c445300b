"""A pixel's color as a sum: every source of light in the tree, times its way to the eye."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rt_explorer.figures.wording import backdrop, counted, light_name, object_name
from rt_explorer.figures.worked.lighting import samples_by_light, shader_at, summed
from rt_explorer.records.rays import Ray, TreeRecord
from rt_explorer.scene.fields import BLACK, Triple, scaled, triple
from rt_explorer.scene.scene import Scene

MOST_SHARES = 10
# Less than this would be written as 0.0000.
FAINTEST = 5e-5


class Share(NamedTuple):
    source: str
    ray: Ray | None
    """The ray at whose end it arises; None for a sum of small shares."""
    color: Triple


def _sources(scene: Scene, ray: Ray) -> Iterator[tuple[str, Triple]]:
    """What arises at a ray's end, before anything dims it."""
    if not (hit := ray.hit):
        yield backdrop(scene, ray), ray.color
        return
    surface = object_name(scene, hit.object)
    yield f"ambient of {surface}", hit.ambient
    yield f"emission of {surface}", hit.emission
    first = "shaded" if shader_at(scene, hit) else "diffuse"
    for index, samples in samples_by_light(ray).items():
        source = f"{light_name(scene, index)} on {surface}"
        yield f"{source}, {first}", summed(each.diffuse for each, _ in samples)
        yield f"{source}, highlight", summed(each.specular for each, _ in samples)


def cut_off(scene: Scene, ray: Ray) -> Triple:
    """What a ray's color loses where every ray is clamped to 1. It is 0 or less."""
    is_clamped = scene.conventions.clamping == "every-ray" and scene.integrator == "whitted"
    if not is_clamped or not (hit := ray.hit):
        return BLACK
    whole = np.multiply(hit.local_share, hit.phong)
    shares = {"reflection": hit.reflected_share, "refraction": hit.refracted_share}
    for child in ray.children:
        whole += np.multiply(shares.get(child.kind, BLACK), child.color)
    return triple(np.minimum(1 - whole * ray.transmittance, 0))


def _shares_at(scene: Scene, ray: Ray) -> Iterator[Share]:
    for source, color in _sources(scene, ray):
        if any(color):
            way = (ray.transmittance, ray.hit.local_share) if ray.hit else ()
            factors = zip(ray.weight, *way, color, strict=True)
            yield Share(source, ray, triple(map(math.prod, factors)))
    if any(lost := cut_off(scene, ray)):
        yield Share("cut off by the clamp", ray, scaled(lost, ray.weight))


def shares(tree: TreeRecord) -> list[Share]:
    """Largest first. The many small ones, and those too faint to write, become one."""
    found = [
        share
        for ray in tree.rays
        if not ray.lighting
        for share in _shares_at(tree.scene, ray)
        if any(share.color)
    ]
    found.sort(key=lambda share: -sum(map(abs, share.color)))
    most = min(MOST_SHARES, sum(max(map(abs, share.color)) >= FAINTEST for share in found))
    if most == len(found):
        return found
    rest = summed(share.color for share in found[most:])
    return [*found[:most], Share(counted(len(found) - most, "smaller share"), None, rest)]
