"""A scene's shapes, as the tracer's tables. Only a change to the objects makes these again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rt_explorer.rendering.packing.csg import pack_csg
from rt_explorer.rendering.packing.storage import Storage, storage_for
from rt_explorer.rendering.packing.triangles import (
    PlacedMesh,
    corner_values,
    fill_triangles,
    placed_mesh,
)
from rt_explorer.scene import limits
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.fields import Array
from rt_explorer.scene.groups import Placed
from rt_explorer.scene.shapes import Shape, Sphere, Superellipsoid, Tube
from rt_explorer.tracer.acceleration.bvh import ITEM
from rt_explorer.tracer.acceleration.slabs import PADDING
from rt_explorer.tracer.shapes import unit_shapes
from rt_explorer.tracer.support import tables
from rt_explorer.tracer.support.tables import Table, table

KINDS = {
    **unit_shapes.KINDS,
    "sphere": unit_shapes.KINDS["ellipsoid"],  # Until it is known to stay round.
    "cylinder": unit_shapes.KINDS["cone"],
    "plane": tables.PLANE,
    "triangle": tables.TRIANGLE,
    "mesh": tables.TRIANGLE,
}
# A superellipsoid is found by bisecting a function with four powers in it.
SUPERELLIPSOID_ROUNDING = 4
# Beside a shape so many times larger, the smallest one would suffer from its rounding.
HUGE = 128


@dataclass(frozen=True, eq=False)
class Geometry:
    placed: Sequence[Placed]
    origin: Array
    """Where the tracer's (0, 0, 0) lies: among the objects, where a float32 is finest."""
    objects: Table
    shapes: Table
    csg: Table
    corners: Table
    """Up to the last triangle that has normals or uvs."""
    all_boxes: Table
    """One for each shape. A plane's means nothing."""
    first_shapes: NDArray[np.int64]
    """Each object's first shape, and last of all the number of shapes."""
    planes: NDArray[np.int64]
    """Shape numbers."""
    object_bounds: Array
    """(objects, 2, 3): low and high corners. A plane's mean nothing."""
    cone_ends: Array
    """(cones, base or top, 2, 3): the boxes around the discs that each cone lies between."""
    meshes: Mapping[int, PlacedMesh]
    """By their objects' numbers."""
    storage: Storage

    @cached_property
    def boxes(self) -> Table:
        """Around every shape but the planes."""
        return np.delete(self.all_boxes, self.planes) if len(self.planes) else self.all_boxes

    @cached_property
    def has_smooth_meshes(self) -> bool:
        return bool(self.objects["smooth"].any())


