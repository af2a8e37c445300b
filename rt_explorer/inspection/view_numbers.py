"""Runs the tracer so that each pixel gets a view's numbers in place of its color."""

import threading
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rt_explorer.rendering.threads import (
    Canvas,
    Progress,
    new_job,
    new_workspace,
    run,
    thread_count,
)
from rt_explorer.rendering.world import Packed
from rt_explorer.tracer.hooks import views
from rt_explorer.tracer.support.tables import NONE, fill

_OF_LIGHTS = views.SHADOWS, views.DIFFUSE_TERM, views.SPECULAR_TERM, views.BOTH_TERMS
# The others give the mean of their samples.
_COMBINED = {views.DEPTH: np.maximum, views.WORK: np.add}


def view_numbers(
    packed: Packed,
    view: int,
    block: int = 1,
    threads: int | None = None,
    progress: Progress | None = None,
    cancel: threading.Event | None = None,
    *,
    light: int | None = None,
    counts_tests: bool = False,
) -> tuple[NDArray[Any], NDArray[np.uint8]]:
    """The numbers of one of `tracer.hooks.views`, and their bytes if they are taken for a color.
    Both are (height, width, 3), and each of their pixels stands for `block` pixels a side."""
    scene, samples = packed.scene, packed.scene.sampling.samples
    canvas = Canvas.of_size(-(-scene.width // block), -(-scene.height // block))
    inside = np.s_[: canvas.height, : canvas.width]

    def traced(numbers: range, report: Progress | None) -> NDArray[np.float32]:
        job = new_job(canvas, numbers, block=block)
        workspaces = [new_workspace(packed, canvas, job) for _ in range(thread_count(threads))]
        for work in workspaces:
            fill(
                work.tally,
                shows=view,
                viewed_light=NONE if light is None else light,
                logging=view != views.WORK,
                logs_lights=view in _OF_LIGHTS,
                counts_tests=counts_tests,
                first_lit_level=view not in (*_OF_LIGHTS, views.DIRECT, views.WORK),
            )
        run(packed, canvas, workspaces, report, cancel)
        return canvas.linear[inside]

    if view not in _COMBINED:
        return traced(range(samples), progress), canvas.rgb[inside]

    def report(sample: int, part: float) -> None:
        if progress:
            progress((sample + part) / samples)

    total = traced(range(1), partial(report, 0))
    for sample in range(1, samples):
        report(sample, 0)
        total = total.astype(float, copy=False)  # A float32 is exact only up to 2²⁴.
        _COMBINED[view](total, traced(range(sample, sample + 1), partial(report, sample)), total)
    return total, canvas.rgb[inside]
