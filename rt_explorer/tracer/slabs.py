"""Rays and the accelerator's boxes.

A box is three slabs. A ray is inside from the last slab that it enters to the first that it leaves.
The test comes in two forms: every ray of a packet against one box, and one beam that holds the
whole packet against every box of a node.
"""

from typing import Any, NamedTuple

from rt_explorer.tracer.lanes import (
    Floats,
    Mask,
    Vec3,
    floats,
    kernel,
    least,
    load,
    maximum,
    multiply_add,
    where,
)
from rt_explorer.tracer.rays import FAR, Segment
from rt_explorer.tracer.sphere import solve_sphere
from rt_explorer.tracer.tables import Record
from rt_explorer.tracer.vector import largest, sign, smallest

# Rays and boxes are both fattened by this much of their coordinates: twice the rounding of any
# test, so that no box hides a hit, and every accelerator gives the same picture.
PADDING = 2.0**-20


class Slabs(NamedTuple):
    """A plane at p is met at t = p · slope + shift."""

    entry_slope: Vec3
    entry_shift: Vec3
    exit_slope: Vec3
    exit_shift: Vec3


class Sides(NamedTuple):
    """For each axis, 0 if rays come in by a box's low side, and 1 if by its high side."""

    x: Any
    y: Any
    z: Any


@kernel
def signs_of(direction: Vec3) -> Vec3:
    return Vec3(sign(direction.x), sign(direction.y), sign(direction.z))


@kernel
def ray_slabs(ray: Segment) -> Slabs:
    signs = signs_of(ray.direction)
    slope = signs / maximum(abs(ray.direction), 1 / FAR)
    pad = signs * (largest(abs(ray.origin)) * PADDING)
    return Slabs(slope, -(ray.origin + pad) * slope, slope, -(ray.origin - pad) * slope)


@kernel
def beam_slabs(ray: Segment, slabs: Slabs, lanes: Mask) -> Slabs:
    """No ray enters a slab sooner than one that starts farthest ahead and moves fastest, and none
    leaves later than one that starts farthest back and moves slowest. t counts from `ray.near`."""
    signs = least(where(lanes, signs_of(ray.direction), 1))
    start, steepness = (ray.origin + ray.direction * ray.near) * signs, abs(slabs.entry_slope)
    pad = largest(abs(start)) * PADDING
    ahead, back = -least(where(lanes, -start - pad, FAR)), least(where(lanes, start - pad, FAR))
    fastest, slowest = least(where(lanes, steepness, FAR)), -least(where(lanes, -steepness, FAR))
    return Slabs(fastest * signs, -ahead * fastest, slowest * signs, -back * slowest)


@kernel
def span(slabs: Slabs, entry_planes: Vec3, exit_planes: Vec3) -> tuple[Floats, Floats]:
    enter = largest(multiply_add(entry_planes, slabs.entry_slope, slabs.entry_shift))
    return enter, smallest(multiply_add(exit_planes, slabs.exit_slope, slabs.exit_shift))


@kernel
def opposite(sides: Sides) -> Sides:
    return Sides(sides.x ^ 1, sides.y ^ 1, sides.z ^ 1)


@kernel
def planes_of_all(node: Record, sides: Sides) -> Vec3:
    """One child in each lane."""
    planes = node.planes
    return Vec3(
        load(planes[sides.x, 0], 0), load(planes[sides.y, 1], 0), load(planes[sides.z, 2], 0)
    )


@kernel
def planes_of(node: Record, sides: Sides, child: int) -> Vec3:
    """The same child in every lane."""
    x, y, z = (
        node.planes[sides.x, 0, child],
        node.planes[sides.y, 1, child],
        node.planes[sides.z, 2, child],
    )
    return Vec3(floats(x), floats(y), floats(z))


@kernel
def sphere_span(ray: Segment, corner: Vec3, far_corner: Vec3) -> tuple[Floats, Floats]:
    """Like `span`, for the sphere inside a cube."""
    radius = abs(far_corner.x - corner.x) / 2 + largest(abs(ray.origin)) * PADDING
    roots = solve_sphere(ray.origin - (corner + far_corner) / 2, ray.direction, floats(1), radius)
    return roots.entering_root, roots.leaving_root
