"""A diagnosis as HTML. It takes its colors from the page around it."""

from dataclasses import dataclass

import numpy as np

from rt_explorer.coaching.mistakes import MISTAKES
from rt_explorer.coaching.pixels import Bytes, Mask, around
from rt_explorer.figures.html.markup import fill
from rt_explorer.rendering.frame import png_bytes

LONGEST_SIDE = 960
# Blue and orange stay apart for the color-blind.
EXPLAINED, UNEXPLAINED = (86, 180, 233), (255, 140, 0)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The pictures of a diagnosis."""

    picture: Bytes
    right_picture: Bytes
    mistaken_picture: Bytes
    differing: Mask
    unexplained: Mask
    pixel: tuple[int, int] | None
    """The simplest wrong pixel, as (x, y). It is None if there is no pixel worth looking at."""


def diagnosis_html(found: Comparison, has_findings: bool) -> str:
    step = -(-max(found.picture.shape) // LONGEST_SIDE)
    pictures = {"Yours": found.picture, "Reference": found.right_picture}
    key = "Wrong pixels, in orange"
    if has_findings:
        pictures["Reference with these mistakes"] = found.mistaken_picture
        key = "Wrong pixels: blue if explained, orange if not"
    pictures[key] = difference(found, step // 2)
    encoded = {
        caption: png_bytes(np.ascontiguousarray(rgb[::step, ::step]))
        for caption, rgb in pictures.items()
    }
    return fill("diagnosis", found=found, pictures=encoded, mistakes=MISTAKES)


def difference(found: Comparison, thicker: int = 0) -> Bytes:
    """The wrong pixels, over our picture dimmed, and a cross on the one to inspect."""
    rgb: Bytes = np.dstack([found.right_picture.max(axis=2) // 4] * 3)
    for mask, color in (found.differing, EXPLAINED), (found.unexplained, UNEXPLAINED):
        rgb[around(mask, np.maximum, thicker)] = color
    if found.pixel:
        (x, y), arm = found.pixel, max(rgb.shape) // 40
        for width, level in (2 + arm // 8, 0), (1 + arm // 16, 255):
            for across, down in (arm, width), (width, arm):
                rows = slice(max(y - down + 1, 0), y + down)
                rgb[rows, max(x - across + 1, 0) : x + across] = level
    return rgb
