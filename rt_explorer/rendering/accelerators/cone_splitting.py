"""The box around a long, slanting cone is mostly empty. A row of smaller boxes fits it better."""

import numpy as np

from rt_explorer.rendering.accelerators.tree import area
from rt_explorer.rendering.packing.geometry import KINDS, Geometry
from rt_explorer.tracer.support.tables import Table

PIECES = 4
# More boxes take more tests, so a cut must save this much of the area of the average cone's box.
WORTH_CUTTING = 0.25


def with_rods_cut(geometry: Geometry, boxes: Table) -> Table:
    """The same boxes, but one shape may have several. Every cone's must be among them."""
    boxes, ends = np.asarray(boxes), geometry.cone_ends
    if not len(ends):
        return boxes
    along = np.linspace(0, 1, PIECES + 1)[:, None, None, None]
    discs = ends[:, 0] * (1 - along) + ends[:, 1] * along
    low = np.minimum(discs[1:], discs[:-1])[:, :, 0]
    high = np.maximum(discs[1:], discs[:-1])[:, :, 1]

    cones = np.flatnonzero(
        np.asarray(geometry.shapes)["kind"][boxes["shape_number"]] == KINDS["cone"]
    )
    whole = area(low.min(axis=0), high.max(axis=0))
    is_cut = whole - area(low, high).sum(axis=0) > WORTH_CUTTING * whole.mean()
    pieces = np.tile(boxes[cones[is_cut]], (PIECES, 1))
    pieces["low"], pieces["high"] = low[:, is_cut], high[:, is_cut]
    return np.concatenate([np.delete(boxes, cones[is_cut]), pieces.ravel()])
