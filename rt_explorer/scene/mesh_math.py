"""Arithmetic on a mesh's arrays, for those who read, trace and sketch them."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from weakref import finalize

import numpy as np
from numpy.typing import NDArray

from rt_explorer.scene.fields import Array, Integers
from rt_explorer.scene.shapes import Mesh

# The odd multiplier nearest 2⁶⁴ / golden ratio spreads similar rows far apart.
_MIXER = np.uint64(0x9E3779B97F4A7C15)

Result = TypeVar("Result")


def once_per_mesh(function: Callable[[Array, Any], Result]) -> Callable[[Array, Any], Result]:
    """Remembers the result for a mesh's vertices and faces while those arrays exist. Copies of a
    mesh share them, and so does a mesh that is dragged."""
    results: dict[tuple[int, int], Result] = {}

    @wraps(function)
    def remembering(vertices: Array, faces: Any) -> Result:
        if (key := (id(vertices), id(faces))) not in results:
            results[key] = function(vertices, faces)
            for array in vertices, faces:
                finalize(array, results.pop, key, None)
        return results[key]

    return remembering


def face_normals(vertices: Array, faces: NDArray[Any]) -> Array:
    """Each as long as twice its triangle's area."""
    first = vertices[faces[:, 0]]
    return np.cross(vertices[faces[:, 1]] - first, vertices[faces[:, 2]] - first)


def unit_rows(vectors: NDArray[Any]) -> Array:
    """A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1)[:, None])


def row_numbers(rows: Array) -> NDArray[np.int64]:
    """The same number for equal rows."""
    order, numbers = np.lexsort(rows.T), np.empty(len(rows), np.int64)
    numbers[order] = np.r_[0, np.diff(rows[order], axis=0).any(axis=1).cumsum()]
    return numbers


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


def sums_by_corner(values: Array, corners: NDArray[Any], count: int = 0) -> Array:
    """For each number in `corners`, the sum of the values of the triangles that have it."""
    sums = [np.bincount(corners.ravel(), np.repeat(column, 3), count) for column in values.T]
    return np.stack(sums, axis=1)


def blended(normals: Array, corners: NDArray[Any]) -> Array:
    """For each number in `corners`, the mean direction of the triangles that have it."""
    return unit_rows(sums_by_corner(normals, corners))


def vertex_normals(vertices: Array, faces: NDArray[Any]) -> Array:
    """The mean of the faces around each place, by area. Vertices at one place share it, so a seam
    in a texture, or between patches, makes no crease."""
    places = row_numbers(vertices)
    return sums_by_corner(face_normals(vertices, faces), places[faces], len(vertices))[places]


_remembered_normals = once_per_mesh(vertex_normals)


def shading_normals(mesh: Mesh) -> Array | None:
    if mesh.smooth is False:
        return None
    if mesh.normals is not None or not mesh.smooth:
        return mesh.normals
    return _remembered_normals(mesh.vertices, mesh.faces)
