"""Runs the tracer with its log on, and reads the log's tables as arrays."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rt_explorer.rendering.threads import WORD, Canvas, new_job, new_workspace, run
from rt_explorer.rendering.world import Packed
from rt_explorer.simd.values import members
from rt_explorer.tracer.lanes import WIDTH, Floats
from rt_explorer.tracer.rays import SCATTERED
from rt_explorer.tracer.support.log import Bounce, Crossing, Lighting, Step
from rt_explorer.tracer.support.tables import Table, fill

ROW_TYPES = Bounce, Lighting, Crossing, Step
# Enough to show one search of every triangle of a large mesh.
MOST_STEPS = 250_000


class LogTables(NamedTuple):
    """Structured arrays with the fields of `tracer.log`'s rows. Masks are 0 or 1."""

    bounces: Table
    lightings: Table
    crossings: Table
    steps: Table


@cache
def row_dtype(kind: Any, lanes: int) -> np.dtype[Any]:
    """With one lane each field is a number; with more, an array of them."""
    if fields := members(kind):
        return np.dtype([(name, row_dtype(member, lanes)) for name, member in fields.items()])
    return np.dtype((np.float32 if kind is Floats else np.int32, (lanes,) if lanes > 1 else ()))


def record(
    packed: Packed,
    canvas: Canvas,
    sample: int = 0,
    *,
    count: int = 1,
    detailed: bool = False,
    expected_rows: tuple[int, ...] = (64, 256, 256, 2048),
) -> LogTables:
    """Traces `count` samples, and logs their rays.

    A detailed log is of one pixel, and has its lights and the steps of each search. Otherwise it
    has only the bounces, of every lane. If a table overflows, all is traced again with enough room.
    """
    lanes = 1 if detailed else WIDTH
    dtypes = [row_dtype(kind, lanes) for kind in ROW_TYPES]
    room = list(expected_rows)
    while True:
        words = [
            np.empty(rows * dtype.itemsize // WORD.itemsize + WIDTH, WORD)
            for rows, dtype in zip(room, dtypes, strict=True)
        ]
        work = new_workspace(
            packed, canvas, new_job(canvas, range(sample, sample + count)), tuple(words)
        )
        tally = work.tally
        fill(tally, logging=True, lanes_logged=lanes)
        fill(tally, detailed=detailed, logs_lights=detailed, counts_tests=detailed)
        run(packed, canvas, [work])
        needed = tally["rows"].tolist()
        needed[-1] = min(needed[-1], MOST_STEPS)
        if all(rows <= most for rows, most in zip(needed, room, strict=True)):
            return LogTables(*map(np.frombuffer, words, dtypes, needed))
        room = needed


def ray_kinds(bounces: Table) -> Table:
    """(rows, lanes). In a packet of paths, each ray has a kind of its own."""
    shared = bounces["ray"]["kind"]
    return np.where(shared == SCATTERED, bounces["scattering"]["kind"], shared)
