"""Meshes and loose triangles, moved into the world once so that no ray has to be."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rt_explorer.scene.fields import Array
from rt_explorer.scene.mesh_math import shading_normals, unit_rows
from rt_explorer.scene.shapes import Triangle
from rt_explorer.scene.transforms import transformed
from rt_explorer.tracer.acceleration.meshes import copy_triangles
from rt_explorer.tracer.support.tables import Table

_ONE_FACE = np.array([[0, 1, 2]], np.int32)


class PlacedMesh(NamedTuple):
    """A mesh or a loose triangle, and all else that its rows depend on."""

    shape: Any
    matrix: Array
    normal_matrix: Array
    material: int
    bounds: Array
    middle: Array | None
    """Where most of its vertices are: it may hold both a vast floor and what stands on it."""


def placed_mesh(
    shape: Any, matrix: Array, normal_matrix: Array, material: int, known: PlacedMesh | None
) -> PlacedMesh:
    """`known` itself, if nothing has changed."""
    if (
        known
        and known.shape is shape
        and known.material == material
        and known.matrix.tobytes() == matrix.tobytes()
    ):
        return known
    vertices = transformed(_own_vertices(shape), matrix)
    columns, middle = np.ascontiguousarray(vertices.T), None
    if shape.shape_count > 1:
        some = np.sort(vertices[:: len(vertices) // 256 + 1], axis=0)
        middle = some[len(some) // 2].copy()
    bounds = np.array([columns.min(axis=1), columns.max(axis=1)])
    return PlacedMesh(shape, matrix.copy(), normal_matrix.copy(), material, bounds, middle)


def corner_values(shape: Any) -> tuple[Array | None, Array | None]:
    """Its normals and its texture coordinates."""
    return (None, None) if isinstance(shape, Triangle) else (shading_normals(shape), shape.uvs)


def fill_triangles(
    mesh: PlacedMesh, first: int, origin: Array, shapes: Table, corners: Table, boxes: Table
) -> None:
    vertices = transformed(_own_vertices(mesh.shape), mesh.matrix) - origin
    faces = _ONE_FACE if isinstance(mesh.shape, Triangle) else mesh.shape.faces
    normals, uvs = corner_values(mesh.shape)
    # Normalized before the transform only, so that they blend as in the mesh's own space.
    normals = np.empty((0, 3)) if normals is None else unit_rows(normals) @ mesh.normal_matrix.T
    uvs = np.empty((0, 2)) if uvs is None else uvs
    vertices, faces, normals, uvs = map(_read_only, (vertices, faces, normals, uvs))
    is_mirrored = bool(np.linalg.det(mesh.matrix[:3, :3]) < 0)
    copy_triangles(vertices, faces, normals, uvs, is_mirrored, first, shapes, corners, boxes)


def _own_vertices(shape: Any) -> Array:
    return np.array([shape.a, shape.b, shape.c]) if isinstance(shape, Triangle) else shape.vertices


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    """To Numba a writable array is another type, and would be compiled for again."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
