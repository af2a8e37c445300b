import threading

import numpy as np
import pytest

import rt_explorer as rt
from rt_explorer.inspection import accelerator_comparison
from rt_explorer.inspection.accelerator_comparison import ACCELERATORS
from rt_explorer.rendering.accelerators import partitions
from rt_explorer.rendering.cells import cell_levels, cell_lines, cells_at
from rt_explorer.rendering.geometry_cache import cached_geometry
from rt_explorer.rendering.threads import Cancelled
from tests.oracle.random_scenes import random_conventions, random_scene


def assert_all_agree(scene, accelerators=ACCELERATORS):
    first, *others = (rt.render(scene.replace(accelerator=each)) for each in accelerators)
    for accelerator, frame in zip(accelerators[1:], others, strict=True):
        assert np.array_equal(frame.linear, first.linear), accelerator
        assert frame.ray_counts == first.ray_counts, accelerator


def lattice(side, **fields):
    """Unit boxes that touch, so that their faces lie in the cells' walls."""
    glass = rt.Material(diffuse=0.5, transmit=0.5, ior=1)
    boxes = [
        rt.Box(center=place, material=glass if sum(place) % 4 else None)
        for place in np.ndindex(side, side, side)
        if sum(place) % 2 == 0
    ]
    lights = [rt.DirectionalLight(toward=(0, 0, 1)), rt.DirectionalLight(toward=(1, 1, 1))]
    camera = rt.Camera(position=(3.5, 3.5, 20))
    return rt.Scene(width=65, height=49, camera=camera, lights=lights, objects=boxes, **fields)


def balls(centers, radius, **fields):
    return rt.Scene(objects=[rt.Sphere(center=c, radius=radius) for c in centers], **fields)


@pytest.mark.parametrize("seed", range(12))
def test_all_five_draw_a_random_scene_alike(seed):
    scene = random_scene(seed, random_conventions(seed))
    places = np.random.default_rng(seed).uniform(-2, 2, (12, 3))
    bounded = [each for each in scene.objects if each.type_name != "plane"]
    copies = [
        rt.Group(objects=bounded, transform=[rt.Translate(by=place), "S 0.2"]) for place in places
    ]
    assert_all_agree(scene.replace(objects=[*scene.objects, *copies]))


@pytest.mark.parametrize("name", rt.shipped_scenes())
def test_all_five_draw_a_shipped_scene_alike(name):
    side = 8 if name == "relief" else 48  # It has 90,000 triangles for "none" to test.
    assert_all_agree(rt.load(name).update({"width": side, "height": side, "sampling.samples": 1}))


def test_the_fast_three_draw_the_dragon_alike(data):
    dragon = rt.load(data / "cse167/scenes/scene7.test").replace(width=160, height=120)
    assert_all_agree(dragon, ("bvh", "bsp", "octree"))


@pytest.mark.parametrize(
    "objects",
    [
        [],
        [rt.Plane(point=(0, -1, 0))],
        [rt.Triangle(a=(0, 0, -2), b=(0, 0, -2), c=(0, 0, -2))] * 40,
    ],
    ids=["nothing", "a plane", "points"],
)
def test_scenes_with_nothing_to_part_are_drawn(objects):
    assert_all_agree(rt.Scene(width=9, height=9, objects=objects))


def thicket(seed, count=60):
    """Thin rods and cones that slant every way, over a floor."""
    random = np.random.default_rng(seed)
    shiny = rt.Material(diffuse=0.5, mirror=0.5)
    rods = [
        rt.Cone(base=base, top=top, base_radius=0.05, top_radius=tip, material=shiny)
        for base, top, tip in zip(
            *random.uniform(-2, 2, (2, count, 3)), random.choice([0, 0.05], count), strict=True
        )
    ]
    objects = [rt.Plane(point=(0, -2, 0)), *rods]
    lights, camera = [rt.PointLight(position=(3, 5, 4))], rt.Camera(position=(0, 0, 6))
    return rt.Scene(width=160, height=120, objects=objects, lights=lights, camera=camera)


