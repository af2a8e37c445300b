"""The form that every accelerator takes."""

from typing import NamedTuple

from rt_explorer.tracer.tables import Table


class Tree(NamedTuple):
    nodes: Table
    """Node 0 is the root."""
    references: Table
    """int32 shape numbers, leaf after leaf."""
    levels: int
    """Nodes on the longest way down."""
    round_cells: bool = False
