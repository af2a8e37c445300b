"""How each mistake changes a scene. Most can be made in several ways; the usual one is first."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from rt_explorer.coaching import edits
from rt_explorer.coaching.edits import Edit, each_light, each_shape, ruled, scaled, stretched, tuned
from rt_explorer.coaching.survey import Survey, survey
from rt_explorer.scene.lights import DirectionalLight, PlacedLight, PointLight
from rt_explorer.scene.scene import Scene

# What an explanation pays for each mistake that it names, as a share of the pixels tried.
DOUBT = 0.002
FAR_BEHIND = -1e4


@dataclass(frozen=True)
class Variant:
    id: str
    edit: Edit = field(compare=False)
    how: str = ""
    """What sets it apart from the others with this id."""
    role: Literal["mistake", "choice", "fit"] = "mistake"
    doubt: float = field(default=DOUBT, compare=False)
    values: tuple[Any, ...] = ()
    """The numbers that were fitted, or the value that was chosen."""
    reshapes: bool = False
    """Whether the geometry has to be packed again."""
    by_chance: bool = False
    """Whether an offset is 0, so that rounding decides on which side of a surface a ray starts."""


def possible_variants(scene: Scene) -> list[Variant]:
    """Those with something to act on. Of two that draw the same picture, the first is likelier."""
    has = survey(scene)
    stages = _output, _camera, _transforms, _intersections, _shadows, _shading, _mirrors, _glass
    variants: list[Variant] = []
    for place, each in enumerate(variant for stage in stages for variant in stage(scene, has)):
        unusual = any(earlier.id == each.id for earlier in variants)
        factor = 1 + place / 1000 + unusual / 4 + 2 * each.by_chance
        variants.append(replace(each, doubt=each.doubt * factor))
    return variants


def pixel_shift(right: float, down: float) -> Variant:
    how = f"they pass {right:+g} pixels to the right and {down:+g} down"
    doubt = DOUBT * (1 + (right % 0.5 > 0) + (down % 0.5 > 0))
    edit = edits.shifted(right, down)
    return Variant("pixel-corner", edit, how, doubt=doubt, values=(right, down))


def shadow_start(along: str, distance: float) -> Variant:
    edit = tuned(**{"shadow_lift" if along == "normal" else "shadow_smallest_t": distance})
    how = f"by about {distance:g} along the {along}"
    return Variant("shadow-offset-too-large", edit, how, values=(distance,))


def _output(scene: Scene, _: Survey) -> Iterator[Variant]:
    yield Variant("flipped-vertically", stretched(1, -1))
    yield Variant("flipped-horizontally", stretched(-1, 1))
    yield Variant("swapped-red-blue", tuned(channel_order=(2, 1, 0)))
    yield Variant("wraparound", tuned(clamp_output=False))
    if scene.conventions.gamma == 1:
        for gamma, how in (2.2, "gamma 2.2"), ("srgb", "the sRGB curve"), (2, "a square root"):
            yield Variant("extra-gamma", ruled(gamma=gamma), how)
    else:
        yield Variant("missing-gamma", ruled(gamma=1))


def _camera(scene: Scene, has: Survey) -> Iterator[Variant]:
    order = 1 if scene.camera.measured_in == "widths" else -1
    own_side, other_side = (scene.width, scene.height)[::order]
    ratio, half = other_side / own_side, math.radians(scene.camera.field_of_view) / 2

    def wider(own: float, other: float) -> Edit:
        """Along the axis that the camera's angle is given for, and along the other."""
        return stretched(*(own, other)[::order])

    def with_half_angle(angle: float) -> Edit:
        return wider(*[math.tan(angle) / math.tan(half)] * 2)

    for shift in (-0.5, -0.5), (-0.5, 0.5), (0, -1), (0, 1):
        yield pixel_shift(*shift)
    if scene.conventions.view_spans == "edges":
        how = "x and y are divided by W − 1 and H − 1"
        yield Variant("pixel-corner", ruled(view_spans="centers"), how)
    if has.oblong:
        yield Variant("fov-axis", wider(1 / ratio, 1 / ratio))
        yield Variant("fov-axis", wider(ratio, ratio), "the aspect ratio scales both axes")
        yield Variant("aspect-ignored", wider(1, 1 / ratio))
        yield Variant("aspect-ignored", wider(ratio, 1), "both axes have the other's angle")
        yield Variant("aspect-ignored", wider(1, ratio**-2), "the ratio is upside down")
        bent = math.tan(half * ratio) / (math.tan(half) * ratio)
        yield Variant("aspect-scales-angle", wider(1, bent))
    yield Variant("fov-not-halved", with_half_angle(2 * half))
    radians, turned = with_half_angle(math.degrees(half)), each_shape(edits.turned_by_radians)
    yield Variant("degrees-as-radians", radians, "in the field of view")
    if has.turned:
        yield Variant("degrees-as-radians", turned, "in rotations", reshapes=True)
        how = "in the field of view and in rotations"
        yield Variant("degrees-as-radians", edits.both(turned, radians), how, reshapes=True)
    if has.shines or has.refracts:
        yield Variant("unnormalized-ray", tuned(image_distance=1))
        how = "the image plane is a focal length away"
        yield Variant("unnormalized-ray", tuned(image_distance=scene.camera.focal_length), how)


