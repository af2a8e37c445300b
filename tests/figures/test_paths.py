"""What the inspector and the views say of paths."""

import numpy as np
import pytest

import rt_explorer as rt
from rt_explorer.figures.panels.table import PANELS
from rt_explorer.figures.worked.board import board
from rt_explorer.figures.worked.shares import shares
from rt_explorer.inspection.views import TERMS
from tests.figures.arithmetic import comes_to

ROOM = rt.load("color-bleeding").update(
    {
        "width": 24,
        "height": 24,
        "sampling.samples": 6,
        "background": 0.2,
        "lights": [rt.RectangleLight(position=(0, 3, 1), strength=0.2, visible=True)],
        "materials.red.mirror": 0.4,
        "materials.red.roughness": 0.1,
        "materials.glass.absorption": (0.1, 0.2, 0.3),
    }
)
PIXELS = [(1, 12), (12, 2), (15, 17), (8, 14), (12, 22)]


def trees(x, y):
    return [rt.inspect(ROOM, x, y, sample=sample) for sample in range(6)]


def test_changing_the_colors_that_convergence_gave_leaves_the_next_ones_right():
    path = rt.inspect(ROOM, *PIXELS[0])
    path.convergence().colors[:] = -1
    assert path.convergence().colors[0] == pytest.approx(path.color, rel=1e-5)


@pytest.mark.parametrize(("x", "y"), PIXELS)
def test_a_pixel_is_the_mean_of_its_paths_and_a_path_the_sum_of_its_shares(x, y):
    paths = trees(x, y)
    mean = np.mean([path.color for path in paths], axis=0)
    assert mean == pytest.approx(rt.render(ROOM).linear[y, x], rel=1e-5)
    assert paths[0].convergence().means[5] == pytest.approx(mean, rel=1e-5)
    for path in paths:
        assert all(sum(each.kind != "shadow" for each in ray.children) <= 1 for ray in path.rays)
        total = sum((np.array(share.color) for share in shares(path)), np.zeros(3))
        assert total == pytest.approx(path.color, rel=1e-4, abs=1e-6)


@pytest.mark.parametrize(("x", "y"), PIXELS)
def test_the_worked_throughput_adds_up(x, y):
    for path in trees(x, y)[:3]:
        for ray in path.rays:
            lines = [line for topic in board(path, ray.number) for line in topic.lines]
            steps = [line for line in lines if getattr(line, "numbers", "")]
            assert ray.kind in ("eye", "shadow") or "weight" in [step.name for step in steps]
            assert not [step for step in steps if not comes_to(step.numbers, step.value)]


def test_paths_have_every_kind_of_ray_and_say_why_they_end():
    rays = [ray for pixel in PIXELS for path in trees(*pixel) for ray in path.rays]
    assert {ray.kind for ray in rays} == {"eye", "shadow", "diffuse", "reflection", "refraction"}
    assert {ray.ending for ray in rays} >= {"miss", "roulette", "absorbed", "blocked", "lit"}


@pytest.mark.parametrize("name", PANELS)
def test_every_figure_draws_a_path(name):
    path = rt.inspect(ROOM, 8, 14)
    for ray in path.rays[:4]:
        assert PANELS[name].title in path.figure(name, ray.number).svg()


def test_the_geometry_figure_shows_many_paths_at_once():
    path = rt.inspect(ROOM, 8, 14)
    few, many = (path.figure("geometry", paths=count).svg().count("M") for count in (1, 64))
    assert many > few + 2 * 63


@pytest.mark.parametrize("terms", [("direct", "indirect"), (*TERMS, "scattered")])
def test_the_views_add_up_to_the_picture(terms):
    total = sum(rt.view(ROOM, name).values for name in terms)
    assert total == pytest.approx(rt.render(ROOM).linear, rel=1e-4, abs=1e-5)


def test_direct_light_is_the_picture_with_one_bounce():
    scene = ROOM.replace(lights=())
    once = rt.render(scene.replace(max_depth=1)).linear
    assert rt.view(scene, "direct").values == pytest.approx(once, rel=1e-4, abs=1e-5)
