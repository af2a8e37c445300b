"""Where a scene does not say whose rules it follows, hers are choices and not mistakes."""

from collections.abc import Iterable
from typing import Any

from rt_explorer.coaching.edits import ruled
from rt_explorer.coaching.variants import Variant
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.scene import Scene

# Less than any mistake's, so that a choice wins where both draw the same picture.
CHOICE_DOUBT = 0.0005
ANTI_ALIASING = "anti-aliasing"

# Not here, and so always mistakes: no shadows, no clamps, one root, black at total reflection.
_OPEN: list[tuple[str, Any, str]] = [
    ("highlight", "blinn", "Blinn's highlight, N·H"),
    ("reflections", "added", "reflections are added to the surface's own color"),
    ("shadows", "opaque", "glass casts a full shadow"),
    ("normals", "one-sided", "normals are not turned to face the ray"),
    ("media", "exit-to-air", "a ray is in air after every exit"),
    ("media", "against-air", "every surface has air outside it"),
    ("pixel_position", "corner", "rays pass through the corners of pixels"),
    ("view_spans", "centers", "the view spans the centers of the outermost pixels"),
    ("falloff", (0, 0, 1), "light fades as 1 / d²"),
    ("falloff", (1, 0, 1), "light fades as 1 / (1 + d²)"),
    ("falloff", (0, 1, 0), "light fades as 1 / d"),
    ("rounding", "floor", "colors are rounded down"),
    ("gamma", 2.2, "gamma 2.2"),
    ("gamma", "srgb", "the sRGB curve"),
    ("gamma", 2.0, "gamma 2"),
]


def open_choices(scene: Scene) -> list[Variant]:
    if scene.conventions != Conventions():
        return []
    return [
        Variant(
            field, ruled(**{field: value}), how, role="choice", doubt=CHOICE_DOUBT, values=(value,)
        )
        for field, value, how in _OPEN
    ]


def anti_aliasing(radius: float) -> Variant:
    """Always hers to choose. It changes how pixels are judged, and not the scene."""
    how = "edges are anti-aliased"
    return Variant(ANTI_ALIASING, lambda same: same, how, role="choice", doubt=0, values=(radius,))


def note_on(choices: Iterable[Variant]) -> str:
    return f"Taken as your choices: {'; '.join(each.how for each in choices)}."
