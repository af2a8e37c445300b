"""Counts and logs what only a path does, and remembers how each of its rays came about."""

from typing import Any

from rt_explorer.tracer.emitters import emission_found, emitter_term, occluder
from rt_explorer.tracer.geometry import hit_geometry
from rt_explorer.tracer.hooks.counting import count_rays
from rt_explorer.tracer.hooks.logging import keep_lighting, log_crossing, shading_of, write_bounce
from rt_explorer.tracer.lanes import (
    WIDTH,
    Floats,
    Vec3,
    any_of,
    count,
    floats,
    ints,
    observes,
    rarely,
    replace,
    store,
    subroutine,
    where,
    zeros,
)
from rt_explorer.tracer.path import local_color
from rt_explorer.tracer.rays import (
    DIFFUSE,
    REFLECTION,
    REFRACTION,
    Hit,
    IncomingLight,
    Ray,
    Scattering,
    SurfaceInteraction,
)
from rt_explorer.tracer.scattering import scatter
from rt_explorer.tracer.support.log import BOUNCES, Lighting, take_tests
from rt_explorer.tracer.support.tables import World
from rt_explorer.tracer.support.workspace import History, Workspace, history_of
from rt_explorer.tracer.vector import dot


@observes(scatter)
def remember(
    result: tuple[Ray, Scattering],
    world: World,
    work: Workspace,
    at: SurfaceInteraction,
    refraction: Any,
    shares: Any,
    weight: Any,
) -> None:
    ray, scattering = result
    bounces = history_of(work, at.ray).diffuse_bounces
    bounces = bounces + where(scattering.kind == DIFFUSE, ints(1), 0)
    store(work.history, 0, History(scattering, bounces), WIDTH)
    for kind in DIFFUSE, REFLECTION, REFRACTION:
        work.tally.rays[kind] += count(ray.live & (scattering.kind == kind))


@observes(occluder)
def count_emitter_ray(hit: Hit, world: World, work: Workspace, ray: Ray, distance: Floats) -> None:
    count_rays(world, work, ray)
    if rarely(work.tally.detailed) and any_of(hit.found):
        log_crossing(zeros(Vec3), world, work, ray, hit, hit_geometry(world, ray, hit))


@observes(local_color)
def log_path_hit(
    color: Vec3, world: World, work: Workspace, at: SurfaceInteraction, arrival: Scattering
) -> None:
    if rarely(work.tally.logging):
        write_path_hit(color, world, work, at, arrival)


@subroutine
def write_path_hit(
    color: Vec3, world: World, work: Workspace, at: SurfaceInteraction, arrival: Scattering
) -> None:
    """The log has the part of the emission that counted."""
    material = replace(at.material, "emission", emission_found(world, at, arrival))
    shading = shading_of(world, replace(at, "material", material), color)
    write_bounce(world, work, at.ray, at.hit, shading)


@observes(emitter_term)
def log_emitter(
    term: Vec3,
    world: World,
    work: Workspace,
    at: SurfaceInteraction,
    light: IncomingLight,
    visible: Vec3,
) -> None:
    if rarely(work.tally.logging) and any_of(light.shines):
        lighting = Lighting(
            bounce=work.tally.rows[BOUNCES],
            light=light,
            origin=light.lit_point,
            traced=light.shines,
            tests=take_tests(work, True),
            n_dot_l=dot(at.normal, light.direction),
            highlight_cosine=floats(0),
            visible=visible,
            diffuse=term,
            specular=zeros(Vec3),
        )
        keep_lighting(world, work, lighting)
