"""Colors and numbers as people type them."""

import pickle

import numpy as np
import pytest

import rt_explorer as rt
from rt_explorer.scene.colors import hex_code

CODE, LEVELS = "#336699", [51, 102, 153]
WALL = rt.Plane(point=(0, 0, -1), normal=(0, 0, 1))


def pixel(scene):
    return rt.render(scene, 1, 1).rgb[0, 0].tolist()


@pytest.mark.parametrize("gamma", [1, 2.2, "srgb"])
@pytest.mark.parametrize(
    "fields",
    [
        {"background": CODE},
        {"background": rt.Gradient(top=CODE, horizon=CODE, bottom=CODE)},
        {"background": rt.ImageTexture(pixels=np.uint8([[LEVELS]]))},
        {"objects": [WALL.replace(material=rt.Material(ambient=CODE))]},
        {"objects": [WALL.replace(material={"emission": rt.Checker(first=CODE, second=CODE)})]},
        {
            "objects": [WALL.replace(material=rt.Material(diffuse=1))],
            "lights": [rt.DirectionalLight(toward=(0, 0, 1), color=CODE)],
        },
    ],
)
def test_a_hex_color_comes_out_as_a_picture_of_it_does(fields, gamma):
    assert pixel(rt.Scene(conventions=rt.Conventions(gamma=gamma), **fields)) == LEVELS
    assert pixel(rt.Scene(**fields).set("conventions.gamma", gamma)) == LEVELS


def test_a_hex_color_stays_one_when_it_is_saved_or_pickled(tmp_path):
    scene = rt.Scene(background=CODE).set("conventions.gamma", "srgb")
    rt.save(scene, tmp_path / "a.toml")
    for copy in rt.load(tmp_path / "a.toml"), pickle.loads(pickle.dumps(scene)):
        assert copy == scene
        assert copy.set("conventions.gamma", 1).background == (0.2, 0.4, 0.6)
    assert hex_code(scene.background, "srgb") == CODE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing yet\n", "is empty"),
        ("max_depth = true", "max_depth: cannot be true; it is not an on/off field"),
        ("objects = [{ type = 'sphere', radius = true }]", "radius: cannot be true"),
        ("objects = [{ type = 'sphere', center = [0, false, 0] }]", "should be three numbers"),
        ("max_depth = 1.5", "max_depth: should be a whole number, not 1.5"),
        ("camera.aperture = 'wide'", "should be a number, not 'wide'"),
        ("materials.a.fresnel = 3", "should be true or false, not 3"),
        ("camera = 3", "camera: should be a table of fields, not 3"),
        ("background = 'red'", "or \"#rrggbb\", not 'red'"),
        ("camera.field_of_view = true", "should be a number"),
        ("materials.a.diffuse = [255, 0, 0]", r'diffuse: .* not to 255; write .* or "#ff0000"'),
        ("materials.a.diffuse = { type = 'checker', first = 128 }", "first: colors run from 0"),
        ("background = [135, 206, 235]", r"\[0.529, 0.808, 0.922\]"),
    ],
)
def test_a_slip_is_named(tmp_path, text, message):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(rt.SceneError, match=message):
        rt.load(tmp_path / "a.toml")


def test_levels_are_refused_in_python_but_bright_lights_are_not():
    with pytest.raises(rt.SceneError, match="not to 255"):
        rt.Material(diffuse=(255, 0, 0))
    assert rt.Material(emission=(17, 12, 4)).emission == (17, 12, 4)
    assert rt.PointLight(position=(0, 0, 0), color=100).color == (100, 100, 100)


def test_a_saved_scene_with_such_levels_still_opens(tmp_path):
    scene = rt.Scene(background=(255.0, 0, 0), materials={"a": rt.Material(diffuse=99.0)})
    rt.save(scene, tmp_path / "a.toml")
    with pytest.warns(rt.SceneWarning, match="not to 255"):
        assert rt.load(tmp_path / "a.toml") == scene
