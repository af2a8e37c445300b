"""Scenes on the edge of making sense still give a picture of finite numbers."""

import numpy as np
import pytest

import rt_explorer as rt
from tests.tracer.probing import clear, solids

GLASS = rt.Material(specular=1, mirror=0.2, transmit=0.7, fresnel=True)
FLOOR = rt.Plane(point=(0, -1, 0), material=rt.Material(specular=1, mirror=0.5))
CAMERA = rt.Camera(position=(0, 0, 4))
SUN = rt.DirectionalLight()
SLIVERS = [
    rt.Triangle(a=(0, 0, 0), b=(0, 0, 0), c=(0, 0, 0)),
    rt.Triangle(a=(-1, 0, 0), b=(0, 0, 0), c=(1, 0, 0)),
    rt.Triangle(a=(-1, 0, 0), b=(0, 1e-30, 0), c=(1, 0, 0)),
]
CASES = {
    "nothing at all": {"objects": [], "lights": []},
    "coincident solids": {"objects": solids(material=GLASS)[3:] * 2},
    "a light on a surface": {"lights": [rt.PointLight(position=(0, 0, 1))]},
    "a light at the eye, in a surface": {
        "camera": rt.Camera(position=(0, 0, 1)),
        "lights": [rt.SphereLight(position=(0, 0, 1), samples=2, falloff=(0, 0, 1))],
    },
    "a light straight behind, for Blinn": {
        "conventions": rt.Conventions(highlight="blinn", clamp_diffuse=False, shadows="off"),
        "lights": [rt.DirectionalLight(toward=(0, 0, -1))],
    },
    "rays in a plane": {"objects": [rt.Plane(material=GLASS), rt.Box(center=(0, 0.5, 0))]},
    "a grazing ray": {"objects": [rt.Sphere(center=(0, 1, 0), material=GLASS)]},
    "the tip of a cone": {"objects": [rt.Cone(base=(0, 0, -1), top=(0, 0, 0), material=GLASS)]},
    "the tip of a pinched star": {
        "objects": [rt.Superellipsoid(north_south=8, east_west=8, material=GLASS)]
    },
    "normals that cancel": {
        "objects": [
            rt.Mesh(
                vertices=[(-1, 0, 0), (1, 0, 0), (0, 1, 0)],
                faces=[(0, 1, 2)],
                normals=[(1, 0, 0), (-1, 0, 0), (0, 0, 0)],
                material=GLASS,
            )
        ]
    },
}


def small_scene(**fields):
    usual = {"camera": CAMERA, "lights": [SUN], "objects": [FLOOR, rt.Sphere(material=GLASS)]}
    return rt.Scene(**{**usual, **fields}, width=5, height=5, max_depth=3, background=rt.Gradient())


@pytest.mark.parametrize("case", CASES)
def test_every_pixel_is_finite_with(case):
    assert np.isfinite(rt.render(small_scene(**CASES[case])).linear).all()


def test_triangles_with_no_area_are_never_seen():
    scene = small_scene(objects=[FLOOR, *SLIVERS[:2]])
    assert np.array_equal(rt.render(scene).rgb, rt.render(small_scene(objects=[FLOOR])).rgb)
    assert np.isfinite(rt.render(small_scene(objects=SLIVERS)).linear).all()


def test_glass_of_index_one_is_invisible():
    bare = rt.render(small_scene(objects=[])).linear
    through = rt.render(small_scene(objects=[rt.Sphere(material=clear(1))])).linear
    assert through == pytest.approx(bare, abs=1e-5)


def test_a_lamp_set_in_the_ceiling_lights_the_floor():
    ceiling = rt.Plane(point=(0, 2.3, 0), normal=(0.1, -1, 0.2))
    lamp = rt.PointLight(position=(0, 2.3, 0))
    camera = rt.Camera(position=(0, 1, 1), look_at=(0, -1, 0))
    lit, open_sky = (
        rt.render(small_scene(camera=camera, lights=[lamp], objects=[rt.Plane(), *above])).rgb
        for above in ([ceiling], [])
    )
    assert np.array_equal(lit, open_sky) and lit.min() > 100
