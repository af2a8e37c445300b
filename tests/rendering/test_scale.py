"""The picture does not depend on the unit of length, or on where the scene stands."""

import numpy as np
import pytest

import rt_explorer as rt
from tests.pictures import pixels_apart
from tests.tracer.probing import solids

LOOKS = [
    rt.Material(ambient=0.1, diffuse=(0.8, 0.3, 0.2), specular=0.5),
    rt.Material(diffuse=0.2, mirror=0.7),
    rt.Material(diffuse=0, mirror=0.1, transmit=0.85),
]
# Of 19,200 pixels, a few have a ray that grazes an edge, and may fall either way.
GRAZING_PIXELS = 10


def still_life(scale=1.0, place=(0, 0, 0), floor=None):
    things = [
        shape.replace(
            material=LOOKS[index % 3],
            transform=[f"T {index - 3} 0.5 {index % 2}", "R 20 1 1 1", "S 0.3"],
        )
        for index, shape in enumerate(solids())
    ]
    steps = [rt.Translate(by=place), rt.Scale(by=scale)]
    return rt.Scene(
        width=160,
        height=120,
        camera=rt.Camera(position=np.add(place, np.multiply((1, 5, 6), scale)), look_at=place),
        lights=[
            rt.DirectionalLight(),
            rt.PointLight(position=np.add(place, np.multiply((-3, 4, 2), scale))),
        ],
        objects=[rt.Group(objects=[*things, floor or rt.Plane()], transform=steps)],
        max_depth=4,
    )


def square(half):
    corners = [(-half, 0, -half), (-half, 0, half), (3 * half, 0, half), (3 * half, 0, -half)]
    return rt.Mesh(vertices=corners, faces=[(0, 1, 2), (0, 2, 3)])


def look_alike(first, second):
    return pixels_apart(rt.render(first), rt.render(second)) <= GRAZING_PIXELS


@pytest.mark.parametrize("scale", [1e-4, 1e5])
def test_a_scaled_scene_gives_the_same_picture(scale):
    assert look_alike(still_life(scale), still_life())


@pytest.mark.parametrize(
    "scale, place", [(1, (5000, -5000, 5000)), (1e-4, (5000, 0, 0)), (1, (1e8, 0, 0))]
)
def test_a_faraway_scene_gives_the_same_picture(scale, place):
    assert look_alike(still_life(scale, place), still_life())


@pytest.mark.parametrize(
    "vast, usual",
    [
        (square(1e5), square(50)),
        (
            rt.Box(center=(0, -0.5, 0), size=(1e5, 1, 1e5)),
            rt.Box(center=(0, -0.5, 0), size=(99, 1, 99)),
        ),
        (rt.Plane(point=(1e6, 0, -1e6)), rt.Plane()),
    ],
    ids=["mesh", "box", "plane"],
)
def test_a_vast_floor_looks_like_any_other(vast, usual):
    assert look_alike(still_life(floor=vast), still_life(floor=usual))


def test_a_vast_ball_as_a_floor_does_not_shadow_itself():
    ground = rt.Sphere(center=(0, -1e4, 0), radius=1e4)
    scene = still_life().replace(objects=[ground], lights=[rt.DirectionalLight()])
    assert np.ptp(rt.render(scene).rgb) <= 1


def test_a_transform_past_the_limit_is_refused_with_its_object():
    scene = rt.Scene(objects=[rt.Sphere(), rt.Sphere(transform=["S 1e15"] * 30)])
    with pytest.raises(rt.SceneError, match=r"objects\.1: is too large"):
        rt.render(scene)
