"""Rough triangles for sketching shapes. The tracer never sees them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rt_explorer.scene.fields import Array
from rt_explorer.scene.mesh_math import face_normals, unit_rows

# Faces that meet at a smaller cosine than this have a line drawn between them.
CREASE = 0.9


class Facets(NamedTuple):
    vertices: Array
    faces: NDArray[np.integer]

    @classmethod
    def loose(cls, corners: Array) -> "Facets":
        vertices = corners.reshape(-1, 3)
        return cls(vertices, np.arange(len(vertices)).reshape(-1, 3))

    def moved(self, matrix: Array) -> "Facets":
        mirrored = np.linalg.det(matrix[:3, :3]) < 0
        faces = self.faces[:, ::-1] if mirrored else self.faces
        return Facets(self.vertices @ matrix[:3, :3].T + matrix[:3, 3], faces)

    @property
    def corners(self) -> Array:
        return np.take(self.vertices, self.faces, axis=0)


def normals_of(corners: Array) -> Array:
    return unit_rows(face_normals(*Facets.loose(corners)))


def _from_quads(vertices: Array, quads: NDArray[np.integer]) -> Facets:
    return Facets(vertices, np.concatenate([quads[:, :3], quads[:, [0, 2, 3]]]))


CUBE = _from_quads(
    2.0 * np.array(list(np.ndindex(2, 2, 2))) - 1,
    np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]),
)


@lru_cache(maxsize=64)
def superellipsoid(north_south: float, east_west: float) -> Facets:
    """Barr's parametric form: a sphere's sines and cosines, raised to the exponents."""

    def wave(angles: Array, exponent: float) -> Array:
        values = np.array([np.cos(angles), np.sin(angles)]).round(12)
        return np.asarray(np.sign(values) * np.abs(values) ** exponent)

    latitude, longitude = np.mgrid[-np.pi / 2 : np.pi / 2 : 17j, 0 : 2 * np.pi : 33j]
    (ring, y), (x, z) = wave(latitude, north_south), wave(longitude, east_west)
    at = np.arange(y.size).reshape(y.shape)
    quads = np.stack([at[:-1, :-1], at[1:, :-1], at[1:, 1:], at[:-1, 1:]], axis=-1)
    return _from_quads(np.dstack([ring * x, y, ring * z]).reshape(-1, 3), quads.reshape(-1, 4))


def coarsened(facets: Facets, most: int) -> Facets:
    """About `most` triangles, by merging the vertices in each cube of a grid."""
    vertices, faces = facets
    if len(faces) <= most:
        return facets
    some = faces[:: 1 + len(faces) // 5000]
    areas = np.linalg.norm(face_normals(vertices, some), axis=1) / 2 * len(faces) / len(some)
    # A cube keeps about three triangles. One larger than a cube stays one, however large.
    share = areas.sum() / most
    for _ in range(12):
        share = np.minimum(areas, share * len(faces) / len(some)).sum() / most
    low = vertices.min(axis=0)
    side = max(np.sqrt(3 * share), np.ptp(vertices) / 2**20) or 1
    cubes = ((vertices - low) / side).astype(np.int64) @ (1, 2**21, 2**42)
    _, merged, counts = np.unique(cubes, return_inverse=True, return_counts=True)
    means = np.column_stack([np.bincount(merged, axis) / counts for axis in vertices.T])
    a, b, c = (faces := merged[faces]).T
    return Facets(means, faces[(a != b) & (b != c) & (c != a)])


def creases(corners: Array) -> tuple[Array, Array]:
    """Each face's edges that are borders or meet another face at an angle: ends, and its normal."""
    vertices, numbers = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
    ends = np.sort(numbers.reshape(-1, 3)[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2))
    keys = ends @ (len(vertices), 1)
    _, first, which, counts = np.unique(keys, True, True, True)
    normals = np.repeat(normals_of(corners), 3, axis=0)
    bends = np.abs((normals * normals[first][which]).sum(axis=1)) < CREASE
    sharp = ((counts == 1) | (np.bincount(which, bends) > 0))[which]
    return vertices[ends[sharp]], normals[sharp]
