"""Solids that touch, overlap, are open or are inside out all follow from one rule."""

import itertools
import math

import numpy as np
import pytest

import rt_explorer as rt
from tests.features.looking import clear
from tests.pictures import pixels_apart
from tests.tracer.probing import cube

GLASS, WATER, ICE, AIR = clear(1.5), clear(1.33), clear(1.31), clear(1)
DOWN = (0.6, -0.8, 0)


def path(origin, direction, *objects, **fields):
    scene = rt.Scene(objects=objects, **{"max_depth": 24, **fields})
    rays = [rt.trace(scene, origin, direction).root]
    while following := rays[-1].child("refraction"):
        rays.append(following)
    return rays


def indices(rays):
    return [round(ray.ior, 4) for ray in rays]


def slab(bottom, top, material, **fields):
    center, size = (0, (bottom + top) / 2, 0), (200, top - bottom, 200)
    return rt.Box(center=center, size=size, material=material, **fields)


def loose(mesh, material):
    corners = mesh.vertices[mesh.faces].tolist()
    return [rt.Triangle(a=a, b=b, c=c, material=material) for a, b, c in corners]


@pytest.mark.parametrize("order", [1, -1])
def test_two_slabs_of_one_glass_act_as_one(order):
    rays = path((0, 3, 0), DOWN, *[slab(0, 1, GLASS), slab(-1, 0, GLASS)][::order])
    assert indices(rays) == [1, 1.5, 1.5, 1]
    assert rays[-1].direction == pytest.approx(DOWN, abs=1e-6)
    assert [ray.depth for ray in rays] == [0, 1, 1, 2]
    assert "both sides" in rays[1].hit.skipped


@pytest.mark.parametrize("order", [1, -1])
def test_a_ball_half_in_water_keeps_its_index_through_the_water_line(order):
    objects = rt.Sphere(material=GLASS, name="ball"), slab(-3, 0, WATER)
    rays = path((0.2, 3, 0), (0, -1, 0), *objects[::order])
    assert indices(rays) == [1, 1.5, 1.5, 1.33, 1]
    assert [bool(ray.hit and ray.hit.skipped) for ray in rays] == [0, 1, 0, 0, 0]
    assert "ball" in rays[1].hit.skipped


def test_a_priority_overrules_the_smaller_solid():
    objects = rt.Sphere(material=GLASS), slab(-3, 0, WATER.replace(priority=1))
    assert indices(path((0.2, 3, 0), (0, -1, 0), *objects)) == [1, 1.5, 1.33, 1.33, 1]


def test_a_course_may_keep_the_solid_that_was_entered_last():
    objects = rt.Sphere(material=GLASS), slab(-3, 0, WATER)
    rays = path((0.2, 3, 0), (0, -1, 0), *objects, conventions={"media": "last-entered"})
    assert indices(rays) == [1, 1.5, 1.33, 1.33, 1]


def test_of_two_half_spaces_the_inner_one_fills_their_overlap():
    planes = rt.Plane(material=WATER), rt.Plane(point=(0, -1, 0), material=GLASS)
    for order in 1, -1:
        assert indices(path((0, 1, 0), DOWN, *planes[::order])) == [1, 1.33, 1.5]
        assert indices(path((0, -2, 0), (0.1, 1, 0), *planes[::order])) == [1.5, 1.33, 1]


def tumbler(gap):
    """With a gap, the water reaches into the glass and the hollow stands above the rim."""
    return rt.Scene(
        width=120,
        height=120,
        max_depth=12,
        camera=rt.Camera(position=(0.3, 5, 6), look_at=(0, 1.5, 0), focal_length=1.6),
        background=rt.Gradient(top=(0, 0, 1), horizon=1, bottom=(0.5, 0, 0)),
        objects=[
            rt.Cylinder(top=(0, 3, 0), radius=1.2, material=GLASS),
            rt.Cylinder(base=(0, 0.25, 0), top=(0, 3 + gap, 0), radius=1.1, material=AIR),
            rt.Cylinder(base=(0, 0.25 - gap, 0), top=(0, 2, 0), radius=1.1 + gap, material=WATER),
        ],
    )


