"""Rays and triangles, with no leak between two that share an edge.

After Woop, Benthin and Wald (2013): shear space so that the ray runs down an axis, and ask on
which side of each edge it passes. Neighbors compute their shared edge from the same numbers, so
however it rounds, a ray cannot be outside both.
"""

from typing import Any, NamedTuple

from rt_explorer.tracer.lanes import (
    Floats,
    Mask,
    Vec3,
    any_of,
    floats,
    kernel,
    where,
)
from rt_explorer.tracer.plane import hit_plane
from rt_explorer.tracer.rays import FAR, Segment
from rt_explorer.tracer.tables import Record
from rt_explorer.tracer.vector import cross, dot, largest, smallest, vec


class Shear(NamedTuple):
    """The axes renamed so that the ray runs mostly along z, and the ray in those axes."""

    x_axis: Any
    y_axis: Any
    z_axis: Any
    origin: Vec3
    x_per_z: Floats
    y_per_z: Floats


@kernel
def renamed(a: Vec3, z_axis: int) -> Vec3:
    return Vec3(a.y, a.z, a.x) if z_axis == 0 else Vec3(a.z, a.x, a.y) if z_axis == 1 else a


@kernel
def shear_along(ray: Segment, z_axis: int) -> Shear:
    origin, direction = renamed(ray.origin, z_axis), renamed(ray.direction, z_axis)
    x_axis, y_axis = (1, 2) if z_axis == 0 else (2, 0) if z_axis == 1 else (0, 1)
    return Shear(
        x_axis, y_axis, z_axis, origin, direction.x / direction.z, direction.y / direction.z
    )


@kernel
def seen_along_ray(corner: Any, shear: Shear) -> tuple[Floats, Floats]:
    """A corner in the plane where the whole ray is the point (0, 0)."""
    z = floats(corner[shear.z_axis]) - shear.origin.z
    x = floats(corner[shear.x_axis]) - shear.origin.x
    y = floats(corner[shear.y_axis]) - shear.origin.y
    return x - shear.x_per_z * z, y - shear.y_per_z * z


@kernel
def straddles_zero(values: Vec3) -> Mask:
    return (smallest(values) <= 0) & (largest(values) >= 0)


@kernel
def hit_triangle(triangle: Record, ray: Segment, shear: Shear, lanes: Mask) -> Floats:
    ax, ay = seen_along_ray(triangle.corners[0], shear)
    bx, by = seen_along_ray(triangle.corners[1], shear)
    cx, cy = seen_along_ray(triangle.corners[2], shear)
    sides = Vec3(bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx)
    inside = lanes & ((smallest(sides) >= 0) ^ (largest(sides) <= 0))
    if not any_of(inside):
        return floats(FAR)
    # Seen edge-on, all three sides are rounding noise, even for a ray that passes far away.
    inside = inside & straddles_zero(Vec3(ax, bx, cx)) & straddles_zero(Vec3(ay, by, cy))
    return where(inside, hit_plane(triangle, ray), FAR)


@kernel
def barycentric(triangle: Record, point: Vec3) -> Vec3:
    """The weights of the corners: each is the share of the area that lies opposite it."""
    a, normal = vec(triangle.corners[0]), vec(triangle.normal)
    ab, ac = vec(triangle.corners[1]) - a, vec(triangle.corners[2]) - a
    square_to_ab, square_to_ac = cross(normal, ab), cross(normal, ac)
    beta = dot(point - a, square_to_ac) / dot(ab, square_to_ac)
    gamma = dot(point - a, square_to_ab) / dot(ac, square_to_ab)
    weights = Vec3(1 - beta - gamma, beta, gamma)
    # A triangle too thin for float32 has no area to share.
    return where(abs(weights.x) < FAR, weights, 1 / 3)


@kernel
def blend(corner_values: Any, weights: Vec3) -> Vec3:
    first, second, third = vec(corner_values[0]), vec(corner_values[1]), vec(corner_values[2])
    return first * weights.x + second * weights.y + third * weights.z
