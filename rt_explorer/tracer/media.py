"""What a ray travels through, and what lies on the two sides of a clear surface.

For one glass ball in air this is simple: the index changes from 1 to the glass's on the way in, and
back on the way out. Where solids touch or overlap, one rule decides:

    Each point is filled by one medium: the solid around it that has the highest rank.
    A ray meets a boundary only where the medium changes.

`rendering.packing.media` numbers the solids by rank. Each ray has a list of the solids that it is
in, highest first, so its medium is the first in the list (Schmidt and Budge, 2002).
"""

from typing import NamedTuple

from rt_explorer.tracer.acceleration.traversal import ALL_CLEAR, NEAREST_CLEAR, search
from rt_explorer.tracer.geometry import SURFACE_OFFSET, hit_geometry
from rt_explorer.tracer.lanes import (
    Floats,
    Ints,
    Mask,
    Vec3,
    any_of,
    everywhere,
    first_of,
    floats,
    ints,
    kernel,
    maximum,
    minimum,
    rarely,
    replace,
    step,
    subroutine,
    where,
    zeros,
)
from rt_explorer.tracer.rays import (
    FAR,
    MISS,
    SHADOW,
    Boundary,
    Hit,
    HitGeometry,
    Medium,
    Ray,
    Segment,
)
from rt_explorer.tracer.support.functions import exp
from rt_explorer.tracer.support.lists import (
    AROUND_THE_EYE,
    CAPACITY,
    CROSSINGS_FOUND,
    FIRST_RAY_LIST,
    SHAPES_FOUND,
    clear_list,
    copy_list,
    insert,
    insert_once,
    item,
    remove,
)
from rt_explorer.tracer.support.tables import AIR, EXIT_TO_AIR, NESTED, NONE, World
from rt_explorer.tracer.support.workspace import RUNNING, TOO_MANY_MEDIA, Workspace
from rt_explorer.tracer.vector import dot, gray, vec

# Surfaces coincide if they are within this many times the offset of a new ray.
COINCIDENT = 8
# Along no axis or diagonal, where a scene's edges are likely to lie; and up, since a scan's holes
# are mostly at its bottom.
WAY_OUT = (0.36, 0.8, 0.48)


class Solid(NamedTuple):
    """A row of `world.solids` for each ray."""

    ior: Floats
    absorption: Vec3
    substance: Ints
    touches: Mask
    thickness: Floats


@kernel
def air() -> Medium:
    return Medium(ior=floats(1), solid=ints(AIR), nesting=AROUND_THE_EYE)


@kernel
def transmittance(world: World, ray: Ray, distance: Floats) -> Vec3:
    """Beer's law: over this distance, the medium lets exp(−absorption · distance) through."""
    if not rarely(world.settings.has_absorption):
        return gray(floats(1))
    return beers_law(world, ray.medium.solid, ray.live, minimum(maximum(distance, 0), FAR))


@subroutine
def beers_law(world: World, solids: Ints, lanes: Mask, distance: Floats) -> Vec3:
    solid = solid_of(world, solids, lanes)
    # A ray that goes on for ever has left every bounded solid, if only by a hole or at a corner.
    slipped_out = (distance > FAR / 2) & (solid.thickness > 0) & world.settings.skips_boundaries
    exponent = solid.absorption * -where(slipped_out, 0, distance)
    return Vec3(exp(exponent.x), exp(exponent.y), exp(exponent.z))


@kernel
def solid_of(world: World, numbers: Ints, lanes: Mask) -> Solid:
    found = zeros(Solid)
    while any_of(lanes):
        number = first_of(numbers, lanes)
        row, same = world.solids[number], numbers == number
        solid = Solid(
            floats(row.ior),
            vec(row.absorption),
            ints(row.substance),
            everywhere(row.touches),
            floats(row.thickness),
        )
        found, lanes = where(same, solid, found), lanes & ~same
    return found


