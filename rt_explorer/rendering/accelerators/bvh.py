"""A bounding volume hierarchy: gives its builder memory, and runs it level by level."""

import numpy as np

from rt_explorer.rendering.accelerators.tree import Tree
from rt_explorer.tracer.acceleration import bvh
from rt_explorer.tracer.lanes import WIDTH
from rt_explorer.tracer.support.tables import NODE, Table, table

# Ctrl-C is heard only between calls to compiled code.
SHAPES_AT_A_TIME = 100_000


def most_nodes(boxes: int, subtrees: int) -> int:
    """Every node is full or has only leaves. It has more than a leaf's worth, or a subtree."""
    return boxes // bvh.LARGEST_LEAF + subtrees + 1


def build_bvh(boxes: Table, subtrees: int = 0) -> Tree:
    """So many of the boxes stand for subtrees."""
    room = most_nodes(len(boxes), subtrees)
    builder = bvh.Builder(
        items=boxes.copy().view(np.recarray),
        nodes=table(NODE, room),
        runs=table(bvh.RUN, room),
        children=table(bvh.RUN, WIDTH),
        bins=table(bvh.RUN, 3 * bvh.BINS).reshape(3, -1),
        sweep=table(bvh.RUN, bvh.BINS + 1),
    )
    done, used, levels = 0, 1, 0
    while done < used:
        level_end, levels = used, levels + 1
        step = max((level_end - done) // (len(boxes) // SHAPES_AT_A_TIME + 1), 1)
        for start in range(done, level_end, step):
            used = bvh.fill_nodes(builder, start, min(start + step, level_end), used)
        done = level_end
    return Tree(builder.nodes[:used], np.array(builder.items["shape_number"]), levels)
