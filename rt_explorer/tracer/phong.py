"""The color that a surface has from the lights alone.

phong = ambient + emission + Σ visible · light · (diffuse · N·L + specular · max(L·R, 0)^shininess)
"""

from rt_explorer.tracer.departures import as_lit
from rt_explorer.tracer.functions import power
from rt_explorer.tracer.lanes import (
    Floats,
    Ints,
    Vec3,
    any_of,
    count,
    floor,
    ints,
    kernel,
    rarely,
    where,
    zeros,
)
from rt_explorer.tracer.lights import incoming_light, place_on_light
from rt_explorer.tracer.log import (
    BOUNCES,
    LIGHTINGS,
    Lighting,
    Sample,
    is_logged,
    take_tests,
    write,
)
from rt_explorer.tracer.rays import SHADOW, Contact, Hit, Incidence, Ray, Surface
from rt_explorer.tracer.shader import run_shaders
from rt_explorer.tracer.shadows import visibility
from rt_explorer.tracer.surface import just_off
from rt_explorer.tracer.tables import RECTANGLE, SPOT, Record, World
from rt_explorer.tracer.vector import dot, largest, unit, vec
from rt_explorer.tracer.workspace import Workspace


@kernel
def highlight_cosine(rules: Record, direction: Vec3, incidence: Incidence, toward: Vec3) -> Floats:
    """Phong compares the light with R; Blinn compares N with H, halfway from viewer to light."""
    if rules.blinn:
        return dot(incidence.normal, unit(toward - direction))
    return dot(toward, incidence.mirrored)


@kernel
def highlight(rules: Record, cosine: Floats, shininess: Floats) -> Floats:
    strength = power(cosine if rules.clamp_specular else abs(cosine), shininess)
    if rarely(not rules.clamp_specular):
        is_odd = floor(shininess / 2 + 0.25) * 2 != floor(shininess + 0.5)
        return where(is_odd & (cosine < 0), -strength, strength)
    return strength


@kernel
def phong(
    world: World,
    work: Workspace,
    sample: Sample,
    ray: Ray,
    hit: Hit,
    contact: Contact,
    surface: Surface,
    incidence: Incidence,
) -> tuple[Vec3, Ints]:
    """The color, and how many shadow rays it took."""
    rules, tally = world.settings[0], work.tally[0]
    color, shadow_rays = surface.ambient + surface.emission, ints(0)
    origin = just_off(
        contact, contact.outward * dot(contact.outward, incidence.normal), rules.shadow_offset
    )
    start = origin + incidence.normal * rules.shadow_lift
    for index in range(len(world.lights)):
        light = world.lights[index]
        for number in range(light.samples):
            place = vec(light.position)
            if rarely(light.kind >= RECTANGLE):
                # Each light and depth scatters its samples in a way of its own.
                seed = rules.camera.seed ^ (index + 1) << 16 ^ ray.depth << 8
                place = place_on_light(light, origin, sample, seed, number)
            incoming = incoming_light(light, place, origin)
            n_dot_l = dot(incidence.normal, incoming.toward)
            lit = incidence.hits & (n_dot_l > (0 if rules.clamp_diffuse else -2))
            if light.kind == SPOT:
                lit = lit & (largest(incoming.color) > 0)

            traced = lit & rules.shadows
            visible = where(lit, visibility(world, work, start, incoming, light.reach, traced), 0)
            tally.rays[SHADOW] += count(traced)
            shadow_rays = where(traced, shadow_rays + 1, shadow_rays)

            diffuse, specular = zeros(Vec3), zeros(Vec3)
            cosine = highlight_cosine(rules, ray.direction, incidence, incoming.toward)
            if rarely(rules.departures.in_lighting):
                n_dot_l, cosine, visible = as_lit(
                    rules, light, ray, hit, incidence, incoming, visible
                )
            lit = largest(visible) > 0
            if any_of(lit):
                diffuse = surface.diffuse * n_dot_l
                if any_of(largest(surface.specular) > 0):
                    specular = surface.specular * highlight(rules, cosine, surface.shininess)
                if rarely(rules.has_shaders):
                    shaded, own = run_shaders(
                        world,
                        work,
                        hit,
                        lit,
                        contact,
                        surface,
                        incidence.normal,
                        -ray.direction,
                        incoming.toward,
                    )
                    diffuse, specular = where(shaded, own, diffuse), where(~shaded, specular, 0)
                arriving = visible * incoming.color
                diffuse, specular = (
                    where(lit, arriving * diffuse, 0),
                    where(lit, arriving * specular, 0),
                )
                color = color + diffuse + specular

            if is_logged(work, ray.depth):
                lighting = Lighting(
                    tally.rows[BOUNCES],
                    index,
                    incoming,
                    start,
                    traced,
                    take_tests(work),
                    n_dot_l,
                    cosine,
                    visible,
                    diffuse,
                    specular,
                )
                write(work, work.log.lightings, LIGHTINGS, lighting)
    return color, shadow_rays
