"""The tracer draws what a plain float64 tracer draws."""

import pytest

import rt_explorer as rt
from tests.oracle import tracer as oracle
from tests.oracle.random_scenes import random_conventions, random_scene
from tests.pictures import pixels_apart

# A ray that grazes an edge may fall on either side of it in float32: 3 of 3,072 pixels.
GRAZING_PIXELS = 3


def disagreement(scene):
    return pixels_apart(rt.render(scene), oracle.render(scene))


@pytest.mark.parametrize("seed", range(15))
def test_random_scenes_agree_under_the_default_conventions(seed):
    assert disagreement(random_scene(seed)) <= GRAZING_PIXELS


@pytest.mark.parametrize("seed", range(100, 130))
def test_random_scenes_agree_under_random_conventions(seed):
    assert disagreement(random_scene(seed, random_conventions(seed))) <= GRAZING_PIXELS
