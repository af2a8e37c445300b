"""A linear color as the picture would show it."""

from collections.abc import Iterable

import numpy as np

from rt_explorer.rendering.render import to_bytes
from rt_explorer.scene.scene import Scene


def swatch(scene: Scene, color: Iterable[float]) -> str:
    """`#rrggbb`"""
    return "#" + to_bytes(scene, np.array([list(color)], dtype=np.float32)).tobytes().hex()
