"""Pictures of random scenes with known mistakes in them, drawn by the oracle."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tests.oracle.random_scenes import random_scene
from tests.oracle.tracer import render

PLANTABLE = """
    flipped-vertically flipped-horizontally swapped-red-blue wraparound extra-gamma
    pixel-corner fov-axis fov-not-halved aspect-ignored degrees-as-radians unnormalized-ray
    transform-order normal-matrix object-space-normal object-space-hit-point object-space-t
    direction-translated hit-behind-ray not-nearest-hit far-root-ignored far-root-chosen
    barycentric-bounds shadow-acne no-shadows shadow-past-light unclamped-diffuse
    unclamped-specular highlight-model no-highlights no-attenuation unnormalized-light
    unnormalized-normal ambient-per-light emission-ignored no-reflections depth-too-shallow
    reflection-sign reflection-acne mirror-added-not-mixed inverted-ior unflipped-normal black-tir
    refraction-acne
""".split()  # noqa: SIM905
RULES = "default", "cse167", "additive"
# A mistake counts as planted only if it changes three times the pixels that a right picture may.
VISIBLE = 3 * 100 / (640 * 480)


class Planted(NamedTuple):
    scene: object
    picture: np.ndarray
    seed: int


@lru_cache(maxsize=64)
def course_scene(seed, size):
    return random_scene(seed, RULES[seed % len(RULES)], size, course=seed % 4 > 0)


@lru_cache(maxsize=256)
def picture_of(seed, size, mistakes, noise):
    return render(course_scene(seed, size), mistakes, noise=noise)


def plant(mistakes, seeds, size, visible=VISIBLE, noise=0.0):
    """The first of these scenes in which each mistake shows beside the others, or None."""
    for seed in seeds:
        scene = course_scene(seed, size)
        picture = picture_of(seed, size, frozenset(mistakes), noise)
        lesser = (picture_of(seed, size, frozenset(mistakes) - {each}, noise) for each in mistakes)
        changed = (np.abs(picture.astype(int) - each).max(axis=2) > 2 for each in lesser)
        if picture.std(axis=(0, 1)).any() and all(each.mean() > visible for each in changed):
            return Planted(scene, picture, seed)
    return None
