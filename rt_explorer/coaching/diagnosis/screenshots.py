"""A picture that is not the tracer's own file: a screenshot of a viewer, or a resized copy."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np
from PIL import Image

from rt_explorer.coaching.diagnosis.picture import Picture
from rt_explorer.coaching.pixels import Bytes, Mask, around, contrast, distance
from rt_explorer.rendering.render import render
from rt_explorer.scene.scene import Scene

FILTERS = [Image.Resampling[name] for name in ("NEAREST", "BILINEAR", "BICUBIC", "LANCZOS")]
ENLARGEMENTS = 2, 3, 4
# Resizing spoils pixels up to this far from an edge of this contrast.
BLUR_RADIUS, EDGE_LEVELS = 4, 6
# A border has a straight edge across most of the picture. Only the clearest few are tried.
MOST_EDGES = 6
# Thumbnails of this size show the same picture if nearly all their pixels are this near.
THUMBNAIL, THUMBNAIL_LEVELS = (32, 24), 12
ADVICE = "Give the file that your tracer wrote."


def screenshot_note(
    picture: Picture, scene: Scene, ours: Bytes, wrong: Mask, threads: int | None
) -> str | None:
    """`scene` has its own size, and `ours` has the picture's."""
    if size := _resized_from(picture, scene, ours, wrong, threads):
        return f"The picture seems to have been resized from {size[0]} × {size[1]}. {ADVICE}"
    if size := _inside_border(picture.rgb, scene, ours):
        return (
            f"The picture seems to be a screenshot: the scene fills {size[0]} × {size[1]} pixels "
            f"of it, inside a border. {ADVICE}"
        )
    return None


def _resized_from(
    picture: Picture, scene: Scene, ours: Bytes, wrong: Mask, threads: int | None
) -> tuple[int, int] | None:
    height, width = wrong.shape
    if _repeats_pixels(picture.rgb, scene) and not _repeats_pixels(ours, scene):
        return scene.width, scene.height
    sizes = [(scene.width, scene.height)] * ((scene.width, scene.height) != (width, height))
    edges = around(contrast(ours) > EDGE_LEVELS, np.maximum, BLUR_RADIUS)
    is_stretched = abs(width * scene.height / scene.width - height) > 1
    if edges[wrong].mean() > 0.9:
        sizes += [(width // n, height // n) for n in ENLARGEMENTS if not (width % n or height % n)]
    elif not is_stretched:
        return None
    misses = {}
    for size in sizes:
        source = Image.fromarray(render(scene, *size, threads=threads).rgb)
        copies = (np.asarray(source.resize((width, height), each)) for each in FILTERS)
        misses[size] = min(picture.differs(each).sum() for each in copies)
    best = min(misses, key=misses.__getitem__, default=None)
    return best if best and misses[best] < wrong.sum() / 3 else None


def _repeats_pixels(rgb: Bytes, scene: Scene) -> bool:
    """Whether it is a picture of the scene's size, with each pixel made into a square."""
    side = len(rgb) // scene.height
    if side < 2 or rgb.shape[:2] != (side * scene.height, side * scene.width):
        return False
    squares = rgb.reshape(scene.height, side, scene.width, side, 3)
    return bool((squares == squares[:, :1, :, :1]).all())


def _inside_border(theirs: Bytes, scene: Scene, ours: Bytes) -> tuple[int, int] | None:
    height, width, _ = theirs.shape
    rows, columns = _straight_edges(theirs), _straight_edges(theirs.swapaxes(0, 1))
    boxes = list(_boxes(rows, columns, scene.width / scene.height))
    if not boxes:
        return None

    def thumbnail(rgb: Bytes) -> Bytes:
        return np.asarray(Image.fromarray(rgb).resize(THUMBNAIL, Image.Resampling.BOX))

    def unlike(first: Bytes, second: Bytes) -> float:
        return float((distance(thumbnail(first), thumbnail(second)) > THUMBNAIL_LEVELS).mean())

    right = render(scene, width=min(scene.width, 8 * THUMBNAIL[0])).rgb
    best = min(boxes, key=lambda box: unlike(theirs[box], right))
    if unlike(theirs[best], right) >= min(0.1, unlike(theirs, ours) / 4):
        return None
    inner_height, inner_width, _ = theirs[best].shape
    return (inner_width, inner_height) if (inner_width, inner_height) != (width, height) else None


def _straight_edges(rgb: Bytes) -> list[int]:
    """The top, the bottom, and rows in which many pixels differ from those above them."""
    steps = (distance(rgb[1:], rgb[:-1]) > EDGE_LEVELS).mean(axis=1)
    clearest = [row for row in np.argsort(-steps)[:MOST_EDGES].tolist() if steps[row] > 1 / 3]
    return sorted([0, len(rgb), *(row + 1 for row in clearest)])


def _boxes(rows: list[int], columns: list[int], aspect: float) -> Iterator[tuple[slice, slice]]:
    """Those of the scene's proportions between these edges, but for the whole picture."""
    for (top, bottom), (left, right) in product(combinations(rows, 2), combinations(columns, 2)):
        is_whole = (bottom - top, right - left) == (rows[-1], columns[-1])
        if abs((right - left) / aspect - (bottom - top)) <= 2 and not is_whole:
            yield slice(top, bottom), slice(left, right)