def pack_geometry(
    placed: Sequence[Placed], materials: Mapping[str, int], origin: Array | None = None
) -> Geometry:
    kinds = np.array([KINDS[each.shape.type_name] for each in placed], np.int32)
    steps = np.array([each.steps_matrix for each in placed]).reshape(-1, 4, 4)
    own = np.array([each.shape.own_matrix() for each in placed]).reshape(-1, 4, 4)
    with np.errstate(all="ignore"):
        matrices = steps @ own
        inverses = _inverses(placed, matrices[:, :3, :3])
    linear, centers = matrices[:, :3, :3], matrices[:, :3, 3]
    # Scaled to about 1: normals are normalized afterwards, and float32 has little range.
    normal_matrices = inverses.mT / np.abs(inverses).max(axis=(1, 2), keepdims=True)
    numbers = [materials[each.material] for each in placed]

    first_shapes = np.cumsum([0, *(each.shape.shape_count for each in placed)])
    storage = storage_for(first_shapes.tobytes())
    old_layout, old_meshes = storage.take_note("shapes")
    meshes = {
        k: placed_mesh(
            placed[k].shape, matrices[k], normal_matrices[k], numbers[k], old_meshes.get(k)
        )
        for k in np.flatnonzero(kinds == tables.TRIANGLE).tolist()
    }

    objects = table(tables.OBJECT, len(placed))
    objects["to_object"] = inverses
    objects["normal_matrix"] = normal_matrices
    objects["material"] = numbers
    objects["own_size"] = np.linalg.norm(own[:, :3, :3], axis=1)
    _describe_objects(objects, placed, kinds, meshes)
    _describe_steps(objects["steps"], placed, steps)

    is_cone = kinds == KINDS["cone"]
    ends = _end_discs(matrices[is_cone], objects[is_cone])
    bounds = _bounds(kinds, matrices, ends, meshes)
    _refuse_out_of_reach(placed, np.abs(bounds).max(axis=(1, 2)))
    origin = _finest_origin(bounds, kinds, meshes) if origin is None else origin
    anchors = _anchors(kinds, inverses, centers - origin, bounds)
    objects["anchor"], objects["anchored"] = anchors, anchors.any(axis=1)
    objects["center"] = centers - origin + np.einsum("nij,nj->ni", linear, anchors)
    bounds = bounds - origin

    objects["side"] = 1
    csg = pack_csg(placed, objects, first_shapes)
    is_plain = ~(objects["inside_only"] | objects["anchored"]) & (objects["end_csg_row"] == 0)
    kinds[_stay_round(placed, linear) & is_plain] = tables.SPHERE
    firsts, shapes = first_shapes[:-1], storage.lend("shapes", tables.SHAPE, first_shapes[-1])
    shapes["kind"][firsts], shapes["material"][firsts] = kinds, objects["material"]
    shapes["object"][firsts] = np.arange(len(placed))
    has_corners = objects["smooth"] | objects["has_uv"]
    corners = storage.lend("corners", tables.CORNERS, first_shapes[1:][has_corners].max(initial=0))

    boxes, is_whole = storage.lend("boxes", ITEM, len(shapes)), kinds != tables.TRIANGLE
    pad = np.abs(bounds).max(axis=(1, 2))[:, None] * PADDING
    boxes["shape_number"][firsts] = firsts
    boxes["low"][firsts[is_whole]] = (bounds[:, 0] - pad)[is_whole]
    boxes["high"][firsts[is_whole]] = (bounds[:, 1] + pad)[is_whole]
    ends = ends - origin + np.stack([-pad, pad], axis=1)[is_cone, None]

    is_sphere, is_plane = kinds == tables.SPHERE, kinds == tables.PLANE
    shapes["center"][firsts[is_sphere]] = centers[is_sphere] - origin
    shapes["radius"][firsts[is_sphere]] = np.linalg.norm(linear[is_sphere, 0], axis=1)
    normals = inverses[is_plane, 1] / np.linalg.norm(inverses[is_plane, 1], axis=1, keepdims=True)
    normals *= objects["side"][is_plane, None]
    shapes["normal"][firsts[is_plane]] = normals
    shapes["height"][firsts[is_plane]] = (normals * (centers[is_plane] - origin)).sum(axis=1)

    layout = origin.tolist(), len(corners)
    for number, mesh in meshes.items():
        if layout != old_layout or mesh is not old_meshes.get(number):
            fill_triangles(mesh, int(first_shapes[number]), origin, shapes, corners, boxes)
    storage.leave_note("shapes", layout, meshes)
    return Geometry(
        placed,
        origin,
        objects,
        shapes,
        csg,
        corners,
        boxes,
        first_shapes,
        firsts[is_plane],
        bounds,
        ends,
        meshes,
        storage,
    )


def _inverses(placed: Sequence[Placed], linear: Array) -> Array:
    _refuse_out_of_reach(placed, np.abs(linear).max(axis=(1, 2)))
    x, y, z = np.moveaxis(linear, 2, 0)
    adjugate = np.stack([np.cross(y, z), np.cross(z, x), np.cross(x, y)], axis=1)
    inverses: Array = adjugate / (adjugate[:, 0] * x).sum(axis=1)[:, None, None]
    _refuse_out_of_reach(placed, np.abs(inverses).max(axis=(1, 2)))
    return inverses


def _refuse_out_of_reach(placed: Sequence[Placed], sizes: Array) -> None:
    for number in np.flatnonzero(~(sizes <= 2 * limits.MAGNITUDE))[:1]:
        raise SceneError(
            f"is too large, too small or too far away; the limit is {limits.MAGNITUDE:g}",
            placed[number].path,
        )


def _anchors(kinds: NDArray[np.int32], inverses: Array, centers: Array, bounds: Array) -> Array:
    """For a huge ball or box, such as a ground, the point of its unit shape that is nearest to the
    tracer's origin. For any other object, (0, 0, 0)."""
    origins = np.einsum("nij,nj->ni", inverses, -centers)
    is_ball, is_box = kinds == KINDS["ellipsoid"], kinds == KINDS["box"]
    reach = np.where(is_ball, np.linalg.norm(origins, axis=1), np.abs(origins).max(axis=1))
    sizes = np.ptp(bounds, axis=1).max(axis=1)
    small = sizes[(kinds != tables.PLANE) & (sizes > 0)].min(initial=np.inf)
    is_far = np.linalg.norm(centers, axis=1) > HUGE * small
    is_huge = (is_ball | is_box) & is_far & (sizes > HUGE * small) & (np.abs(reach - 1) < 1 / 16)
    anchors = np.where(is_huge[:, None], origins / np.maximum(reach, 0.5)[:, None], 0)
    # A box's faces are found by subtracting its anchor, which must therefore be a float32.
    return np.where(is_box[:, None], anchors.astype(np.float32), anchors)


