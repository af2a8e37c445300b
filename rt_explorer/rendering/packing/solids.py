"""Sorts shapes into solids, which have an inside, and open surfaces, which do not."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rt_explorer.rendering.packing.geometry import Geometry
from rt_explorer.rendering.packing.topology import Shells, shells_of
from rt_explorer.scene.fields import Array
from rt_explorer.scene.mesh_math import once_per_mesh
from rt_explorer.scene.shapes import Mesh
from rt_explorer.tracer.shapes.unit_shapes import KINDS, UNIT_SHAPES
from rt_explorer.tracer.support import tables

_ALL_SPACE = np.array([[-np.inf] * 3, [np.inf] * 3])
_VOLUMES = {KINDS[name]: shape.volume for name, shape in UNIT_SHAPES.items()}
_VOLUMES[tables.SPHERE] = _VOLUMES[KINDS["ellipsoid"]]


class Body(NamedTuple):
    """A solid, or an open surface."""

    material: int
    shapes: NDArray[np.int64]
    sides: Any
    """For each shape: 1 if its normal points out, and −1 if in."""
    volume: float
    """0 for an open surface."""
    bounds: Array
    may_touch_itself: bool = False
    is_half_space: bool = False


def bodies_of(geometry: Geometry, numbers: Collection[int]) -> Iterator[Body]:
    """Of these objects. Loose triangles and open meshes of one material may close each other."""
    objects, shapes = np.asarray(geometry.objects), np.asarray(geometry.shapes)
    loose: dict[int, list[Any]] = defaultdict(list)
    members: dict[tuple[int, int], dict[int, Body]] = defaultdict(dict)
    for number in numbers:
        row, own = objects[number], np.arange(*geometry.first_shapes[number : number + 2])
        kind, material = int(shapes["kind"][own[0]]), int(row["material"])
        mesh = geometry.placed[number].shape
        if kind != tables.TRIANGLE:
            body = Body(material, own, 1, _volume(kind, row), geometry.object_bounds[number])
            if kind == tables.PLANE:
                body = body._replace(bounds=_ALL_SPACE, is_half_space=True)
            if row["end_csg_row"]:
                members[row["first_csg_row"], row["end_csg_row"]][own[0]] = body
            else:
                yield body
        elif (
            isinstance(mesh, Mesh)
            and (shells := _mesh_shells(mesh.vertices, mesh.faces)).sides.any()
        ):
            yield from _triangle_bodies(shapes, material, own, shells)
        else:
            loose[material].append(own)
    for material, parts in loose.items():
        own = np.concatenate(parts)
        yield from _triangle_bodies(shapes, material, own, _loose_shells(shapes, parts))
    for (first, end), bodies in members.items():
        yield _csg_body(geometry.csg[first:end].tolist(), bodies)


def _volume(kind: int, row: Any) -> float:
    if kind == tables.PLANE:
        return np.inf
    shrinking = abs(float(np.linalg.det(row["to_object"].astype(float))))
    return _VOLUMES[kind](row) / shrinking


def _csg_body(rows: list[tuple[int, int]], members: dict[int, Body]) -> Body:
    """One solid, of its first member's material. Its volume and bounds are upper limits."""
    stack: list[tuple[float, Array]] = []
    for operation, shape in rows:
        if operation == tables.MEMBER:
            member = members.get(shape)
            stack.append((member.volume, member.bounds) if member else (0, -_ALL_SPACE))
            continue
        second = stack.pop()
        if operation == tables.UNION:
            both = np.array([stack[-1][1], second[1]])
            bounds = np.array([both[:, 0].min(axis=0), both[:, 1].max(axis=0)])
            stack[-1] = stack[-1][0] + second[0], bounds
        elif operation == tables.INTERSECTION and 0 < second[0] < stack[-1][0]:
            stack[-1] = second
    first = next(iter(members.values()))
    volume, bounds = stack[0] if stack[0][0] else (first.volume, first.bounds)
    return Body(first.material, np.array([*members]), 1, volume, bounds)


@once_per_mesh
def _mesh_shells(vertices: Array, faces: NDArray[np.int32]) -> Shells:
    return shells_of(vertices[faces])


def _loose_shells(shapes: Any, parts: Sequence[Any]) -> Shells:
    if len(parts) == 1:  # Known to be open.
        return Shells(np.zeros(len(parts[0]), np.int8), False)
    return shells_of(shapes["corners"][np.concatenate(parts)].astype(float))


def _triangle_bodies(shapes: Any, material: int, own: Any, shells: Shells) -> Iterator[Body]:
    for is_closed in True, False:
        chosen = (shells.sides != 0) == is_closed
        if not chosen.any():
            continue
        corners = shapes["corners"][own[chosen]].astype(float)
        points = np.ascontiguousarray(corners.reshape(-1, 3).T)
        bounds = np.array([points.min(axis=1), points.max(axis=1)])
        if not is_closed:
            yield Body(material, own[chosen], 1, 0, bounds)
            continue
        a, b, c = (corners - bounds.mean(axis=0)).swapaxes(0, 1)
        outward = np.cross(b - a, c - a) * shells.sides[chosen, None]
        volume = (a * outward).sum() / 6  # Negative if a transform has mirrored the mesh.
        agrees = (outward * shapes["normal"][own[chosen]]).sum(axis=1) * volume >= 0
        sides = np.where(agrees, 1, -1)
        yield Body(material, own[chosen], sides, abs(volume), bounds, shells.may_touch_itself)