def test_slanting_rods_are_boxed_in_pieces_that_leave_no_gap():
    scene = thicket(0)
    assert len(cached_geometry(scene).tree("bvh").references) > 2 * len(scene.objects)
    assert_all_agree(scene, ("none", "bvh"))


@pytest.mark.parametrize("accelerator", ["octree", "bsp"])
def test_overlapping_shapes_stay_within_the_budget(accelerator):
    random = np.random.default_rng(0)
    corners = random.normal(size=(3000, 1, 3)) + 0.3 * random.normal(size=(3000, 3, 3))
    mesh = rt.Mesh(vertices=corners.reshape(-1, 3), faces=np.arange(9000).reshape(-1, 3))
    scene = rt.Scene(width=32, height=24, objects=[mesh], camera=rt.Camera(position=(0, 0, 8)))
    references = cached_geometry(scene).tree(accelerator).references
    assert len(references) <= 3000 * partitions.REFERENCES_FOR_A_SHAPE + partitions.SPARE_REFERENCES
    assert set(references) == set(range(3000))
    assert_all_agree(scene, ("none", accelerator))


def test_an_octrees_second_level_is_the_eight_octants_of_its_first():
    scene = balls(list(np.ndindex(4, 4, 4)), 0.25, accelerator="octree")
    np.testing.assert_allclose(cells_at(scene, 1), [[[-0.25] * 3, [3.25] * 3]], atol=1e-4)
    lows = sorted(map(tuple, cells_at(scene, 2)[:, 0].round(3)))
    np.testing.assert_allclose(lows, np.array(list(np.ndindex(2, 2, 2))) * 1.75 - 0.25)


def test_a_bsp_tree_is_searched_front_to_back_and_stops_at_the_first_hit():
    row = balls([(0, 0, -3 * n) for n in range(1, 65)], 1, accelerator="bsp", width=1, height=1)
    eye = rt.inspect(row, 0, 0).root
    entered = [step.t_enter for step in eye.search if hasattr(step, "level")]
    assert eye.t == pytest.approx(2) and max(entered) <= 2 and eye.shape_tests <= 4


def test_a_bounding_spheres_outline_is_the_balls_silhouette():
    scene = balls([(0, 0, -5)], 3, accelerator="spheres", width=100, height=100)
    scene = scene.set("camera.focal_length", 0.5)
    assert cell_levels(scene) == 1 and cell_levels(scene.replace(accelerator="none")) == 0
    radii = np.linalg.norm(cell_lines(scene, 1) - 50, axis=2)
    np.testing.assert_allclose(radii, 50 * 3 / 4, rtol=3e-3)


def test_cells_around_the_camera_are_clipped_to_the_picture():
    scene = lattice(8, accelerator="octree").set("camera", rt.Camera(position=(3.2, 3.1, 6)))
    lines = cell_lines(scene, 2)
    assert len(lines) and (lines > -1e-6).all() and (lines < (65 + 1e-6, 49 + 1e-6)).all()


def test_the_comparison_counts_every_shape_for_none_and_says_what_it_estimated(monkeypatch):
    scene = balls([(x - 5, y - 5, -20) for x, y in np.ndindex(10, 10)], 0.3, width=128, height=96)
    found = rt.compare_accelerators(scene)
    assert found["none"].shape_tests == 100
    assert all(found[name].tests < 50 for name in ("octree", "bsp", "bvh"))
    assert "exactly the same colors" in repr(found) and found._repr_html_().count("<img") == 5
    monkeypatch.setattr(accelerator_comparison, "LONGEST_RENDER_SECONDS", 0)
    monkeypatch.setattr(accelerator_comparison, "SAMPLING_SECONDS", 0)
    hurried = rt.compare_accelerators(scene)
    assert "none: estimated from" in repr(hurried) and hurried["none"].same_picture


def test_a_slow_search_can_be_cancelled():
    cancel = threading.Event()
    scene = rt.load("relief").replace(accelerator="none")
    with pytest.raises(Cancelled):
        rt.render(scene, progress=lambda _: cancel.set(), cancel=cancel)
    with pytest.raises(Cancelled):
        rt.compare_accelerators(scene, cancel=cancel)


def test_rays_along_the_walls_of_cells_lose_nothing():
    assert_all_agree(lattice(8))
