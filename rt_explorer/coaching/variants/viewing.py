"""Mistakes in the camera and in writing the picture."""

import math
from collections.abc import Iterator

from rt_explorer.coaching import edits
from rt_explorer.coaching.edits import Edit, ruled, stretched, tuned
from rt_explorer.coaching.survey import Survey
from rt_explorer.coaching.variants.variant import DOUBT, Variant
from rt_explorer.scene.scene import Scene


def pixel_shift(right: float, down: float) -> Variant:
    how = f"they pass {right:+g} pixels to the right and {down:+g} down"
    doubt = DOUBT * (1 + (right % 0.5 > 0) + (down % 0.5 > 0))
    edit = edits.shifted(right, down)
    return Variant("pixel-corner", edit, how, doubt=doubt, values=(right, down))


def output(scene: Scene, _: Survey) -> Iterator[Variant]:
    yield Variant("flipped-vertically", stretched(1, -1))
    yield Variant("flipped-horizontally", stretched(-1, 1))
    yield Variant("swapped-red-blue", tuned(channel_order=(2, 1, 0)))
    yield Variant("wraparound", tuned(clamp_output=False))
    if scene.conventions.gamma == 1:
        for gamma, how in (2.2, "gamma 2.2"), ("srgb", "the sRGB curve"), (2, "a square root"):
            yield Variant("extra-gamma", ruled(gamma=gamma), how)
    else:
        yield Variant("missing-gamma", ruled(gamma=1))


def camera(scene: Scene, has: Survey) -> Iterator[Variant]:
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
    radians, turned = with_half_angle(math.degrees(half)), edits.turned(math.degrees)
    yield Variant("degrees-as-radians", radians, "in the field of view")
    if has.turned:
        yield Variant("degrees-as-radians", turned, "in rotations", reshapes=True)
        how = "in the field of view and in rotations"
        yield Variant("degrees-as-radians", edits.both(turned, radians), how, reshapes=True)
    if has.shines or has.refracts:
        yield Variant("unnormalized-ray", tuned(image_distance=1))
        how = "the image plane is a focal length away"
        yield Variant("unnormalized-ray", tuned(image_distance=scene.camera.focal_length), how)
