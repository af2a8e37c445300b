"""A beam search through the catalogue."""

from collections.abc import Sequence
from functools import reduce

from rt_explorer.coaching.diagnosis.explanation import Explanation, including, is_modest, without
from rt_explorer.coaching.diagnosis.sample import Sample
from rt_explorer.coaching.variants import Variant
from rt_explorer.coaching.variants.viewing import FLIPS

# A step must take this part off the cost to be followed further.
PROGRESS = 0.03


def search(sample: Sample, variants: Sequence[Variant], start: Explanation) -> list[Explanation]:
    """The nearest explanation that adding and dropping variants leads to, and the most exact."""
    best, tried, expanded = start, {start: None}, set[Explanation]()
    # One mistake can hide another, so each step that leads nowhere is followed by one from a
    # different point of view. A wrong color, for one, hides a right camera but not its layout.
    guides = [sample.cost, lambda each: -sample.likeness(each), sample.strict_cost, sample.cost]
    while guides and (waiting := [each for each in tried if each not in expanded]):
        expanded.add(here := min(waiting, key=guides[0]))
        sample.try_all(steps := _steps(here, variants))
        tried |= {each: None for each in steps if _changes(sample, here, each)}
        if here == start:
            # Neither flip alone brings a picture that is turned half way round any nearer.
            if is_modest(turned := reduce(including, FLIPS, start)):
                tried[turned] = None
            variants = [v for v in variants if not sample.refutes(start, including(start, v))]
        cheapest = min(tried, key=sample.cost)
        if sample.cost(cheapest) > (1 - PROGRESS) * sample.cost(best):
            guides.pop(0)
        best = cheapest
        if sample.is_solved_by(best):
            return [_simplified(sample, best, variants)]
    return [_simplified(sample, best, variants), min(tried, key=sample.strict_cost)]


def _steps(here: Explanation, variants: Sequence[Variant]) -> list[Explanation]:
    added = (including(here, variant) for variant in variants)
    dropped = [without(here, variant.id) for variant in here]
    return [each for each in added if is_modest(each)] + dropped


def _changes(sample: Sample, before: Explanation, after: Explanation) -> bool:
    return bool((sample.colors(before) != sample.colors(after)).any())


def _simplified(sample: Sample, best: Explanation, variants: Sequence[Variant]) -> Explanation:
    """What was added early may have only resembled what was found later."""
    while True:
        siblings = [each for each in variants if any(each.id == found.id for found in best)]
        cheapest = min([best, *_steps(best, siblings)], key=sample.cost)
        if cheapest == best:
            return best
        best = cheapest
