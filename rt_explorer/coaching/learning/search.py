"""Alternates between whole pictures, which show where rules fail, and samples, where many rules
can be tried quickly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rt_explorer.coaching.learning import descent, space
from rt_explorer.coaching.learning.evidence import LOSS, Example, Sample, choose_pixels
from rt_explorer.coaching.pixels import Levels, Mask
from rt_explorer.scene import limits
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.fields import Array

MOST_ROUNDS, MOST_SETBACKS = 16, 4
PIXELS_A_ROUND, FEWEST_A_PICTURE = 6000, 450
# Most of the search runs on this many pictures, those that fit worst.
WORST_PICTURES = 4
# A way out of a dead end is looked for only while this share of some picture is lost.
WORTH_ESCAPING = 2e-4
USUAL_DEPTHS = range(11)


@dataclass(frozen=True, eq=False)
class Fit:
    """Rules, and how the whole pictures come out under them."""

    examples: Sequence[Example]
    rules: Conventions

    @cached_property
    def differences(self) -> list[Levels]:
        return [each.differences(self.rules) for each in self.examples]

    @cached_property
    def losses(self) -> list[float]:
        return [np.bincount(off.ravel(), minlength=256) @ LOSS for off in self.differences]

    @property
    def cost(self) -> float:
        return sum(self.losses) + descent.PRICE_OF_A_RULE * space.complexity(self.rules)

    @property
    def shares_lost(self) -> Array:
        return np.divide(self.losses, [off.size for off in self.differences])

    def worst_of(self, sample: Sample) -> Sample:
        return Sample([sample.parts[i] for i in self.shares_lost.argsort()[-WORST_PICTURES:]])

    def sample(self, fragile: list[Mask], seed: int) -> Sample:
        count = max(PIXELS_A_ROUND // len(self.examples), FEWEST_A_PICTURE)
        dice, parts = (
            np.random.default_rng(seed),
            zip(self.examples, self.differences, fragile, strict=True),
        )
        return Sample([choose_pixels(*each, count, dice) for each in parts])


def best_fit(examples: Sequence[Example]) -> Fit:
    """Starts from the defaults. It looks at no preset, and at no scene's own rules."""
    starts = space.DEFAULTS, *space.other_values(space.DEFAULTS, descent.CHOICES)
    start = next(each for each in starts if all(e.under(each) for e in examples))
    return restarted(_improved(Fit(examples, start)), start)


def restarted(fit: Fit, start: Conventions) -> Fit:
    """While gamma is wrong, every pixel is off, and rules that only move the picture can look like
    a gain. So a rough fit is tried again from the start, with the gamma that it found."""
    again = start.replace(**{name: getattr(fit.rules, name) for name in space.EXPONENTS})
    if again == start or fit.shares_lost.min() < descent.ROUGH:
        return fit
    return min(fit, _improved(replace(fit, rules=again)), key=lambda each: each.cost)


def _improved(best: Fit) -> Fit:
    fragile = [np.zeros_like(each.judged) for each in best.examples]
    setbacks, attempts = 0, _ATTEMPTS
    for seed in range(MOST_ROUNDS):
        sample = best.sample(fragile, seed)
        found = (attempt(best, sample) for attempt in attempts)
        if (fit := next((each for each in found if each is not best), None)) is None:
            break
        if fit.cost < best.cost:
            best, attempts = fit, _ATTEMPTS
        elif (setbacks := setbacks + 1) > MOST_SETBACKS:
            break
        else:  # The sample missed the pixels that these rules spoil. The next one has them.
            attempts = _ATTEMPTS[1:]
            for mask, new, old in zip(fragile, fit.differences, best.differences, strict=True):
                mask |= new > old
    return best


def _with_rules(fit: Fit, rules: Conventions) -> Fit:
    return fit if rules == fit.rules else replace(fit, rules=rules)


def _descended_on_the_worst(fit: Fit, sample: Sample) -> Fit:
    return _descended(fit, fit.worst_of(sample)) if sample.parts[WORST_PICTURES:] else fit


def _descended(fit: Fit, sample: Sample) -> Fit:
    return _with_rules(fit, descent.descend(sample, fit.rules))


def _escaped(fit: Fit, sample: Sample) -> Fit:
    if fit.shares_lost.max() < WORTH_ESCAPING:
        return fit
    rules = descent.escape(fit.worst_of(sample), fit.rules)
    return fit if rules == fit.rules else _with_rules(fit, descent.descend(sample, rules))


def _at_other_depths(fit: Fit, sample: Sample) -> Fit:
    """Some formats leave the depth to the program, and some programs count it from one. Another
    depth must halve the loss, or it could be hiding a rule that is still wrong."""
    own = np.array([each.scene.max_depth for each in fit.examples])
    options = [own - 1, own + 1, *(np.full_like(own, depth) for depth in USUAL_DEPTHS)]
    samples = [sample.at_depths(each.clip(0, limits.DEPTH).tolist()) for each in options]
    now, *losses = (each.losses([fit.rules])[0] for each in (sample, *samples))
    if not min(losses) < now / 2:
        return fit
    return Fit([part.example for part in samples[np.argmin(losses)].parts], fit.rules)


# From the quickest to the slowest.
_ATTEMPTS = [_descended_on_the_worst, _descended, _at_other_depths, _escaped]
