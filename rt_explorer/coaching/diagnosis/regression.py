"""Fitting gains. Unclipped, the picture is about linear in them, so regression picks them."""

from collections.abc import Sequence

import numpy as np

from rt_explorer.coaching.diagnosis.explanation import Explanation, including, without
from rt_explorer.coaching.diagnosis.knobs import Gain, gains
from rt_explorer.coaching.diagnosis.probe import Probe
from rt_explorer.scene.fields import Array

MOST_GAINS = 3
# A slope is measured by turning a gain up by this share, so each stays that far under its limit.
STEP = 0.25
# The levels of error at which a pixel counts half, in each round of a regression.
OUTLIER_LEVELS = 32, 16, 8, 4, 2, 2


def fit_gains(probe: Probe, start: Explanation) -> Explanation:
    """Tries the likeliest gains alone, and the very likeliest with those that add most to it."""
    knobs = list(gains(probe.scenes[()]))
    for knob in knobs:
        start = without(start, knob.id)
    slopes = _slopes(probe, start, knobs, np.ones(len(knobs)))
    residual = _residual(probe, start)

    def misfit(chosen: list[int]) -> float:
        left = residual - slopes[:, chosen] @ _regress(slopes[:, chosen], residual)
        return float(np.log1p(left**2).mean())

    useful = [index for index in range(len(knobs)) if slopes[:, index].any()]
    trials = sorted(([index] for index in useful), key=misfit)[:MOST_GAINS]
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
    steps = STEP * np.maximum(factors, 0.4)
    moved = (_residual(probe, _turned(start, knobs, factors + step)) for step in np.diag(steps))
    return np.stack([here - each for each in moved], axis=1) / steps


def _regress(slopes: Array, residual: Array) -> Array:
    """Least squares, reweighted so that pixels with another fault stop counting."""
    active = slopes.any(axis=1)
    slopes, residual = slopes[active], residual[active]
    change: Array = np.zeros(slopes.shape[1])
    weights: Array = np.ones(len(residual))
    for scale in OUTLIER_LEVELS:
        weighted = slopes.T * weights
        change[:] = np.linalg.solve(weighted @ slopes + np.eye(len(change)), weighted @ residual)
        weights = 1 / (1 + ((residual - slopes @ change) / scale) ** 2)
    return change


def _polish(probe: Probe, start: Explanation, knobs: Sequence[Gain]) -> Explanation:
    """Gauss-Newton, and then round numbers where they do as well."""
    factors = np.ones(len(knobs))
    low, high = np.array([(knob.lowest, knob.highest / (1 + STEP)) for knob in knobs]).T
    for _ in range(4):
        residual = _residual(probe, _turned(start, knobs, factors))
        change = _regress(_slopes(probe, start, knobs, factors), residual)
        factors = (factors + change).clip(low, high)
        if np.abs(change).max() < 0.005:
            break
    rounded = [_turned(start, knobs, factors.round(digits)) for digits in (1, 2, 3)]
    return min(rounded, key=lambda each: round(probe.cost(each), 3))
