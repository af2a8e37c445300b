"""A picture in stages, for showing while it is made: coarse, then sharp, then ever smoother."""

import threading
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rt_explorer.rendering.frame import Frame
from rt_explorer.rendering.render import Exposure
from rt_explorer.rendering.threads import Progress
from rt_explorer.scene.scene import Scene

# Samples are added in batches of about this long: showing one costs a few hundredths.
SECONDS_BETWEEN_FRAMES = 0.25


def coarse(
    scene: Scene,
    block: int,
    cancel: threading.Event | None = None,
    progress: Progress | None = None,
) -> NDArray[np.uint8]:
    """One ray through the middle of each square of `block` pixels a side."""
    once = scene.set("sampling.samples", 1) if scene.sampling.samples > 1 else scene
    exposure = Exposure(once, block=block, finish="rough")
    exposure.add_samples(1, progress, cancel)
    return exposure.frame().rgb


def accumulate(
    scene: Scene, progress: Progress | None = None, cancel: threading.Event | None = None
) -> Iterator[Frame]:
    """Whole pictures with more and more samples. The last is exactly `render(scene)`."""
    exposure, total = Exposure(scene), scene.sampling.samples
    batch = 1

    def report(part: float) -> None:
        if progress:
            progress((done + part * batch) / total)

    while (done := exposure.samples) < total:
        exposure.add_samples(batch, report, cancel)
        yield exposure.frame()
        affordable = int(SECONDS_BETWEEN_FRAMES * exposure.samples / exposure.seconds)
        batch = min(max(affordable, 1), 3 * exposure.samples, total - exposure.samples)
