"""Builds the tree of boxes that the tracer searches."""

from rt_explorer.rendering.bvh import build_bvh
from rt_explorer.rendering.geometry import Geometry
from rt_explorer.rendering.tree import Tree
from rt_explorer.scene.scene import Accelerator


def build_tree(geometry: Geometry, accelerator: Accelerator) -> Tree:
    return build_bvh(geometry.boxes)
