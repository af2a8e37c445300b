"""Where a scene does not say whose rules it follows, theirs are choices and not mistakes."""

import math
from collections.abc import Iterable
from typing import Any

from rt_explorer.coaching.edits import with_conventions, with_parameters
from rt_explorer.coaching.scene_features import features_of
from rt_explorer.coaching.variants import Variant
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.scene import Scene

# Less than any mistake's, so that a choice wins where both draw the same picture.
CHOICE_PENALTY = 0.0005
ANTI_ALIASING = "anti-aliasing"
# As a share of the distance from the eye to what it looks at.
LEAST_T = 1e-4


def open_choices(scene: Scene) -> list[Variant]:
    """Not among them, and so always mistakes: no shadows, no clamps, one root, black at total
    internal reflection."""
    if scene.conventions != Conventions():
        return []
    has = features_of(scene)
    bounces = has.mirrors or has.refracts
    choices: list[tuple[bool, str, Any, str]] = [
        (has.shines, "highlight", "blinn", "Blinn's highlight, N·H"),
        (has.shines, "highlights_from", "both-sides", "lights behind a surface give highlights"),
        (
            bounces or has.shares,
            "reflections",
            "added",
            "reflections are added to the surface's own color",
        ),
        (bounces, "depth_limit", "background", "a ray past the depth limit sees the background"),
        (
            bounces,
            "depth_limit",
            "local",
            "a surface at the depth limit keeps all of its own color",
        ),
        (bounces, "clamping", "every-ray", "every ray's color is clamped to 1"),
        (has.clear, "shadows", "opaque", "glass casts a full shadow"),
        (has.lit, "normals", "one-sided", "normals are not flipped to face the ray"),
        (has.meshes, "terminator", "faceted", "smooth meshes are shadowed by their flat faces"),
        (has.emission, "lamps", "block", "a glowing shape blocks the light inside it"),
        (has.refracts, "media", "exit-to-air", "a ray is in air after every exit"),
        (has.refracts, "media", "against-air", "every surface has air outside it"),
        (
            has.refracts,
            "media",
            "last-entered",
            "where solids overlap, the last one entered counts",
        ),
        (has.refracts, "fresnel", "schlick", "Schlick's approximation"),
        (True, "pixel_position", "corner", "rays pass through the corners of pixels"),
        (True, "view_spans", "centers", "the view spans the centers of the outermost pixels"),
        (has.lamp, "falloff", (0, 0, 1), "light fades as 1 / d²"),
        (has.lamp, "falloff", (1, 0, 1), "light fades as 1 / (1 + d²)"),
        (has.lamp, "falloff", (0, 1, 0), "light fades as 1 / d"),
        (
            True,
            "clamping",
            "keep-hue",
            "a color that is too bright is scaled down in all three channels",
        ),
        (True, "rounding", "floor", "colors are rounded down"),
        (True, "gamma", 2.2, "gamma 2.2"),
        (True, "gamma", "srgb", "the sRGB curve"),
        (True, "gamma", 2.0, "gamma 2"),
    ]
    return [
        Variant(field, with_conventions(**{field: value}), how, "choice", CHOICE_PENALTY, (value,))
        for applies, field, value, how in choices
        if applies
    ]


def anti_aliasing(radius: float) -> Variant:
    """Always a choice. It changes how pixels are judged, and not the scene."""
    how = "edges are anti-aliased"
    return Variant(
        ANTI_ALIASING, lambda same: same, how, role="choice", penalty=0, values=(radius,)
    )


def self_hit_guards(scene: Scene) -> list[Variant]:
    """Many tracers ignore hits with a tiny t, where ours starts a ray off the surface.

    That draws the same picture, until a wrong normal sends our offset the wrong way. These are
    choices that are not worth a word.
    """
    least_t = LEAST_T * math.dist(scene.camera.position, scene.camera.look_at)
    shadows = with_parameters(shadow_offset=0, shadow_smallest_t=least_t)
    bounces = with_parameters(reflection_offset=0, refraction_offset=0, bounce_smallest_t=least_t)
    return [
        Variant(name, edit, role="choice", penalty=CHOICE_PENALTY)
        for name, edit in {"least t of shadow rays": shadows, "least t of bounces": bounces}.items()
    ]


def stated(choices: Iterable[Variant]) -> list[Variant]:
    """Those that a scene could state, as fields of its conventions."""
    return [each for each in choices if each.id in Conventions.model_fields]


def note_on(choices: Iterable[Variant]) -> str:
    listed = "; ".join(each.how for each in choices if each.how)
    return listed and f"Courses differ on these rules, so they do not count as mistakes: {listed}."
