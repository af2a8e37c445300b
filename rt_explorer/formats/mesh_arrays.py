"""Building a mesh's arrays from corners."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rt_explorer.formats.statements import Integers
from rt_explorer.scene.fields import Array
from rt_explorer.scene.mesh_math import sums_by_corner, unit_rows
from rt_explorer.scene.shapes import Mesh

# The odd multiplier nearest 2⁶⁴ / golden ratio spreads similar rows far apart.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def distinct(rows: NDArray[Any]) -> tuple[Integers, Integers]:
    """Where each different row first occurs, and which of those each row is.

    Sorting by a hash is many times faster than np.unique(axis=0). A collision leaves a row
    listed twice, and never joins different ones.
    """
    hashes = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        hashes ^= (column + 0.0).view(np.uint64)  # Adding 0 also turns −0 into 0.
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MIXER
    order = np.argsort(hashes)
    is_new = np.arange(len(rows)) == 0
    for column in rows.T:
        in_order = column[order]
        is_new[1:] |= in_order[1:] != in_order[:-1]
    first_of_each = np.minimum.reduceat(order, np.flatnonzero(is_new))
    first_of_row = np.empty(len(rows), np.int64)
    first_of_row[order] = first_of_each[np.cumsum(is_new) - 1]
    return used(first_of_row, len(rows))


def used(indices: NDArray[Any], count: int) -> tuple[Integers, NDArray[Any]]:
    """Which of so many items are referred to, and the references counted among those alone."""
    if count > 8 * indices.size:  # One of many small parts must not cost as much as the whole.
        kept, places = np.unique(indices, return_inverse=True)
        return kept, places.reshape(indices.shape)
    is_used = np.zeros(count, bool)
    is_used[indices] = True
    return np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[indices]


def mesh_of(rows: Array, faces: NDArray[Any], **fields: Any) -> Mesh:
    """Each row is a vertex: its point, then any normal."""
    normals = rows[:, 3:] if rows.shape[1] > 3 else None
    return Mesh(vertices=rows[:, :3], faces=faces, normals=normals, **fields)


def welded(corners: Array, **fields: Any) -> Mesh:
    """From such a row for each corner of each triangle. Equal rows become one vertex."""
    firsts, faces = distinct(corners)
    return mesh_of(corners[firsts], faces.reshape(-1, 3), **fields)


def blended(normals: Array, corners: NDArray[Any]) -> Array:
    """For each number in `corners`, the mean direction of the triangles that have it."""
    return unit_rows(sums_by_corner(normals, corners))
