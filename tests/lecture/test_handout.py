import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

import rt_explorer as rt
from rt_explorer.figures.panels.table import PANELS
from rt_explorer.lecture.handout import FIGURE_SIZE
from rt_explorer.lecture.slider_stops import own_stop, slider_stops


def stops(scene, *controls, **fields):
    path, values = slider_stops(rt.Bookmark(name="a", scene=scene, controls=controls, **fields))
    return path, values, values[own_stop(scene, path, values)]


def test_a_color_keeps_its_hue_from_dark_to_bright(scene):
    orange = (0.85, 0.34, 0.17)
    _, values, own = stops(scene.set("materials.red.diffuse", orange), "materials.red.diffuse")
    reds = [red for red, _, _ in values]
    assert (own, reds[0], reds[-1], reds) == (orange, 0, 1, sorted(set(reds)))
    assert np.allclose(values, np.outer(reds, (1, 0.4, 0.2)))


@pytest.mark.parametrize(("eye", "axis"), [((0, 0, 500), "x"), ((500, 0, 0), "z")])
def test_a_point_moves_across_the_picture_by_an_amount_that_suits_the_scene(eye, axis):
    camera = rt.Camera(position=eye, look_at=(0, 0, 0))
    scene = rt.Scene(camera=camera, objects=[rt.Sphere(radius=50)])
    path, values, own = stops(scene, "objects.0.center")
    assert (path, own, values) == (f"objects.0.center.{axis}", 0, list(range(-100, 101, 20)))


@pytest.mark.parametrize(
    "control",
    [
        "camera.position",
        "camera.focus_distance",
        "camera.field_of_view",
        "lights.0.azimuth",
        "lights.0.toward",
        "objects.0.size",
        "objects.0.transform",
        "materials.tiles.diffuse",
        "materials.tiles.mirror",
    ],
)
def test_every_kind_of_control_has_a_slider_that_starts_at_the_bookmark(control):
    scene = rt.Scene(
        lights=[rt.DirectionalLight(toward=(0.3, 0.7, 0.2))],
        materials={"tiles": rt.Material(diffuse=rt.Checker())},
        objects=[rt.Box(size=(1, 2, 3), transform="T 0 0 -5", material="tiles")],
    )
    path, values, own = stops(scene, control)
    assert path.startswith(control)
    assert len(values) > 5
    assert own == scene.get(path)


def test_a_sweep_without_the_bookmarks_value_starts_at_the_nearest(scene):
    assert stops(scene.set("max_depth", 5), sweep={"max_depth": [0, 4, 8]})[2] == 4


def test_a_control_with_no_range_is_named(scene):
    with pytest.warns(rt.SceneWarning, match="a: the handout cannot make a slider"):
        assert len(stops(scene, "title")[1]) == 1


def test_the_selected_ray_and_the_viewpoint_are_saved_and_handed_out(scene, tmp_path):
    plain = rt.Bookmark(name="a", scene=scene, pin=(32, 20), figure="geometry")
    changes = {"ray": 1}, {"viewpoint": (20, 60)}, {"zoom": 2}
    talk = rt.Bookmarks([plain, *(plain.replace(**each) for each in changes)])
    talk.save(tmp_path / "talk.bookmarks")
    assert rt.load_bookmarks(tmp_path / "talk.bookmarks") == talk
    rt.handout(talk, page := tmp_path / "talk.html")
    lines = page.read_text(encoding="utf-8").splitlines()
    assert len({line for line in lines if "The rays of the pixel" in line}) == 4


@pytest.mark.parametrize("figure", ["geometry", "section"])
def test_compressing_a_figure_does_not_tint_it(figure, tmp_path):
    scene = rt.load("default").replace(width=64, height=48)
    step = rt.Bookmark(name="a", scene=scene, pin=(32, 18), figure=figure)
    rt.handout(rt.Bookmarks([step]), page := tmp_path / "talk.html")
    data = re.search(r'base64,([^"]+)" alt="The rays', page.read_text(encoding="utf-8"))[1]
    shown = np.asarray(Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB"), int)
    drawn = PANELS[figure](size=FIGURE_SIZE, theme="light").draw(rt.inspect(scene, 32, 18), None)
    assert np.abs(shown - drawn.pixels()[..., :3]).mean() < 0.5
