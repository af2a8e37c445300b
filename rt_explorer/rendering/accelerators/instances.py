"""A BVH of two levels, for copies of a mesh and for a mesh that is being dragged.

A mesh's hierarchy is built once, in its own space. Each instance of the mesh gets that hierarchy
with boxes fitted to where its triangles are in the world. The top level holds one box for each
instance, and all other shapes. So when an instance moves, only its boxes and the top are made anew.
To the search it is one tree, and no ray is transformed.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rt_explorer.rendering.accelerators.bvh import build_bvh, most_nodes
from rt_explorer.rendering.accelerators.cone_splitting import with_rods_cut
from rt_explorer.rendering.accelerators.tree import Tree
from rt_explorer.rendering.packing.geometry import Geometry
from rt_explorer.scene.fields import Array
from rt_explorer.scene.mesh_math import once_per_mesh
from rt_explorer.tracer.acceleration.bvh import ITEM, RUN
from rt_explorer.tracer.acceleration.fitting import LINKS, fit_hierarchy
from rt_explorer.tracer.support.tables import INT, NODE, Table, fill, table

# The triangles of a smaller mesh go straight into the top level.
LEAST_TRIANGLES = 200


class Hierarchy(NamedTuple):
    """A tree without its boxes."""

    links: Table
    order: Table
    levels: int


def large_meshes(geometry: Geometry) -> dict[int, tuple[Array, NDArray[np.int32]]]:
    """Their vertices and faces, by their objects' numbers."""
    numbers = np.flatnonzero(np.diff(geometry.first_shapes) >= LEAST_TRIANGLES).tolist()
    shapes = [geometry.meshes[number].shape for number in numbers]
    return {k: (each.vertices, each.faces) for k, each in zip(numbers, shapes, strict=True)}


def is_mostly_copies(geometry: Geometry) -> bool:
    """Different meshes, such as the parts of a house, often overlap. One level is quicker then."""
    copies = Counter(_likeness(*each) for each in large_meshes(geometry).values())
    copied = sum(count * faces for (faces, _), count in copies.items() if count > 1)
    return 2 * copied > len(geometry.shapes)


def build_two_levels(geometry: Geometry) -> Tree:
    meshes, storage = large_meshes(geometry), geometry.storage
    kinds = [_likeness(*each) for each in meshes.values()]
    by_kind = dict(zip(reversed(kinds), reversed(meshes.values()), strict=True))
    shared = {kind: _hierarchy(*first_copy) for kind, first_copy in by_kind.items()}
    hierarchies = [shared[kind] for kind in kinds]
    others = with_rods_cut(geometry, _boxes_without(geometry, list(meshes)))
    # The top level comes first in both tables, with room for the most that it can need.
    top_items = len(others) + len(meshes)
    top_nodes = most_nodes(top_items, len(meshes))
    roots = np.cumsum([top_nodes, *(len(each.links) for each in hierarchies)]).tolist()
    starts = np.cumsum([top_items, *(len(each.order) for each in hierarchies)]).tolist()
    nodes = storage.lend("nodes", NODE, roots[-1])
    references = storage.lend("references", np.dtype(INT), starts[-1] + len(geometry.planes))

    layout = roots, starts, len(references), geometry.origin.tolist()
    before, fitted = storage.take_note("nodes")
    fitted = fitted if before == layout else {}
    for number, hierarchy, root, start in zip(meshes, hierarchies, roots, starts, strict=False):
        mesh, known = geometry.meshes[number], fitted.get(number)
        if not (known and known[0] is mesh and known[1] is hierarchy):
            own = references[start : start + len(hierarchy.order)]
            np.add(hierarchy.order, geometry.first_shapes[number], out=own)
            runs = table(RUN, len(hierarchy.links) + 1)
            fit_hierarchy(hierarchy.links, nodes, root, references, start, geometry.all_boxes, runs)
            fitted[number] = mesh, hierarchy, np.array([runs["low"][0], runs["high"][0]])
    storage.leave_note("nodes", layout, fitted)

    instances, boxes = table(ITEM, len(meshes)), np.array([fitted[each][2] for each in meshes])
    fill(instances, low=boxes[:, 0], high=boxes[:, 1], shape_number=np.negative(roots[:-1]))
    top = build_bvh(np.concatenate([others, instances]), len(meshes))
    nodes[: len(top.nodes)], references[:top_items] = top.nodes, top.references
    references[starts[-1] :] = geometry.planes
    return Tree(nodes, references, top.levels + max(each.levels for each in hierarchies))


@once_per_mesh
def _likeness(vertices: Array, faces: NDArray[np.int32]) -> tuple[int, bytes]:
    """Meshes that agree in this count as copies. If they are not, their tree is only slower."""
    return len(faces), vertices[faces[:: len(faces) // 8]].tobytes()


def _boxes_without(geometry: Geometry, objects: list[int]) -> Table:
    """Planes are left out too."""
    firsts, counts = geometry.first_shapes[:-1], np.diff(geometry.first_shapes)
    counts[objects] = counts[firsts.searchsorted(geometry.planes)] = 0
    gaps = np.repeat(firsts + counts - counts.cumsum(), counts)
    return np.asarray(geometry.all_boxes)[np.arange(len(gaps)) + gaps]


@once_per_mesh
def _hierarchy(vertices: Array, faces: NDArray[np.int32]) -> Hierarchy:
    a, b, c = (vertices - vertices[0]).astype(np.float32)[faces.T]
    boxes = table(ITEM, len(faces))
    fill(boxes, low=np.minimum(np.minimum(a, b), c), high=np.maximum(np.maximum(a, b), c))
    boxes["shape_number"] = np.arange(len(faces))
    tree = build_bvh(boxes)
    links = table(LINKS, len(tree.nodes))
    fill(links, first=tree.nodes["first"], length=tree.nodes["length"])
    return Hierarchy(links, tree.references, tree.levels)
