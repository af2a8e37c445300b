"""Keeps a picture of the latest state on the screen.

1. A change only replaces the waiting job. One worker renders the latest state.
2. The first pass is as fine as there is time for. No change cancels it, or a long drag would show
   nothing; if it runs far over, it starts again coarser.
3. After `QUIET` come finer passes, then ever more samples. Any change cancels these.
4. The last pass is exactly what `render` gives.
"""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Protocol

from rt_explorer.lecture.look import PLAIN_VIEW
from rt_explorer.rendering.render import prepared, tracer_is_cached, warm_up
from rt_explorer.rendering.threads import Cancelled
from rt_explorer.scene.scene import Integrator
from rt_explorer.simd.caching import compiling_message
from rt_explorer.widgets.model.rendering.memory import give_back_free_memory
from rt_explorer.widgets.model.rendering.passes import (
    Pass,
    full_passes,
    given_pass,
    rough_pass,
    uncompiled_pass,
    wiped,
)
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.model.worker import Worker

# In seconds.
SHORTEST_FIRST_PASS, LONGEST_FIRST_PASS = 0.01, 0.05
FIRST_PASS_PER_BLOCK = 0.002
PATIENCE = 0.15
QUIET = 0.08
# A full picture that takes less than this needs no passes in between.
SOON = 0.2

# The coarsest pass has this many blocks along the picture's longer side.
FEWEST_BLOCKS = 16
# Seconds a pixel, until a pass has been timed.
FIRST_GUESS = 2e-7


class Display(Protocol):
    def waiting(self, message: str) -> None: ...
    def picture(self, shown: Pass) -> None: ...
    def progress(self, fraction: float) -> None: ...
    def stopped(self) -> None: ...


class RenderLoop:
    def __init__(self, display: Display, on_error: Callable[[Exception], None]) -> None:
        self.shown: Pass | None = None
        """The last pass that went to the display."""
        self._display = display
        self._worker = Worker("rt-explorer picture", on_error)
        self._seconds_a_pixel = FIRST_GUESS
        self._loaded: set[Integrator] = set()
        self._asked: State | None = None
        self._finished: list[Pass] = []

    def request(self, state: State) -> None:
        self._asked = state
        self._worker.submit(partial(self._draw, state))

    def stop(self) -> None:
        """Returns at once. The display hears of it if a picture was left unfinished."""
        self._worker.submit(self._tell_if_unfinished)

    def wait(self) -> None:
        self._worker.wait()

    def _tell_if_unfinished(self, cancel: threading.Event) -> None:
        if not (self.shown and self.shown.exact and self.shown.state is self._asked):
            self._display.stopped()

    def _load(self, state: State, integrator: Integrator) -> None:
        message = "Loading the tracer…" if tracer_is_cached(integrator) else compiling_message()
        self._display.waiting(message)
        if early := uncompiled_pass(state):
            self._show(state, [early], moving=True)
            self._display.waiting(message)
        warm_up(integrator)
        self._loaded.add(integrator)

    def _draw(self, state: State, cancel: threading.Event) -> None:
        other = state.other
        sides = [state, other] if other else [state]
        for integrator in {side.scene.integrator for side in sides} - self._loaded:
            self._load(state, integrator)
        self._finished = [done for done in self._finished if any(map(done.state.same_side, sides))]
        passes = [self._finished_pass(side) or self._first_pass(side, cancel) for side in sides]
        self._show(state, passes, moving=True)
        if cancel.wait(QUIET):
            return
        if all(each.exact for each in passes):
            self._show(state, passes)

        def refine(index: int, finer: Pass) -> None:
            passes[index] = finer
            self._show(state, passes)

        for index, side in enumerate(sides):
            while (block := passes[index].block // 2) > 1 and self._seconds_for(side, 1) > SOON:
                refine(index, self._stoppable_pass(side, block, cancel))
        # The side with fewer samples does not wait for the other to converge.
        in_order = sorted(enumerate(sides), key=lambda each: each[1].scene.sampling.samples)
        for index, side in in_order:
            if not passes[index].exact:
                for finer in full_passes(side, self._display.progress, cancel):
                    refine(index, finer)
                self._finished.append(passes[index])
        give_back_free_memory()

    def _finished_pass(self, side: State) -> Pass | None:
        if side.picture is not None:
            return given_pass(side, side.picture)
        return next((done for done in self._finished if done.state.same_side(side)), None)

    def _first_pass(self, side: State, cancel: threading.Event) -> Pass:
        # Building the accelerator takes as long at any size, so it is kept out of the timing.
        prepared(side.drawn, "rough" if side.view == PLAIN_VIEW else "final")
        while True:
            block, started = self._first_block(side), time.perf_counter()
            # Only at the coarsest can a pass be expected to run over, and there is no more to try.
            if self._seconds_for(side, block) > PATIENCE:
                first: Pass | None = self._stoppable_pass(side, block, cancel)
            else:
                first = _in_time(side, block)
            if first:
                break
            self._seconds_a_pixel *= 32
        measured = (time.perf_counter() - started) * block**2 / math.prod(side.size)
        # The mean with the last estimate keeps the blocks from flickering during a drag.
        self._seconds_a_pixel = math.sqrt(measured * min(self._seconds_a_pixel, 4 * measured))
        return first

    def _stoppable_pass(self, side: State, block: int, cancel: threading.Event) -> Pass:
        return rough_pass(side, block, cancel, lambda part: self._display.progress(part / block**2))

    def _first_block(self, side: State) -> int:
        """Within its limits, a pass gets more time for each pixel of its block's width: the
        coarser the picture is already, the more of the rate is given up to keep its detail."""
        whole = self._seconds_for(side, 1)
        block = math.cbrt(whole / FIRST_PASS_PER_BLOCK)
        block = min(block, math.sqrt(whole / SHORTEST_FIRST_PASS))
        block = max(block, math.sqrt(whole / LONGEST_FIRST_PASS))
        return math.ceil(min(block, max(side.size) / FEWEST_BLOCKS))

    def _seconds_for(self, side: State, block: int) -> float:
        return self._seconds_a_pixel * math.prod(side.size) / block**2

    def _show(self, state: State, passes: list[Pass], moving: bool = False) -> None:
        whole = wiped(passes[0], passes[1], state) if len(passes) > 1 else passes[0]
        self.shown = replace(whole, state=state, exact=whole.exact and not moving)
        self._display.picture(self.shown)


def _in_time(side: State, block: int) -> Pass | None:
    overdue, deadline = threading.Event(), time.perf_counter() + PATIENCE

    def watch_the_clock(part: float) -> None:
        if time.perf_counter() > deadline:
            overdue.set()

    try:
        return rough_pass(side, block, overdue, watch_the_clock)
    except Cancelled:
        return None
