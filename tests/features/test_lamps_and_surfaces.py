import numpy as np
import pytest

import rt_explorer as rt
from rt_explorer.rendering.render import prepared
from tests.features.looking import glowing, hit_points
from tests.features.test_clear_solids import floor_under, loose, rewound
from tests.pictures import pixels_apart
from tests.tracer.probing import cube, solids

ABOVE = (0, 4, 0)
LIGHTS = {
    "point": rt.PointLight(position=ABOVE),
    "spot": rt.SpotLight(position=ABOVE),
    "sphere": rt.SphereLight(position=ABOVE, radius=1),
    "rectangle": rt.RectangleLight(position=ABOVE),
}
LAMPS = {
    **{shape.type_name: [shape] for shape in solids()},
    "inside-out mesh": [rewound(cube(), [True] * 12)],
    "loose triangles": loose(cube(), None),
}


def lamp(objects, height=4):
    return rt.Group(objects=objects, material=glowing(1), transform=f"T 0 {height} 0")


@pytest.mark.parametrize("name", LIGHTS)
def test_a_glowing_ball_does_not_put_out_the_light_inside_it(name):
    light = LIGHTS[name]
    assert floor_under(lamp([rt.Sphere()]), light=light) == floor_under(light=light) > 0.9


@pytest.mark.parametrize("name", LAMPS)
def test_any_glowing_solid_is_a_lamp(name):
    assert floor_under(lamp(LAMPS[name]), light=LIGHTS["point"]) == pytest.approx(1, abs=1e-3)


def test_the_lamp_is_whichever_glowing_ball_the_light_has_moved_into():
    balls = [lamp([rt.Sphere()], height) for height in (4, 8)]
    scene = rt.Scene(objects=balls, lights=[LIGHTS["point"]])
    assert prepared(scene).world.lamps.tolist() == [1, 0]
    assert prepared(scene.set("lights.0.position.y", 8)).world.lamps.tolist() == [0, 1]


def test_a_lamp_casts_a_shadow_from_another_light():
    lights = [LIGHTS["point"].replace(strength=0.25), rt.PointLight(position=(0, 9, 0))]
    scene = rt.Scene(objects=[rt.Plane(material=rt.Material(diffuse=1)), lamp([rt.Sphere()])])
    tree = rt.trace(scene.replace(lights=lights), (0.01, 0.01, 0), (-1, -1, 0))
    assert tree.color[0] == pytest.approx(0.25, abs=1e-3)


def test_a_dark_ball_and_a_courses_glowing_ball_do_put_it_out():
    assert floor_under(rt.Sphere(center=ABOVE), light=LIGHTS["point"]) == 0
    assert floor_under(lamp([rt.Sphere()]), light=LIGHTS["point"], conventions="cse167") == 0


def globe(around=16, down=8):
    longitude, latitude = np.meshgrid(
        np.arange(around + 1) / around * 2, np.arange(down + 1) / down
    )
    x, y = longitude.ravel() * np.pi, latitude.ravel() * np.pi
    points = np.column_stack([np.sin(y) * np.cos(x), np.cos(y), np.sin(y) * np.sin(x)])
    first = np.arange(len(points)).reshape(down + 1, -1)[:-1, :-1].reshape(-1, 1)
    faces = (first + np.array([0, 1, around + 1, 1, around + 2, around + 1])).reshape(-1, 3)
    return rt.Mesh(vertices=points, faces=faces, normals=points, material=rt.Material(diffuse=1))


@pytest.mark.parametrize(
    "light", [rt.DirectionalLight(toward=(1, 0.4, 0.1)), rt.PointLight(position=(3, 1, 0.5))]
)
def test_a_smooth_ball_does_not_shade_itself(light):
    """A convex surface looks the same with shadows and without."""
    camera = rt.Camera(position=(0, 0, 4), focal_length=1.7)
    scene = rt.Scene(width=128, height=128, camera=camera, lights=[light], objects=[globe()])
    unshadowed = rt.render(scene.set("conventions.shadows", "off")).rgb
    assert pixels_apart(rt.render(scene), unshadowed) == 0
    assert pixels_apart(rt.render(scene.set("conventions.terminator", "faceted")), unshadowed) > 100


def on_the_ground(ground, **material):
    return rt.Scene(
        width=128,
        height=96,
        camera=rt.Camera(position=(0.3, 4, 4), look_at=(0, 0, 0)),
        lights=[rt.DirectionalLight(toward=(1, 2, 0))],
        objects=[
            ground.replace(material=rt.Material(**material)),
            rt.Sphere(center=(0, 0.5, 0), radius=0.5, material=rt.Material(diffuse=(1, 0, 0))),
        ],
    )


@pytest.mark.parametrize("size", [1e4, 1e6, 1e9])
@pytest.mark.parametrize("kind", ["sphere", "ellipsoid", "box"])
def test_a_huge_ground_has_the_shadows_and_reflections_of_a_plane(kind, size):
    center = (0, -size, 0)
    ground = {
        "sphere": rt.Sphere(center=center, radius=size),
        "ellipsoid": rt.Ellipsoid(center=center, radii=(2 * size, size, 3 * size)),
        "box": rt.Box(center=center, size=2 * size),
    }[kind]
    flat, huge = (on_the_ground(each, mirror=0.4) for each in (rt.Plane(), ground))
    assert pixels_apart(rt.render(huge), rt.render(flat).rgb) <= 6


def test_a_huge_ground_is_where_it_should_be():
    radius = 5000
    points = hit_points(on_the_ground(rt.Sphere(center=(0, -radius, 0), radius=radius)))[-10:]
    assert np.linalg.norm(points - (0, -radius, 0), axis=2) == pytest.approx(radius, abs=1e-5)


@pytest.mark.parametrize("name", ["sphere", "rectangle"])
def test_a_visible_light_is_seen_directly_and_in_a_mirror_and_shines_as_before(name):
    light = LIGHTS[name].replace(color=(1, 0.5, 0), strength=0.8, visible=True)
    mirror, ceiling = rt.Plane(material=rt.Material(mirror=1)), rt.Plane(point=(0, 6, 0))
    scene = rt.Scene(lights=[light], objects=[mirror, ceiling])
    for direction in (0, 1, 0), (0, -1, 0):
        assert rt.trace(scene, (0.4, 1, 0.4), direction).color == pytest.approx((0.8, 0.4, 0))
    assert rt.trace(scene, (0.4, 1, 0.4), (0, 1, 0)).root.seen_light == 0
    assert rt.trace(scene, (1.1, 1, 0), (0, 1, 0)).root.hit.object == 1
    assert rt.trace(scene, (0, 7, 0), (0, -1, 0)).root.hit.object == 1
    assert floor_under(light=light) == floor_under(light=light.replace(visible=False))
