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

# With fewer of the probe's pixels wrong than this, the next round's probe tells more.
SOLVED = 0.01
# A step must take this part off the cost to be followed further.
PROGRESS = 0.03
# How many steps that lead nowhere the search may take; one mistake can hide another.
DETOURS = 3


def search(probe: Probe, variants: Sequence[Variant], start: Explanation) -> Explanation:
    """The cheapest explanation that can be reached by adding and dropping variants."""
    best, tried, expanded, detours = start, {start: None}, set[Explanation](), 0
    while detours <= DETOURS and (waiting := [each for each in tried if each not in expanded]):
        # The first detour trusts the layout alone, since a wrong color hides a right camera.
        here = max(waiting, key=probe.likeness) if detours == 1 else min(waiting, key=probe.cost)
        expanded.add(here)
        steps = _steps(here, variants)
        tried |= dict.fromkeys(each for each in steps if _changes(probe, here, each))
        cheapest = min(tried, key=probe.cost)
        if probe.cost(cheapest) > (1 - PROGRESS) * probe.cost(best):
            detours += 1
        best = cheapest
        if probe.wrong(best).mean() < SOLVED:
            break
    return _simplified(probe, best, variants)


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
