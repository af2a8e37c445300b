"""Asks for the ray tree of a pixel, or of any ray."""

from typing import Any

from rt_explorer.formats.loading import SceneLike, as_scene
from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.records.tree_reader import given_ray_tree, pixel_tree
from rt_explorer.rendering.render import sized
from rt_explorer.scene.fields import Direction, Point, unit
from rt_explorer.scene.limits import whole_number
from rt_explorer.scene.value import Value


class _GivenRay(Value):
    origin: Point
    direction: Direction


def inspect(
    scene: SceneLike,
    x: int,
    y: int,
    width: int | None = None,
    height: int | None = None,
    samples: int | None = None,
    sample: int = 0,
) -> RayTree:
    """Trace one pixel, and return all of its rays as a `RayTree`.

    `width`, `height` and `samples` are as for `render`.

    Args:
        x: The pixel's column, counted from 0 at the left.
        y: The pixel's row, counted from 0 at the top.
        sample: Which of the pixel's samples to trace, counted from 0.
    """
    scene = sized(scene, width, height, samples)
    x = whole_number(x, "x", 0, scene.width - 1)
    y = whole_number(y, "y", 0, scene.height - 1)
    sample = whole_number(sample, "sample", 0, scene.sampling.samples - 1)
    return RayTree(**vars(pixel_tree(scene, x, y, sample)))


def trace(scene: SceneLike, origin: Any, direction: Any) -> RayTree:
    """Trace a ray that you choose, and return it with all the rays that follow as a `RayTree`.

    `origin` and `direction` are (x, y, z). The direction is normalized, so t is a distance.
    """
    ray = _GivenRay(origin=origin, direction=direction)
    return RayTree(**vars(given_ray_tree(as_scene(scene), ray.origin, unit(ray.direction))))
