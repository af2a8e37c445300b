"""A beam search through the catalogue."""

from collections.abc import Sequence

from rt_explorer.coaching.diagnosis.explanation import (
    Explanation,
    including,
    is_modest,
    without,
)
from rt_explorer.coaching.diagnosis.probe import Probe
from rt_explorer.coaching.variants import Variant

# A step must take this part off the cost to be followed further.
PROGRESS = 0.03


def search(probe: Probe, variants: Sequence[Variant], start: Explanation) -> list[Explanation]:
    """The nearest explanation that adding and dropping variants leads to, and the most exact."""
    best, tried, expanded = start, {start: None}, set[Explanation]()
    # One mistake can hide another, so each step that leads nowhere is followed by one from a
    # different point of view. A wrong color, for one, hides a right camera but not its layout.
    guides = [probe.cost, lambda each: -probe.likeness(each), probe.strict_cost, probe.cost]
    while guides and (waiting := [each for each in tried if each not in expanded]):
        expanded.add(here := min(waiting, key=guides[0]))
        tried |= {each: None for each in _steps(here, variants) if _changes(probe, here, each)}
        cheapest = min(tried, key=probe.cost)
        if probe.cost(cheapest) > (1 - PROGRESS) * probe.cost(best):
            guides.pop(0)
        best = cheapest
        if probe.is_solved_by(best):
            return [_simplified(probe, best, variants)]
    return [_simplified(probe, best, variants), min(tried, key=probe.strict_cost)]


def _steps(here: Explanation, variants: Sequence[Variant]) -> list[Explanation]:
    added = (including(here, variant) for variant in variants)
    dropped = [without(here, variant.id) for variant in here]
    return [each for each in added if is_modest(each)] + dropped


def _changes(probe: Probe, before: Explanation, after: Explanation) -> bool:
    return bool((probe.colors(before) != probe.colors(after)).any())


def _simplified(probe: Probe, best: Explanation, variants: Sequence[Variant]) -> Explanation:
    """What was added early may have only resembled what was found later."""
    while True:
        siblings = [each for each in variants if any(each.id == found.id for found in best)]
        cheapest = min([best, *_steps(best, siblings)], key=probe.cost)
        if cheapest == best:
            return best
        best = cheapest
