"""A bounding volume hierarchy: gives its builder the memory that it needs."""

import numpy as np

from rt_explorer.rendering.tree import Tree
from rt_explorer.tracer import bvh
from rt_explorer.tracer.lanes import WIDTH
from rt_explorer.tracer.tables import NODE, Table, table


def build_bvh(boxes: Table) -> Tree:
    # Every node is full or has only leaves, and has more than a leaf's worth of shapes.
    most_nodes = len(boxes) // bvh.LARGEST_LEAF + 1
    builder = bvh.Builder(
        items=boxes.copy().view(np.recarray),
        nodes=table(NODE, most_nodes),
        runs=table(bvh.RUN, most_nodes),
        children=table(bvh.RUN, WIDTH),
        bins=table(bvh.RUN, 3 * bvh.BINS).reshape(3, -1),
        sweep=table(bvh.RUN, bvh.BINS + 1),
    )
    used, levels = bvh.build_bvh(builder)
    return Tree(builder.nodes[:used], np.array(builder.items["shape_number"]), levels)


def refit_bvh(tree: Tree, boxes: Table) -> Tree:
    """A tree for the same shapes in other places: quicker to make, but a looser fit."""
    # A cone that was boxed in pieces gets its whole box for each. Planes are in no leaf.
    rows = np.zeros(len(tree.references), np.intp)
    rows[boxes["shape_number"]] = np.arange(len(boxes))
    nodes, runs = table(NODE, len(tree.nodes)), table(bvh.RUN, len(tree.nodes) + 1)
    bvh.refit_bvh(tree.nodes, nodes, boxes.view(np.recarray), rows.take(tree.references), runs)
    return tree._replace(nodes=nodes)
