import json
import math

import numpy as np
import pytest

import rt_explorer as rt
from rt_explorer.cli.app import main
from rt_explorer.figures.drawing.style import RAY_STYLES
from rt_explorer.figures.panels.table import PANELS
from tests.figures.scenes import GLASS, ball, one_shape
from tests.figures.test_panels import marks, texts
from tests.figures.test_worked_sum import assert_every_line_works_out, results

AHEAD = 0, 0, -1


def test_a_pixels_own_ray_given_by_hand_has_the_pixels_tree():
    pixel = rt.inspect("default", 345, 265)
    given = rt.trace("default", pixel.root.origin, np.multiply(pixel.root.direction, 7))
    assert [ray.kind for ray in given.rays] == [ray.kind for ray in pixel.rays]
    assert given.color == pytest.approx(pixel.color, abs=1e-4)
    assert given.root.t == pytest.approx(pixel.root.t, rel=1e-5)


def test_a_given_ray_has_every_figure_and_form_and_names_no_pixel():
    tree = rt.trace(ball(GLASS), origin=(0, 0.6, 2), direction=AHEAD)
    assert tree.root.t == pytest.approx(5.2)
    assert_every_line_works_out(tree)
    words = [str(tree), repr(tree.explain()), tree.explain().html, tree.explain().to_latex()]
    words += [" ".join(texts(tree.figure(name))) for name in PANELS]
    assert not [text for text in words if "ixel (0, 0)" in text]
    assert "camera" not in texts(tree.figure("geometry"))
    assert "your ray against max_depth" in texts(tree.plot("max_depth"))


@pytest.mark.parametrize(
    ("origin", "direction", "message"),
    [
        ((0, 0), AHEAD, "origin: should be three numbers"),
        ((0, 0, 0), (0, 0, 0), "direction: a direction cannot be"),
        ((0, math.nan, 0), AHEAD, "origin"),
    ],
)
def test_a_bad_ray_is_refused_by_name(origin, direction, message):
    with pytest.raises(rt.SceneError, match=message):
        rt.trace(ball(), origin, direction)


def test_the_command_traces_a_ray_and_saves_its_section(capsys, tmp_path):
    ray = "--origin", "-3,0.6,0", "--direction", "(1, 0, −0)"
    with pytest.raises(SystemExit, match="0"):
        main(["trace", "ball-lens", *ray, "--json", "--figure=section", f"-o{tmp_path}/ray.svg"])
    assert json.loads(capsys.readouterr().out)["t"] == pytest.approx(2.2)
    assert "t₁ = 2.2, t₂ = 3.8" in (tmp_path / "ray.svg").read_text(encoding="utf-8")
    with pytest.raises(SystemExit, match="2"):
        main(["trace", "ball-lens", "--origin", "1,2", "--direction", "1,0,0"])
    assert "--origin: should be three numbers" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("shape", "expected", "words"),
    [
        (rt.Sphere(center=(0, 2, -4)), {"B": -8, "C": 19, "Δ": -12}, "there is no root"),
        (rt.Sphere(center=(0, 0, 4)), {"t₁": -5, "t₂": -3}, "behind the ray"),
        (rt.Ellipsoid(center=(0, 4, -4), radii=(1, 2, 1)), {"Δ": -12}, "there is no root"),
        (rt.Cylinder(base=(0, 1, -4), top=(0, 2, -4)), {"t₁": 3}, "beyond the ends"),
        (rt.Plane(point=(0, 0, 2), normal=(0, 0, 1)), {"t": -2}, "behind the ray"),
        (rt.Plane(point=(0, -1, 0)), {}, "parallel"),
        (rt.Box(center=(0, 0, 3)), {"t in": -3.5, "t out": -2.5}, "behind the ray"),
        (
            rt.Triangle(a=(1, -1, -2), b=(5, -1, -2), c=(1, 1, -2)),
            {"t": 2, "α": 0.75, "β": -0.25, "γ": 0.5},
            "P is outside",
        ),
    ],
)
def test_a_miss_is_worked_out(shape, expected, words):
    tree = rt.trace(one_shape(shape), (0, 0, 0), AHEAD)
    found = results(tree)
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-5)
    assert words in repr(tree.explain())
    assert_every_line_works_out(tree)


def test_a_ray_that_hits_the_wall_says_how_it_missed_the_ball_before_it():
    scene = ball()
    scene = scene.replace(objects=[*scene.objects, rt.Plane(point=(0, 0, -9), normal=(0, 0, 1))])
    assert results(rt.trace(scene, (0, 1.25, 0), AHEAD))["Δ"] == pytest.approx(-2.25)
    assert "Δ" not in results(rt.trace(scene, (0, 5, 0), AHEAD))


def test_the_3d_figure_frames_the_whole_way_through_a_large_ball():
    tree = rt.inspect(one_shape(rt.Sphere(center=(0, 0, -10), radius=5), GLASS), 60, 40)
    view = tree.figure("geometry").view
    assert view.frame.inset(8).holds(view.page([ray.origin for ray in tree.rays])).all()


def test_the_grid_has_a_ray_for_each_of_its_cells():
    panel = rt.inspect("default", 345, 265).figure("geometry", grid=8)
    assert 2 * 8 * 6 in map(len, marks(panel, RAY_STYLES["eye"].color))
