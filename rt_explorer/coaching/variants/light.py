"""Mistakes in shadows, shading, mirrors and glass."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from rt_explorer.coaching import edits
from rt_explorer.coaching.edits import Edit, each_light, scaled, with_conventions, with_parameters
from rt_explorer.coaching.scene_features import SceneFeatures, has_area
from rt_explorer.coaching.variants.variant import Variant
from rt_explorer.scene import limits
from rt_explorer.scene.fields import WHITE
from rt_explorer.scene.lights import DirectionalLight, Light, PlacedLight, PointLight
from rt_explorer.scene.materials import Material
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.textures import brightest

MOST_BOUNCES_LOST = 4
# What an offset is measured along, and the edit that makes it so long.
OFFSETS: dict[str, Callable[[float], Edit]] = {
    "the normal": lambda t: with_parameters(shadow_lift=t),
    "the normal, also for reflected and refracted rays": lambda t: with_conventions(
        normal_offset=t
    ),
    "the ray": lambda t: with_parameters(shadow_smallest_t=t),
    "the ray, also for reflected and refracted rays": lambda t: with_parameters(
        shadow_smallest_t=t, bounce_smallest_t=t
    ),
}


def shadow_start(along: str, distance: float) -> Variant:
    edit = OFFSETS[along](distance)
    how = f"by about {distance:g} along {along}"
    return Variant("shadow-offset-too-large", edit, how, values=(distance,))


def _unguarded(epsilon: str, **offset: float) -> edits.Edit:
    """With the wrong offset, and without the course's epsilon, which would hide the acne."""
    return edits.both(with_parameters(**offset), with_conventions(**{epsilon: 0}))


def shadows(scene: Scene, has: SceneFeatures) -> Iterator[Variant]:
    if not has.shadows:
        return
    yield Variant("shadow-acne", _unguarded("shadow_epsilon", shadow_offset=0), by_chance=True)
    yield Variant("no-shadows", with_conventions(shadows="off"))
    yield shadow_start("the normal", 0.1)
    if has.sun and has.lamp:
        yield Variant("no-shadows", with_parameters(directional_reach=0), "from directional lights")
        yield Variant("no-shadows", with_parameters(shadow_reach=0), "from point lights")
    if any(map(has_area, scene.lights)):
        yield Variant("hard-shadows", edits.as_points)
    if has.lamp:
        yield Variant("shadow-past-light", with_parameters(shadow_reach=1e9))


def shading(scene: Scene, has: SceneFeatures) -> Iterator[Variant]:
    rules = scene.conventions
    if has.diffuse:
        if rules.clamp_diffuse:
            unclamped = with_conventions(clamp_diffuse=False)
            yield Variant(
                "unclamped-diffuse", edits.both(unclamped, with_parameters(shadows_behind=False))
            )
            yield Variant("unclamped-diffuse", unclamped, "where no shadow hides it")
        yield Variant("no-cosine", with_parameters(lambert=False))
    if has.shines:
        if rules.clamp_specular:
            yield Variant("unclamped-specular", with_conventions(clamp_specular=False))
        other = "phong" if rules.highlight == "blinn" else "blinn"
        yield Variant("highlight-model", with_conventions(highlight=other), f"{other.title()}'s")
        yield Variant("no-highlights", scaled(0, "specular"))
        yield Variant("view-reversed", with_parameters(viewer="onward"))
        if has.mirrors or has.refracts:
            yield Variant("view-from-camera", with_parameters(viewer="camera"))
    if has.lit:
        long = {"long_light_in_diffuse": True, "long_light_in_highlight": True}
        yield Variant("unnormalized-light", with_parameters(**long))
        how = "in the diffuse term only"
        yield Variant("unnormalized-light", with_parameters(long_light_in_diffuse=True), how)
    if has.sun and has.lamp:
        how = "for point lights only"
        yield Variant("unnormalized-light", with_parameters(**long, long_directional=False), how)
    if has.shines and rules.highlight == "blinn":
        for light, view, how in (True, True, ""), (False, True, "only V"), (True, False, "only L"):
            edit = with_parameters(long_light_in_highlight=light, long_view=view)
            yield Variant("unnormalized-half-vector", edit, how and f"{how} is too long")
    if has.ambient and has.several_lights:
        yield Variant("ambient-per-light", scaled(len(scene.lights), "ambient"))
    if has.emission:
        yield Variant("emission-ignored", scaled(0, "emission"))


