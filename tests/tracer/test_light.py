"""Phong's sum, shadows, mirrors and glass."""

import math

import numpy as np
import pytest
from pytest import approx

import rt_explorer as rt
from tests.tracer.probing import (
    WHITE,
    camera_along,
    child,
    clear,
    cube,
    degrees_between,
    shoot,
    solids,
)

DOWN, UP = (0, -1, 0), (0, 1, 0)
FLOOR = rt.Plane(material=WHITE)
LAMPS = [
    rt.PointLight(position=(0, 3, 0)),
    rt.SpotLight(position=(0, 3, 0)),
    rt.RectangleLight(position=(0, 3, 0), samples=2),
    rt.SphereLight(position=(0, 3, 0), samples=2),
]


def slanted(degrees, vertical=-1):
    return math.sin(math.radians(degrees)), vertical * math.cos(math.radians(degrees)), 0


def at_the_origin(direction, *objects, **fields):
    return shoot(np.negative(direction), direction, *objects, **fields)


@pytest.mark.parametrize("shininess", [0, 1, 7.5, 300])
def test_phong_adds_ambient_diffuse_and_a_true_power(shininess):
    material = rt.Material(
        ambient=0.1, emission=0.05, diffuse=0.5, specular=0.4, shininess=shininess
    )
    sun = rt.DirectionalLight(toward=slanted(35, vertical=1), color=0.8)
    ray = at_the_origin(slanted(30), rt.Plane(material=material), lights=[sun])
    terms = 0.5 * math.cos(math.radians(35)) + 0.4 * math.cos(math.radians(5)) ** shininess
    assert ray.color == approx([0.15 + 0.8 * terms] * 3, rel=1e-4)


def test_falloff_divides_by_a_quadratic_in_the_distance():
    rules = rt.Conventions(falloff=(1, 2, 3))
    ray = at_the_origin(DOWN, FLOOR, lights=LAMPS[:1], conventions=rules)
    assert ray.color == approx([1 / (1 + 2 * 3 + 3 * 9)] * 3, rel=1e-5)


@pytest.mark.parametrize("lamp", LAMPS, ids=lambda lamp: lamp.type_name)
def test_what_lies_beyond_a_light_casts_no_shadow(lamp):
    bare = at_the_origin(DOWN, FLOOR, lights=[lamp]).color
    beyond = solids(transform=["T 0 8 0"])
    assert bare[0] > 0.9
    assert at_the_origin(DOWN, FLOOR, *beyond, lights=[lamp]).color == approx(bare, abs=1e-5)


@pytest.mark.parametrize("solid", solids(transform=["T 0 5 0"]), ids=lambda shape: shape.type_name)
def test_a_shadow_ray_keeps_transmit_at_each_of_a_solids_two_surfaces(solid):
    tinted = solid.replace(material=rt.Material(transmit=(0.5, 0.9, 0)))
    sun = rt.DirectionalLight(toward=(0.01, 1, 0.02))
    shadow = child(at_the_origin(DOWN, FLOOR, tinted, lights=[sun]), "shadow")
    assert shadow.lighting.visible == approx((0.25, 0.81, 0))
    assert child(at_the_origin(DOWN, FLOOR, solid, lights=[sun]), "shadow").blocked


def test_a_shadow_ray_through_a_shared_edge_crosses_once():
    tinted = cube(material=rt.Material(transmit=0.5), transform=["T 0 5 0"])
    ray = at_the_origin(DOWN, FLOOR, tinted, lights=[rt.DirectionalLight(toward=UP)])
    assert ray.color == approx([0.25] * 3)


def test_a_mirror_mixes_its_own_color_with_the_reflection():
    mirror = rt.Material(ambient=(1, 1, 1), mirror=(0.25, 0.5, 1))
    ray = at_the_origin(slanted(40), rt.Plane(material=mirror), background=0.2)
    assert child(ray, "reflection").direction == approx(slanted(40, vertical=1), abs=1e-6)
    assert ray.color == approx((0.75 + 0.05, 0.5 + 0.1, 0.2))


@pytest.mark.parametrize("depth", [0, 1, 64])
def test_max_depth_counts_bounces(depth):
    half = rt.Material(emission=1, mirror=0.9)
    ray = shoot((0, 0, 0), DOWN, rt.Sphere(material=half), max_depth=depth)
    assert len(list(ray.walk())) == depth + 1
    assert ray.color[0] == approx(1 - 0.9 ** (depth + 1), rel=1e-5)


def test_glass_bends_thirty_degrees_to_nineteen_and_a_half():
    ray = child(at_the_origin(slanted(30), rt.Plane(material=clear(1.5))), "refraction")
    assert degrees_between(ray.direction, DOWN) == approx(19.471, abs=1e-3)
    assert ray.ior == 1.5


