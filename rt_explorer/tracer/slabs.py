"""Rays and the accelerator's boxes.

A box is three slabs. A ray is inside from the last slab that it enters to the first that it leaves.
The test comes in two forms: every ray of a packet against one box, and one beam that holds the
whole packet against every box of a node.
"""

from typing import Any, NamedTuple

from rt_explorer.tracer.box import slopes_of
from rt_explorer.tracer.lanes import (
    Floats,
    Mask,
    Vec3,
    floats,
    kernel,
    least,
    load,
    multiply_add,
    where,
)
from rt_explorer.tracer.rays import FAR, Segment
from rt_explorer.tracer.sphere import solve_sphere
from rt_explorer.tracer.tables import Record
from rt_explorer.tracer.vector import largest, signs_of, smallest

# Boxes are fattened by this much of their coordinates: more than the rounding of any test, so that
# no box hides a hit, and every accelerator gives the same picture.
PADDING = 2.0**-20
# Rays and triangles take half of it, axis by axis. That is less than a new ray's offset, so a ray
# that leaves a floor is already outside the floor's box.
CLOSE_PADDING = PADDING / 2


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


class Beam(NamedTuple):
    """Holds every ray of a packet. Its t counts from where the rays' segments start."""

    slabs: Slabs
    sides: Sides
    length: Floats


class Extremes(NamedTuple):
    """The greatest of some numbers is minus the least of their negatives."""

    minus_start: Vec3
    start: Vec3
    slowness: Vec3
    minus_slowness: Vec3
    minus_length: Floats


@kernel
def ray_slabs(ray: Segment) -> Slabs:
    slope = slopes_of(ray.direction)
    pad = signs_of(ray.direction) * abs(ray.origin) * CLOSE_PADDING
    return Slabs(slope, -(ray.origin + pad) * slope, slope, -(ray.origin - pad) * slope)


@kernel
def beam_around(ray: Segment, slabs: Slabs, sides: Sides, lanes: Mask) -> Beam:
    """No ray enters a slab sooner than one that starts farthest ahead and moves fastest, and none
    leaves later than one that starts farthest back and moves slowest."""
    signs = Vec3(floats(1 - 2 * sides.x), floats(1 - 2 * sides.y), floats(1 - 2 * sides.z))
    start, slowness = (ray.origin + ray.direction * ray.near) * signs, abs(slabs.entry_slope)
    pad = abs(start) * CLOSE_PADDING
    each = Extremes(-start - pad, start - pad, slowness, -slowness, ray.near - ray.far)
    extreme = least(where(lanes, each, FAR))
    fastest, slowest = extreme.slowness, -extreme.minus_slowness
    beam = Slabs(
        fastest * signs, extreme.minus_start * fastest, slowest * signs, -extreme.start * slowest
    )
    return Beam(beam, sides, -extreme.minus_length)


@kernel
def span(slabs: Slabs, entry_planes: Vec3, exit_planes: Vec3) -> tuple[Floats, Floats]:
    enter = largest(multiply_add(entry_planes, slabs.entry_slope, slabs.entry_shift))
    return enter, smallest(multiply_add(exit_planes, slabs.exit_slope, slabs.exit_shift))


@kernel
def corners_of_child(node: Record, sides: Sides, child: int) -> tuple[Vec3, Vec3]:
    """The corner where rays come into a box, and the one where they go out."""
    (x, y, z), box = sides, node.planes[:, :, child]
    near = Vec3(floats(box[x, 0]), floats(box[y, 1]), floats(box[z, 2]))
    return near, Vec3(floats(box[x ^ 1, 0]), floats(box[y ^ 1, 1]), floats(box[z ^ 1, 2]))


@kernel
def corners_of_all(node: Record, sides: Sides) -> tuple[Vec3, Vec3]:
    """The same, with one child in each lane."""
    (x, y, z), box = sides, node.planes
    near = Vec3(load(box[x, 0], 0), load(box[y, 1], 0), load(box[z, 2], 0))
    return near, Vec3(load(box[x ^ 1, 0], 0), load(box[y ^ 1, 1], 0), load(box[z ^ 1, 2], 0))


@kernel
def sphere_span(ray: Segment, corner: Vec3, far_corner: Vec3) -> tuple[Floats, Floats]:
    """Like `span`, for the sphere inside a cube."""
    radius = abs(far_corner.x - corner.x) / 2 + largest(abs(ray.origin)) * PADDING
    roots = solve_sphere(ray.origin - (corner + far_corner) / 2, ray.direction, floats(1), radius)
    return roots.entering_root, roots.leaving_root
