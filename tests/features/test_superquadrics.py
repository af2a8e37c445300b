import itertools

import numpy as np
import pytest

import rt_explorer as rt
from tests.features.looking import eye_directions, hit_points, ray

EXPONENTS = list(itertools.product([0.05, 0.5, 1, 2, 4], repeat=2))


def scale_at(points, north_south, east_west):
    """Barr's inside-outside function, as the size of the shape that passes through each point."""
    with np.errstate(divide="ignore"):
        x, y, z = np.moveaxis(np.log(np.abs(points)), -1, 0)
    around = np.logaddexp(2 / east_west * x, 2 / east_west * z) * east_west / north_south
    return np.exp(np.logaddexp(around, 2 / north_south * y) * north_south / 2)


def viewed(north_south, east_west, eye):
    shape = rt.Superellipsoid(north_south=north_south, east_west=east_west)
    camera = rt.Camera(position=eye, look_at=(0, 0, 0), focal_length=1.4)
    return rt.Scene(width=32, height=32, camera=camera, objects=[shape])


@pytest.mark.parametrize("exponents", EXPONENTS)
def test_no_ray_passes_through_a_superellipsoid_and_hits_lie_on_it(exponents):
    scene = viewed(*exponents, eye=(2.1, 2.6, 3.3))
    t, ways = rt.view(scene, "t").values, eye_directions(scene)
    steps = np.linspace(2.9, 6.5, 400)
    scales = scale_at(scene.camera.position + ways[:, :, None] * steps[:, None], *exponents)
    first_inside = np.where(scales < 1 - 1e-4, steps, np.inf).min(axis=2)
    pierces = np.isfinite(first_inside)
    assert pierces.any() and (t[pierces] <= first_inside[pierces]).all()
    # Near a fin the function is too steep to judge by, so the surface is bracketed.
    points = np.abs(hit_points(scene)[~np.isnan(t)])
    assert (scale_at(np.maximum(points - 1e-4, 0), *exponents) < 1).all()
    assert (scale_at(points + 1e-4, *exponents) > 1).all()


@pytest.mark.parametrize("exponents", EXPONENTS)
def test_no_ray_escapes_from_inside(exponents):
    scene = viewed(*exponents, eye=(0.01, 0.02, 0.015)).set("camera.focal_length", 0.2)
    assert (rt.view(scene, "object").values == 0).all()


def test_exponents_of_two_make_an_octahedron():
    eye = ray((2, 2, 2), (0, 0, 0), rt.Superellipsoid(north_south=2, east_west=2))
    assert eye.hit.point == pytest.approx([1 / 3] * 3, abs=1e-5)
    assert eye.hit.normal == pytest.approx([3**-0.5] * 3, abs=1e-5)


def test_a_box_turned_by_45_degrees_is_met_on_its_slanted_face():
    eye = ray((0.5, 0, 5), (0.5, 0, 0), rt.Box(size=2, transform=["R 45 0 1 0"]))
    assert eye.t == pytest.approx(5 - (2**0.5 - 0.5))
    assert eye.hit.normal == pytest.approx((0.5**0.5, 0, 0.5**0.5), abs=1e-6)
