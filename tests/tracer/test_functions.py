"""Lane operations and series, compiled and as NumPy, against the C library."""

import numpy as np
import pytest

from rt_explorer.tracer.functions import atan2_turns, power, sin_turns
from rt_explorer.tracer.lanes import WIDTH, Vec3, entry_point, kernel, least, load, store

RANDOM = np.random.default_rng(1)


@kernel
def sine_of_difference(a, b):
    return sin_turns(a - b)


@kernel
def least_of_three(a, b):
    smallest = least(Vec3(a, b, a - b))
    return smallest.x + smallest.y * 2 + smallest.z * 4


def on_lanes(function, a, b):
    """The compiled result, having checked that NumPy gets the same bits."""

    def over_arrays(a, b, result):
        for at in range(0, len(a), WIDTH):
            store(result, at, function(load(a, at), load(b, at)), WIDTH)

    compiled, interpreted = np.empty((2, len(a)), np.float32)
    entry_point(over_arrays)(a, b, compiled)
    with np.errstate(all="ignore"):
        over_arrays(a, b, interpreted)
    assert np.array_equal(compiled, interpreted)
    return compiled


def uniform(low, high):
    return RANDOM.uniform(low, high, 1024).astype(np.float32)


def test_power_is_within_five_parts_in_a_million():
    base = np.r_[uniform(0, 4), uniform(0.99, 1), np.float32([0, 0, -1, 1] * 4)]
    exponent = np.r_[uniform(0, 5), uniform(0, 1000), np.float32([0, 0.1, 2, 500] * 4)]
    expected = np.maximum(base, 0).astype(float) ** exponent
    assert on_lanes(power, base, exponent) == pytest.approx(expected, rel=5e-6, abs=1e-17)


def test_sine_is_right_all_the_way_round():
    a, b = uniform(-1, 1), uniform(-1, 1)
    expected = np.sin(2 * np.pi * (a - b).astype(float))
    assert on_lanes(sine_of_difference, a, b) == pytest.approx(expected, abs=1e-6)


def test_arctangent_is_right_in_every_quadrant():
    y, x = uniform(-1, 1), uniform(-1, 1)
    y[:3], x[:3] = (0, 0, 1), (0, -1, 0)
    expected = np.arctan2(y.astype(float), x) / (2 * np.pi)
    assert on_lanes(atan2_turns, y, x) == pytest.approx(expected, abs=1e-7)


def test_least_takes_each_field_across_the_lanes():
    a, b = uniform(-1, 1), uniform(-1, 1)
    x, y, z = (each.reshape(-1, WIDTH).min(axis=1).repeat(WIDTH) for each in (a, b, a - b))
    assert np.array_equal(on_lanes(least_of_three, a, b), x + y * 2 + z * 4)
