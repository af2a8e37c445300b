"""Remembers the last few scenes' geometry, so that a slider repacks only a few numbers."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rt_explorer.rendering.accelerators.choice import build_tree
from rt_explorer.rendering.accelerators.instances import (
    build_two_levels,
    is_mostly_copies,
    large_meshes,
)
from rt_explorer.rendering.accelerators.tree import Tree
from rt_explorer.rendering.dragging import Held, held_still
from rt_explorer.rendering.packing.displacement import displaced
from rt_explorer.rendering.packing.geometry import Geometry, pack_geometry
from rt_explorer.rendering.packing.media import Ranking, rank_solids
from rt_explorer.rendering.packing.solids import Body, bodies_of
from rt_explorer.rendering.packing.storage import offer
from rt_explorer.scene.fields import Array
from rt_explorer.scene.groups import Placed
from rt_explorer.scene.scene import Accelerator, Scene

MOST_ENTRIES = 6
# Older entries are forgotten once all together have this many shapes: about 60 MB.
MOST_SHAPES = 250_000
# Fewer shapes than this get a new tree in a few milliseconds.
WORTH_A_DRAFT = 10_000


@dataclass(eq=False)
class CachedGeometry:
    key: Any
    geometry: Geometry
    follows_a_move: bool
    """Whether a scene with as many shapes came just before it."""
    shift: Array | None = None
    """Only for rough pictures: `geometry` is the scene's, moved back by this."""
    trees: dict[Accelerator, Tree] = field(default_factory=dict)
    two_levels: Tree | None = None
    clear_bodies: tuple[Any, list[Body]] | None = None
    ranking: tuple[Any, Ranking] | None = None
    _building: threading.Lock = field(default_factory=threading.Lock)

    def ranked_solids(self, scene: Scene) -> Ranking:
        materials = scene.materials.values()
        clear = [each.transmits and scene.conventions.reflections != "off" for each in materials]
        if not (bodies := self.clear_bodies) or bodies[0] != clear:
            numbers = np.flatnonzero(np.array(clear, bool)[self.geometry.objects["material"]])
            self.clear_bodies = bodies = clear, list(bodies_of(self.geometry, numbers.tolist()))
        key = clear, scene.conventions.media, [(each.priority, each.ior) for each in materials]
        if not (ranking := self.ranking) or ranking[0] != key:
            self.ranking = ranking = key, rank_solids(self.geometry, bodies[1], scene)
        return ranking[1]

    def tree(self, accelerator: Accelerator) -> Tree:
        """Its references are followed by the planes, which fit in no box."""
        if accelerator not in self.trees:
            if accelerator == "bvh" and is_mostly_copies(self.geometry):
                tree = self._two_levels()
            else:
                tree = build_tree(self.geometry, accelerator)
                references = np.concatenate([tree.references, self.geometry.planes], dtype=np.int32)
                tree = tree._replace(references=references)
            self.trees[accelerator] = tree
        return self.trees[accelerator]

    def draft_tree(self, accelerator: Accelerator) -> Tree:
        """Gives the same picture, and is ready sooner while a large mesh is being dragged."""
        is_slow = accelerator == "bvh" and len(self.geometry.shapes) >= WORTH_A_DRAFT
        if (
            is_slow
            and self.follows_a_move
            and "bvh" not in self.trees
            and large_meshes(self.geometry)
        ):
            return self._two_levels()
        return self.tree(accelerator)

    def _two_levels(self) -> Tree:
        with self._building:
            self.two_levels = self.two_levels or build_two_levels(self.geometry)
        return self.two_levels


_recent: list[CachedGeometry] = []
_lock = threading.Lock()


def cached_geometry(scene: Scene, rough: bool = False) -> CachedGeometry:
    key = [(name, each.displacement) for name, each in scene.materials.items()], scene.objects
    with _lock:
        usable = (each for each in _recent if rough or each.shift is None)
        entry = next((each for each in usable if each.key == key), None)
    if entry is None:
        placed = displaced(scene)
        count = sum(each.shape.shape_count for each in placed)
        with _lock:
            follows_a_move = any(len(each.geometry.shapes) == count for each in _recent)
            held = _held(placed, count) if rough and count >= WORTH_A_DRAFT else None
            _make_room(count)
        placed, origin, shift = held or (placed, None, None)
        numbers = {name: number for number, name in enumerate(scene.materials)}
        entry = CachedGeometry(key, pack_geometry(placed, numbers, origin), follows_a_move, shift)
    with _lock:
        entry.key = key  # The very same objects compare at once next time.
        _recent[:] = [entry, *(each for each in _recent if each is not entry)]
    return entry


def _held(placed: Sequence[Placed], shapes: int) -> Held | None:
    before = next((each.geometry for each in _recent if len(each.geometry.shapes) == shapes), None)
    return held_still(placed, before) if before else None


def _make_room(shapes: int) -> None:
    """Before the new scene is packed, so that it can take over the tables of one that goes."""
    while _recent and (
        len(_recent) >= MOST_ENTRIES
        or shapes + sum(len(each.geometry.shapes) for each in _recent) > MOST_SHAPES
    ):
        offer(_recent.pop().geometry.storage)
