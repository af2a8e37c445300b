"""The search for a ray's nearest hit.

Every accelerator is a tree of boxes with shapes in its leaves, so one search serves them all. It
visits the cells that a packet's rays enter, nearest first, and skips those beyond the hits so far.
"""

from typing import NamedTuple

from rt_explorer.simd.target import NUMPY_WIDTH
from rt_explorer.tracer.acceleration.slabs import box_of_child, span, sphere_span
from rt_explorer.tracer.acceleration.visits import (
    SearchMode,
    next_child,
    packet_slabs,
    shorten,
    start_search,
    visit,
)
from rt_explorer.tracer.lanes import (
    WIDTH,
    Floats,
    Ints,
    Mask,
    any_of,
    floats,
    ints,
    kernel,
    maximum,
    minimum,
    rarely,
    subroutine,
    unsigned,
    where,
)
from rt_explorer.tracer.rays import BLOCKED, MISS, Segment
from rt_explorer.tracer.shapes.any_shape import hit_any_plane, hit_shape
from rt_explorer.tracer.shapes.triangle import shear_along
from rt_explorer.tracer.support.lists import SHAPES_FOUND, insert_once
from rt_explorer.tracer.support.log import count_tests, log_step
from rt_explorer.tracer.support.tables import World
from rt_explorer.tracer.support.workspace import Workspace
from rt_explorer.tracer.vector import largest

# What a search is for. ALL_CLEAR puts every clear shape that is hit, plus 1, in a list.
NEAREST, ANY_OPAQUE, NEAREST_CLEAR, ALL_CLEAR = range(4)
# Where glass stands on a floor, rounding would pick one of the two at random. So glass counts as
# this much farther than it is, for each unit of the numbers that its t came from.
GLASS_YIELDS = 2.0**-17


class Best(NamedTuple):
    """The nearest hit so far."""

    t: Floats
    shape: Ints
    rank: Floats  # What hits are compared by: t, or a little more.


@kernel
def search(
    world: World, work: Workspace, ray: Segment, live: Mask, goal: int
) -> tuple[Floats, Ints]:
    """The t and the shape of the hit. For a shadow ray that is blocked, t is BLOCKED."""
    far = where(live, ray.far, BLOCKED)
    return search_as_needed(world, work, Segment(ray.origin, ray.direction, ray.near, far), goal)


@subroutine
def search_as_needed(world: World, work: Workspace, ray: Segment, goal: int) -> tuple[Floats, Ints]:
    """Each of these is compiled on its own, without the branches that it never takes."""
    if rarely(work.tally.counts_tests or goal >= NEAREST_CLEAR):
        mode = SearchMode(goal == ANY_OPAQUE, goal < NEAREST_CLEAR, goal)
        return search_all(world, work, ray, mode)
    if goal == ANY_OPAQUE:
        return search_all(world, work, ray, SearchMode(True, False, ANY_OPAQUE))
    return search_all(world, work, ray, SearchMode(False, False, NEAREST))


@kernel
def search_all(
    world: World, work: Workspace, ray: Segment, mode: SearchMode
) -> tuple[Floats, Ints]:
    best, live = Best(ray.far, ints(MISS), ray.far), ray.far > BLOCKED
    references = len(world.references)
    for index in range(references - world.settings.plane_count, references):
        number = world.references[unsigned(index)]
        t = hit_any_plane(world, world.shapes[unsigned(number)], ray, live)
        best = nearer(world, work, ray, best, t, number, live, mode)
    best = search_bounded(world, work, ray, best, mode)
    return best.t, best.shape


@kernel
def search_tree(world: World, work: Workspace, ray: Segment, best: Best, mode: SearchMode) -> Best:
    live, shear = best.rank > ray.near, shear_along(ray)
    has_beam = start_search(work, Segment(ray.origin, ray.direction, ray.near, best.rank), live)
    top = visit(world, work, 0, unsigned(0), live, has_beam, mode)
    while top > 0:
        top, number, child = next_child(work, top, mode)
        node = world.nodes[number]
        first, length, box = node.first[child], node.length[child], box_of_child(node, child)
        enter, leave = span(packet_slabs(work), box)
        if rarely(world.settings.round_cells and length > 0):
            enter, leave = sphere_span(ray, box)
        inside = maximum(ray.near, enter) <= minimum(best.rank, leave)
        if not any_of(inside):
            continue
        if mode.logging:
            log_step(work, mode.shadow, number * WIDTH + child, MISS, enter, leave)

        if length == 0:
            top = visit(world, work, top, unsigned(first), inside, has_beam, mode)
            continue
        for index in range(first, first + length):
            shape = world.references[unsigned(index)]
            t = hit_shape(world, world.shapes[unsigned(shape)], ray, shear, inside)
            best = nearer(world, work, ray, best, t, shape, inside, mode)
        if mode.shadow and not any_of(best.rank > BLOCKED):
            break
        shorten(work, best.rank)
    return best


def search_list(world: World, work: Workspace, ray: Segment, best: Best, mode: SearchMode) -> Best:
    """Every shape in turn."""
    live, shear = best.rank > ray.near, shear_along(ray)
    for shape in world.references[: len(world.references) - world.settings.plane_count]:
        t = hit_shape(world, world.shapes[shape], ray, shear, live)
        best = nearer(world, work, ray, best, t, shape, live, mode)
    return best


# A packet of thousands of rays enters nearly every box, so a tree would be of no use to it.
search_bounded = search_list if WIDTH == NUMPY_WIDTH else search_tree


@kernel
def nearer(
    world: World,
    work: Workspace,
    ray: Segment,
    best: Best,
    t: Floats,
    number: int,
    lanes: Mask,
    mode: SearchMode,
) -> Best:
    """Ties go by the shapes' numbers, so that the order of the search cannot show."""
    if mode.logging:
        count_tests(work, mode.shadow, lanes, 0, 1)
        log_step(work, mode.shadow, MISS, number, t, t)
    material = world.materials[unsigned(world.shapes[unsigned(number)].material)]
    if mode.goal >= NEAREST_CLEAR and not material.transmits:
        return best
    if mode.goal == ALL_CLEAR:
        if any_of(lanes & (t < ray.far)):
            insert_once(work, SHAPES_FOUND, ints(number + 1), lanes & (t < ray.far))
        return best
    rank = t
    if material.transmits and not mode.shadow:
        rank = t + (abs(t) + largest(abs(ray.origin))) * GLASS_YIELDS
    order = world.settings.tie_order
    is_preferred = (best.shape ^ order) > (number ^ order)
    wins = lanes & ((rank < best.rank) | ((rank == best.rank) & is_preferred))
    # A ray tree names the nearest blocker, so there the search goes on.
    if mode.shadow and not (mode.logging and work.tally.detailed):
        rank = t = floats(BLOCKED) if material.stops_shadow_rays else t
    return where(wins, Best(t, ints(number), rank), best)