@pytest.mark.parametrize("degrees, escapes", [(41.7, True), (41.9, False), (45, False)])
def test_light_leaves_glass_only_within_the_critical_angle(degrees, escapes):
    ray = at_the_origin(slanted(degrees, vertical=1), rt.Plane(material=clear(1.5)), background=1)
    assert ray.ior == 1.5
    assert [each.kind for each in ray.children] == ["refraction" if escapes else "reflection"]
    assert ray.color == approx((1, 1, 1))


@pytest.mark.parametrize("height", [0, 0.5, 0.9, 0.999])
def test_a_glass_ball_seen_from_outside_never_reflects_totally(height):
    glass = rt.Material(mirror=0.1, transmit=0.9)
    rays = list(shoot((0, height, 5), (0, 0, -1), rt.Sphere(material=glass)).walk())
    inside = [ray for ray in rays if ray.hit and not ray.hit.entering]
    assert len(inside) == 5 and all(ray.hit.snell.angle_after is not None for ray in inside)


@pytest.mark.parametrize("degrees, enters", [(48.6, True), (48.9, False)])
def test_a_bubble_in_water_reflects_totally_beyond_48_and_three_quarters(degrees, enters):
    water, bubble = rt.Sphere(radius=20, material=clear(1.33)), rt.Sphere(material=clear(1))
    ray = shoot((0, math.sin(math.radians(degrees)), 5), (0, 0, -1), water, bubble)
    assert (child(ray, "refraction") is not None) == enters


@pytest.mark.parametrize("block", [rt.Box(size=2), cube(), solids()[4]], ids=["box", "mesh", "can"])
def test_through_glass_that_stands_on_a_floor_the_floor_is_seen(block):
    glass = block.replace(material=clear(1.5), transform=["T 0 0.63 0", "R 10 0 1 0", "S 0.63"])
    floor = rt.Plane(material=rt.Material(diffuse=0, emission=1))
    camera = camera_along((0.4, 5, 0.3), (-0.1, -1, -0.05), focal_length=8)
    assert rt.render(rt.Scene(camera=camera, objects=[glass, floor]), 12, 12).rgb.min() == 255


def test_loose_triangles_of_one_material_bound_one_solid():
    mesh = cube()
    loose = [
        rt.Triangle(a=a, b=b, c=c, material=clear(1.5)) for a, b, c in mesh.vertices[mesh.faces]
    ]
    water = rt.Sphere(radius=3, material=clear(1.25))
    assert [ray.ior for ray in shoot((0.1, 0.3, 5), (0, 0, -1), water, *loose).walk()] == [
        1,
        1.25,
        1.5,
        1.25,
        1,
    ]


def test_the_camera_is_not_inside_a_single_pane():
    pane = rt.Triangle(a=(-9, 1, -9), b=(0, 1, 9), c=(9, 1, -9), material=clear(1.5))
    other = rt.Sphere(center=(-30, -30, 0), material=clear(1.5))
    assert shoot((0, 0, 0), UP, pane, other).ior == 1


def test_fresnel_reflects_four_percent_of_light_that_meets_glass_head_on():
    glass = clear(1.5).replace(fresnel=True)
    ray = at_the_origin(DOWN, rt.Plane(material=glass))
    assert child(ray, "reflection").weight == approx([0.04] * 3)
    assert child(ray, "refraction").weight == approx([0.96] * 3)


@pytest.mark.parametrize(
    "rules, level",
    [({}, 128), ({"rounding": "floor"}, 127), ({"gamma": 2.2}, 186), ({"gamma": "srgb"}, 188)],
)
def test_half_brightness_is_written_as(rules, level):
    frame = rt.render(rt.Scene(background=(0.5, 7, 0), conventions=rt.Conventions(**rules)), 1, 1)
    assert frame.rgb.tolist() == [[[level, 255, 0]]]
    assert frame.linear.tolist() == [[[0.5, 7, 0]]]


@pytest.mark.parametrize("height", [0, -0.0001, 0.0001, 1])
@pytest.mark.parametrize("steps", [[], ["R 90 0 1 0"]])
def test_a_checkered_floor_is_clean_at_any_height(height, steps):
    checker = rt.Material(diffuse=0, emission=rt.Checker(size=100))
    floor = rt.Plane(point=(0, height, 0), material=checker, transform=steps)
    scene = rt.Scene(camera=camera_along((40, 3, 40), (0.3, -1, 0.2)), objects=[floor])
    assert len(np.unique(rt.render(scene, 16, 16).rgb)) == 1
