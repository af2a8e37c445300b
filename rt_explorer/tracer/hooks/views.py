"""Whole-picture views. A pixel gets up to three numbers in place of its color.

They are added up from the rows that a ray tree is made of, as `hooks.logging` hands them over.
"""

import math
from typing import Any, NamedTuple

from rt_explorer.tracer.lanes import (
    WIDTH,
    Floats,
    Ints,
    Mask,
    Vec3,
    amends,
    floats,
    ints,
    kernel,
    load,
    load_tuple,
    maximum,
    rarely,
    replace,
    store,
    subroutine,
    where,
    zeros,
)
from rt_explorer.tracer.lights import incoming_light
from rt_explorer.tracer.path import trace_path
from rt_explorer.tracer.rays import (
    DIFFUSE,
    EMITTER,
    REFLECTION,
    REFRACTION,
    SCATTERED,
    IncomingLight,
    Ray,
)
from rt_explorer.tracer.support.log import Bounce, Lighting, take_tests
from rt_explorer.tracer.support.tables import NONE, World
from rt_explorer.tracer.support.workspace import Workspace, history_of
from rt_explorer.tracer.trace import trace
from rt_explorer.tracer.vector import gray

PICTURE = 0
# What the first hit is like. These are NaN where there is none.
DISTANCE, NORMAL, UV, SHAPE = range(1, 5)
# What the lights give it. SHADOWS has what was blocked, and what was sent.
SHADOWS, DIFFUSE_TERM, SPECULAR_TERM, BOTH_TERMS = range(5, 9)
# Other parts of the pixel's color.
AMBIENT, EMISSION, BACKGROUND, REFLECTED, REFRACTED, DIFFUSED, DIRECT, INDIRECT = range(9, 17)
# The deepest ray's depth; and the numbers of rays, of box tests and of shape tests.
DEPTH, WORK = range(17, 19)


class Sums(NamedTuple):
    """What is known so far about one sample."""

    total: Vec3
    lit: Vec3  # From the lights at the current hit.
    first_level: Ints  # Of the ray that makes the first hit.
    branch: Ints  # The kind of that hit's child, which the current ray descends from.


@kernel
def add_lighting(world: World, work: Workspace, lighting: Lighting) -> None:
    view, row, added = work.tally.shows, lighting.light.row, lighting.diffuse
    if (row == EMITTER) != (view == DIFFUSED) or (
        work.tally.viewed_light != NONE and work.tally.viewed_light != row
    ):
        return
    if view == SHADOWS:
        sent = where(lighting.traced, 1 / floats(world.lights[row].samples), 0)
        red, green, blue = lighting.visible
        added = Vec3(sent * (1 - (red + green + blue) / 3), sent, floats(0))
    elif view == SPECULAR_TERM:
        added = lighting.specular
    elif view == BOTH_TERMS:
        added = added + lighting.specular
    sums = load_tuple(work.tally.view_sums, 0, Sums)
    store(work.tally.view_sums, 0, replace(sums, "lit", sums.lit + added), WIDTH)


@kernel
def add_bounce(world: World, work: Workspace, bounce: Bounce) -> None:
    """A ray may skip surfaces before its first hit. Those make it a new row, but no bounce."""
    view, ray, bounces = work.tally.shows, bounce.ray, bounce.ray.depth
    if world.settings.counts_apart:
        bounces = bounces + history_of(work, ray).diffuse_bounces
    total, lit, first_level, branch = load_tuple(work.tally.view_sums, 0, Sums)
    first_level = where(ray.live & (bounces == 0), ints(ray.level), first_level)
    kind = bounce.scattering.kind if ray.kind == SCATTERED else ints(ray.kind)
    branch = where(ray.live & (first_level + 1 == ray.level), kind, branch)

    is_first = (bounces == 0) & bounce.hit.found & ~bounce.shading.boundary.skipped
    if view == DEPTH:
        added = gray(maximum(floats(ray.depth) - total.x, 0))
    elif view == SHADOWS:
        added = where(is_first, lit, 0)
    elif view <= SHAPE:
        added = where(bounces == 0, about_the_hit(view, bounce, is_first), 0)
    else:
        seen = part_of_color(view, bounce, lit, is_first, bounces, branch)
        added = ray.weight * bounce.transmittance * seen
    total = where(ray.live, total + added, total)
    store(work.tally.view_sums, 0, Sums(total, zeros(Vec3), first_level, branch), WIDTH)


@kernel
def about_the_hit(view: int, bounce: Bounce, is_first: Mask) -> Vec3:
    numbers = bounce.shading.material.normal
    if view == UV:
        numbers = Vec3(bounce.u, bounce.v, floats(0))
    elif view == SHAPE:
        numbers = gray(floats(bounce.hit.shape))
    numbers = gray(bounce.hit.t) if view == DISTANCE else where(is_first, numbers, 0)
    return where(bounce.hit.found, numbers, math.nan)


@kernel
def part_of_color(
    view: int, bounce: Bounce, lit: Vec3, is_first: Mask, bounces: Ints, branch: Ints
) -> Vec3:
    """The part of `bounce.seen` that belongs to this view."""
    seen, material, local = bounce.seen, bounce.shading.material, bounce.shading.shares.local
    if view == BACKGROUND:
        return where((bounces == 0) & ~bounce.hit.found, seen, 0)
    if view >= DIRECT:
        given_off = where(bounce.hit.found, local * material.emission, seen)
        direct = where(bounces == 0, seen, where(bounces == 1, given_off, 0))
        return direct if view == DIRECT else seen - direct
    term = material.ambient if view == AMBIENT else material.emission if view == EMISSION else lit
    kind = REFLECTION if view == REFLECTED else REFRACTION if view == REFRACTED else DIFFUSE
    is_below = (bounces > 0) & (branch == kind) & (view >= REFLECTED)
    return where(is_first, local * term, where(is_below, seen, 0))


@amends(incoming_light)
def unlit_first_hit(
    light: IncomingLight, world: World, work: Workspace, ray: Ray, point: Any, row: Any, sample: Any
) -> IncomingLight:
    """A view that does not show the first hit's light need not wait for its shadow rays."""
    return replace(light, "shines", light.shines & (ray.level >= work.tally.first_lit_level))


@amends(trace)
@amends(trace_path)
def view_for_color(color: Vec3, world: World, work: Workspace, eye_ray: Ray) -> Vec3:
    return take_view(work, eye_ray.live) if rarely(work.tally.shows != PICTURE) else color


@subroutine
def take_view(work: Workspace, live: Mask) -> Vec3:
    tally = work.tally
    if tally.shows == WORK:
        rays: Floats = floats(load(tally.tree_sizes, 0))
        tests, shadow_tests = take_tests(work, False), take_tests(work, True)
        boxes, shapes = tests.boxes + shadow_tests.boxes, tests.shapes + shadow_tests.shapes
        return Vec3(rays, floats(boxes), floats(shapes))
    total = load_tuple(tally.view_sums, 0, Sums).total
    store(tally.view_sums, 0, zeros(Sums), WIDTH)
    return where(live, total, math.nan) if tally.shows <= SHAPE else total