def _transforms(_: Scene, has: Survey) -> Iterator[Variant]:
    def scoped(name: str, number: str, value: Any, how: str = "") -> Iterator[Variant]:
        """Spheres and triangles have code of their own, so either may be wrong alone."""
        scopes = {"on curved shapes only": ["curved"], "on triangles only": ["flat"]}
        for scope, kinds in {"": ["curved", "flat"], **(scopes if has.mixed else {})}.items():
            edit = edits.spaced(kinds, **{number: value})
            yield Variant(name, edit, ", ".join(filter(None, [how, scope])))

    if has.stacked:
        reverse = each_shape(lambda shape, steps: edits.with_steps(shape, steps[::-1]))
        yield Variant("transform-order", reverse, reshapes=True)
    if has.moved:
        for matrix, how in ("forward", "by M"), ("inverse", "by M⁻¹"):
            yield from scoped("normal-matrix", "normal_matrix", matrix, how)
            edit = edits.spaced(["curved"], normal_matrix=matrix, normal_w=1)
            yield Variant("normal-matrix", edit, f"{how}, as if they were points")
        yield from scoped("object-space-normal", "normal_matrix", "identity")
        yield from scoped("object-space-hit-point", "point", "object")
    for present, name, number in (
        (has.scaled, "object-space-t", "unit_direction"),
        (has.translated, "direction-translated", "direction_w"),
    ):
        if present:
            yield from scoped(name, number, 1)
            edit = edits.spaced(["curved", "flat"], **{number: 1}, point="ray")
            yield Variant(name, edit, "and that t is used on the world's ray")
    yield from scoped("unnormalized-normal", "normal_length", "raw")
    if has.moved:
        yield from scoped("unnormalized-normal", "normal_length", "moved", "after the transform")


def _intersections(scene: Scene, has: Survey) -> Iterator[Variant]:
    behind = {"smallest_t": FAR_BEHIND}
    yield Variant("hit-behind-ray", tuned(**behind), "for eye rays")
    behind["bounce_smallest_t"] = FAR_BEHIND
    yield Variant("hit-behind-ray", tuned(**behind), "for all but shadow rays")
    yield Variant("hit-behind-ray", tuned(**behind, shadow_smallest_t=FAR_BEHIND), "for all rays")
    for order, which in (-1, "last"), (1, "first"):
        if has.several:
            yield Variant("not-nearest-hit", tuned(list_order=order), f"the {which} object")
        if has.meshes:
            edit = tuned(list_order=order, lists_triangles=True)
            yield Variant("not-nearest-hit", edit, f"the {which} triangle")
    if has.balls:
        if scene.conventions.sphere_roots == "both":
            yield Variant("far-root-ignored", ruled(sphere_roots="first"))
        yield Variant("far-root-chosen", each_shape(edits.far_side_only), reshapes=True)
    if has.flat:
        yield Variant("barycentric-bounds", each_shape(edits.as_parallelograms), reshapes=True)


def _shadows(_: Scene, has: Survey) -> Iterator[Variant]:
    if not has.shadows:
        return
    yield Variant("shadow-acne", tuned(shadow_offset=0), by_chance=True)
    yield Variant("no-shadows", ruled(shadows="off"))
    yield shadow_start("normal", 0.1)
    if has.sun and has.lamp:
        yield Variant("no-shadows", tuned(directional_reach=0), "from directional lights")
        yield Variant("no-shadows", tuned(shadow_reach=0), "from point lights")
    if has.lamp:
        yield Variant("shadow-past-light", tuned(shadow_reach=1e9))


