"""Builds the tree of boxes that the tracer searches."""

from rt_explorer.rendering.accelerators.bvh import build_bvh
from rt_explorer.rendering.accelerators.cone_splitting import with_rods_cut
from rt_explorer.rendering.accelerators.lists import list_of_shapes, list_of_spheres
from rt_explorer.rendering.accelerators.partitions import build_bsp_tree, build_octree
from rt_explorer.rendering.accelerators.tree import Tree
from rt_explorer.rendering.packing.geometry import Geometry
from rt_explorer.scene.scene import Accelerator


def build_tree(geometry: Geometry, accelerator: Accelerator) -> Tree:
    match accelerator:
        case "bvh":
            return build_bvh(with_rods_cut(geometry, geometry.boxes))
        case "bsp":
            return build_bsp_tree(geometry.boxes)
        case "octree":
            return build_octree(geometry.boxes)
        case "spheres":
            return list_of_spheres(geometry)
        case "none":
            return list_of_shapes(geometry.boxes)
