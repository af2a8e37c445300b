"""Writes what the tracer does into its log if a ray tree is wanted, or hands it to a view.

A number that the main path does not keep is got by calling the same step again.
"""

from typing import Any

from rt_explorer.tracer.background import background_color
from rt_explorer.tracer.hooks.views import PICTURE, UV, add_bounce, add_lighting
from rt_explorer.tracer.hooks.visible_lights import nearest_light
from rt_explorer.tracer.intersection import nearest_hit
from rt_explorer.tracer.lanes import (
    Vec3,
    any_of,
    first_of,
    ints,
    kernel,
    observes,
    rarely,
    subroutine,
    where,
    zeros,
)
from rt_explorer.tracer.media import transmittance
from rt_explorer.tracer.phong import cosines, direct_light, phong
from rt_explorer.tracer.rays import (
    Derivation,
    Hit,
    HitGeometry,
    IncomingLight,
    PhongTerms,
    Ray,
    SurfaceInteraction,
)
from rt_explorer.tracer.reflection import reflect
from rt_explorer.tracer.refraction import refraction_at, shares_at
from rt_explorer.tracer.shadows import faces_light, shadow_ray, transmit_at
from rt_explorer.tracer.shapes.any_shape import derivation_of
from rt_explorer.tracer.support.log import (
    BOUNCES,
    CROSSINGS,
    LIGHTINGS,
    Bounce,
    Crossing,
    Lighting,
    Shading,
    take_tests,
    write,
)
from rt_explorer.tracer.support.tables import NONE, World
from rt_explorer.tracer.support.workspace import Workspace, current_sample, history_of
from rt_explorer.tracer.textures.lookup import TexturePoint, texture_point


@observes(nearest_hit)
def log_miss(hit: Hit, world: World, work: Workspace, ray: Ray) -> None:
    if rarely(work.tally.logging) and not any_of(hit.found):
        write_bounce(world, work, ray, hit, zeros(Shading))


@observes(phong)
def log_hit(color: Vec3, world: World, work: Workspace, at: SurfaceInteraction) -> None:
    if rarely(work.tally.logging):
        write_bounce(world, work, at.ray, at.hit, shading_of(world, at, color))


@observes(direct_light)
def log_light(
    terms: PhongTerms,
    world: World,
    work: Workspace,
    at: SurfaceInteraction,
    light: IncomingLight,
    visible: Vec3,
) -> None:
    if rarely(work.tally.logs_lights):
        write_lighting(terms, world, work, at, light, visible)


@observes(transmit_at)
def log_crossing(
    transmit: Vec3, world: Any, work: Workspace, ray: Any, hit: Hit, geometry: HitGeometry
) -> None:
    if rarely(work.tally.detailed):
        crossing = Crossing(work.tally.rows[LIGHTINGS], hit, geometry.normal, transmit)
        write(work, work.log.crossings, CROSSINGS, crossing)


@subroutine
def shading_of(world: World, at: SurfaceInteraction, color: Vec3) -> Shading:
    refraction = refraction_at(world, at)
    return Shading(
        geometry=at.geometry,
        material=at.material,
        entering=at.entering,
        normal=at.normal,
        mirrored=reflect(at.ray.direction, at.normal),
        boundary=at.boundary,
        phong=color,
        refraction=refraction,
        shares=shares_at(world, at, refraction),
    )


@subroutine
def write_bounce(world: World, work: Workspace, ray: Ray, hit: Hit, shading: Shading) -> None:
    point, place, derivation = shading.geometry.point, zeros(TexturePoint), zeros(Derivation)
    if work.tally.detailed or work.tally.shows == UV:
        place = texture_point(world, hit.shape, hit.found, shading.geometry, point, True)
    if work.tally.detailed and any_of(hit.found):
        shape = first_of(hit.shape, hit.found)
        derivation = derivation_of(world, shape, ray.origin, ray.direction, point)
    background = background_color(world, work, ray)
    seen_light = ints(NONE)
    if world.settings.has_visible_lights:
        seen_light = nearest_light(world, work, ray)[1]
    bounce = Bounce(
        sample=current_sample(work),
        ray=ray,
        scattering=history_of(work, ray).scattering,
        hit=hit,
        tests=take_tests(work, False),
        transmittance=transmittance(world, ray, hit.t),
        seen=where(hit.found, shading.shares.local * shading.phong, background),
        seen_light=seen_light,
        shading=shading,
        u=place.u,
        v=place.v,
        derivation=derivation,
    )
    if work.tally.shows == PICTURE:
        write(work, work.log.bounces, BOUNCES, bounce)
    else:
        add_bounce(world, work, bounce)


@subroutine
def write_lighting(
    terms: PhongTerms,
    world: World,
    work: Workspace,
    at: SurfaceInteraction,
    light: IncomingLight,
    visible: Vec3,
) -> None:
    ray = shadow_ray(world, at, light, faces_light(world, at, light))
    n_dot_l, highlight_cosine = cosines(world, at, light)
    lighting = Lighting(
        bounce=work.tally.rows[BOUNCES],
        light=light,
        origin=ray.origin,
        traced=ray.live,
        tests=take_tests(work, True),
        n_dot_l=n_dot_l,
        highlight_cosine=highlight_cosine,
        visible=visible,
        diffuse=terms.diffuse,
        specular=terms.specular,
    )
    keep_lighting(world, work, lighting)


@kernel
def keep_lighting(world: World, work: Workspace, lighting: Lighting) -> None:
    if work.tally.shows == PICTURE:
        write(work, work.log.lightings, LIGHTINGS, lighting)
    else:
        add_lighting(world, work, lighting)
