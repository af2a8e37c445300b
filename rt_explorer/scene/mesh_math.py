"""Arithmetic on a mesh's arrays, for those who read, trace and sketch them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rt_explorer.scene.fields import Array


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


def sums_by_corner(values: Array, corners: NDArray[Any], count: int = 0) -> Array:
    """For each number in `corners`, the sum of the values of the triangles that have it."""
    sums = [np.bincount(corners.ravel(), np.repeat(column, 3), count) for column in values.T]
    return np.stack(sums, axis=1)


def vertex_normals(vertices: Array, faces: NDArray[Any]) -> Array:
    """The mean of the faces around each place, by area. Vertices at one place share it, so a seam
    in a texture, or between patches, makes no crease."""
    places = row_numbers(vertices)
    return sums_by_corner(face_normals(vertices, faces), places[faces], len(vertices))[places]