def test_a_tumbler_typed_with_natural_numbers_is_the_limit_of_small_gaps():
    exact = rt.render(tumbler(0))
    assert pixels_apart(exact, rt.render(tumbler(2e-4)).rgb) <= 30
    assert pixels_apart(exact, rt.render(tumbler(0).replace(objects=[])).rgb) > 2000


QUAD = [(-5, -5, 3), (5, -5, 3), (5, 5, 3), (-5, 5, 3)]
SHEETS = {
    "triangle": [rt.Triangle(a=QUAD[0], b=QUAD[1], c=(0, 5, 3))],
    "quad": [rt.Mesh(vertices=QUAD, faces=[(0, 1, 2), (0, 2, 3)])],
    "quad from behind": [rt.Mesh(vertices=QUAD, faces=[(2, 1, 0), (3, 2, 0)])],
    "two-sided quad": [rt.Mesh(vertices=QUAD, faces=[(0, 1, 2), (0, 2, 3), (2, 1, 0), (3, 2, 0)])],
    "open tube": [rt.Cylinder(base=(0, -9, 3), top=(0, 9, 3), capped=False)],
    "open box": [cube(transform="T 0 0 3").replace(faces=cube().faces[2:])],
}


@pytest.mark.parametrize("name", SHEETS)
def test_a_ball_behind_a_thin_sheet_looks_as_it_does_without_it(name):
    ball, sheets = rt.Sphere(material=GLASS), [s.replace(material=GLASS) for s in SHEETS[name]]
    start, direction = (0.1, 0.2, 9), (0.05, 0, -1)
    through, alone = path(start, direction, ball, *sheets), path(start, direction, ball)
    assert len(through) > len(alone)
    assert indices(through)[-3:] == [1, 1.5, 1]
    assert through[-1].direction == pytest.approx(alone[-1].direction, abs=1e-4)


def test_a_thin_sheet_reflects_at_both_of_its_faces():
    pane = SHEETS["quad"][0].replace(material=clear(1.5, fresnel=True))
    hit = path((0.1, 0.2, 9), (0, 0, -1), pane)[0].hit
    assert hit.reflected_share[0] == pytest.approx(2 * 0.04 / 1.04, rel=1e-4)


def rewound(mesh, turned):
    return mesh.replace(faces=np.where(np.array(turned)[:, None], mesh.faces[:, ::-1], mesh.faces))


def faces_apart(mesh, material):
    return [mesh.replace(faces=pair, material=material) for pair in mesh.faces.reshape(-1, 2, 3)]


CUBES = {
    "inside out": [rewound(cube(material=GLASS), [True] * 12)],
    "wound anyhow": [rewound(cube(material=GLASS), [k % 3 == 0 for k in range(12)])],
    "mirrored": [cube(material=GLASS, transform="S -1 1 1")],
    "loose, wound anyhow": loose(rewound(cube(), [k % 2 == 0 for k in range(12)]), GLASS),
    "loose, beside a pane": loose(cube(), GLASS) + loose(rt.Mesh(
        vertices=np.add(QUAD, (20, 0, 0)), faces=[(0, 1, 2)]), GLASS),
    "six meshes": faces_apart(cube(), GLASS),
}  # fmt: skip


@pytest.mark.parametrize("name", CUBES)
def test_a_closed_surface_is_a_solid_however_it_is_wound(name):
    for direction in (0.2, 0.1, -1), (1, 0.2, 0.1), (0.1, -1, 0.2):
        rays = path(np.multiply(direction, -4), direction, *CUBES[name])
        assert indices(rays) == [1, 1.5, 1]
        assert rays[0].hit.entering
    assert indices(path((0, 0, 0), (0.1, 0.2, 1), *CUBES[name])) == [1.5, 1]


def joined(*meshes):
    corners = np.concatenate([mesh.vertices[mesh.faces] for mesh in meshes])
    vertices = corners.reshape(-1, 3)
    return rt.Mesh(vertices=vertices, faces=np.arange(len(vertices)).reshape(-1, 3), material=GLASS)


def moved_cube(scale=1, shift=(0, 0, 0), inside_out=False):
    return rewound(cube().replace(vertices=cube().vertices * scale + shift), [inside_out] * 12)