def lights(scene: Scene, has: SceneFeatures) -> Iterator[Variant]:
    if has.fades:
        yield Variant("no-attenuation", _with(PlacedLight, falloff=(1, 0, 0)))
    if any(light.color != WHITE for light in scene.lights):
        yield Variant("light-color-ignored", _with(Light, color=WHITE))
    if any(isinstance(light, PointLight) for light in scene.lights):
        yield Variant("point-light-as-directional", each_light(PointLight, _as_sun))
    if has.sun:
        # With no other light to show that lighting works, this is just a dark picture.
        edit = _with(DirectionalLight, strength=0)
        yield Variant("directional-light-ignored", edit, far_fetched=not has.lamp)
        each_sun = partial(each_light, DirectionalLight)
        yield Variant("directional-light-reversed", each_sun(_reversed))
        yield Variant("directional-light-as-point", each_sun(_as_lamp))


def _with(kind: Any, **fields: Any) -> Edit:
    return each_light(kind, lambda light: light.replace(**fields))


def _reversed(sun: DirectionalLight) -> Light:
    return sun.replace(toward=[-part for part in sun.toward])


def _as_sun(lamp: PointLight) -> Light:
    if not any(lamp.position):
        return lamp
    return DirectionalLight(toward=lamp.position, color=lamp.color, strength=lamp.strength)


def _as_lamp(sun: DirectionalLight) -> PointLight:
    return PointLight(
        position=sun.toward, color=sun.color, strength=sun.strength, falloff=(1, 0, 0)
    )


def mirrors(scene: Scene, has: SceneFeatures) -> Iterator[Variant]:
    mixes = scene.conventions.reflections == "mixed"
    if has.mirrors:
        yield Variant("no-reflections", with_parameters(reflection_gain=0))
        if mixes or has.refracts:
            yield Variant("no-reflections", scaled(0, "mirror"), "mirrors are ordinary surfaces")
    if has.mirrors and has.refracts:
        yield Variant("no-reflections", edits.with_max_depth(0), "and no refractions either")
    if has.mirrors or has.refracts:
        if scene.max_depth < limits.DEPTH:
            yield Variant("depth-too-deep", edits.with_max_depth(scene.max_depth + 1))
        # Losing every bounce is `no-reflections`, unless there is only one to lose.
        for count in range(1, max(scene.max_depth, 2))[:MOST_BOUNCES_LOST]:
            how = f"by {count} bounces" if count > 1 else "by one bounce"
            yield Variant("depth-too-shallow", edits.with_max_depth(scene.max_depth - count), how)
    if has.mirrors:
        for terms, how in ((1, 2), "R = d + 2(N·d)N"), ((-1, 2), "R = 2(N·d)N − d"):
            # Such a ray points into the surface, so it hits it again if it starts outside.
            for offset, start in (-1, "the normal"), (1, "itself"):
                edit = with_parameters(reflection_terms=terms, reflection_offset=offset)
                way = f"{how}, offset along {start}"
                yield Variant("reflection-sign", edit, way)
                if has.shines and scene.conventions.highlight == "phong":
                    edit = edits.both(edit, with_parameters(highlight_terms=terms))
                    yield Variant("reflection-sign", edit, f"{way}, in highlights too")
        yield Variant("reflection-acne", _unguarded("epsilon", reflection_offset=0), by_chance=True)
        if not mixes:
            yield Variant("reflection-unweighted", edits.each_material(_whole_mirror))
        if has.several_lights:
            edit = with_parameters(reflection_gain=len(scene.lights))
            yield Variant("reflection-per-light", edit)
    if has.shares:
        other = "added" if mixes else "mixed"
        yield Variant(
            "mirror-added-not-mixed", with_conventions(reflections=other), f"they are {other}"
        )


def _whole_mirror(material: Material) -> Material:
    whole = [max(1 - share, 0) for share in brightest(material.transmit)]
    return material.replace(mirror=whole) if any(brightest(material.mirror)) else material


def glass(scene: Scene, has: SceneFeatures) -> Iterator[Variant]:
    if not has.refracts:
        return
    yield Variant("inverted-ior", edits.each_material(lambda old: old.replace(ior=1 / old.ior)))
    for swaps, offset, how in (
        (True, 1, ""),
        (False, 1, "the indices are not swapped either"),
        (True, -1, "in the offset too"),
        (False, -1, "leaving is treated as entering"),
    ):
        edit = with_parameters(exit_normal=-1, exit_swaps=swaps, exit_offset=offset)
        yield Variant("unflipped-normal", edit, how)
    if scene.conventions.total_internal_reflection == "reflected":
        yield Variant("black-tir", with_conventions(total_internal_reflection="lost"))
    yield Variant("refraction-acne", _unguarded("epsilon", refraction_offset=-1))
    how = "there is no offset"
    yield Variant(
        "refraction-acne", _unguarded("epsilon", refraction_offset=0), how, by_chance=True
    )