@step
def boundary_at(
    world: World, work: Workspace, ray: Ray, hit: Hit, geometry: HitGeometry
) -> tuple[Hit, HitGeometry, Boundary]:
    """Also gives the surface that stands for the boundary, if several coincide."""
    clear, nowhere = hit.found & (geometry.solid != AIR), everywhere(False)
    if not any_of(clear):
        return hit, geometry, Boundary(ray.medium.ior, ray.medium, nowhere, nowhere)
    if world.settings.keeps_lists:
        return cross_boundary(world, work, ray, hit, geometry, False)
    ior, entering = (
        solid_of(world, geometry.solid, clear).ior,
        dot(ray.direction, geometry.normal) < 0,
    )
    before = ray.medium.ior if world.settings.media == EXIT_TO_AIR else where(entering, 1, ior)
    beyond = Medium(where(entering, ior, 1), where(entering, geometry.solid, AIR), AROUND_THE_EYE)
    return hit, geometry, Boundary(before, beyond, nowhere, nowhere)


@subroutine
def cross_boundary(
    world: World, work: Workspace, ray: Ray, hit: Hit, geometry: HitGeometry, from_the_eye: bool
) -> tuple[Hit, HitGeometry, Boundary]:
    settings, clear = world.settings, hit.found & (geometry.solid != AIR)
    hit, geometry = find_crossings(world, work, ray, hit, right_side_out(geometry), clear)
    before, nesting = ray.medium.solid, free_list(work, ray)
    copy_list(work, ray.medium.nesting, nesting)
    for place in range(CAPACITY):
        crossing = item(work, CROSSINGS_FOUND, place)
        if not any_of(crossing != 0):
            break
        solid, enters = crossing >> 1, (crossing & 1) == 1
        leaves = (crossing != 0) & ~enters
        has_room = insert(work, nesting, solid, enters, settings.media == NESTED)
        # A ray that leaves a solid was in it, even if it was never seen to enter.
        unexpected = leaves & ~remove(work, nesting, solid, leaves)
        before = where(unexpected, maximum(before, solid), before)
        if from_the_eye:
            has_room = has_room and insert(work, AROUND_THE_EYE, solid, unexpected, True)
        # A mistake can make a ray enter one solid again and again. That is no fault of the scene.
        if not has_room and settings.skips_boundaries:
            work.job.status = TOO_MANY_MEDIA

    after = item(work, nesting, 0)
    here, there = solid_of(world, before, clear), solid_of(world, after, clear)
    unchanged = clear & (here.substance == there.substance) & (settings.media == NESTED)
    is_sheet = geometry.solid >= settings.first_sheet
    skipped = unchanged & ~is_sheet & settings.skips_boundaries
    # The last material lets everything through, and has no color.
    geometry = replace(
        geometry, "material", where(skipped, ints(len(world.materials) - 1), geometry.material)
    )
    beyond = Medium(where(clear, there.ior, ray.medium.ior), after, nesting)
    return hit, geometry, Boundary(here.ior, beyond, unchanged & is_sheet, skipped)


