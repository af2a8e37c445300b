"""Rays and (|x|^(2/e) + |z|^(2/e))^(e/n) + |y|^(2/n) = 1.

There is no formula for the roots, and marching along the ray would step over the thin fins of a
pinched shape. But the fins lie in the coordinate planes. So the ray is cut where it crosses those,
and into a few pieces between; on each piece the surface is crossed, or approached and left again,
at most once, and bisection finds the spot.
"""

import math

from rt_explorer.tracer.lanes import (
    Floats,
    Mask,
    Vec3,
    any_of,
    floats,
    kernel,
    maximum,
    minimum,
    subroutine,
    where,
    zeros,
)
from rt_explorer.tracer.rays import FAR, Segment
from rt_explorer.tracer.shapes.box import cube_span
from rt_explorer.tracer.support.functions import exp2, log2, power
from rt_explorer.tracer.support.tables import Record
from rt_explorer.tracer.vector import dot, sign, signs_of, smallest

PIECES_IN_AN_OCTANT = 3
# A piece is about 1 long, and a float32 has 24 bits.
BISECTIONS = 22
# The search starts a little outside the unit cube, which a boxy shape fills to the last bit.
MARGIN = 1.01
# In a coordinate plane the slope of a pinched shape is infinite.
OFF_THE_PLANE = 1e-12
# Far more than the error of the gauge.
BEYOND_ROUNDING = 2.0**-12


@kernel
def p_norm(a: Floats, b: Floats, exponent: Floats) -> tuple[Floats, Floats]:
    """(a^p + b^p)^(1/p) for p = 2/exponent, and the share of that sum that is a's."""
    larger = maximum(a, b)
    smaller_term = power(minimum(a, b) / larger, 2 / exponent)
    total = 1 + smaller_term
    return larger * exp2(log2(total) * exponent / 2), where(a < b, smaller_term, 1) / total


@kernel
def gauge(shape: Record, point: Vec3) -> tuple[Floats, Vec3]:
    """The scale at which the shape would touch `point`: 1 on its surface. And the direction in
    which that grows, for the mirror image of the point in the first octant."""
    p = maximum(abs(point), OFF_THE_PLANE)
    around, x_share = p_norm(p.x, p.z, floats(shape.east_west))
    scale, around_share = p_norm(around, p.y, floats(shape.north_south))
    shares = Vec3(around_share * x_share, 1 - around_share, around_share * (1 - x_share))
    return scale, shares / p


@subroutine
def superellipsoid_normal(shape: Record, point: Vec3) -> Vec3:
    return gauge(shape, point)[1] * signs_of(point)


@subroutine
def probe(shape: Record, point: Vec3, heading: Vec3) -> tuple[Floats, Floats]:
    """The gauge less 1, which is positive outside. And a number with the sign of its slope."""
    scale, growth = gauge(shape, point)
    return scale - 1, dot(growth, heading)


@kernel
def stays_outside(shape: Record, a: Vec3, b: Vec3) -> Mask:
    """For two points of one octant. The gauge grows with |x|, |y| and |z|, so between the points
    it is never less than at the innermost corner of their box."""
    return probe(shape, minimum(abs(a), abs(b)), a)[0] > BEYOND_ROUNDING


@kernel
def is_convex(shape: Record) -> bool:
    return shape.east_west <= 2 and shape.north_south <= 2


@subroutine
def hit_superellipsoid(settings: Record, shape: Record, ray: Segment, lanes: Mask) -> Floats:
    origin, direction, near = ray.origin, ray.direction, ray.near
    enter, leave = cube_span(origin / MARGIN, direction / MARGIN, zeros(Vec3))
    enter = maximum(enter, near)
    searching = lanes & (enter < minimum(leave, ray.far))
    if not any_of(searching):
        return floats(FAR)
    # From here on t counts from `enter`, where the numbers are small.
    origin, length = origin + direction * enter, leave - enter
    planes = -origin / direction
    side = sign(probe(shape, origin, direction)[0])  # 1 for a ray that begins outside.

    found, start = floats(FAR), floats(0)
    while any_of(searching):
        ahead = Vec3(
            where(planes.x > start, planes.x, FAR),
            where(planes.y > start, planes.y, FAR),
            where(planes.z > start, planes.z, FAR),
        )
        end = minimum(smallest(ahead), length)
        heading = direction * signs_of(origin + direction * ((start + end) / 2))
        is_near = ~stays_outside(shape, origin + direction * start, origin + direction * end)
        high, height, slope = start, floats(0), floats(0)
        if any_of(searching & is_near):
            height, slope = probe(shape, origin + direction * start, heading)
        for piece in range(1, PIECES_IN_AN_OCTANT + 1):
            if not any_of(searching & is_near):
                break
            low, high = high, start + (end - start) * (piece / PIECES_IN_AN_OCTANT)
            before, was_leaving = height, slope * side > 0
            height, slope = probe(shape, origin + direction * high, heading)
            crossed = searching & (height * side <= 0)
            turns = searching & is_near & (slope * side > 0) & ~was_leaving & ~crossed
            if any_of(crossed | turns):
                t, crossed = bisect(
                    shape, origin, direction, heading, side, low, high, crossed, turns
                )
                found, searching = where(crossed, enter + t, found), searching & ~crossed
            if is_convex(shape):  # A ray that draws away from it never comes back.
                searching = searching & ((side < 0) | (height < before + BEYOND_ROUNDING))
        start, searching = end, searching & (end < length)
    return where(found > near, found, FAR)


@kernel
def bisect(
    shape: Record,
    origin: Vec3,
    direction: Vec3,
    heading: Vec3,
    side: Floats,
    low: Floats,
    high: Floats,
    crossed: Mask,
    turns: Mask,
) -> tuple[Floats, Mask]:
    """Closes in on the first crossing; or, until one is seen, on the ray's closest approach."""
    for halving in range(BISECTIONS):
        if halving % 2 == 0 and not any_of(crossed):
            misses = stays_outside(shape, origin + direction * low, origin + direction * high)
            if not any_of(turns & ~misses):
                break
        middle = (low + high) / 2
        height, slope = probe(shape, origin + direction * middle, heading)
        crossed_here = height * side <= 0
        crossed = crossed | (crossed_here & turns)
        too_far = crossed_here | ((slope * side > 0) & turns & ~crossed)
        low, high = where(too_far, low, middle), where(too_far, middle, high)
    return (low + high) / 2, crossed


@kernel
def superellipsoid_contains(shape: Record, point: Vec3) -> Mask:
    return probe(shape, point, point)[0] <= 0


def superellipsoid_volume(shape: Record) -> float:
    """2 n e B(n/2 + 1, n) B(e/2, e/2), where B is Euler's beta function."""

    def beta(x: float, y: float) -> float:
        return math.gamma(x) * math.gamma(y) / math.gamma(x + y)

    n, e = float(shape["north_south"]), float(shape["east_west"])
    return 2 * n * e * beta(n / 2 + 1, n) * beta(e / 2, e / 2)