def _describe_steps(steps: Table, placed: Sequence[Placed], matrices: Array) -> None:
    steps["linear"], steps["translation"] = matrices[:, :3, :3], matrices[:, :3, 3]
    steps["inverse"] = np.linalg.inv(matrices[:, :3, :3])
    steps["own_radius"] = [vars(each.shape).get("radius", 1) for each in placed]


def _stay_round(placed: Sequence[Placed], linear: Array) -> NDArray[np.bool_]:
    """The spheres that are only moved, turned and scaled evenly."""
    squares = linear @ linear.mT
    is_even = np.abs(squares / squares[:, :1, :1] - np.eye(3)).max(axis=(1, 2)) < 1e-12
    return np.asarray(
        is_even & np.array([each.shape.type_name == "sphere" for each in placed], np.bool_)
    )


def _describe_objects(
    objects: Table,
    placed: Sequence[Placed],
    kinds: NDArray[np.int32],
    meshes: Mapping[int, PlacedMesh],
) -> None:
    objects["flat_axes"][np.isin(kinds, (tables.TRIANGLE, tables.PLANE, KINDS["box"]))] = 1
    objects["flat_axes"][kinds == KINDS["cone"], 1] = 1
    objects["rounding"] = kinds >= tables.FIRST_UNIT_SHAPE
    objects["rounding"][kinds == KINDS["superellipsoid"]] = SUPERELLIPSOID_ROUNDING
    values = [corner_values(mesh.shape) for mesh in meshes.values()]
    objects["smooth"][list(meshes)] = [normals is not None for normals, _ in values]
    objects["has_uv"][list(meshes)] = [uvs is not None for _, uvs in values]

    rows = np.asarray(objects)
    for number in np.flatnonzero(kinds != tables.TRIANGLE).tolist():
        for name, value in _own_numbers(placed[number].shape).items():
            rows[name][number] = value


def _own_numbers(shape: Shape) -> dict[str, float]:
    if isinstance(shape, Sphere):
        return {"inside_only": True} if shape.inside_only else {}
    if isinstance(shape, Superellipsoid):
        return {"north_south": shape.north_south, "east_west": shape.east_west}
    if isinstance(shape, Tube):
        base, top = shape.unit_radii
        ends = {"middle_radius": (base + top) / 2, "taper": (top - base) / 2}
        return {"capped": shape.capped, "inside_only": shape.inside_only, **ends}
    return {}


def _end_discs(matrices: Array, cones: Table) -> Array:
    ends = np.array([[-1.0], [1.0]])
    middles = matrices[:, None, :3, 3] + ends * matrices[:, None, :3, 1]
    radii = cones["middle_radius"][:, None, None] + ends * cones["taper"][:, None, None]
    reach = radii * np.linalg.norm(matrices[:, None, :3, :3:2], axis=3)
    return np.stack([middles - reach, middles + reach], axis=2)


def _bounds(
    kinds: NDArray[np.int32], matrices: Array, cone_ends: Array, meshes: Mapping[int, PlacedMesh]
) -> Array:
    linear, centers = matrices[:, :3, :3], matrices[:, :3, 3]
    is_round = (kinds == KINDS["ellipsoid"])[:, None]
    reach = np.where(is_round, np.linalg.norm(linear, axis=2), np.abs(linear).sum(axis=2))
    bounds = np.stack([centers - reach, centers + reach], axis=1)
    bounds[kinds == KINDS["cone"], 0] = cone_ends[:, :, 0].min(axis=1)
    bounds[kinds == KINDS["cone"], 1] = cone_ends[:, :, 1].max(axis=1)
    bounds[list(meshes)] = np.reshape([mesh.bounds for mesh in meshes.values()], (-1, 2, 3))
    return bounds


def _finest_origin(
    bounds: Array, kinds: NDArray[np.int32], meshes: Mapping[int, PlacedMesh]
) -> Array:
    """The median place of the objects, small ones counting most, as they need the most digits."""
    if not len(bounds):
        return np.zeros(3)
    middles, sizes = bounds.mean(axis=1), np.ptp(bounds, axis=1).max(axis=1)
    for number, mesh in meshes.items():
        if mesh.middle is not None:
            middles[number] = mesh.middle
    sizes = np.where((kinds == tables.PLANE) | (sizes == 0), limits.MAGNITUDE, sizes)
    order = middles.argsort(axis=0)
    weights = (1 / sizes)[order].cumsum(axis=0)
    chosen = order[(weights >= weights[-1] / 2).argmax(axis=0), range(3)]
    # A round number, so that subtracting it is exact.
    step = 2.0 ** np.floor(np.log2(np.where(sizes < limits.MAGNITUDE, sizes, 1)[chosen]))
    return np.asarray(np.round(middles[chosen, range(3)] / step) * step)
