"""Turning knobs until the probe's pixels are predicted."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product

import numpy as np

from rt_explorer.coaching.diagnosis.explanation import (
    Explanation,
    including,
    is_modest,
    without,
)
from rt_explorer.coaching.diagnosis.knobs import Gain, gains, zoom
from rt_explorer.coaching.diagnosis.probe import Probe
from rt_explorer.coaching.diagnosis.search import SOLVED
from rt_explorer.coaching.variants import Variant
from rt_explorer.coaching.variants.light import OFFSETS, shadow_start
from rt_explorer.coaching.variants.viewing import pixel_shift
from rt_explorer.scene.fields import Array

MOST_GAINS = 3
# A fit must leave no more than this part of the wrong pixels wrong.
EXACTER = 0.9
LARGEST_SHIFT = 3.0
ZOOMS = np.log([1.005, 1.02, 1.06, 1.12, 1.2, 1.3, 1.42, 1.56, 1.75, 2, 2.4, 3])
Values = tuple[float, ...]


def fit(probe: Probe, best: Explanation) -> Explanation:
    """Adds the fit that helps most, for as long as one does."""
    fitters = [_fit_shift, fit_gains, _fit_shadow_start, _fit_zoom]
    while fitters:
        helpful = {}
        for fitter in fitters:
            fitted = fitter(probe, best)
            if is_modest(fitted) and probe.cost(fitted) < probe.cost(best):
                if probe.wrong(fitted).mean() < SOLVED:
                    return fitted
                # Nearer is not enough: a knob can always bring a wrong picture nearer.
                if probe.wrong(fitted).sum() < EXACTER * probe.wrong(best).sum():
                    helpful[fitted] = fitter
        if not helpful:
            break
        best = min(helpful, key=probe.cost)
        fitters = [each for each in helpful.values() if each is not helpful[best]]
    return best


def _descend(
    probe: Probe,
    start: Explanation,
    make: Callable[..., Variant],
    seeds: Iterable[Values],
    steps: Iterable[float],
) -> Explanation:
    """Pattern search from the best seed, if that is better than nothing."""

    def cost(values: Values) -> float:
        return probe.cost(including(start, make(*values)))

    here = min(seeds, key=cost)
    if cost(here) > probe.cost(start) + make(*here).doubt * 0.5:
        return start
    moves = np.array(list(product((0, -1, 1), repeat=len(here))))
    for step in steps:
        for _ in range(4):
            best = min(map(tuple, (here + step * moves).round(5).tolist()), key=cost)
            if cost(best) > 0.995 * cost(here):
                break
            here = best
        if probe.wrong(including(start, make(*here))).mean() < SOLVED:
            break
    return including(start, make(*here))


def _fit_shift(probe: Probe, start: Explanation) -> Explanation:
    def make(right: float, down: float) -> Variant:
        return pixel_shift(*np.clip([right, down], -LARGEST_SHIFT, LARGEST_SHIFT).tolist())

    seeds = [(a * size, b * size) for a, b in product((0, -1, 1), repeat=2) for size in (0.5, 1)]
    return _descend(probe, start, make, filter(any, seeds), (0.5, 0.25, 0.125))


def _fit_zoom(probe: Probe, start: Explanation) -> Explanation:
    def make(across: float, down: float) -> Variant:
        return zoom(float(np.exp(across)), float(np.exp(down)))

    sizes = np.concatenate([ZOOMS, -ZOOMS]).tolist()
    seeds = [(size, size) for size in sizes]
    seeds += [seed for size in sizes[1::3] for seed in ((size, 0.0), (0.0, size))]
    return _descend(probe, start, make, seeds, 0.04 / 2.5 ** np.arange(7))


def _fit_shadow_start(probe: Probe, start: Explanation) -> Explanation:
    scene = probe.scenes[start]
    if scene.conventions.shadows == "off" or not scene.lights:
        return start
    seeds = [(exponent,) for exponent in (-3.0, -2.5, -2.0, -1.5, -1.0, -0.5, 0.0)]

    def fitted(along: str) -> Explanation:
        def make(exponent: float) -> Variant:
            return shadow_start(along, float(f"{10**exponent:.2g}"))

        return _descend(probe, start, make, seeds, (0.2, 0.1, 0.03))

    return min(map(fitted, OFFSETS), key=probe.cost)


def fit_gains(probe: Probe, start: Explanation) -> Explanation:
    """Unclipped, the picture is about linear in the gains, so regression picks them."""
    knobs = gains(probe.scenes[()])
    for knob in knobs:
        start = without(start, knob.id)
    slopes = _slopes(probe, start, knobs, np.ones(len(knobs)))
    residual = _residual(probe, start)

    def misfit(chosen: list[int]) -> float:
        left = residual - slopes[:, chosen] @ _regress(slopes[:, chosen], residual)
        return float(np.log1p(left**2).mean())

    useful = [index for index in range(len(knobs)) if slopes[:, index].any()]
    trials = [[index] for index in sorted(useful, key=lambda index: misfit([index]))[:3]]
    chosen = trials[0] if trials else []
    while len(chosen) < min(MOST_GAINS, len(useful)):
        chosen = min(([*chosen, each] for each in useful if each not in chosen), key=misfit)
        trials.append(chosen)
    polished = (_polish(probe, start, [knobs[index] for index in each]) for each in trials)
    return min([start, *polished], key=probe.cost)


def _turned(start: Explanation, knobs: Sequence[Gain], factors: Array) -> Explanation:
    for knob, factor in zip(knobs, factors.tolist(), strict=True):
        start = without(start, knob.id) if factor == 1 else including(start, knob.at(factor))
    return start


def _residual(probe: Probe, explanation: Explanation) -> Array:
    return np.subtract(probe.hers, probe.colors(explanation), dtype=float).ravel()


def _slopes(probe: Probe, start: Explanation, knobs: Sequence[Gain], factors: Array) -> Array:
    """Levels gained for each unit of each gain."""
    here = _residual(probe, _turned(start, knobs, factors))
    steps = 0.25 * np.maximum(factors, 0.4)
    moved = (_residual(probe, _turned(start, knobs, factors + step)) for step in np.diag(steps))
    return np.stack([here - each for each in moved], axis=1) / steps


def _regress(slopes: Array, residual: Array) -> Array:
    """Least squares, reweighted so that pixels with another fault stop counting."""
    active = slopes.any(axis=1)
    slopes, residual = slopes[active], residual[active]
    change: Array = np.zeros(slopes.shape[1])
    weights: Array = np.ones(len(residual))
    for scale in 32, 16, 8, 4, 2, 2:
        weighted = slopes.T * weights
        change[:] = np.linalg.solve(weighted @ slopes + np.eye(len(change)), weighted @ residual)
        weights = 1 / (1 + ((residual - slopes @ change) / scale) ** 2)
    return change


def _polish(probe: Probe, start: Explanation, knobs: Sequence[Gain]) -> Explanation:
    """Gauss-Newton, and then round numbers where they do as well."""
    factors = np.ones(len(knobs))
    low, high = np.array([(knob.lowest, knob.highest / 1.25) for knob in knobs]).T
    for _ in range(4):
        residual = _residual(probe, _turned(start, knobs, factors))
        change = _regress(_slopes(probe, start, knobs, factors), residual)
        factors = (factors + change).clip(low, high)
        if np.abs(change).max() < 0.005:
            break
    rounded = [_turned(start, knobs, factors.round(digits)) for digits in (1, 2, 3)]
    return min(rounded, key=lambda each: round(probe.cost(each), 3))
