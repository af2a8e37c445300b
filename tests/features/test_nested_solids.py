import math

import numpy as np
import pytest

import rt_explorer as rt
from tests.features.looking import clear, ray


def refracted_path(eye):
    while eye:
        yield eye
        eye = eye.child("refraction")


def test_ice_in_water_in_glass_keeps_bouguers_invariant():
    """Among concentric spheres, the index times the ray's distance from the center is constant."""
    shells = [rt.Sphere(radius=r, material=clear(n)) for r, n in ((1, 1.31), (3, 1.5), (2, 1.33))]
    path = list(refracted_path(ray((0.9, 0, 9), (0.9, 0, 0), *shells, max_depth=8)))
    assert [each.ior for each in path] == pytest.approx([1, 1.5, 1.33, 1.31, 1.33, 1.5, 1])
    for each in path:
        passes_at = np.linalg.norm(np.cross(each.origin, each.direction))
        assert each.ior * passes_at == pytest.approx(0.9, abs=1e-4)


@pytest.mark.parametrize(("offset", "enters"), [(0.74, True), (0.76, False)])
def test_a_bubble_reflects_totally_beyond_three_quarters_of_its_radius(offset, enters):
    water, bubble = rt.Box(size=20, material=clear(4 / 3)), rt.Sphere(material=clear(1))
    eye = ray((offset, 0, 5), (offset, 0, 0), water, bubble)
    assert eye.ior == pytest.approx(4 / 3)
    assert (eye.child("refraction") is not None) == enters


@pytest.mark.parametrize(("degrees", "sees_sky"), [(48, True), (49, False)])
def test_from_under_water_the_sky_fits_in_snells_window(degrees, sees_sky):
    target = (math.tan(math.radians(degrees)), 0, 0)
    out = ray((0, -1, 0), target, rt.Plane(material=clear(1.33))).child("refraction")
    assert (out is not None) == sees_sky
    if out:
        assert out.direction[0] == pytest.approx(1.33 * math.sin(math.radians(degrees)), abs=1e-5)


def test_each_medium_absorbs_by_beers_law_along_its_own_part_of_the_ray():
    outer = rt.Box(size=4, material=clear(1.5, absorption=(0.1, 0.5, 0)))
    inner = rt.Sphere(radius=0.5, material=clear(1.3, absorption=(2, 0, 0)))
    through = ray((0, 0, 9), (0, 0, 0), outer, inner, background=1)
    assert through.color == pytest.approx(np.exp([-0.3 - 2, -1.5, 0]), rel=1e-4)
    from_inside = ray((0, 0, -1), (0, 0, -2), outer, inner, background=1)
    assert from_inside.color == pytest.approx(np.exp([-0.1, -0.5, 0]), rel=1e-4)
