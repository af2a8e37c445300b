"""Builds a bounding volume hierarchy by the surface area heuristic.

A random ray meets a box about as often as the box has area. So the cost of a split is each side's
area times the shapes in it, and the cheapest of a few evenly spaced splits on each axis is taken.
A node is filled by splitting its costliest child again and again, until it has one for each lane.
"""

from typing import Any, NamedTuple

import numpy as np

from rt_explorer.tracer.lanes import WIDTH, entry_point, kernel, unsigned
from rt_explorer.tracer.support.tables import FLOAT, INT, Record, Table, record

BINS = 16
LARGEST_LEAF = 4

# The box around one shape. A negative number stands for the subtree whose root is that node.
ITEM = record(low=(FLOAT, 3), shape_number=INT, high=(FLOAT, 3))
# A run of items, and the box around them.
RUN = record(low=(FLOAT, 3), start=INT, high=(FLOAT, 3), length=INT)


class Builder(NamedTuple):
    items: Table  # Reordered in place, so that every child's items lie together.
    nodes: Table
    runs: Table  # The run that each node covers.
    children: Table  # WIDTH runs: those of the node being filled.
    bins: Table  # (3, BINS) runs.
    sweep: Table  # BINS + 1 runs.


@entry_point
def fill_nodes(builder: Builder, start: int, end: int, used: int) -> int:
    """Gives these nodes their children. Those that are nodes too get numbers from `used` on."""
    if start == 0:
        clear(builder.runs[0])
        for index in range(len(builder.items)):
            grow(builder.runs[0], builder.items[index], 1)
    for number in range(start, end):
        node = builder.nodes[number]
        child_count = divide(builder, builder.runs[number])
        for index in range(WIDTH):
            child = builder.children[index]
            if index >= child_count:
                clear(child)
            set_box(node, index, child)
            subtree = subtree_in(builder.items, child) if child.length <= LARGEST_LEAF else 0
            if subtree and child.length == 1:
                node.first[index] = subtree
            elif subtree or child.length > LARGEST_LEAF:
                copy(builder.runs[used], child, child.start)
                node.first[index] = used
                used += 1
            else:
                node.first[index], node.length[index] = child.start, child.length
    return used


@kernel
def subtree_in(items: Table, run: Record) -> int:
    """The root of a subtree among a few items, or 0."""
    for index in range(run.start, run.start + run.length):
        if items[index].shape_number < 0:
            return int(-items[index].shape_number)
    return 0


@kernel
def set_box(node: Record, index: int, run: Record) -> None:
    for axis in range(3):
        node.planes[0, axis, index], node.planes[1, axis, index] = run.low[axis], run.high[axis]


@kernel
def divide(builder: Builder, run: Record) -> int:
    """Cuts a run into `builder.children`, and returns how many there are."""
    children = builder.children
    if run.length <= WIDTH:
        for index in range(run.length):
            clear(children[index])
            grow(children[index], builder.items[run.start + index], 1)
            children[index].start = run.start + index
        return int(run.length)
    copy(children[0], run, run.start)
    for made in range(1, WIDTH):
        costliest, highest = 0, -1.0
        for index in range(made):
            if children[index].length > 1 and cost_of(children[index]) > highest:
                costliest, highest = index, cost_of(children[index])
        split(builder, children[costliest], children[made])
    return WIDTH


@kernel
def split(builder: Builder, run: Record, other: Record) -> None:
    """Leaves one side in `run`, and puts the other in `other`."""
    items, start, end = builder.items, run.start, run.start + run.length
    bin_count = BINS if run.length >= BINS else run.length + 1
    scales = (
        bin_scale(run, 0, bin_count),
        bin_scale(run, 1, bin_count),
        bin_scale(run, 2, bin_count),
    )
    for axis in range(3):
        for index in range(bin_count):
            clear(builder.bins[axis, index])
    for index in range(start, end):
        item = items[unsigned(index)]
        for axis in range(3):
            grow(builder.bins[axis, bin_of(item, run, axis, scales[axis], bin_count)], item, 1)

    axis, cut = cheapest_cut(builder, bin_count)
    middle = (start + end) // 2
    if cut > 0:
        middle = start
        for index in range(start, end):
            goes_left = bin_of(items[unsigned(index)], run, axis, scales[axis], bin_count) < cut
            swap(items[unsigned(index)], items[unsigned(middle)])
            middle += goes_left
    clear(run)
    clear(other)
    if cut > 0:
        for index in range(bin_count):
            grow(
                run if index < cut else other,
                builder.bins[axis, index],
                builder.bins[axis, index].length,
            )
    else:  # All of their middles fall in one bin, so any halves are as good as any others.
        for index in range(start, end):
            grow(run if index < middle else other, items[index], 1)
    run.start, other.start = start, middle


@kernel
def cheapest_cut(builder: Builder, bin_count: int) -> tuple[int, int]:
    """The axis, and how many bins go to the first side: 0 if no cut parts the items."""
    best_axis, best_cut, best_cost = 0, 0, np.inf
    sweep = builder.sweep
    for axis in range(3):
        bins = builder.bins[axis]
        clear(sweep[bin_count])
        for index in range(bin_count - 1, 0, -1):
            copy(sweep[index], sweep[index + 1], 0)
            grow(sweep[index], bins[index], bins[index].length)
        left = sweep[0]
        clear(left)
        for cut in range(1, bin_count):
            grow(left, bins[cut - 1], bins[cut - 1].length)
            right = sweep[cut]
            if left.length > 0 and right.length > 0:
                cost = cost_of(left) + cost_of(right)
                if cost < best_cost:
                    best_axis, best_cut, best_cost = axis, cut, cost
    return best_axis, best_cut


@kernel
def bin_scale(run: Record, axis: int, bin_count: int) -> Any:
    extent = run.high[axis] - run.low[axis]
    return np.float32(bin_count) / extent if extent > 1e-30 else np.float32(0)


@kernel
def bin_of(item: Record, run: Record, axis: int, scale: float, bin_count: int) -> int:
    middle = (item.low[axis] + item.high[axis]) * np.float32(0.5)
    index = int((middle - run.low[axis]) * scale)
    return unsigned(index if index < bin_count else bin_count - 1)


@kernel
def cost_of(run: Record) -> float:
    x, y, z = run.high[0] - run.low[0], run.high[1] - run.low[1], run.high[2] - run.low[2]
    return float((x * y + y * z + z * x) * run.length)


@kernel
def clear(run: Record) -> None:
    for axis in range(3):
        run.low[axis], run.high[axis] = np.inf, -np.inf
    run.start = run.length = 0


@kernel
def grow(run: Record, box: Record, items: int) -> None:
    for axis in range(3):
        low, high = box.low[axis], box.high[axis]
        run.low[axis] = low if low < run.low[axis] else run.low[axis]
        run.high[axis] = high if high > run.high[axis] else run.high[axis]
    run.length += items


@kernel
def copy(target: Record, run: Record, start: int) -> None:
    for axis in range(3):
        target.low[axis], target.high[axis] = run.low[axis], run.high[axis]
    target.start, target.length = start, run.length


@kernel
def swap(a: Record, b: Record) -> None:
    for axis in range(3):
        a.low[axis], b.low[axis] = b.low[axis], a.low[axis]
        a.high[axis], b.high[axis] = b.high[axis], a.high[axis]
    a.shape_number, b.shape_number = b.shape_number, a.shape_number
