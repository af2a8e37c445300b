"""Which rays of a large tree to show: the weightiest, and one for each area light's samples."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from rt_explorer.figures.wording import counted, light_name, shadow_story, target
from rt_explorer.records.rays import Ray, TreeRecord
from rt_explorer.scene.fields import Array
from rt_explorer.scene.scene import Scene


@dataclass(eq=False)
class Branch:
    ray: Ray
    samples: list[Ray]
    """The rays that it stands for: itself, or all the samples of one area light."""
    children: list["Branch"] = field(default_factory=list)
    hidden: list[Ray] = field(default_factory=list)
    """Children that were folded away, with all below them."""

    def walk(self) -> Iterator["Branch"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def color(self) -> Array:
        return np.asarray(np.sum([ray.color for ray in self.samples], axis=0))

    @property
    def lit(self) -> int:
        return sum(not ray.blocked for ray in self.samples)

    @property
    def hidden_count(self) -> int:
        return sum(1 for ray in self.hidden for _ in ray.walk())

    def target(self, scene: Scene, in_full: bool = False) -> str:
        if not (lighting := self.ray.lighting):
            return target(scene, self.ray)
        light = light_name(scene, lighting.light)
        if len(self.samples) > 1:
            return f"{light}: {self.lit} of {len(self.samples)} lit"
        return f"{light}: {shadow_story(scene, self.ray)}" if in_full else target(scene, self.ray)


@dataclass(frozen=True)
class Folded:
    branches: list[Branch]
    """Parents first."""
    hidden_rays: int
    hidden_color: Array
    """What the hidden rays add to the pixel."""
    merged_samples: int

    @property
    def note(self) -> str:
        """What was folded; empty if nothing was."""
        parts = []
        if self.hidden_rays:
            whole = sum(map(abs, self.branches[0].ray.color))
            share = np.abs(self.hidden_color).sum() / (whole or np.inf)
            worth = "under 0.1%" if 0 < share < 0.001 else f"{share:.1%}"
            parts.append(f"{counted(self.hidden_rays, 'ray')} ({worth} of the color)")
        if self.merged_samples:
            parts.append(counted(self.merged_samples, "shadow sample"))
        return f"Not shown: {'; '.join(parts)}" if parts else ""


def lineage(tree: TreeRecord, ray: Ray) -> list[Ray]:
    """The rays from the eye to this one."""
    parents = {child: parent for parent in tree.rays for child in parent.children}
    line = [ray]
    while line[-1] in parents:
        line.append(parents[line[-1]])
    return line[::-1]


def bundles(ray: Ray) -> list[list[Ray]]:
    """A ray's children, with the samples of each light together."""
    runs = groupby(ray.children, lambda child: child.lighting.light if child.lighting else child)
    return [list(run) for _, run in runs]


def _importance(ray: Ray) -> float:
    # A bounce shapes the tree even where it brings back black; a shadow ray only adds its light.
    return max(map(abs, ray.weight)) * (0.1 if ray.lighting else 1)


def _place_among_siblings(branch: Branch) -> tuple[bool, str, int]:
    return branch.ray.kind != "shadow", branch.ray.kind, branch.ray.number


def fold(
    tree: TreeRecord,
    selected: Ray | None = None,
    *,
    rays: int | None = None,
    leaves: int | None = None,
) -> Folded:
    """Show at most so many rays, or so many leaves. The way to `selected` is always shown."""
    kept = set(lineage(tree, selected)) if selected else set()
    root = Branch(tree.root, [tree.root])
    waiting: list[tuple[bool, float, int, Branch, Branch]] = []

    def offer_children(parent: Branch) -> None:
        for samples in bundles(parent.ray):
            ray = next((each for each in samples if each in kept), samples[0])
            rank = ray not in kept, -_importance(ray), ray.number
            heapq.heappush(waiting, (*rank, Branch(ray, samples), parent))

    offer_children(root)
    ray_count = leaf_count = 1
    while waiting:
        optional, _, _, branch, parent = heapq.heappop(waiting)
        more_leaves = leaf_count + bool(parent.children)
        if optional and (ray_count >= (rays or np.inf) or more_leaves > (leaves or np.inf)):
            parent.hidden += branch.samples
            continue
        ray_count, leaf_count = ray_count + 1, more_leaves
        parent.children.append(branch)
        parent.children.sort(key=_place_among_siblings)
        offer_children(branch)

    branches = list(root.walk())
    sizes = [len(branch.samples) for branch in branches]
    shares = (np.multiply(ray.weight, ray.color) for each in branches for ray in each.hidden)
    merged = sum(size for size in sizes if size > 1)
    return Folded(branches, len(tree.rays) - sum(sizes), sum(shares, np.zeros(3)), merged)
