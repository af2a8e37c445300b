import json
import math
import sys
from functools import partial
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest

import rt_explorer as rt
from tests.coaching import student_functions as theirs

PLANTED = {
    "camera_ray": {
        "corner": "pixel-corner",
        "y up": "flipped-vertically",
        "left-handed": "flipped-horizontally",
        "vertical": "fov-axis",
        "square": "aspect-ignored",
        "whole angle": "fov-not-halved",
        "radians": "degrees-as-radians",
        "unturned": "camera-space-ray",
    },
    "sphere": {
        "behind": "hit-behind-ray",
        "near only": "far-root-ignored",
        "far first": "far-root-chosen",
        "a is 1": "unnormalized-ray",
        "normalizes": "object-space-t",
        "radius": "radius-not-squared",
        "no test": "negative-discriminant",
    },
    "triangle": {
        "square": "barycentric-bounds",
        "wedge": "barycentric-bounds",
        "behind": "hit-behind-ray",
        "culls": "back-face-culled",
        "no test": "parallel-ray",
    },
    "reflect": {
        "backward": "reflection-sign",
        "plus": "reflection-sign",
        "once": "reflection-not-doubled",
    },
    "refract": {
        "inverted": "inverted-ior",
        "same ratio": "inverted-ior",
        "unflipped": "unflipped-normal",
        "never leaves": "unflipped-normal",
        "raises": "black-tir",
        "nan": "black-tir",
        "abs": "black-tir",
    },
    "phong": {
        "blinn": "highlight-model",
        "matte": "no-highlights",
        "negative": "unclamped-diffuse",
        "unclamped": "unclamped-specular",
        "leaks": "highlight-from-behind",
        "backward": "reflection-sign",
        "long light": "unnormalized-light",
        "long eye": "unnormalized-ray",
        "white": "light-color-ignored",
    },
}


class Vec(NamedTuple):
    x: float
    y: float
    z: float


def checked(kind, bug="", **options):
    return rt.check(kind, partial(getattr(theirs, kind), bug=bug), **options)


@pytest.mark.parametrize("kind", PLANTED)
def test_a_right_function_passes(kind):
    result = checked(kind)
    assert result.passed, result
    assert result.tried > 50
    assert not result.notes
    assert "correct on all" in result._repr_html_()


@pytest.mark.parametrize(("kind", "bug"), [(k, bug) for k in PLANTED for bug in PLANTED[k]])
def test_a_planted_mistake_is_named_on_an_input_that_can_be_worked_by_hand(kind, bug):
    result = checked(kind, bug)
    assert result.mistake == PLANTED[kind][bug], result
    assert result.failure.story != "a random input"
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["passed"] is False
    assert "data:image/png" in result._repr_html_()


@pytest.mark.parametrize(
    ("kind", "bug", "options"),
    [
        ("camera_ray", "corner", {"conventions": "first-tracer"}),
        ("camera_ray", "vertical", {"fov_axis": "vertical"}),
        ("sphere", "near only", {"conventions": "first-tracer"}),
        ("sphere", "a is 1", {"unit_directions": True}),
        ("phong", "blinn", {"conventions": "cse167"}),
        ("phong", "long light", {"unit_directions": True}),
    ],
)
def test_one_courses_mistake_is_anothers_rule(kind, bug, options):
    assert checked(kind, bug, **options).passed


@pytest.mark.parametrize("preset", ["challenge", "uiuc"])
def test_a_courses_camera_rules_do_not_reach_the_check_of_phong(preset):
    rules = rt.PRESETS[preset].replace(pixel_offset=(0, 1))
    assert checked("phong", "", conventions=rules).passed


def test_a_ray_through_an_edge_may_hit_or_miss():
    assert checked("triangle", "open").passed


