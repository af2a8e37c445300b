"""Rough pictures of a large mesh that is being dragged.

To move its triangles would take longer than to draw them. So the mesh is held still, and all else
moves the other way: the other objects here, and the camera and the lights with the tracer's origin.
The picture then differs from the true one only by rounding.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rt_explorer.rendering.packing.geometry import Geometry
from rt_explorer.scene.fields import Array
from rt_explorer.scene.groups import Placed
from rt_explorer.scene.transforms import affine

# In the mesh's own sizes. Beyond this, the objects that it left behind would lose their digits.
FARTHEST = 64


class Held(NamedTuple):
    placed: Sequence[Placed]
    origin: Array
    """The one that the mesh's rows were written for."""
    shift: Array
    """How far the mesh has really moved."""


def held_still(placed: Sequence[Placed], before: Geometry) -> Held | None:
    """None unless one mesh has most of the shapes, and has moved since `before` without turning."""
    counts = np.diff(before.first_shapes)
    number = int(counts.argmax())
    if len(placed) != len(counts) or 2 * counts[number] <= counts.sum():
        return None
    now, then = placed[number], before.placed[number]
    change = now.steps_matrix - then.steps_matrix
    shift, size = change[:3, 3], np.ptp(before.object_bounds[number], axis=0).max()
    if (
        change[:3, :3].any()
        or not 0 < np.abs(shift).max() < FARTHEST * size
        or now.shape.replace(transform=then.shape.transform) != then.shape
    ):
        return None
    back = affine(np.eye(3), -shift)
    moved = [each._replace(steps_matrix=back @ each.steps_matrix) for each in placed]
    moved[number] = now._replace(shape=then.shape, steps_matrix=then.steps_matrix)
    return Held(moved, before.origin, shift)
