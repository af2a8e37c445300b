"""Mistakes in the camera and in writing the picture."""

import math
from collections.abc import Iterator

import numpy as np

from rt_explorer.coaching import edits
from rt_explorer.coaching.edits import Edit, stretched, with_conventions, with_parameters
from rt_explorer.coaching.scene_features import SceneFeatures
from rt_explorer.coaching.variants.variant import PENALTY, Variant
from rt_explorer.rendering.projection import ray_offset
from rt_explorer.scene.scene import Scene

FLIPS = (
    Variant("flipped-horizontally", stretched(-1, 1)),
    Variant("flipped-vertically", stretched(1, -1)),
)


def pixel_shift(right: float, down: float) -> Variant:
    how = f"they pass {right:+g} pixels to the right and {down:+g} down"
    penalty = PENALTY * (1 + (right % 0.5 > 0) + (down % 0.5 > 0))
    edit = edits.shifted(right, down)
    return Variant("pixel-corner", edit, how, penalty=penalty, values=(right, down))


def output(scene: Scene, _: SceneFeatures) -> Iterator[Variant]:
    yield from FLIPS[::-1]
    yield Variant("swapped-red-blue", with_parameters(channel_order=(2, 1, 0)))
    yield Variant("wraparound", with_parameters(clamp_output=False))
    if scene.conventions.gamma == 1:
        for gamma, how in (2.2, "gamma 2.2"), ("srgb", "the sRGB curve"), (2, "a square root"):
            yield Variant("extra-gamma", with_conventions(gamma=gamma), how)
    else:
        yield Variant("missing-gamma", with_conventions(gamma=1))


def pixels(scene: Scene, _: SceneFeatures) -> Iterator[Variant]:
    # Where a course aims at corners, the usual slip is to aim at middles.
    right, down = np.where(ray_offset(scene), -ray_offset(scene), -0.5).tolist()
    for shift in (right, down), (-0.5, 0.5), (0, -1), (0, 1):
        yield pixel_shift(*shift)
    if scene.conventions.view_spans == "edges":
        how = "x and y are divided by W − 1 and H − 1"
        yield Variant("pixel-corner", with_conventions(view_spans="centers"), how)


def camera(scene: Scene, has: SceneFeatures) -> Iterator[Variant]:
    if scene.camera.projection != "perspective":
        return
    order = 1 if scene.camera.measured_in == "widths" else -1
    own_side, other_side = (scene.width, scene.height)[::order]
    ratio, half = other_side / own_side, math.radians(scene.camera.field_of_view) / 2

    def wider(own: float, other: float) -> Edit:
        """Along the axis that the camera's angle is given for, and along the other."""
        return stretched(*(own, other)[::order])

    def with_half_angle(angle: float) -> Edit:
        return wider(*[math.tan(angle) / math.tan(half)] * 2)

    if has.oblong and scene.camera.measured_in != "both":
        yield Variant("fov-axis", wider(1 / ratio, 1 / ratio))
        yield Variant("fov-axis", wider(ratio, ratio), "the aspect ratio scales both axes")
        yield Variant("aspect-ignored", wider(1, 1 / ratio))
        yield Variant(
            "aspect-ignored", wider(ratio, 1), "both axes use the angle of the other axis"
        )
        yield Variant("aspect-ignored", wider(1, ratio**-2), "the ratio is inverted")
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
        yield Variant("unnormalized-ray", with_parameters(image_distance=1))
        how = "the image plane is a focal length away"
        yield Variant(
            "unnormalized-ray", with_parameters(image_distance=scene.camera.focal_length), how
        )
