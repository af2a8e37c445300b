"""What threads share while they render, and what each has to itself."""

from typing import NamedTuple

from rt_explorer.tracer.lanes import (
    WIDTH,
)
from rt_explorer.tracer.tables import FLAG, INT, Table, record

# Why a job stopped early.
RUNNING, CANCELLED, TOO_MANY_RAYS, TOO_MANY_MEDIA, SHADER_FAILED = range(5)

JOB = record(
    # The picture to fill. Each of its pixels stands for a square of `block` pixels a side.
    width=INT,
    height=INT,
    block=INT,
    first_sample=INT,
    end_sample=INT,
    samples_done=INT,  # How many the picture already holds.
    next_tile=("i8", 1),
    gap=(INT, 16),  # Keeps `status`, read for every ray, off the cache line of `next_tile`.
    status=INT,
    shader_material=INT,
    shader_status=INT,
)

TALLY = record(
    tree_sizes=(INT, WIDTH),  # Rays so far in each lane's tree.
    rays=("i8", 4),  # By kind.
    eye_hits="i8",
    # The log, which is off unless a ray tree or a view is wanted.
    logging=FLAG,
    detailed=FLAG,  # Whether to log each step of each search, too.
    deepest_logged=INT,
    lanes_logged=INT,  # All of them, or only the first.
    rows=("i8", 4),  # By book; rows that did not fit are counted too.
)


class Log(NamedTuple):
    bounces: Table
    lightings: Table
    crossings: Table
    steps: Table
    tests: Table  # The cost of the current ray's search, and then of the shadow ray's.


class Workspace(NamedTuple):
    job: Table  # One row, shared by all threads.
    pixels: Table  # If not empty, each packet's x and y: chosen pixels, in place of a picture's.
    tally: Table  # One row.
    cells: Table  # The accelerator's cells that wait to be searched.
    waiting: Table  # The rays that wait to be traced.
    media: Table  # A list of solids for each depth.
    shader_buffer: Table
    log: Log
