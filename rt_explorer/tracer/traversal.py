"""The search for a ray's nearest hit.

Every accelerator is a tree of boxes with shapes in its leaves, so one search serves them all. It
visits the cells that a packet's rays enter, nearest first, and skips those beyond the hits so far.
"""

from typing import NamedTuple

from rt_explorer.tracer.lanes import (
    WIDTH,
    Floats,
    Ints,
    Mask,
    Vec3,
    any_of,
    as_set,
    bits_of,
    count,
    first_of,
    floats,
    ints,
    kernel,
    lane,
    lane_numbers,
    load,
    lowest_bit,
    maximum,
    minimum,
    rarely,
    subroutine,
    unsigned,
    where,
)
from rt_explorer.tracer.log import count_tests, log_step, take_tests
from rt_explorer.tracer.plane import hit_plane
from rt_explorer.tracer.rays import FAR, MISS, Hit, Segment
from rt_explorer.tracer.shapes import hit_shape
from rt_explorer.tracer.slabs import (
    Beam,
    Sides,
    beam_around,
    corners_of_all,
    corners_of_child,
    ray_slabs,
    span,
    sphere_span,
)
from rt_explorer.tracer.tables import World
from rt_explorer.tracer.triangle import shear_along
from rt_explorer.tracer.vector import largest
from rt_explorer.tracer.workspace import Workspace

# The t of a shadow ray that has met something opaque, and need look no further.
BLOCKED = -FAR
# Where glass stands on a floor, rounding would pick one of the two at random. So glass counts as
# this much farther than it is, for each unit of the numbers that its t came from.
GLASS_YIELDS = 2.0**-17


class Best(NamedTuple):
    """The nearest hit so far."""

    t: Floats
    shape: Ints
    rank: Floats  # What hits are compared by: t, or a little more.


class Search(NamedTuple):
    shadow: bool  # Whether any opaque hit will do.
    logging: bool


@subroutine
def find_hit(world: World, work: Workspace, ray: Segment, live: Mask, shadow: bool) -> Hit:
    # Each of these is compiled on its own, without the branches that it never takes.
    if rarely(work.tally[0].logging):
        if not shadow:  # Forget the tests of rays that were too deep to be logged.
            take_tests(work, False)
            take_tests(work, True)
        return search_all(world, work, ray, live, Search(shadow, True))
    if shadow:
        return search_all(world, work, ray, live, Search(True, False))
    return search_all(world, work, ray, live, Search(False, False))


@kernel
def search_all(world: World, work: Workspace, ray: Segment, live: Mask, search: Search) -> Hit:
    limit = where(live, ray.far, BLOCKED)
    best = Best(limit, ints(MISS), limit)
    references = len(world.references)
    for index in range(references - world.settings[0].plane_count, references):
        number = world.references[index]
        t = hit_plane(world.shapes[number], ray)
        best = nearer(world, work, ray, best, t, number, live, search)

    # Rays that head the same way can share a beam, the order of cells, and a triangle's shear.
    headings = heading_of(ray.direction)
    waiting = best.rank > ray.near
    while any_of(waiting):
        heading = first_of(headings, waiting)
        together = waiting & (headings == heading)
        best = search_tree(world, work, ray, best, together, heading, search)
        waiting = waiting & ~together
    return Hit(best.t, best.shape)


@kernel
def heading_of(direction: Vec3) -> Ints:
    """Three bits for the octant, and above them the axis that the ray mostly follows."""
    none, size = ints(0), abs(direction)
    x = where(direction.x < 0, ints(1), none)
    y = where(direction.y < 0, ints(2), none)
    z = where(direction.z < 0, ints(4), none)
    axis = where(size.x == largest(size), none, where(size.y > size.z, ints(1), 2))
    return x | y | z | (axis << 3)


@kernel
def search_tree(
    world: World,
    work: Workspace,
    ray: Segment,
    best: Best,
    lanes: Mask,
    heading: int,
    search: Search,
) -> Best:
    sides = Sides(heading & 1, heading >> 1 & 1, heading >> 2 & 1)
    slabs = ray_slabs(ray)
    shear = shear_along(ray, heading >> 3)
    beam = beam_around(Segment(ray.origin, ray.direction, ray.near, best.rank), slabs, sides, lanes)

    top = push_children(world, work, 0, 0, beam, lanes, search)
    while top > 0:
        top -= 1
        cell = unsigned(work.cells[unsigned(top)])
        node, child = world.nodes[unsigned(cell // WIDTH)], unsigned(cell % WIDTH)
        first, length = node.first[child], node.length[child]

        near_corner, far_corner = corners_of_child(node, sides, child)
        enter, leave = span(slabs, near_corner, far_corner)
        if rarely(world.settings[0].round_cells and length > 0):
            enter, leave = sphere_span(ray, near_corner, far_corner)
        inside = lanes & (maximum(ray.near, enter) <= minimum(best.rank, leave))
        if not any_of(inside):
            continue
        if search.logging:
            log_step(work, search.shadow, cell, MISS, enter, leave)

        if length == 0:
            top = push_children(world, work, top, first, beam, inside, search)
            continue
        for index in range(first, first + length):
            number = world.references[unsigned(index)]
            t = hit_shape(world, world.shapes[unsigned(number)], ray, shear, inside)
            best = nearer(world, work, ray, best, t, number, inside, search)
        if search.shadow and not any_of(lanes & (best.rank > BLOCKED)):
            break
    return best


@kernel
def push_children(
    world: World, work: Workspace, top: int, number: int, beam: Beam, lanes: Mask, search: Search
) -> int:
    """Stacks the children that the beam touches, and returns the new height.

    The nearest goes on top; but any blocker will do for a shadow ray, so it saves the sorting.
    """
    node = world.nodes[unsigned(number)]
    if search.logging:
        children = count(load(node.planes[0, 0], 0) <= load(node.planes[1, 0], 0))
        count_tests(work, search.shadow, lanes, children, 0)
    enter, leave = span(beam.slabs, *corners_of_all(node, beam.sides))
    enter = maximum(enter, 0)
    touched = enter <= minimum(leave, beam.length)
    # Positive floats sort like their bits; the child's number in the last few breaks ties.
    order = (bits_of(enter) & -WIDTH) | lane_numbers()
    remaining, pushed = as_set(touched), 0
    while remaining:
        child = lowest_bit(remaining)
        farther = pushed if search.shadow else count(touched & (order > lane(order, child)))
        work.cells[unsigned(top + farther)] = number * WIDTH + child
        remaining &= remaining - 1
        pushed += 1
    return top + pushed


@kernel
def nearer(
    world: World,
    work: Workspace,
    ray: Segment,
    best: Best,
    t: Floats,
    number: int,
    lanes: Mask,
    search: Search,
) -> Best:
    """Ties go to the earlier shape, so that the order of the search cannot show."""
    if search.logging:
        count_tests(work, search.shadow, lanes, 0, 1)
        log_step(work, search.shadow, MISS, number, t, t)
    material = world.materials[unsigned(world.shapes[unsigned(number)].material)]
    rank = t
    if material.transmits and not search.shadow:
        rank = t + (abs(t) + largest(abs(ray.origin))) * GLASS_YIELDS
    wins = lanes & ((rank < best.rank) | ((rank == best.rank) & (best.shape > number)))
    # A ray tree names the nearest blocker, so there the search goes on.
    if search.shadow and not (search.logging and work.tally[0].detailed):
        rank = t = floats(BLOCKED) if material.stops_shadow_rays else t
    return where(wins, Best(t, ints(number), rank), best)
