"""The search for a ray's nearest hit.

Every accelerator is a tree of boxes with shapes in its leaves, so one search serves them all. It
visits the cells that a packet's rays enter, nearest first, and skips those beyond the hits so far.
"""

import numpy as np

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
    least,
    load,
    lowest_bit,
    maximum,
    minimum,
    rarely,
    subroutine,
    where,
)
from rt_explorer.tracer.log import count_tests, log_step
from rt_explorer.tracer.plane import hit_plane
from rt_explorer.tracer.rays import FAR, MISS, Hit, Segment
from rt_explorer.tracer.shapes import hit_shape
from rt_explorer.tracer.slabs import (
    Sides,
    Slabs,
    beam_slabs,
    opposite,
    planes_of,
    planes_of_all,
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


@subroutine
def find_hit(world: World, work: Workspace, ray: Segment, live: Mask, shadow: bool) -> Hit:
    hit = Hit(where(live, ray.far, BLOCKED), ints(MISS))
    for index in range(
        len(world.references) - world.settings[0].plane_count, len(world.references)
    ):
        number = world.references[index]
        t = hit_plane(world.shapes[number], ray)
        hit = nearer(world, work, hit, t, number, live, shadow)

    # Rays that head the same way can share a beam, the order of cells, and a triangle's shear.
    headings = heading_of(ray.direction)
    waiting = hit.t > ray.near
    while any_of(waiting):
        heading = first_of(headings, waiting)
        together = waiting & (headings == heading)
        hit = search_tree(world, work, ray, hit, together, heading, shadow)
        waiting = waiting & ~together
    return hit


@kernel
def heading_of(direction: Vec3) -> Ints:
    """Three bits for the octant, and above them the axis that the ray mostly follows."""
    none, size = ints(0), abs(direction)
    x, y, z = (
        where(direction.x < 0, ints(1), none),
        where(direction.y < 0, ints(2), none),
        where(direction.z < 0, ints(4), none),
    )
    axis = where(size.x == largest(size), none, where(size.y > size.z, ints(1), 2))
    return x | y | z | (axis << 3)


@kernel
def search_tree(
    world: World, work: Workspace, ray: Segment, hit: Hit, lanes: Mask, heading: int, shadow: bool
) -> Hit:
    sides = Sides(heading & 1, heading >> 1 & 1, heading >> 2 & 1)
    shear = shear_along(ray, heading >> 3)
    slabs = ray_slabs(ray)
    beam = beam_slabs(ray, slabs, lanes)
    reach = -least(where(lanes, ray.near - hit.t, 0))

    top = push_children(world, work, 0, 0, beam, sides, reach, lanes)
    while top > 0:
        top -= 1
        cell = work.cells[np.uint64(top)]
        node, child = world.nodes[cell // np.uint32(WIDTH)], cell % np.uint32(WIDTH)
        first, length = node.first[child], node.length[child]

        entry_planes, exit_planes = (
            planes_of(node, sides, child),
            planes_of(node, opposite(sides), child),
        )
        enter, leave = span(slabs, entry_planes, exit_planes)
        if rarely(world.settings[0].round_cells and length > 0):
            enter, leave = sphere_span(ray, entry_planes, exit_planes)
        inside = lanes & (maximum(ray.near, enter) <= minimum(hit.t, leave))
        if not any_of(inside):
            continue
        if rarely(work.tally[0].logging):
            log_step(work, shadow, np.int64(cell), MISS, enter, leave)

        if length == 0:
            top = push_children(world, work, top, first, beam, sides, reach, inside)
            continue
        for index in range(first, first + length):
            number = world.references[np.uint32(index)]
            t = hit_shape(world, world.shapes[np.uint32(number)], ray, shear, inside)
            hit = nearer(world, work, hit, t, number, inside, shadow)
        if not any_of(lanes & (hit.t > BLOCKED)):
            break
    return hit


@kernel
def push_children(
    world: World,
    work: Workspace,
    top: int,
    number: int,
    beam: Slabs,
    sides: Sides,
    reach: Floats,
    lanes: Mask,
) -> int:
    """Stacks the children that the beam touches, the nearest on top. Returns the new height."""
    node = world.nodes[np.uint32(number)]
    if rarely(work.tally[0].logging):
        count_tests(work, lanes, count(load(node.planes[0, 0], 0) <= load(node.planes[1, 0], 0)), 0)
    enter, leave = span(beam, planes_of_all(node, sides), planes_of_all(node, opposite(sides)))
    enter = maximum(enter, 0)
    touched = enter <= minimum(leave, reach)
    # Positive floats sort like their bits; the child's number in the last few breaks ties.
    order = (bits_of(enter) & -WIDTH) | lane_numbers()
    remaining = as_set(touched)
    while remaining:
        child = lowest_bit(remaining)
        farther = count(touched & (order > lane(order, child)))
        work.cells[np.uint64(top + farther)] = number * WIDTH + child
        remaining &= remaining - 1
    return top + count(touched)


@kernel
def nearer(
    world: World, work: Workspace, hit: Hit, t: Floats, number: int, lanes: Mask, shadow: bool
) -> Hit:
    """Ties go to the earlier shape, so that the order of the search cannot show."""
    if rarely(work.tally[0].logging):
        count_tests(work, lanes, 0, 1)
        log_step(work, shadow, MISS, np.int64(number), t, t)
    wins = lanes & ((t < hit.t) | ((t == hit.t) & (hit.shape > number)))
    # A ray tree names the nearest blocker, so there the search goes on.
    if shadow and not work.tally[0].detailed:
        if world.materials[np.uint32(world.shapes[np.uint32(number)].material)].stops_shadow_rays:
            t = floats(BLOCKED)
    return where(wins, Hit(t, ints(number)), hit)
