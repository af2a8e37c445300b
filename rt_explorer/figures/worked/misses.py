"""Why a ray misses the shapes that it comes nearest to."""

from rt_explorer.figures.wording import object_name
from rt_explorer.figures.worked import geometry, kernels
from rt_explorer.figures.worked.steps import Lines, Step, Topic
from rt_explorer.records.misses import Miss
from rt_explorer.records.rays import Ray
from rt_explorer.scene.groups import Placed
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Box, Tube

BEHIND = "That is behind the ray's origin, so the ray misses it."
SKIPPED = "The ray's line hits it, but the conventions or a mistake skip that hit."
NOT_ON_THE_SOLID = "The ray hits this part of a CSG, but not on the surface of the whole solid."


def topic(scene: Scene, ray: Ray, miss: Miss) -> Topic:
    lines = [*geometry.in_object_space(miss), *_test(ray, miss, scene.placed[miss.object])]
    title = f"No hit: {object_name(scene, miss.object, miss.triangle)}"
    return Topic(title, lines, kernels.of_shape(scene, miss))


def _test(ray: Ray, miss: Miss, placed: Placed) -> Lines:
    skipped = NOT_ON_THE_SOLID if placed.operand_of else SKIPPED
    if quadratic := miss.quadratic:
        yield from geometry.solved(ray, miss, quadratic, placed)
        if quadratic.discriminant < 0:
            yield "Δ is below 0, so there is no root, and the ray misses it."
        elif isinstance(placed.shape, Tube) and max(quadratic.roots) > 0:
            yield "Each root is either behind the ray's origin or beyond the ends of the shape."
        else:
            yield "Both roots are behind the ray's origin." if quadratic.roots[1] <= 0 else skipped
    elif miss.span:
        enters, leaves = miss.span
        yield Step("t in", enters, note="the last t at which x′, y′ or z′ comes between −1 and 1")
        yield Step("t out", leaves, note="the first t at which one of them leaves that range")
        if enters > leaves:
            yield "It leaves one slab before it has entered all three, so the ray misses it."
        elif leaves <= 0:
            yield BEHIND
        else:
            passes = "The ray crosses the box around it, but a search finds no surface there."
            yield skipped if isinstance(placed.shape, Box) else passes
    elif miss.t is None:
        yield "The ray is parallel to it: d·N is 0."
    elif miss.corners and miss.barycentric:
        yield from geometry.triangle(ray, miss.t, miss.corners, miss.barycentric)
        if miss.t <= 0:
            yield BEHIND
        else:
            yield "So the ray misses it." if min(miss.barycentric) < 0 else skipped
    else:
        yield from geometry.on_plane(ray, miss.t, placed)
        yield BEHIND if miss.t <= 0 else skipped
