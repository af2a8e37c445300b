"""Fits the boxes of a ready-made hierarchy to shapes."""

import math

from rt_explorer.tracer.acceleration.bvh import clear, grow, set_box
from rt_explorer.tracer.acceleration.slabs import Box
from rt_explorer.tracer.lanes import (
    WIDTH,
    count,
    entry_point,
    floats,
    kernel,
    load,
    store,
    unsigned,
    where,
)
from rt_explorer.tracer.support.tables import INT, Table, record
from rt_explorer.tracer.vector import gray

# A node without its boxes.
LINKS = record(first=(INT, WIDTH), length=(INT, WIDTH))


@entry_point
def fit_hierarchy(
    links: Table, nodes: Table, root: int, references: Table, start: int, items: Table, runs: Table
) -> None:
    """Writes a subtree from node `root` on, for the references from `start` on. Children come
    before their parents, and `runs` gets the box around each node. The last run is spare."""
    for number in range(len(links) - 1, -1, -1):
        own, node, whole = links[number], nodes[root + number], runs[number]
        firsts, lengths = load(own.first, 0), load(own.length, 0)
        store(node.first, 0, where(lengths > 0, firsts + start, firsts + root), WIDTH)
        store(node.length, 0, lengths, WIDTH)
        store(node.planes, 0, empty_box(), WIDTH)
        clear(whole)
        for index in range(count((firsts > 0) | (lengths > 0))):
            first, length = own.first[index], own.length[index]
            if length == 1:
                item = items[unsigned(references[unsigned(start + first)])]
                set_box(node, index, item)
                grow(whole, item, 0)
                continue
            child = runs[len(links) if length else first]
            if length:
                clear(child)
            for reference in range(start + first, start + first + length):
                grow(child, items[unsigned(references[unsigned(reference)])], 0)
            set_box(node, index, child)
            grow(whole, child, 0)


@kernel
def empty_box() -> Box:
    return Box(gray(floats(math.inf)), gray(floats(-math.inf)))