def _shading(scene: Scene, has: Survey) -> Iterator[Variant]:
    rules = scene.conventions
    if has.diffuse:
        if rules.clamp_diffuse:
            yield Variant("unclamped-diffuse", ruled(clamp_diffuse=False))
        yield Variant("no-cosine", tuned(lambert=False))
    if has.shines:
        if rules.clamp_specular:
            yield Variant("unclamped-specular", ruled(clamp_specular=False))
        other = "phong" if rules.highlight == "blinn" else "blinn"
        yield Variant("highlight-model", ruled(highlight=other), f"{other.title()}'s")
        yield Variant("no-highlights", scaled(0, "specular"))
    if has.fades:
        yield Variant("no-attenuation", _changed(PlacedLight, falloff=lambda _: (1, 0, 0)))
    if has.lit:
        long = {"long_light_in_diffuse": True, "long_light_in_highlight": True}
        yield Variant("unnormalized-light", tuned(**long))
        how = "in the diffuse term only"
        yield Variant("unnormalized-light", tuned(long_light_in_diffuse=True), how)
    if has.sun and has.lamp:
        how = "for point lights only"
        yield Variant("unnormalized-light", tuned(**long, long_directional=False), how)
    if has.shines and rules.highlight == "blinn":
        for light, view, how in (True, True, ""), (False, True, "only V"), (True, False, "only L"):
            edit = tuned(long_light_in_highlight=light, long_view=view)
            yield Variant("unnormalized-half-vector", edit, how and f"{how} is too long")
    if has.ambient and has.lights:
        yield Variant("ambient-per-light", scaled(len(scene.lights), "ambient"))
    if has.emission:
        yield Variant("emission-ignored", scaled(0, "emission"))
    if has.sun:
        yield Variant("directional-light-ignored", _changed(DirectionalLight, strength=lambda _: 0))
        reverse = _changed(DirectionalLight, toward=lambda old: [-each for each in old])
        yield Variant("directional-light-reversed", reverse)
        yield Variant("directional-light-as-point", each_light(DirectionalLight, _as_lamp))


def _changed(kind: Any, **changes: Callable[[Any], Any]) -> Edit:
    return each_light(
        kind,
        lambda old: old.replace(**{key: new(getattr(old, key)) for key, new in changes.items()}),
    )


def _as_lamp(sun: DirectionalLight) -> PointLight:
    return PointLight(
        position=sun.toward, color=sun.color, strength=sun.strength, falloff=(1, 0, 0)
    )


def _mirrors(scene: Scene, has: Survey) -> Iterator[Variant]:
    mixes = scene.conventions.reflections == "mixed"
    if has.mirrors:
        yield Variant("no-reflections", tuned(reflection_gain=0))
        if mixes or has.refracts:
            yield Variant("no-reflections", scaled(0, "mirror"), "mirrors are ordinary surfaces")
    if has.mirrors or has.refracts:
        for count in range(1, min(scene.max_depth, 4) + 1):
            how = f"by {count} bounces" if count > 1 else "by one bounce"
            yield Variant("depth-too-shallow", edits.limited(scene.max_depth - count), how)
    if has.mirrors:
        for terms, how in ((1, 2), "R = d + 2(N·d)N"), ((-1, 2), "R = 2(N·d)N − d"):
            # Such a ray points into the surface, so it hits it again if it starts outside.
            for offset, start in (-1, "the normal"), (1, "itself"):
                edit = tuned(reflection_terms=terms, reflection_offset=offset)
                yield Variant("reflection-sign", edit, way := f"{how}, offset along {start}")
                if has.shines and scene.conventions.highlight == "phong":
                    edit = edits.both(edit, tuned(highlight_terms=terms))
                    yield Variant("reflection-sign", edit, f"{way}, in highlights too")
        edit = tuned(reflection_offset=0)
        yield Variant("reflection-acne", edit, by_chance=True)
    if has.shares:
        other = "added" if mixes else "mixed"
        yield Variant("mirror-added-not-mixed", ruled(reflections=other), f"they are {other}")


def _glass(scene: Scene, has: Survey) -> Iterator[Variant]:
    if not has.refracts:
        return
    yield Variant("inverted-ior", edits.each_material(lambda old: old.replace(ior=1 / old.ior)))
    for swaps, offset, how in (
        (True, 1, ""),
        (False, 1, "the indices are not swapped either"),
        (True, -1, "in the offset too"),
        (False, -1, "leaving is treated as entering"),
    ):
        edit = tuned(exit_normal=-1, exit_swaps=swaps, exit_offset=offset)
        yield Variant("unflipped-normal", edit, how)
    if scene.conventions.total_internal_reflection == "reflected":
        yield Variant("black-tir", ruled(total_internal_reflection="lost"))
    yield Variant("refraction-acne", tuned(refraction_offset=-1))
    edit = tuned(refraction_offset=0)
    yield Variant("refraction-acne", edit, "there is no offset", by_chance=True)
