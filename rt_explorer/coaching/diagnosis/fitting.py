"""Turning gains until the sample's pixels are predicted."""

from collections.abc import Callable, Iterable
from itertools import product

import numpy as np

from rt_explorer.coaching.diagnosis.explanation import Explanation, including, is_modest
from rt_explorer.coaching.diagnosis.gains import zoom
from rt_explorer.coaching.diagnosis.regression import fit_gains
from rt_explorer.coaching.diagnosis.sample import Sample
from rt_explorer.coaching.variants import Variant
from rt_explorer.coaching.variants.light import OFFSETS, shadow_start
from rt_explorer.coaching.variants.viewing import FLIPS, pixel_shift

# A fit must leave no more than this part of the wrong pixels wrong.
EXACTER = 0.9
LARGEST_SHIFT = 3.0
# Nobody types a larger offset than this, in world units.
LARGEST_OFFSET = 1.0
# A pattern search moves this often at each step size, while a move takes this part off the cost.
MOVES, PROGRESS = 4, 0.005
ZOOMS = np.log([1.005, 1.02, 1.06, 1.12, 1.2, 1.3, 1.42, 1.56, 1.75, 2, 2.4, 3])
Values = tuple[float, ...]


def fit(sample: Sample, best: Explanation) -> Explanation:
    """Adds the fit that helps most, for as long as one does."""
    fitters = [_fit_shift, fit_gains, _fit_shadow_start, _fit_zoom]
    while fitters:
        helpful = {}
        for fitter in fitters:
            fitted = fitter(sample, best)
            if is_modest(fitted) and sample.cost(fitted) < sample.cost(best):
                if sample.is_solved_by(fitted):
                    return fitted
                # Nearer is not enough: a gain can always bring a wrong picture nearer.
                if sample.wrong(fitted).sum() < EXACTER * sample.wrong(best).sum():
                    helpful[fitted] = fitter
        if not helpful:
            break
        best = min(helpful, key=sample.cost)
        fitters = [each for each in helpful.values() if each is not helpful[best]]
    return best


def _descend(
    sample: Sample,
    start: Explanation,
    make: Callable[..., Variant],
    seeds: Iterable[Values],
    steps: Iterable[float],
) -> Explanation:
    """Pattern search from the best seed, if that is better than nothing."""

    def cost(values: Values) -> float:
        return sample.cost(including(start, make(*values)))

    def cheapest(choices: list[Values]) -> Values:
        sample.try_all(including(start, make(*values)) for values in choices)
        return min(choices, key=cost)

    here = cheapest(list(seeds))
    if cost(here) > sample.cost(start) + make(*here).penalty * 0.5:
        return start
    moves = np.array(list(product((0, -1, 1), repeat=len(here))))
    for step in steps:
        for _ in range(MOVES):
            best = cheapest([*map(tuple, (here + step * moves).round(5).tolist())])
            if cost(best) > (1 - PROGRESS) * cost(here):
                break
            here = best
        if sample.is_solved_by(including(start, make(*here))):
            break
    return including(start, make(*here))


def _fit_shift(sample: Sample, start: Explanation) -> Explanation:
    def make(right: float, down: float) -> Variant:
        return pixel_shift(*np.clip([right, down], -LARGEST_SHIFT, LARGEST_SHIFT).tolist())

    seeds = [(a * size, b * size) for a, b in product((0, -1, 1), repeat=2) for size in (0.5, 1)]
    return _descend(sample, start, make, filter(any, seeds), (0.5, 0.25, 0.125))


def _fit_zoom(sample: Sample, start: Explanation) -> Explanation:
    """Takes the place of all mistakes that scale the view, which it could make up for anyway."""

    def make(across: float, down: float) -> Variant:
        return zoom(float(np.exp(across)), float(np.exp(down)))

    def scale(explanation: Explanation) -> tuple[float, float]:
        return sample.scenes[explanation].mistake_parameters.image_scale

    if all(sample.refutes(start, including(start, make(size, size))) for size in (-0.01, 0.01)):
        return start  # Outlines are where they should be.
    plain = tuple(each for each in start if scale((each,)) == (1, 1))
    for flip, factor in zip(FLIPS, scale(start), strict=True):
        plain = including(plain, flip) if factor < 0 else plain
    sizes = np.concatenate([ZOOMS, -ZOOMS]).tolist()
    seeds = [tuple(np.log(np.abs(scale(start))).tolist()), *((size, size) for size in sizes)]
    seeds += [seed for size in sizes[1::3] for seed in ((size, 0.0), (0.0, size))]
    return _descend(sample, plain, make, seeds, 0.04 / 2.5 ** np.arange(7))


def _fit_shadow_start(sample: Sample, start: Explanation) -> Explanation:
    scene = sample.scenes[start]
    if scene.conventions.shadows == "off" or not scene.lights:
        return start
    seeds = [(exponent,) for exponent in (-3.0, -2.5, -2.0, -1.5, -1.0, -0.5, 0.0)]

    def fitted(along: str) -> Explanation:
        def make(exponent: float) -> Variant:
            return shadow_start(along, float(f"{min(10**exponent, LARGEST_OFFSET):.2g}"))

        return _descend(sample, start, make, seeds, (0.2, 0.1, 0.03))

    return min(map(fitted, OFFSETS), key=sample.cost)
