"""The tracer's record of what it did, from which ray trees and whole-picture views are read.

There are four tables, each an array of rows of one NamedTuple. A row is written when its work is
finished, so it belongs to the bounce and to the lighting that are written next.
"""

from typing import Any, NamedTuple

from rt_explorer.tracer.lanes import (
    WIDTH,
    Floats,
    Ints,
    Mask,
    Vec3,
    field_count,
    kernel,
    load_tuple,
    store,
    where,
    zeros,
)
from rt_explorer.tracer.rays import (
    Boundary,
    Derivation,
    Hit,
    HitGeometry,
    IncomingLight,
    Material,
    Ray,
    Refraction,
    Sample,
    Scattering,
    Shares,
)
from rt_explorer.tracer.support.tables import Table
from rt_explorer.tracer.support.workspace import Workspace

BOUNCES, LIGHTINGS, CROSSINGS, STEPS = range(4)


class Tests(NamedTuple):
    """What a search cost, counting for each ray only the cells that it entered."""

    boxes: Ints
    shapes: Ints


class Shading(NamedTuple):
    """Everything worked out at a hit."""

    geometry: HitGeometry
    material: Material
    entering: Mask
    normal: Vec3
    mirrored: Vec3
    boundary: Boundary
    phong: Vec3
    refraction: Refraction
    shares: Shares


class Bounce(NamedTuple):
    """An eye, reflected or refracted ray."""

    sample: Sample
    ray: Ray
    scattering: Scattering
    hit: Hit
    tests: Tests
    transmittance: Vec3
    seen: Vec3  # What this ray itself adds to the pixel, before its weight.
    seen_light: Ints  # If it hits no object.
    shading: Shading
    u: Floats
    v: Floats
    derivation: Derivation


class Lighting(NamedTuple):
    """One light, or one sample of an area light, at a hit."""

    bounce: int
    light: IncomingLight
    origin: Vec3
    traced: Mask  # Whether a shadow ray was sent.
    tests: Tests
    n_dot_l: Floats
    highlight_cosine: Floats
    visible: Vec3
    diffuse: Vec3
    specular: Vec3


class Crossing(NamedTuple):
    """A surface in a shadow ray's way."""

    lighting: int
    hit: Hit
    normal: Vec3
    transmit: Vec3


class Step(NamedTuple):
    """A cell entered between two values of t, or a shape tested and the t found."""

    bounce: int
    lighting: int  # MISS unless it is a shadow ray's step.
    cell: int  # MISS for a shape.
    shape: int
    t: Floats
    t_leave: Floats


@kernel
def write(work: Workspace, rows: Table, which: int, row: Any) -> None:
    tally = work.tally
    length = field_count(row) * tally.lanes_logged
    at = tally.rows[which] * length
    if at + length + WIDTH <= len(rows):
        store(rows, at, row, tally.lanes_logged)
    tally.rows[which] += 1


@kernel
def count_tests(work: Workspace, shadow: bool, lanes: Mask, boxes: int, shapes: int) -> None:
    so_far = take_tests(work, shadow)
    more = Tests(so_far.boxes + boxes, so_far.shapes + shapes)
    store(work.log.tests, shadow * field_count(more) * WIDTH, where(lanes, more, so_far), WIDTH)


@kernel
def take_tests(work: Workspace, shadow: bool) -> Tests:
    """The tests counted since the last call."""
    at = shadow * field_count(zeros(Tests)) * WIDTH
    counted = load_tuple(work.log.tests, at, Tests)
    store(work.log.tests, at, zeros(Tests), WIDTH)
    return counted


@kernel
def log_step(
    work: Workspace, shadow: bool, cell: int, shape: int, t: Floats, t_leave: Floats
) -> None:
    tally = work.tally
    if tally.detailed:
        lighting = tally.rows[LIGHTINGS] if shadow else -1
        write(
            work,
            work.log.steps,
            STEPS,
            Step(tally.rows[BOUNCES], lighting, cell, shape, t, t_leave),
        )