@pytest.mark.parametrize(
    ("mesh", "expected"),
    [
        (joined(moved_cube(2), moved_cube(inside_out=True)), [1, 1.5, 1, 1.5, 1]),
        (joined(moved_cube(2, inside_out=True), moved_cube()), [1, 1.5, 1, 1.5, 1]),
        (joined(moved_cube(), moved_cube(1, (0, 0, -3), True)), [1, 1.5, 1, 1.5, 1]),
        (joined(moved_cube(), moved_cube(1, (0, 0, -2))), [1, 1.5, 1.5, 1]),
        (joined(moved_cube(), moved_cube(0.9, (0, 0, -1))), [1, 1.5, 1.5, 1.5, 1]),
    ],
    ids=["hollow", "hollow, inside out", "one of two inside out", "touching", "overlapping"],
)
def test_the_parts_of_one_mesh(mesh, expected):
    assert indices(path((0.1, 0.2, 6), (0.01, 0.02, -1), mesh)) == expected


def test_a_scan_with_holes_in_its_base_is_still_a_solid(data):
    bunny = rt.load_mesh(data / "meshes" / "stanford-bunny.obj", material=GLASS)
    assert indices(path((0, 0.08, 1), (0, 0, -1), bunny))[:2] == [1, 1.5]


def test_an_eye_in_a_tank_with_a_lid_is_in_the_water():
    lid = rt.Box(center=(0, 1.5, 0), size=(9, 1, 9))
    assert path((0, 0, 0), (0, 0, 1), rt.Box(size=2, material=WATER), lid)[0].ior == pytest.approx(
        1.33
    )


def test_an_orthographic_view_starts_each_ray_in_its_own_medium():
    camera = rt.Camera(projection="orthographic", position=(0, 0, 5), look_at=(0, 0, 0))
    scene = rt.Scene(width=8, height=8, camera=camera, objects=[rt.Plane(material=WATER)])
    assert [round(rt.inspect(scene, 4, y).root.ior, 2) for y in (1, 6)] == [1, 1.33]


# Shadows.


def floor_under(*objects, light=None, **fields):
    """How bright a white floor is at (0, 0, 0), under a light straight above."""
    light = light or rt.DirectionalLight(toward=(0, 1, 0))
    floor = rt.Plane(material=rt.Material(diffuse=1))
    scene = rt.Scene(objects=[floor, *objects], lights=[light], **fields)
    return rt.trace(scene, (0.01, 0.01, 0), (-1, -1, 0)).color[0]


@pytest.mark.parametrize("media", ["nested", "last-entered", "exit-to-air", "against-air"])
def test_a_shadow_ray_is_absorbed_as_other_rays_are(media):
    ball = rt.Sphere(center=(0, 3, 0), material=clear(1.5, absorption=0.4))
    assert floor_under(ball, conventions={"media": media}) == pytest.approx(
        math.exp(-0.8), rel=1e-4
    )


def test_a_light_under_water_is_dimmed_by_the_water_between():
    water = rt.Plane(point=(0, 9, 0), material=clear(1.33, absorption=0.1))
    brightness = floor_under(water, light=rt.PointLight(position=(0, 4, 0)))
    assert brightness == pytest.approx(math.exp(-0.1 * (4 + 0.01 * 2**0.5)), rel=1e-3)


def test_no_shadow_ray_is_lost_where_ice_meets_the_water_line():
    """Rays pass within rounding of the edge that the two surfaces share, and must all get out."""
    water = slab(1, 2, clear(1.33, absorption=0.1))
    for shift in np.linspace(-3e-5, 3e-5, 41):
        ice = rt.Box(material=ICE, transform=f"T {shift:.7f} 2 0; R 60 0 0 1; T 0 0.5 0")
        assert floor_under(water, ice) == pytest.approx(math.exp(-0.1), rel=1e-3)


def test_a_shadow_ray_crosses_no_surface_inside_one_glass():
    tinted = rt.Material(diffuse=0, transmit=0.5)
    assert floor_under(slab(1, 2, tinted), slab(2, 3, tinted)) == pytest.approx(0.25)


# Physics, on random scenes.