@pytest.mark.parametrize(
    "form",
    [
        lambda t: -1 if t is None else t,
        lambda t: -999.0 if t is None else t - 1e-4,
        lambda t: math.inf if t is None else np.float32(t),
        lambda t: math.nan if t is None else np.array([t]),
        lambda t: t is not None and t,
        lambda t: (t is not None, t or 0.0),
        lambda t: (None, None) if t is None else (t, np.zeros(3)),
        lambda t: [] if t is None else [t],
        lambda t: t and {"t": t},
        lambda t: SimpleNamespace(hit=t is not None, t=t or 7.0),
    ],
)
def test_hits_and_misses_may_be_told_in_many_ways(form):
    assert rt.check("sphere", lambda *given: form(theirs.sphere(*given))).passed
    assert not rt.check("sphere", lambda *given: form(theirs.sphere(*given, "far first"))).passed


@pytest.mark.parametrize(
    "form",
    [
        lambda d, given: theirs.reflect(*given[:2]) if d is None else list(d),
        lambda d, given: np.zeros(3) if d is None else d.reshape(3, 1),
        lambda d, given: (False, None) if d is None else (True, Vec(*d)),
        lambda d, given: d is not None and SimpleNamespace(origin=given[1], direction=d),
        lambda d, given: None if d is None else (given[1], d),
    ],
)
def test_rays_may_be_told_in_many_ways(form):
    assert rt.check("refract", lambda *given: form(theirs.refract(*given), given)).passed


def test_a_long_direction_passes_with_a_note():
    result = rt.check("camera_ray", lambda *given: 3 * theirs.camera_ray(*given))
    assert result.passed
    assert "length 1" in result.notes[0]


def test_vectors_come_in_their_own_class():
    def reflect(d, n):
        twice = 2 * (d.x * n.x + d.y * n.y + d.z * n.z)
        return Vec(d.x - twice * n.x, d.y - twice * n.y, d.z - twice * n.z)

    assert rt.check("reflect", reflect, vector=Vec).passed


def test_a_function_that_changes_its_arguments_spoils_no_later_check():
    def in_place(direction, normal):
        direction -= 2 * (direction @ normal) * normal
        return direction

    assert rt.check("reflect", in_place).passed
    assert checked("reflect").passed


def test_an_exception_points_at_their_line_and_keeps_what_she_printed(capsys):
    def broken(direction, normal):
        print("<b>here</b>")
        return np.cross(direction, [1, 2, 3, 4])

    result = rt.check("reflect", broken)
    assert f"line {broken.__code__.co_firstlineno + 2}, in broken: return np.cross" in str(result)
    assert "&lt;b&gt;here" in result._repr_html_()
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("kind", PLANTED)
@pytest.mark.parametrize("returned", [None, "text", True, 12.5, (0.3, 0.2, 0.1), object()])
def test_nonsense_fails_and_is_given_no_hint(kind, returned):
    result = rt.check(kind, lambda *_: returned)
    assert not result.passed
    assert result.mistake is None
    assert result.figure().png()


def test_the_first_of_two_mistakes_is_still_named():
    def twice_wrong(origin, direction, center, radius):
        return theirs.sphere(origin, theirs.unit(direction), center, radius, "near only")

    assert rt.check("sphere", twice_wrong).mistake == "far-root-ignored"


def test_a_wrong_signature_is_told_the_right_one():
    with pytest.raises(rt.SceneError, match=r"sphere\(origin, direction, center, radius\)"):
        rt.check("sphere", lambda ray, ball: None)
    with pytest.raises(rt.SceneError, match='did you mean "camera_ray"'):
        rt.check("camera", theirs.camera_ray)


def test_a_function_that_exits_fails_its_check_and_ends_nothing():
    assert rt.check("reflect", lambda direction, normal: sys.exit(1)).failure.got == "SystemExit: 1"


def test_a_vector_class_that_cannot_be_built_is_not_blamed_on_their_function():
    with pytest.raises(rt.SceneError, match=r"vector: is called as vector\(x, y, z\)"):
        rt.check("reflect", lambda direction, normal: direction, vector=tuple)
