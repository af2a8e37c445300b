"""Something that the tracer recorded, for every pixel."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rt_explorer.scene.scene import Scene


@dataclass(frozen=True, eq=False, repr=False)
class ViewRecord:
    scene: Scene
    kind: str
    """The view's name, without its light."""
    light: int | None
    values: NDArray[Any]
    """An array of shape (height, width), with a third axis for a vector or a color. Where there is
    nothing to measure, it holds NaN, or −1 in place of an object's number."""
    seconds: float
    title: str
    meaning: str
    levels: NDArray[np.uint8] | None
    """For a part of the picture's color, the bytes that the picture would have for it."""
