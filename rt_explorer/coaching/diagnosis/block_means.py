"""Compares a noisy picture with a scene, by the mean light in blocks of pixels.

Means are taken before gamma and tone mapping, where noise leaves them as they are. So a picture of
one sample a pixel has the same means as one of thousands, and is only held to them less tightly.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rt_explorer.coaching.diagnosis.picture import Picture
from rt_explorer.coaching.pixels import Mask, around
from rt_explorer.rendering.render import Exposure, to_bytes
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.textures import brightest

Colors = NDArray[Any]

BLOCKS, SMALLEST_BLOCK = 600, 6
# Our own picture is traced twice, with this many paths in a block, to measure its noise.
OUR_PATHS = 512
# A right block is this many standard errors off less than once in 100,000 times.
STANDARD_ERRORS = 4.5
# Paths so rare that a picture has none of them may carry this share of the light.
RARE_LIGHT = 0.01
# A block that is wrong alone must be so many times past its margin.
ALONE = 3
_GRAYS = np.concatenate([[0], np.geomspace(1e-9, 1e9, 2**15)])


class Reference(NamedTuple):
    mean: Colors
    variance: Colors


class Verdict(NamedTuple):
    wrong: Mask
    """For each block."""
    gap: Colors
    """Their mean less ours, as a multiple of the margin; 0 within rounding."""

    @property
    def misfit(self) -> float:
        return float(np.minimum(np.abs(self.gap), ALONE).mean())


class BlockMeans:
    def __init__(self, picture: Picture, threads: int | None) -> None:
        self.picture, self.threads = picture, threads
        height, width = picture.judged.shape
        side = max(round(math.sqrt(width * height / BLOCKS)), SMALLEST_BLOCK)
        self.side = min(side, width, height)
        self.shape = height // self.side, width // self.side
        judged = picture.judged
        if picture.alpha is not None:  # A partly clear pixel has the color of its hits alone.
            judged = judged & np.isin(picture.alpha, (0, 255))
        self.judged = np.asarray(self._blocks(judged).all(axis=(1, 3)))

    def reference(self, scene: Scene) -> Reference:
        pictures = []
        for seed in 1, 2:
            sampling = scene.sampling.replace(samples=OUR_PATHS, seed=seed)
            exposure = Exposure(scene.replace(sampling=sampling), self.threads, self.side, "draft")
            exposure.add_samples(OUR_PATHS)
            pictures.append(exposure.frame().linear[: self.shape[0], : self.shape[1]])
        one, other = pictures
        return Reference((one + other) / 2, _pooled((one - other) ** 2 / 4))

    def judge(self, scene: Scene, ours: Reference) -> Verdict:
        """`scene` says how light is written as bytes."""
        levels = to_bytes(scene, np.repeat(_GRAYS[:, None], 3, axis=1))[:, 0]
        least_light = _GRAYS[levels.searchsorted(np.arange(256)).clip(max=len(_GRAYS) - 1)]
        # Rounding errors cancel in a mean, so half the tolerance of a pixel is enough.
        rgb, slack = self.picture.rgb.astype(int), self.picture.tolerance[..., None] // 2
        light, low, high = (
            self._blocks(least_light[(rgb + shift).clip(0, 255)])
            for shift in (0, -slack, slack + 1)
        )
        low, high = low.mean(axis=(1, 3)), high.mean(axis=(1, 3))
        high = high + self._clipped_light(scene, ours, least_light[-1])

        noise = np.sqrt(_pooled(_pixel_variance(light)) / self.side**2 + ours.variance)
        # Tracers differ by up to a pixel in where they put their samples.
        steps = around(ours.mean, np.maximum) - around(ours.mean, np.minimum)
        margin = STANDARD_ERRORS * noise + RARE_LIGHT * ours.mean + steps / (2 * self.side)
        expected = np.maximum(ours.mean, 0)
        gap = (expected.clip(low, high) - expected) / np.maximum(margin, 1e-12)
        gap = np.where(self.judged[..., None], gap, 0)
        size = np.abs(gap).max(axis=2)
        in_company = around((size > 1).astype(int), np.add) > 2
        return Verdict((size > ALONE) | ((size > 1) & in_company), gap)

    def pixels(self, blocks: Mask) -> Mask:
        whole = np.zeros_like(self.picture.judged)
        covered = blocks.repeat(self.side, axis=0).repeat(self.side, axis=1)
        whole[: covered.shape[0], : covered.shape[1]] = covered
        return whole

    def _clipped_light(self, scene: Scene, ours: Reference, white: float) -> Colors:
        """The most that a block may have lost, since a pixel cannot be brighter than white."""
        clipped = self._blocks(self.picture.rgb == 255).mean(axis=(1, 3))
        # A small lamp may reach a block only through a few fireflies, or by chance through none.
        is_dim = around(ours.mean, np.maximum) < white / 2
        fireflies = (clipped * is_dim).mean() + 1 / self.picture.judged.size
        glow = max((max(brightest(each.emission)) for each in scene.materials.values()), default=0)
        unseen = max(glow - white, 0) * (_pooled(clipped) + 3 * fireflies)
        return np.where(clipped > 0, np.inf, unseen)

    def _blocks(self, values: NDArray[Any]) -> NDArray[Any]:
        """(blocks down, side, blocks across, side, ...)"""
        (down, across), side = self.shape, self.side
        inside = values[: down * side, : across * side]
        return inside.reshape(down, side, across, side, *values.shape[2:])


def _pooled(values: Colors) -> Colors:
    return np.asarray(around(values, np.add) / 9)


def _pixel_variance(blocks: Colors) -> Colors:
    """From the differences between neighbors, in which a smooth slope hardly shows."""
    if blocks.shape[1] == 1:
        return np.asarray(np.square(blocks).mean(axis=(1, 3)))
    down, across = (np.square(np.diff(blocks, axis=axis)).mean(axis=(1, 3)) for axis in (1, 3))
    return np.asarray(np.maximum(down, across) / 2)
