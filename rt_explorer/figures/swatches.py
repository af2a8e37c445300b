"""A linear color as the picture would show it."""

from collections.abc import Iterable

import numpy as np

from rt_explorer.scene.scene import Scene


def swatch(scene: Scene, color: Iterable[float]) -> str:
    """`#rrggbb`"""
    levels = np.clip(np.nan_to_num(list(color)), 0, 1) * 255
    return "#{:02x}{:02x}{:02x}".format(*np.rint(levels).astype(int))