def random_solids(random, count=5):
    """With few distinct numbers, so that faces often coincide."""
    shapes = []
    for _ in range(count):
        material = [GLASS, WATER, ICE, AIR, clear(1.2)][random.integers(5)]
        center, size = random.integers(-1, 2, 3) / 2, random.integers(2, 7, 3) / 2
        steps = [rt.Translate(by=center), rt.Scale(by=size / 2)]
        kinds = [
            rt.Box(center=center, size=size),
            cube(transform=steps),
            rt.Sphere(center=center, radius=size[0] / 2),
            rt.Cylinder(base=(0, -1, 0), top=(0, 1, 0), transform=steps),
        ]
        shapes.append(kinds[random.integers(4)].replace(material=material))
    return shapes


def turned(random, objects):
    axis = random.normal(size=3)
    return rt.Group(objects=objects, transform=[rt.Rotate(angle=random.uniform(0, 90), axis=axis)])


def random_ray(random):
    start = random.normal(size=3)
    start *= 6 / np.linalg.norm(start)
    direction = random.uniform(-0.7, 0.7, 3) - start
    return start, direction / np.linalg.norm(direction)


@pytest.mark.parametrize("seed", range(12))
def test_a_reversed_ray_retraces_its_way(seed):
    random, escaped = np.random.default_rng(seed), 0
    solids = turned(random, random_solids(random))
    for _ in range(12):
        start, direction = random_ray(random)
        there = path(start, direction, solids)
        if not there[-1].hit:
            escaped += 1
            end = np.add(there[-1].origin, there[-1].direction)
            back = path(end, np.negative(there[-1].direction), solids)
            assert indices(back) == indices(there)[::-1]
            assert back[-1].direction == pytest.approx(-direction, abs=2e-3)
    assert escaped


@pytest.mark.parametrize("seed", range(8))
def test_parallel_slabs_never_turn_a_ray(seed):
    random = np.random.default_rng(seed)
    ends = np.sort([random.choice(6, 2, replace=False) for _ in range(5)]) * 0.3
    slabs = [slab(low, high, clear(random.uniform(1, 2))) for low, high in ends]
    direction = np.array([random.uniform(-1, 1), -1, random.uniform(-1, 1)])
    rays = path((0, 3, 0), direction, *slabs)
    assert rays[-1].direction == pytest.approx(direction / np.linalg.norm(direction), abs=1e-5)
    assert (rays[-1].ior, rays[-1].hit) == (1, None)


def picture_of(*objects):
    scene = rt.Scene(
        camera=rt.Camera(position=(2, 3, 6), look_at=(0, 0, 0), focal_length=1.4),
        lights=[rt.DirectionalLight()],
        background=rt.Gradient(top=(0, 0, 1), horizon=1, bottom=(0.5, 0, 0)),
        objects=[*objects, rt.Plane(point=(0, -4, 0))],
    )
    return rt.render(scene, 64, 48).rgb


@pytest.mark.parametrize("seed", range(8))
def test_cutting_a_solid_in_two_changes_nothing(seed):
    random = np.random.default_rng(seed)
    glass = rt.Material(specular=1, transmit=0.8, absorption=(0.3, 0, 0), fresnel=True, priority=-1)
    cut, others = random.uniform(-1, 1), random_solids(random, 2)
    whole = [rt.Box(size=3, material=glass)]
    halves = [
        rt.Box(center=((a + b) / 2, 0, 0), size=(b - a, 3, 3), material=glass)
        for a, b in ((-1.5, cut), (cut, 1.5))
    ]
    one, two = (turned(np.random.default_rng(seed), each + others) for each in (whole, halves))
    assert pixels_apart(picture_of(one), picture_of(two)) <= 3


@pytest.mark.parametrize("seed", range(6))
def test_the_order_of_the_objects_does_not_matter(seed):
    solids = random_solids(np.random.default_rng(seed), 4)
    first, *others = (picture_of(*each) for each in list(itertools.permutations(solids))[::7])
    assert max(pixels_apart(first, other) for other in others) <= 3


def test_every_mistake_can_be_drawn_among_solids_that_overlap():
    scene = rt.load("iced-water").update({"width": 80, "height": 60, "sampling.samples": 1})
    right = rt.render(scene).rgb
    pictures = {
        mistake: rt.render(rt.with_mistakes(scene, mistake)).rgb
        for mistake in rt.applicable_mistakes(scene)
    }
    assert not np.array_equal(pictures["refraction-acne"], right)
