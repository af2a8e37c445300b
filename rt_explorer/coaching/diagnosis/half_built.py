"""The right scene for a tracer that is not finished, where more than one picture is right."""

from collections import Counter
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rt_explorer.coaching.diagnosis.picture import Picture
from rt_explorer.coaching.diagnosis.tracing import bytes_at, objects_seen
from rt_explorer.coaching.edits import as_added
from rt_explorer.coaching.pixels import Mask, color_codes, color_count, some_of
from rt_explorer.coaching.stages import STAGES, upto
from rt_explorer.rendering.render import render, to_bytes
from rt_explorer.scene.fields import BLACK, triple
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.textures import brightest

PIXELS_TRIED = 4000


def scene_so_far(scene: Scene, stage: str, picture: Picture) -> Scene:
    plain = upto(scene, stage)
    if stage == "silhouettes":
        return _flat_as_theirs(plain, scene, picture)
    if stage == "glass" or scene.conventions.reflections != "mixed":
        return plain
    # The tracer may already leave room for the mirrored and transmitted shares that it lacks.
    roomy = upto(as_added(scene), stage)
    y, x = some_of(picture.judged, PIXELS_TRIED)
    return min(plain, roomy, key=lambda each: picture.differs_at(x, y, bytes_at(each, x, y)).sum())


def later_stage(full: Scene, stage: str, picture: Picture, wrong: Mask) -> str | None:
    """The stage that the tracer has really reached, if that puts most of the wrong pixels right."""
    y, x = some_of(picture.judged, PIXELS_TRIED)
    misses = {
        later: picture.differs_at(x, y, bytes_at(scene_so_far(full, later, picture), x, y)).sum()
        for later in STAGES[STAGES.index(stage) + 1 :]
    }
    best = min(misses, key=misses.__getitem__, default=None)
    return best if best and misses[best] < wrong[y, x].sum() / 2 else None


def shows_silhouettes(scene: Scene, picture: Picture, allowance: int) -> bool:
    if color_count(picture.rgb[::4, ::4]) > len(scene.materials) + 1:
        return False
    flat = render(scene_so_far(scene, "silhouettes", picture))
    return bool(picture.differs(flat.rgb).sum() <= allowance)


def _flat_as_theirs(flat: Scene, full: Scene, picture: Picture) -> Scene:
    """Any flat colors will do, so the scene takes theirs."""
    names = list(flat.materials)
    shown = np.array([*(names.index(each.material) for each in flat.placed), -1])
    shown = shown[objects_seen(flat)][picture.judged]
    theirs = color_codes(picture.rgb[picture.judged])
    their_counts = Counter(dict(zip(*np.unique(theirs, return_counts=True), strict=True)))

    def codes(colors: list[Any]) -> NDArray[np.int64]:
        return color_codes(to_bytes(flat, np.array(colors)))

    def commonest(number: int, otherwise: int) -> int:
        found, counts = np.unique(theirs[shown == number], return_counts=True)
        return int(found[counts.argmax()]) if len(found) else otherwise

    # A palette has a color for each material, and last the background's.
    sky = flat.background if isinstance(flat.background, tuple) else BLACK
    own = codes([*(each.emission for each in flat.materials.values()), sky])
    glows = (np.add(brightest(m.ambient), brightest(m.emission)) for m in full.materials.values())
    unlit = codes([*glows, sky])
    fitted = np.array([commonest(n, own[n]) for n in (*range(len(names)), -1)])
    # An object in the background's color has not been drawn, unless that is its own color.
    fitted[:-1] = np.where((fitted == fitted[-1]) & (unlit != fitted), own, fitted)[:-1]
    two_tone = permutations([code for code, _ in their_counts.most_common(2)], 2)
    palettes = [fitted, own, unlit, *(np.array([a] * len(names) + [b]) for a, b in two_tone)]
    areas = np.bincount(shown % len(own), minlength=len(own))

    def shared(palette: NDArray[np.int64]) -> int:
        """By amounts of each color alone, since a mistake may have moved everything."""
        return sum(min(areas[palette == code].sum(), their_counts[code]) for code in set(palette))

    *colors, sky = map(triple, (max(palettes, key=shared)[:, None] >> [16, 8, 0] & 255) / 255)
    materials = {
        name: flat.materials[name].replace(emission=color)
        for name, color in zip(names, colors, strict=True)
    }
    rules = flat.conventions.replace(gamma=1, rounding="nearest")
    background = (
        sky if isinstance(flat.background, tuple) or len(their_counts) <= len(own) else None
    )
    return flat.replace(
        materials=materials, background=background or flat.background, conventions=rules
    )