@kernel
def find_crossings(
    world: World, work: Workspace, ray: Ray, hit: Hit, geometry: HitGeometry, clear: Mask
) -> tuple[Hit, HitGeometry]:
    """Lists the solids that the ray enters or leaves here, and gives the highest one's surface.

    Other surfaces in the same place are found by a short ray straight through this one.
    """
    through = where(dot(ray.direction, geometry.normal) < 0, -geometry.normal, geometry.normal)
    clear_list(work, CROSSINGS_FOUND)
    note_crossing(world, work, through, geometry, clear)
    own = solid_of(world, geometry.solid, clear)
    touches = clear & own.touches
    if not any_of(touches):
        return hit, geometry

    reach = maximum(geometry.offset, own.thickness * SURFACE_OFFSET) * COINCIDENT
    too_deep = (own.thickness > 0) & (reach > own.thickness / 4)
    reach = where(too_deep, maximum(own.thickness / 4, geometry.offset), reach)
    clear_list(work, SHAPES_FOUND)
    probe = Segment(hit.point - through * reach, through, floats(0), 2 * reach)
    search(world, work, probe, touches, ALL_CLEAR)
    first = hit.shape
    for place in range(CAPACITY):
        shape = item(work, SHAPES_FOUND, place) - 1
        if not any_of(shape != MISS):
            break
        other_hit = Hit((shape != MISS) & (shape != first), hit.t, hit.point, shape)
        if any_of(other_hit.found):
            other = right_side_out(geometry_of(world, ray, other_hit))
            note_crossing(world, work, through, other, other_hit.found)
            is_higher = other_hit.found & (other.solid > geometry.solid)
            hit, geometry = where(is_higher, other_hit, hit), where(is_higher, other, geometry)
    return hit, replace(geometry, "offset", where(touches, reach, geometry.offset))


@subroutine
def geometry_of(world: World, ray: Ray, hit: Hit) -> HitGeometry:
    return hit_geometry(world, ray, hit)


@kernel
def note_crossing(
    world: World, work: Workspace, through: Vec3, geometry: HitGeometry, lanes: Mask
) -> None:
    """As 2 · solid, plus 1 for an entry. Once only, since a ray may hit two triangles' edge."""
    enters = where(dot(through, geometry.normal) < 0, ints(1), 0)
    has_inside = geometry.solid < world.settings.first_sheet
    insert_once(work, CROSSINGS_FOUND, 2 * geometry.solid + enters, lanes & has_inside)


@kernel
def right_side_out(geometry: HitGeometry) -> HitGeometry:
    """A triangle whose normal points into its solid has that solid's number with a minus sign."""
    point, normal, smooth_normal, offset, material, solid = geometry
    turned = HitGeometry(point, -normal, -smooth_normal, offset, material, -solid)
    return where(solid < 0, turned, geometry)


@kernel
def free_list(work: Workspace, ray: Ray) -> int:
    """Each place on the stack has two lists. No ray below that place uses either, and the ray that
    was there uses at most one. A shadow ray borrows those of the place above."""
    first = FIRST_RAY_LIST + 2 * (work.tally.popped_from + (ray.kind == SHADOW))
    return first + (ray.medium.nesting == first)


@subroutine
def find_solids_around(world: World, work: Workspace, eye_ray: Ray, point: Vec3) -> None:
    """A point is in the half-spaces that it lies behind, and in the solids that a ray from it
    leaves without having entered them."""
    clear_list(work, AROUND_THE_EYE)
    for number in range(len(world.solids)):
        if world.solids[number].plane != NONE:
            plane = world.shapes[world.solids[number].plane]
            is_behind = dot(vec(plane.normal), point) < floats(plane.height)
            if not insert(work, AROUND_THE_EYE, ints(number), is_behind, True):
                work.job.status = TOO_MANY_MEDIA

    ray = replace(replace(eye_ray, "direction", vec(WAY_OUT)), "medium", air())
    near, lanes = floats(0), everywhere(True)
    while any_of(lanes) and work.job.status == RUNNING:
        rest = Segment(point, ray.direction, near, floats(FAR))
        t, shape = search(world, work, rest, lanes, NEAREST_CLEAR)
        lanes = shape != MISS
        hit = Hit(lanes, t, point + ray.direction * t, shape)
        _, geometry, boundary = cross_boundary(
            world, work, ray, hit, geometry_of(world, ray, hit), True
        )
        ray, near = replace(ray, "medium", boundary.beyond), past(geometry, ray.direction, t)


@kernel
def past(geometry: HitGeometry, direction: Vec3, t: Floats) -> Floats:
    """The t at which a ray that goes straight on is clear of the surface."""
    return t + geometry.offset / maximum(abs(dot(direction, geometry.normal)), 1 / 64)
