"""Acne is chance: rounding puts each hit point just over its surface, or just under it.

No two tracers agree on which, so a pixel is predicted if it has one of the few values that follow.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from rt_explorer.coaching.diagnosis.picture import Bytes, Mask, distance
from rt_explorer.coaching.diagnosis.tracing import colors_at
from rt_explorer.coaching.edits import tuned
from rt_explorer.rendering.render import to_bytes
from rt_explorer.scene.scene import Scene


def nearest_outcome(
    scene: Scene,
    offsets: tuple[str, ...],
    x: NDArray[np.intp],
    y: NDArray[np.intp],
    hers: Bytes,
    separate_depths: int = 0,
) -> Bytes:
    """Of the colors that these pixels can have, the nearest to hers.

    `offsets` names the tuning numbers whose sign is chance. It is drawn afresh at each of the first
    `separate_depths` hits along a path, and once for all the later ones.
    """
    sides = [
        tuned(**dict(zip(offsets, signs, strict=True)))(scene)
        for signs in product((1.0, -1.0), repeat=len(offsets))
    ]
    depths = [*range(min(separate_depths, scene.max_depth)), scene.max_depth]
    totals = [[colors_at(side.replace(max_depth=n), x, y) for n in depths] for side in sides]
    layers = np.diff(totals, axis=1, prepend=0).swapaxes(0, 1)
    best = to_bytes(scene, totals[0][-1])
    best_gap = distance(best, hers)
    for parts in product(*layers):
        outcome = to_bytes(scene, np.sum(parts, axis=0))
        nearer = (gap := distance(outcome, hers)) < best_gap
        best[nearer], best_gap[nearer] = outcome[nearer], gap[nearer]
    return best


def specks(rgb: Bytes, levels: int) -> Mask:
    """Pixels that stand out from both of their neighbors, along the row or along the column."""
    light = np.pad(rgb.sum(axis=2, dtype=np.int16), 1, mode="edge")
    middle, found = light[1:-1, 1:-1], np.zeros(rgb.shape[:2], bool)
    for before, after in (light[1:-1, :-2], light[1:-1, 2:]), (light[:-2, 1:-1], light[2:, 1:-1]):
        found |= middle + 3 * levels < np.minimum(before, after)
        found |= middle - 3 * levels > np.maximum(before, after)
    return found
