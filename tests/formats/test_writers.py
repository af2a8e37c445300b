"""What is written in a course's format draws the same picture, or is refused by name."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import rt_explorer as rt
from rt_explorer.cli.app import main
from rt_explorer.formats.saving import FORMATS, obstacles
from rt_explorer.formats.writers.vocabulary import NO_SUBSTITUTE
from tests.oracle.random_scenes import random_conventions, random_scene
from tests.pictures import pixels_apart

pytestmark = pytest.mark.filterwarnings("ignore:.*cannot store these")
SAMPLES = Path(__file__).parent / "samples"
COURSES = [name for name in FORMATS if name in rt.PRESETS]
UIUC_SCENES = "view", "fisheye", "tex", "trit", "dof", "expose1", "ior"
BROWN_SCENES = (
    "spot_light/spot_light_1",
    "texture_tests/texture_cone",
    "reflection/reflections_complex",
)
# Of 3,072. A ray that grazes an edge may fall on its other side once a shape is moved into place.
GRAZING = 2
BALL = rt.Scene(
    conventions="cse167",
    camera=rt.Camera(position=(0, 0, 4)),
    lights=[rt.PointLight(position=(2, 3, 4))],
    materials={"red": rt.Material(diffuse=(0.8, 0.1, 0.1))},
    objects=[rt.Sphere(material="red")],
)


def read_back(scene, format, folder):
    rt.save(scene, path := folder / f"scene{FORMATS[format].suffixes[0]}", format)
    settings = {"brown": ["width", "height"], "mit": ["width", "height"], "challenge": []}
    unwritten = [*settings[format], "max_depth"] if format in settings else []
    return rt.load(path).update({name: scene.get(name) for name in unwritten})


def apart(first, second):
    return pixels_apart(rt.render(first).rgb, rt.render(second).rgb)


def sayable(scene, format):
    """With a box for each shape that the course lacks."""
    lacking = [each.path for each in obstacles(scene, format) if each.substitute is NO_SUBSTITUTE]
    boxes = {
        path: rt.Box(material=scene.get(path).material, transform=scene.get(path).transform)
        for path in lacking
    }
    return rt.adapt(scene.update(boxes), format)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("format", COURSES)
def test_a_random_scene_under_the_courses_rules_draws_the_same(format, seed, tmp_path):
    scene = sayable(random_scene(seed), format)
    if format == "uiuc":  # Its bulbs fade as 1 / d².
        bulbs = [f"lights.{i}" for i, each in enumerate(scene.lights) if each.type_name == "point"]
        scene = scene.update({f"{bulb}.strength": 20 for bulb in bulbs})
    assert rt.render(scene).rgb.std() > 5
    assert apart(scene, read_back(scene, format, tmp_path)) <= GRAZING


@pytest.mark.parametrize("seed", range(8))
def test_plain_json_says_any_scene(seed, tmp_path):
    scene = random_scene(seed, random_conventions(seed))
    assert apart(scene, read_back(scene, "json", tmp_path)) == 0


@pytest.mark.parametrize("name", ["textures", "relief", "depth-of-field", "soft-shadows"])
def test_plain_json_says_the_shipped_scenes(name, tmp_path):
    scene = rt.load(name).update({"width": 40, "height": 30, "sampling.samples": 2})
    assert apart(scene, read_back(scene, "json", tmp_path)) == 0


@pytest.mark.parametrize(
    ("format", "file"),
    [
        *(("cse167", f"cse167/scenes/scene{each}.test") for each in (3, "4-specular", 6)),
        *(("toronto", f"toronto/scenes/{each}.json") for each in ("bunny", "sphere-packing")),
        *(("uiuc", f"uiuc/scenes/ray-{each}.txt") for each in UIUC_SCENES),
        *(("mit", f"mit/scenes/scene{each}.txt") for each in ("02_cube", "06_bunny_1k", "07_arch")),
        *(("challenge", f"rtc/scenes/{each}.yaml") for each in ("cylinders", "reflect_refract")),
        *(("brown", f"brown/scenes/illuminate/required/{each}.json") for each in BROWN_SCENES),
        ("json", "rtc/scenes/table.yaml"),
    ],
)
def test_an_official_scene_is_written_as_it_was_read(data, format, file, tmp_path):
    scene = rt.load(data / file)
    pictures = [rt.render(each, 96).rgb for each in (scene, read_back(scene, format, tmp_path))]
    assert pixels_apart(*pictures) <= GRAZING


@pytest.mark.parametrize("format", COURSES)
def test_a_mirrored_mesh_and_plane_keep_their_outsides(format, tmp_path):
    shapes = [
        rt.Triangle(a=(0, 0, 0), b=(1, 0, 0), c=(0, 1, 0)),
        rt.Plane(point=(0, -1, 0), normal=(0.2, 1, 0.1)),
    ]
    scene = BALL.replace(objects=[rt.Group(objects=shapes, transform="S -1 1 2")], width=64)
    scene = rt.adapt(scene.replace(height=48), format)
    assert apart(scene, read_back(scene, format, tmp_path)) <= GRAZING


@pytest.mark.parametrize(
    "shape",
    [
        rt.Sphere(center=(0.3, 0, 0), radius=1.2),
        rt.Box(size=(1, 2, 1.5)),
        rt.Plane(point=(0.2, -1, 0.1), normal=(0.3, 1, 0.4)),
        rt.Cylinder(base=(0, -1, 0), top=(0.5, 1, 0.2), radius=0.7),
        rt.Cone(base=(0, -1, 0), top=(0.5, 1, 0.2), base_radius=0.3, top_radius=0.9),
        rt.Cone(base=(-1, -0.5, 0), top=(1, 0.2, 0.2)),
    ],
)
def test_a_pattern_stays_on_its_shape_in_the_challenge(shape, tmp_path):
    pattern = rt.Checker(size=0.37, transform="T 0.1 0.05 0.07; R 25 1 2 3")
    shape = shape.replace(material="red", transform="R 20 1 1 0")
    changes = {"materials.red.diffuse": pattern, "objects.0": shape, "width": 64, "height": 48}
    scene = rt.adapt(BALL.update(changes), "challenge")
    assert scene.materials["red"].diffuse == pattern
    assert apart(scene, read_back(scene, "challenge", tmp_path)) <= GRAZING


@pytest.mark.parametrize("format", ["challenge", "json"])
def test_a_csg_is_written_where_the_format_has_one(format, tmp_path):
    bites = rt.Group(objects=[rt.Sphere(center=(x, 0.6, 0.6), radius=0.5) for x in (-0.6, 0.6)])
    drill = rt.Cylinder(base=(0, 0, -2), top=(0, 0, 2), radius=0.3, material=rt.Material())
    die = rt.CSG(objects=[rt.Box(size=1.4), bites, drill], material="red", transform="R 25 1 1 0")
    scene = rt.adapt(BALL.replace(objects=[die], width=64, height=48), format)
    assert apart(scene, read_back(scene, format, tmp_path)) <= GRAZING
    with pytest.raises(rt.SceneError, match="CSE 167 has no csg"):
        rt.adapt(scene, "cse167")


def test_a_picture_from_outside_the_scenes_folder_is_named_and_not_copied(write, tmp_path):
    Image.new("RGB", (2, 2), "red").save(tmp_path / "private.png")
    source = write("given/a.txt", "png 8 8 a.png\ntexture ../private.png\nsphere 0 0 -2 1")
    rt.save(source, copy := source.with_name("b.txt"))
    assert "texture ../private.png" in copy.read_text()
    assert len([*source.parent.iterdir()]) == 2


def test_an_ending_that_two_courses_share_needs_a_name(tmp_path):
    with pytest.raises(rt.SceneError, match="uiuc or mit"):
        rt.save(BALL, tmp_path / "a.txt")


def test_cse167_has_every_line_in_the_homeworks_order():
    scene = BALL.update({"objects.0.transform": "R 30 0 1 0; S 2", "camera.measured_in": "heights"})
    assert rt.to_text(scene.set("camera.field_of_view", 45), "cse167").split("\n") == [
        *("size 640 480", "camera 0 0 4 0 0 3 0 1 0 45", "output scene.png", "maxdepth 5", ""),
        *("maxverts 0", "", "point 2 3 4 1 1 1", ""),
        *("ambient 0 0 0", "diffuse 0.8 0.1 0.1", "specular 0 0 0", "shininess 40"),
        *("emission 0 0 0", "pushTransform", "rotate 0 1 0 30", "scale 2 2 2"),
        *("sphere 0 0 0 1", "popTransform", ""),
    ]


def test_plain_json_leaves_nothing_to_a_default():
    grouped = rt.Group(objects=[rt.Sphere(transform="S 2")], material="red", transform="T 1 0 0")
    data = json.loads(rt.to_text(BALL.replace(objects=[grouped]), "json"))
    assert data["conventions"].keys() == rt.Conventions.model_fields.keys()
    assert data["materials"]["red"].keys() == rt.Material.model_fields.keys()
    assert data["lights"][0]["falloff"] == [1, 0, 0]
    (ball,) = data["objects"]
    assert (ball["radius"], ball["material"]) == (1, "red")
    assert ball["transform"] == [{"type": "T", "by": [1, 0, 0]}, {"type": "S", "by": [2, 2, 2]}]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("conventions", "additive", "conventions: CSE 167 uses the preset .* highlight"),
        ("conventions.gamma", 2.2, "other rules for gamma"),
        ("background", 0.5, "background: CSE 167 has no background"),
        ("camera.aperture", 0.1, "camera.aperture: CSE 167 has no aperture"),
        ("sampling.samples", 4, "sampling.samples"),
        ("materials.red.transmit", 0.5, "materials.red.transmit: CSE 167 has no transmit"),
        ("materials.red.diffuse", rt.Checker(), "diffuse: CSE 167 has no checker texture"),
        ("materials.red.specular", 0.5, "one color for both specular and mirror"),
        ("lights.0", rt.SpotLight(position=(1, 1, 1)), "lights.0: CSE 167 has no spot light"),
        ("objects.0", rt.Plane(), "objects.0: CSE 167 has no plane"),
    ],
)
def test_what_a_format_lacks_is_refused_by_name_until_it_is_adapted(tmp_path, path, value, message):
    scene = BALL.set(path, value)
    with pytest.raises(rt.SceneError, match=f"{message}.*rt.adapt"):
        rt.save(scene, tmp_path / "a.test")
    assert not list(tmp_path.iterdir())
    rt.save(rt.adapt(scene, "cse167"), tmp_path / "a.test")


def test_a_shape_with_no_substitute_is_refused_by_adapt_too():
    with pytest.raises(rt.SceneError, match=r"^objects\.0: CSE 167 has no cone$"):
        rt.adapt(BALL.set("objects.0", rt.Cone()), "cse167")
    with pytest.raises(rt.SceneError, match="Toronto has no stretched sphere"):
        rt.adapt(BALL.set("objects.0.transform", "S 1 2 1"), "toronto")


def test_what_has_no_effect_is_no_obstacle():
    materials = {"red": rt.Material(ior=2), "unused": rt.Material(transmit=0.5)}
    assert not obstacles(BALL.replace(materials=materials, accelerator="none"), "cse167")


def test_the_conventions_choose_between_formats_with_one_ending(tmp_path):
    for scene, key in (BALL, "look_at"), (rt.adapt(BALL, "toronto"), "eye"):
        rt.save(scene, path := tmp_path / "a.json")
        assert key in json.loads(path.read_text())["camera"]


def test_toronto_says_what_its_program_must_be_set_to():
    with pytest.warns(rt.SceneWarning, match="set height = 480, max_depth = 5"):
        rt.to_text(rt.adapt(BALL, "toronto"), "toronto")


def test_the_command_lists_what_it_adapted(tmp_path, capsys):
    with pytest.raises(SystemExit) as ended:
        main(["convert", str(SAMPLES / "shelf.json"), str(tmp_path / "a.test"), "--adapt"])
    assert ended.value.code == 0
    assert "changed conventions: CSE 167 uses" in capsys.readouterr().out
    assert np.any(rt.render(tmp_path / "a.test", 32).rgb)
