"""Arithmetic on pictures, and on masks of their pixels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Levels = NDArray[np.int16]
Places = NDArray[np.intp]


def distance(first: NDArray[Any], second: NDArray[Any]) -> Levels:
    """How many levels apart two colors are, in the channel where they differ most."""
    gap: Levels = np.abs(np.subtract(first, second, dtype=np.int16))
    return np.maximum(np.maximum(gap[..., 0], gap[..., 1]), gap[..., 2])


def around(values: NDArray[Any], combine: np.ufunc, radius: int = 1) -> NDArray[Any]:
    """Combines each pixel with those in the square around it."""
    for _ in range(2):
        padded = np.pad(values, [(radius, radius)] + [(0, 0)] * (values.ndim - 1), mode="edge")
        values = padded[: len(values)].copy()
        for start in range(1, 2 * radius + 1):
            combine(values, padded[start : start + len(values)], out=values)
        values = values.swapaxes(0, 1)
    return values


def contrast(rgb: Bytes) -> Levels:
    """The range of levels around each pixel."""
    return distance(around(rgb, np.maximum), around(rgb, np.minimum))


def some_of(mask: Mask, count: int) -> Places:
    """The rows and the columns of at most `count` pixels of a mask; the same ones every time."""
    places = np.flatnonzero(mask)
    if len(places) > count:
        places = np.random.default_rng(0).choice(places, count, replace=False)
    return np.array(np.unravel_index(np.sort(places), mask.shape))


def color_codes(colors: Bytes) -> NDArray[np.int64]:
    """0xRRGGBB"""
    return np.asarray(colors.reshape(-1, 3) @ np.array([1 << 16, 1 << 8, 1]), np.int64)


def color_count(colors: Bytes) -> int:
    return len(np.unique(color_codes(colors)))
