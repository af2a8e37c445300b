"""Two pixels side by side, and the first place where their rays part ways."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rt_explorer.figures.folding import Branch, bundles
from rt_explorer.figures.html.markup import fill
from rt_explorer.figures.tree_text import pixel_name
from rt_explorer.figures.wording import counted, light_name, number, short_ending, vector
from rt_explorer.records.hits import Hit, RayKind
from rt_explorer.records.rays import Ray, TreeRecord
from rt_explorer.scene.scene import Scene

MOST_ROWS = 24
NO_RAY = "no such ray"

# Whether a ray is a bounce, its kind and its light. So shadow rays sort first, by their light.
Role = tuple[bool, RayKind, int]


class Side(NamedTuple):
    outcome: str
    branch: Branch | None = None

    @property
    def measure(self) -> str:
        ray = self.branch.ray if self.branch else None
        if ray and ray.lighting:
            return f"N·L = {number(ray.lighting.n_dot_l)}"
        return f"t = {number(ray.t)}" if ray and ray.t is not None else ""


class Pair(NamedTuple):
    """The rays that were reached by the same bounces in two trees."""

    roles: tuple[Role, ...]
    names: tuple[str, ...]
    sides: tuple[Side, Side]

    @property
    def differs(self) -> bool:
        return self.sides[0].outcome != self.sides[1].outcome


def _side(scene: Scene, samples: list[Ray]) -> Side:
    branch = Branch(ray := samples[0], samples)
    words = branch.target(scene, in_full=True)
    if ray.lighting:
        words = words.removeprefix(f"{light_name(scene, ray.lighting.light)}: ")
    elif ray.hit and ray.hit.skipped:
        words += ", skipped"
    elif ray.hit and ray.hit.snell and ray.hit.snell.angle_after is None:
        words += ", totally reflected"
    return Side(words, branch)


def _children(scene: Scene, ray: Ray, hit: Hit) -> dict[Role, tuple[str, Side]]:
    """By name: the rays that leave a hit, and why others do not."""
    found: dict[Role, tuple[str, Side]] = {}
    for kind, reason in hit.unspawned.items():
        found[True, kind, 0] = kind, Side(f"not traced ({short_ending(reason)})")
    for each in hit.unlit:
        why = "behind the surface" if each.n_dot_l <= 0 else "no shadow ray"
        found[False, "shadow", each.light] = light_name(scene, each.light), Side(why)
    for samples in bundles(ray):
        kind, lighting = samples[0].kind, samples[0].lighting
        name = light_name(scene, lighting.light) if lighting else kind
        found[not lighting, kind, lighting.light if lighting else 0] = name, _side(scene, samples)
    return found


def pairs(first: TreeRecord, second: TreeRecord) -> Iterator[Pair]:
    """Shallowest first. Below a ray that hits in only one tree, there is nothing to compare."""
    eyes = _side(first.scene, [first.root]), _side(second.scene, [second.root])
    waiting = deque([Pair(((True, "eye", 0),), ("eye",), eyes)])
    while waiting:
        yield (pair := waiting.popleft())
        below = [
            _children(tree.scene, side.branch.ray, side.branch.ray.hit)
            for tree, side in zip((first, second), pair.sides, strict=True)
            if side.branch and side.branch.ray.hit
        ]
        if len(below) == 2:
            for role, (name, _) in sorted((below[0] | below[1]).items()):
                one, other = (each[role][1] if role in each else Side(NO_RAY) for each in below)
                if one != other:  # Equal only where neither has a ray, and for the same reason.
                    waiting.append(Pair((*pair.roles, role), (*pair.names, name), (one, other)))


def _shown(found: list[Pair]) -> list[Pair]:
    """The shallowest, each under its parent."""
    return sorted(found[:MOST_ROWS], key=lambda pair: pair.roles)


def verdict(found: list[Pair]) -> str:
    if parting := next((pair for pair in found if pair.differs), None):
        one, other = (side.outcome for side in parting.sides)
        return f"They first differ at {' → '.join(parting.names)}. First: {one}. Second: {other}."
    return "Their rays hit the same objects. Only the angles, distances and colors can differ."


def _difference(first: TreeRecord, second: TreeRecord) -> str:
    return f"second − first = {vector(np.subtract(second.color, first.color))}"


def _rest(found: list[Pair]) -> str:
    more = len(found) - MOST_ROWS
    return f"Not shown: {counted(more, 'deeper pair')} of rays" if more > 0 else ""


def comparison_html(first: TreeRecord | None, second: TreeRecord | None) -> str:
    if first is None or second is None:
        return "<p>Pin two pixels to see where their rays differ.</p>"
    found = list(pairs(first, second))
    return fill(
        "comparison",
        trees=[(tree, pixel_name(tree)) for tree in (first, second)],
        pairs=_shown(found),
        verdict=verdict(found),
        difference=_difference(first, second),
        rest=_rest(found),
    )


def comparison_text(first: TreeRecord, second: TreeRecord) -> str:
    found = list(pairs(first, second))
    rows = [["", *(f"{pixel_name(tree)}: {vector(tree.color)}" for tree in (first, second))]]
    for pair in _shown(found):
        name = f"{'≠' if pair.differs else ' '}{'  ' * len(pair.names)}{pair.names[-1]}"
        rows.append([name, *(f"{side.outcome}  {side.measure}" for side in pair.sides)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([verdict(found), _difference(first, second), *table, _rest(found)]).rstrip()
