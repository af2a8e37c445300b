"""Where rays hit."""

import math

import numpy as np
import pytest
from pytest import approx

import rt_explorer as rt
from tests.tracer.probing import GLOWING, camera_along, cube, degrees_between, shoot, solids

DOWN_Z = (0, 0, -1)
every_solid = pytest.mark.parametrize("solid", solids(), ids=lambda shape: shape.type_name)


def test_focal_length_one_sees_53_degrees_across():
    scene = rt.Scene(conventions=rt.Conventions(pixel_position="corner"))
    left = rt.inspect(scene, 0, 240).root.direction
    assert 2 * degrees_between(left, DOWN_Z) == approx(53.130, abs=1e-3)


@pytest.mark.parametrize("x, y", [(0, 0), (17, 3), (39, 29)])
def test_an_eye_ray_passes_through_the_middle_of_its_pixel(x, y):
    ray = rt.inspect(rt.Scene(camera=rt.Camera(focal_length=1.7)), x, y, 40, 30).root
    expected = np.array([(x + 0.5 - 20) / 40, (15 - y - 0.5) / 40, -1.7])
    assert ray.direction == approx(expected / np.linalg.norm(expected), abs=1e-6)


@every_solid
def test_a_solid_is_hit_on_its_near_side_from_outside(solid):
    ray = shoot((0, 0, 5), DOWN_Z, solid)
    assert ray.t == approx(4, abs=1e-5) and ray.hit.entering


@every_solid
def test_a_solid_is_hit_on_its_far_side_from_inside(solid):
    ray = shoot((0, 0, 0.5), DOWN_Z, solid)
    assert ray.t == approx(1.5, abs=1e-5) and not ray.hit.entering
    assert ray.hit.normal[2] < 0


FLAT = [rt.Triangle(a=(-1, -1, 0), b=(1, -1, 0), c=(0, 1, 0)), rt.Plane(normal=(0, 0, 1))]


@pytest.mark.parametrize("shape", solids() + FLAT, ids=lambda shape: shape.type_name)
def test_a_shape_behind_the_ray_is_a_miss(shape):
    assert shoot((0, 0, -5), DOWN_Z, shape).t is None


def test_a_stretched_sphere_has_the_inverse_transpose_normal():
    ray = shoot((math.sqrt(2), 5, 0), (0, -1, 0), rt.Sphere(transform=["S 2 1 1"]))
    assert ray.t == approx(4.29289, abs=1e-5)
    assert ray.hit.normal == approx(np.array([1, 2, 0]) / math.sqrt(5), abs=1e-6)


def test_the_last_transform_step_acts_first():
    ball = rt.Sphere(center=(1, 0, 0), radius=0.5, transform=["T 0 0 -3", "R 90 0 1 0", "S 2"])
    assert shoot((0, 0, 0), DOWN_Z, ball).t == approx(4)


def test_a_mirrored_mesh_keeps_its_outside():
    ray = shoot((0.1, 0.2, 5), DOWN_Z, cube(transform=["S -1 1 1"]))
    assert ray.hit.entering and ray.hit.normal == approx((0, 0, 1))


def test_a_cone_leans_its_normal_toward_the_tip():
    ray = shoot((0, 0.5, 5), DOWN_Z, rt.Cone(base=(0, 0, 0), top=(0, 1, 0), base_radius=1))
    assert ray.t == approx(4.5)
    assert ray.hit.normal == approx((0, math.sqrt(0.5), math.sqrt(0.5)), abs=1e-6)


@pytest.mark.parametrize("capped, t", [(True, 4), (False, None)])
def test_a_ray_down_a_tube_meets_only_a_cap(capped, t):
    assert shoot((0.2, 5, 0), (0, -1, 0), rt.Cylinder(capped=capped)).t == approx(t)


def test_a_tiny_triangle_one_unit_away_is_hit():
    legs = 0.0002
    a = np.array([-legs / 4, -legs / 4, -1])
    triangle = rt.Triangle(a=a, b=a + np.array([legs, 0, 0]), c=a + np.array([0, legs, 0]))
    assert shoot((0, 0, 0), DOWN_Z, triangle).t == approx(1)


def test_a_smooth_triangle_blends_its_corners_normals():
    mesh = rt.Mesh(
        vertices=[(0, 0, 0), (1, 0, 0), (0, 1, 0)],
        faces=[(0, 1, 2)],
        normals=[(0, 0, 1), (1, 0, 0), (0, 1, 0)],
    )
    hit = shoot((0.25, 0.25, 1), DOWN_Z, mesh).hit
    assert hit.barycentric == approx((0.5, 0.25, 0.25))
    assert hit.normal == approx(np.array([1, 1, 2]) / math.sqrt(6))


@pytest.mark.parametrize("x", [-1, 1])
@pytest.mark.parametrize("accelerator", ["bvh", "none"])
def test_a_ray_in_the_plane_of_a_bounding_face_still_hits(x, accelerator):
    square = rt.Mesh(
        vertices=[(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], faces=[(0, 1, 2), (0, 2, 3)]
    )
    assert shoot((x, 0.3, 2), DOWN_Z, square, accelerator=accelerator).t == 2


@pytest.mark.parametrize("steps", [[], ["R 31 1 2 3", "S 1 0.7 1.9"]])
def test_no_ray_leaks_through_the_edges_or_corners_of_a_closed_mesh(steps):
    mesh = cube(material=GLOWING, transform=steps)
    to_world = rt.Scene(objects=[mesh]).placed[0].to_world[:3, :3]
    eye = to_world @ (0.3, -0.2, 0.1)
    for target in (1, 1, 1), (-1, 1, -1), (1, 0.3, 1), (0.4, 1, 0.4), (-1, -1, 0.7):
        # So long a lens that the whole picture lies within rounding of the target.
        camera = camera_along(eye, to_world @ target - eye, focal_length=1e6)
        assert rt.render(rt.Scene(camera=camera, objects=[mesh]), 12, 12).rgb.min() == 255


def test_of_two_coincident_surfaces_the_earlier_shows():
    twins = [rt.Sphere(material=rt.Material(emission=color)) for color in ((1, 0, 0), (0, 1, 0))]
    assert shoot((0.3, 0.1, 5), DOWN_Z, *twins).color == (1, 0, 0)
