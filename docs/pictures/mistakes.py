"""A right and a wrong picture for each mistake, and the stages that build a picture up."""

from typing import NamedTuple

import numpy as np
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

import rt_explorer as rt
from docs.pictures.files import save_png

WIDTH, HEIGHT, GAP = 160, 120, 4
FONT = ImageFont.truetype(findfont("DejaVu Sans"), 11)


class Example(NamedTuple):
    scene: str = "default"
    changes: dict | None = None
    zoom: int = 1
    """Above 1, only the part where the two pictures differ most is shown."""
    samples: int = 16
    size: tuple[int, int] = WIDTH, HEIGHT


ONE_BOUNCE, TWO_BOUNCES = {"max_depth": 1}, {"max_depth": 2}
WIDE_AND_CLOSE = {
    "camera.focal_length": 0.35,
    "camera.position": (0, 0, -3.5),
    "camera.look_at": (0, 0, -6),
}
BROAD_HIGHLIGHT = {
    "materials.red.shininess": 2,
    "materials.red.specular": 1,
    "lights.0.position": (3, 2, 0),
}
BLINN_AND_FAR_LIGHT = {"conventions": "cse167", "lights.0.position": (40, 20, 0)}
# For the mistakes that the default scene does not show clearly.
EXAMPLES = {
    "wraparound": Example("probe-3-highlights"),
    "missing-gamma": Example("billiards"),
    "pixel-corner": Example("probe-1-camera", samples=1, size=(20, 15)),
    "aspect-scales-angle": Example("probe-3-highlights", WIDE_AND_CLOSE),
    "unnormalized-ray": Example("probe-3-highlights"),
    "transform-order": Example("probe-7-transforms"),
    "rotation-reversed": Example("probe-7-transforms"),
    "transforms-ignored": Example("probe-7-transforms"),
    "normal-matrix": Example("probe-7-transforms", zoom=2),
    "object-space-normal": Example("probe-7-transforms"),
    "inward-normal": Example("tinyraytracer"),
    "object-space-hit-point": Example("probe-3-highlights"),
    "object-space-t": Example("probe-7-transforms", zoom=2),
    "direction-translated": Example("probe-7-transforms"),
    "hit-behind-ray": Example("snowman"),
    "not-nearest-hit": Example("probe-1-camera"),
    "barycentric-bounds": Example("probe-1-camera"),
    "shapes-missing": Example("probe-2-diffuse"),
    "shadow-acne": Example(samples=1),
    "shadow-offset-too-large": Example("snowman", zoom=4),
    "no-shadows": Example("probe-4-shadows"),
    "shadow-past-light": Example("probe-4-shadows"),
    "hard-shadows": Example("soft-shadows"),
    "unclamped-diffuse": Example("billiards", zoom=2),
    "unclamped-specular": Example("probe-3-highlights", BROAD_HIGHLIGHT),
    "highlight-model": Example("probe-3-highlights"),
    "no-highlights": Example("probe-3-highlights"),
    "view-reversed": Example("probe-3-highlights"),
    "view-from-camera": Example("hall-of-mirrors", zoom=5),
    "no-attenuation": Example("probe-4-shadows", {"conventions.falloff": (1, 0, 0.02)}),
    "light-color-ignored": Example("probe-4-shadows"),
    "point-light-as-directional": Example("probe-2-diffuse"),
    "unnormalized-half-vector": Example("probe-3-highlights", BLINN_AND_FAR_LIGHT),
    "unnormalized-normal": Example("probe-2-diffuse"),
    "emission-ignored": Example("cornell-box"),
    "depth-too-shallow": Example("hall-of-mirrors", TWO_BOUNCES),
    "depth-too-deep": Example("hall-of-mirrors", ONE_BOUNCE),
    "reflection-sign": Example("probe-5-mirrors"),
    "reflection-acne": Example("probe-5-mirrors", samples=1),
    "reflection-unweighted": Example("tinyraytracer"),
    "mirror-added-not-mixed": Example("probe-5-mirrors"),
    "black-tir": Example("deep-glass"),
    "refraction-acne": Example(samples=1),
    "hemisphere-sampling": Example("one-weekend", zoom=3, samples=128),
    "samples-not-averaged": Example("one-weekend"),
}


def most_different(right, wrong, width, height):
    """The rows and columns of the window in whose middle two pictures differ most."""
    difference = np.abs(right.astype(int) - wrong).sum(axis=2)
    rows, columns = difference.shape
    middle = np.outer(np.hanning(height), np.hanning(width))
    windows = [
        np.s_[top : top + height, left : left + width]
        for top in range(0, rows - height + 1, 8)
        for left in range(0, columns - width + 1, 8)
    ]
    return max(windows, key=lambda window: (difference[window] * middle).sum())


def pair(mistake):
    example = EXAMPLES.get(mistake, Example())
    width, height = example.size
    scene = rt.load(example.scene).update(example.changes or {})
    scene = scene.replace(width=width * example.zoom, height=height * example.zoom)
    scene = scene.set("sampling.samples", example.samples)
    right, wrong = (rt.render(rt.with_mistakes(scene, ids)).rgb for ids in ([], [mistake]))
    assert (right != wrong).any(), f"{example.scene} does not show {mistake}; add an example"
    window = most_different(right, wrong, width, height)
    return {"right": right[window], "wrong": wrong[window]}


def side_by_side(pictures, columns):
    """Labelled pictures in a grid."""
    rows = len(pictures) // columns
    sheet = Image.new("RGB", (columns * (WIDTH + GAP) - GAP, rows * (HEIGHT + GAP) - GAP), "white")
    pen = ImageDraw.Draw(sheet)
    for index, (label, rgb) in enumerate(pictures.items()):
        left, top = index % columns * (WIDTH + GAP), index // columns * (HEIGHT + GAP)
        tile = Image.fromarray(rgb).resize((WIDTH, HEIGHT), Image.Resampling.NEAREST)
        sheet.paste(tile, (left, top))
        pen.rectangle((left, top, left + FONT.getlength(label) + 5, top + 14), "white")
        pen.text((left + 2, top), label, "black", FONT)
    return sheet


def draw():
    for mistake in rt.MISTAKES:
        save_png(side_by_side(pair(mistake), columns=2), f"mistakes/{mistake}", palette=True)
    stages = {
        name: rt.render(rt.upto("default", name), WIDTH, HEIGHT, 16).rgb for name in rt.STAGES
    }
    save_png(side_by_side(stages, columns=3), "stages")
