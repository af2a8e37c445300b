"""The passes that draw one side of the wipe."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rt_explorer.rendering.frame import Frame
from rt_explorer.rendering.progressive import accumulate, coarse
from rt_explorer.widgets.model.state import State

Pixels = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Pass:
    state: State
    rgb: Pixels
    block: int = 1
    """Each pixel of `rgb` stands for a square of the picture this wide."""
    exact: bool = False
    """Whether this is the last pass, with every pixel and every sample."""
    frame: Frame | None = None


def rough_pass(state: State, block: int, cancel: threading.Event) -> Pass:
    return Pass(state, coarse(state.drawn, block, cancel=cancel), block)


def full_passes(
    state: State, progress: Callable[[float], None], cancel: threading.Event
) -> Iterator[Pass]:
    for frame in accumulate(state.drawn, progress=progress, cancel=cancel):
        exact = frame.samples == state.drawn.sampling.samples
        yield Pass(state, frame.rgb, exact=exact, frame=frame)


def wiped(left: Pass, right: Pass, state: State) -> Pass:
    """One picture of two, in the blocks of the coarser."""
    block = max(left.block, right.block)

    def in_blocks(side: Pass) -> Pixels:
        rows, columns = (np.arange(0, length, block) // side.block for length in state.size[::-1])
        return side.rgb if side.block == block else side.rgb[np.ix_(rows, columns)]

    split = round(state.wipe * state.scene.width / block)
    rgb = np.hstack([in_blocks(left)[:, :split], in_blocks(right)[:, split:]])
    return Pass(state, rgb, block, left.exact and right.exact, left.frame)
