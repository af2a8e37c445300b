"""Two pixels side by side, and the first place where their rays part ways."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rt_explorer.figures.folding import Branch, bundles
from rt_explorer.figures.markup import fill
from rt_explorer.figures.tree_text import pixel_name
from rt_explorer.figures.wording import counted, light_name, number, short_ending, vector
from rt_explorer.figures.worked.shares import shares
from rt_explorer.rendering.ray_tree import Ray, RayKind, RayTree

MOST_ROWS = 24
NO_RAY = "no such ray"


class Pair(NamedTuple):
    """The rays that were reached by the same bounces in two trees."""

    route: str
    sides: tuple[Branch | None, Branch | None]
    outcomes: tuple[str, str]

    @property
    def differs(self) -> bool:
        return self.outcomes[0] != self.outcomes[1]


def _by_role(tree: RayTree, ray: Ray | None) -> dict[tuple[RayKind, int], tuple[str, Branch]]:
    found = {}
    for samples in bundles(ray) if ray else ():
        lighting = (first := samples[0]).lighting
        name = light_name(tree.scene, lighting.light) if lighting else first.kind
        found[first.kind, lighting.light if lighting else 0] = name, Branch(first, samples)
    return found


def _outcome(tree: RayTree, branch: Branch | None) -> str:
    if branch is None:
        return NO_RAY
    words, ray = branch.target(tree.scene, in_full=True), branch.ray
    if ray.lighting:
        return words.removeprefix(f"{light_name(tree.scene, ray.lighting.light)}: ")
    if ray.hit and ray.hit.snell and ray.hit.snell.angle_after is None:
        return f"{words}, totally reflected"
    return f"{words} ({short_ending(ray)})" if ray.ending in ("depth", "weight") else words


def pairs(first: RayTree, second: RayTree) -> Iterator[Pair]:
    """Shallowest first. Below a ray that only one tree has, there is nothing to compare."""
    waiting: deque[tuple[str, Branch | None, Branch | None]] = deque()
    waiting.append(("eye", Branch(first.root, [first.root]), Branch(second.root, [second.root])))
    while waiting:
        route, left, right = waiting.popleft()
        yield Pair(route, (left, right), (_outcome(first, left), _outcome(second, right)))
        if left and right:
            ours, theirs = _by_role(first, left.ray), _by_role(second, right.ray)
            for role, (name, _) in (ours | theirs).items():
                one, other = (side[role][1] if role in side else None for side in (ours, theirs))
                waiting.append((f"{route} → {name}", one, other))


def verdict(found: list[Pair]) -> str:
    if parting := next((pair for pair in found if pair.differs), None):
        return "They first differ at {}: {}, against {}.".format(parting.route, *parting.outcomes)
    return "Their rays meet the same things. Only the angles, distances and colors can differ."


def _difference(first: RayTree, second: RayTree) -> str:
    return f"second − first = {vector(np.subtract(second.color, first.color))}"


def _rest(found: list[Pair]) -> str:
    more = len(found) - MOST_ROWS
    return f"Folded: {counted(more, 'deeper pair')} of rays" if more > 0 else ""


def comparison_html(first: RayTree | None, second: RayTree | None) -> str:
    if first is None or second is None:
        return "<p>Pin two pixels to see where their rays part ways.</p>"
    found = list(pairs(first, second))
    return fill(
        "comparison",
        trees=[(tree, pixel_name(tree), shares(tree, 3)) for tree in (first, second)],
        pairs=found[:MOST_ROWS],
        verdict=verdict(found),
        difference=_difference(first, second),
        rest=_rest(found),
    )


def comparison_text(first: RayTree, second: RayTree) -> str:
    found = list(pairs(first, second))
    rows = [["", *(f"{pixel_name(tree)}: {vector(tree.color)}" for tree in (first, second))]]
    for pair in found[:MOST_ROWS]:
        cells = (
            outcome + (f", t = {number(side.ray.t or 0)}" if side and side.ray.hit else "")
            for side, outcome in zip(pair.sides, pair.outcomes, strict=True)
        )
        rows.append([f"{'≠' if pair.differs else ' '} {pair.route}", *cells])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([verdict(found), _difference(first, second), *table, _rest(found)]).rstrip()
