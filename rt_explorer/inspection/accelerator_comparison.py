"""The five accelerators on one scene, side by side."""

import math
import threading
import time
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from rt_explorer.figures.html.accelerator_table import comparison_html, comparison_text
from rt_explorer.formats.loading import SceneLike
from rt_explorer.inspection.view_numbers import view_numbers
from rt_explorer.inspection.views import View
from rt_explorer.records.accelerators import ComparisonRecord, Measurement
from rt_explorer.rendering.accelerators.choice import build_tree
from rt_explorer.rendering.frame import Frame
from rt_explorer.rendering.render import RAY_KINDS, in_channel_order, prepared, render, sized
from rt_explorer.rendering.threads import (
    Canvas,
    Progress,
    new_job,
    new_workspace,
    run,
    thread_count,
)
from rt_explorer.rendering.world import Packed
from rt_explorer.scene.scene import Accelerator, Scene
from rt_explorer.tracer.hooks.views import WORK
from rt_explorer.tracer.lanes import PACKET_COLUMNS, PACKET_ROWS, WIDTH

# From the plainest to the best.
ACCELERATORS: tuple[Accelerator, ...] = get_args(Accelerator)[::-1]
# Tests are counted on a picture no wider than this, and small enough that the search without an
# accelerator makes about so many.
HEAT_MAP_SIDE, SMALLEST_HEAT_MAP_SIDE = 160, 16
MOST_TESTS = 3e8
# A render that would take longer is timed on scattered packets, for at least so long.
LONGEST_RENDER_SECONDS, SAMPLING_SECONDS = 1.5, 0.15


class AcceleratorComparison(ComparisonRecord):
    def __repr__(self) -> str:
        return comparison_text(self)

    def _repr_html_(self) -> str:
        return comparison_html(self)


def compare_accelerators(
    scene: SceneLike,
    width: int | None = None,
    height: int | None = None,
    threads: int | None = None,
    *,
    progress: Progress | None = None,
    cancel: threading.Event | None = None,
) -> AcceleratorComparison:
    """Render a scene with each accelerator, at one sample per pixel, and compare their costs.

    The arguments are as for `render`.

    Returns:
        A table that you can print. Each row, such as `table["bvh"]`, has `box_tests` and
        `shape_tests` per ray, `build_seconds` and `render_seconds`.
    """
    scene = sized(scene, width, height, samples=1)
    reference = render(scene.replace(accelerator="bvh"), threads=threads, cancel=cancel)
    block = _heat_map_block(scene, reference)
    measurements: dict[Accelerator, Measurement] = {}
    for accelerator in ACCELERATORS:
        packed = prepared(scene.replace(accelerator=accelerator))
        # Built again for the clock: the first time may have compiled the builder.
        start = time.perf_counter()
        build_tree(packed.geometry, accelerator)
        built = time.perf_counter()
        numbers, _ = view_numbers(packed, WORK, block, threads, None, cancel, counts_tests=True)
        counts = numbers.astype(np.int64)
        cost = View.of(
            packed.scene, "cost", None, counts[..., 1:].sum(2), time.perf_counter() - built
        )
        rays, boxes, shapes = counts.sum(axis=(0, 1)).tolist()
        rendering = _timed_render(packed, reference, threads, cancel)
        measurements[accelerator] = Measurement(
            boxes / rays, shapes / rays, built - start, *rendering, cost
        )
        if progress:
            progress(len(measurements) / len(ACCELERATORS))
    return AcceleratorComparison(scene, measurements)


def _heat_map_block(scene: Scene, reference: Frame) -> int:
    rays = sum(reference.ray_counts[kind] for kind in RAY_KINDS)
    shapes, side = len(prepared(scene).geometry.shapes), max(scene.width, scene.height)
    affordable = min(math.sqrt(rays * shapes / MOST_TESTS), side / SMALLEST_HEAT_MAP_SIDE)
    return math.ceil(max(side / HEAT_MAP_SIDE, affordable))


def _timed_render(
    packed: Packed, reference: Frame, threads: int | None, cancel: threading.Event | None
) -> tuple[float, float, bool]:
    """Seconds for the whole picture, the part that was traced, and whether it matches."""
    scene = packed.scene
    packets = _packets_of(scene.width, scene.height)
    order, count = np.random.default_rng(0).permutation(len(packets)), 32
    while count < len(packets):
        x, y = packets[np.sort(order[:count])].swapaxes(0, 1).reshape(2, -1)
        canvas = Canvas.of_pixels(x, y)
        job = new_job(canvas, range(1))
        workspaces = [new_workspace(packed, canvas, job) for _ in range(thread_count(threads))]
        start = time.perf_counter()
        run(packed, canvas, workspaces, cancel=cancel)
        seconds, part = time.perf_counter() - start, count / len(packets)
        if seconds / part < LONGEST_RENDER_SECONDS:
            break
        if seconds > SAMPLING_SECONDS:
            colors = in_channel_order(scene, canvas.linear.reshape(-1, 3)[x >= 0])
            expected = reference.linear[y[x >= 0], x[x >= 0]]
            return seconds / part, part, np.array_equal(colors, expected, equal_nan=True)
        count *= 3
    frame = render(scene, threads=threads, cancel=cancel)
    return frame.seconds, 1.0, np.array_equal(frame.linear, reference.linear, equal_nan=True)


def _packets_of(width: int, height: int) -> NDArray[np.int64]:
    """(packets, x or y, lanes), with x = −1 in a lane that has no pixel."""
    top, left = np.mgrid[:height:PACKET_ROWS, :width:PACKET_COLUMNS].reshape(2, -1, 1)
    rows, columns = np.divmod(np.arange(WIDTH), PACKET_COLUMNS)
    x, y = left + columns, top + rows
    return np.stack([np.where((x < width) & (y < height), x, -1), y], axis=1)
