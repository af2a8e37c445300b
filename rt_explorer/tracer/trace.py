"""Whitted's ray tracer.

    color = own · phong + reflected · (the reflection's color) + refracted · (the refraction's)

That is a recursion. Multiplied out, it says that every ray of the tree adds its own color to the
pixel, times the product of the shares on the way to it: its weight. So a stack of waiting rays
can take the recursion's place.
"""

from rt_explorer.tracer.background import background_color
from rt_explorer.tracer.camera import eye_ray
from rt_explorer.tracer.departures import as_shaded, bounces_from, search
from rt_explorer.tracer.lanes import (
    WIDTH,
    Mask,
    Vec3,
    any_of,
    count,
    field_count,
    first_of,
    floats,
    ints,
    kernel,
    load_tuple,
    rarely,
    store,
    subroutine,
    where,
    zeros,
)
from rt_explorer.tracer.log import (
    BOUNCES,
    Bounce,
    Sample,
    Shading,
    Tests,
    Working,
    is_logged,
    take_tests,
    write,
)
from rt_explorer.tracer.media import unabsorbed
from rt_explorer.tracer.phong import phong
from rt_explorer.tracer.rays import EYE, FAR, MISS, REFLECTION, REFRACTION, Hit, Ray, Segment
from rt_explorer.tracer.reflection import incidence_at
from rt_explorer.tracer.refraction import bend_at, shares_of
from rt_explorer.tracer.shapes import working_at
from rt_explorer.tracer.surface import contact_at, just_off, surface_at
from rt_explorer.tracer.tables import Record, World
from rt_explorer.tracer.textures import spot_at
from rt_explorer.tracer.vector import gray, largest, unit
from rt_explorer.tracer.workspace import RUNNING, TOO_MANY_RAYS, Workspace


@kernel
def trace(world: World, work: Workspace, sample: Sample, live: Mask) -> Vec3:
    """The color of one sample of each pixel in a packet."""
    rules, job, tally = world.settings[0], work.job[0], work.tally[0]
    origin, direction = eye_ray(rules.camera, sample)
    ior, medium = floats(rules.eye_ior), ints(rules.eye_media[0])
    waiting = push(work, 0, Ray(origin, direction, live, gray(floats(1)), ior, medium, 0, EYE, 0))

    color, rays = zeros(Vec3), ints(0)
    while waiting > 0 and job.status == RUNNING:
        waiting -= 1
        ray = load_tuple(work.waiting, waiting * field_count(zeros(Ray)) * WIDTH, Ray)
        near = floats(rules.smallest_t if ray.kind == EYE else rules.bounce_smallest_t)
        segment = Segment(ray.origin, ray.direction, near, floats(FAR))
        hit, heading = search(world, work, segment, ray.live, False)
        hits = hit.shape != MISS
        tests = take_tests(work) if is_logged(work, 0) else zeros(Tests)
        tally.rays[ray.kind] += count(ray.live)
        tally.eye_hits += count(hits) if ray.kind == EYE else 0

        kept = unabsorbed(world, ray, hit.t)
        own, shading = background_color(world, ray.direction), zeros(Shading)
        if any_of(hits):
            contact = contact_at(world, ray.origin, heading, hit, hits)
            if rarely(rules.departures.at_hits):
                ray, contact = as_shaded(world, ray, hit, contact)
            surface = surface_at(world, hit, hits, contact)
            incidence = incidence_at(rules, ray.direction, hits, contact, surface)
            lit, shadow_rays = phong(world, work, sample, ray, hit, contact, surface, incidence)
            bend = bend_at(world, work, ray, contact, surface, incidence)
            shares = shares_of(rules, surface, bend)
            shading = Shading(contact, surface, incidence, lit, bend, shares)
            own, rays = where(hits, shares.own * lit, own), rays + shadow_rays
            if ray.depth < rules.max_depth:
                waiting = spawn(rules, work, waiting, ray, ray.weight * kept, shading)
        color = where(ray.live, color + ray.weight * kept * own, color)

        rays = where(ray.live, rays + 1, rays)
        if rarely(any_of(rays > rules.most_rays)):
            job.status = TOO_MANY_RAYS
        if is_logged(work, ray.depth):
            log_bounce(world, work, sample, ray, hit, tests, kept, own, shading)
    return color


@kernel
def spawn(rules: Record, work: Workspace, waiting: int, ray: Ray, weight: Vec3, at: Shading) -> int:
    """Stacks the refracted ray, and on top of it the reflected one."""
    depth, bend = ray.depth + 1, at.bend
    onward, mirrored = ray.direction, at.incidence.mirrored
    if rarely(rules.departures.at_bounces):
        onward, mirrored = bounces_from(rules, ray.direction, at.incidence)

    share = weight * at.shares.refracted
    live = bend.passes & (largest(share) > rules.weight_cutoff)
    if any_of(live):
        origin = just_off(at.contact, onward, rules.refraction_offset)
        refracted = Ray(
            origin,
            unit(bend.direction),
            live,
            share,
            bend.ior_after,
            bend.medium,
            depth,
            REFRACTION,
            depth,
        )
        waiting = push(work, waiting, refracted)

    share = weight * at.shares.reflected
    shiny = largest(at.surface.mirror + at.surface.transmit) > 0
    live = at.incidence.hits & shiny & (largest(share) > rules.weight_cutoff)
    if any_of(live):
        direction = unit(mirrored)
        origin = just_off(at.contact, direction, rules.reflection_offset)
        reflected = Ray(
            origin, direction, live, share, ray.ior, ray.medium, ray.media, REFLECTION, depth
        )
        waiting = push(work, waiting, reflected)
    return waiting


@kernel
def push(work: Workspace, waiting: int, ray: Ray) -> int:
    store(work.waiting, waiting * field_count(ray) * WIDTH, ray, WIDTH)
    return waiting + 1


@subroutine
def log_bounce(
    world: World,
    work: Workspace,
    sample: Sample,
    ray: Ray,
    hit: Hit,
    tests: Tests,
    kept: Vec3,
    own: Vec3,
    shading: Shading,
) -> None:
    point, lanes = shading.contact.point, hit.shape != MISS
    spot = spot_at(world, hit.shape, lanes, point, point, shading.contact.outward, True)
    working = zeros(Working)
    if work.tally[0].detailed and any_of(lanes):
        working = working_at(world, first_of(hit.shape, lanes), ray.origin, ray.direction, point)
    bounce = Bounce(sample, ray, hit, tests, kept, own, shading, spot.u, spot.v, working)
    write(work, work.log.bounces, BOUNCES, bounce)
