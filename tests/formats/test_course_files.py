"""What the statements of each course's format mean, and how faults are reported."""

import math
import re
import shutil

import numpy as np
import pytest

import rt_explorer as rt
from tests.formats import SAMPLES, SCENE_SAMPLES, sample

CAMERA = "camera 0 0 5 0 0 0 0 1 0 45\n"


def test_cse167_commands():
    scene = rt.load(SAMPLES / "room.test")
    floor, ball, smooth = scene.objects
    assert (scene.width, scene.height, scene.max_depth, scene.output) == (64, 48, 3, "room.png")
    assert scene.camera.measured_in == "heights"
    assert scene.camera.focal_length == pytest.approx(0.5 / math.tan(math.pi / 8))
    assert scene.lights[0].falloff == (1, 0.1, 0.05)
    assert scene.lights[1].toward == (0, 1, 1)
    assert [str(step) for step in floor.transform] == ["T 0 -1 0", "R 30 0 1 0", "S 2 1 2"]
    assert floor.faces.tolist() == [[0, 1, 2], [0, 2, 3]]
    assert scene.materials[floor.material].ambient == (0.2, 0.2, 0.2)
    assert ball.transform == ()
    assert scene.materials[ball.material].mirror == (0.25, 0.25, 0.25)  # Set before the pop.
    assert smooth.normals.tolist() == [[0, 0, 1], [1, 0, 1], [0, 1, 1]]


def test_triangles_between_other_lines_still_make_one_mesh(write):
    strip = "".join(
        f"vertex {n} {n % 2} 0\ndiffuse 1 0 0\ntri {n} {n - 1} 0\n" for n in range(2, 9)
    )
    (mesh,) = rt.load(write("a.test", CAMERA + "vertex 0 0 0\nvertex 1 1 0\n" + strip)).objects
    assert len(mesh.faces) == 7


def test_an_attenuation_after_the_lights_applies_to_them(write):
    scene = rt.load(write("a.test", CAMERA + "point 0 0 1 1 1 1\nattenuation 0 0 1"))
    assert scene.lights[0].falloff == (0, 0, 1)


def test_a_long_walk_of_transforms_ends_in_the_right_place(write):
    walk = "translate 1 0 0\nrotate 0 0 1 90\nscale 1 1 -1.01\nsphere 0 0 0 1\n" * 101
    last = rt.load(write("a.test", CAMERA + walk)).placed[-1]
    expected = [[0, -1, 0, 1], [1, 0, 0, 0], [0, 0, -(1.01**101), 0], [0, 0, 0, 1]]
    assert last.to_world == pytest.approx(np.array(expected), abs=1e-9)
    assert len(last.shape.transform) < 40


def test_nff_statements():
    scene = rt.load(SAMPLES / "yard.nff")
    floor, ball, sky, cone, cylinder, patch = scene.objects
    assert [light.strength for light in scene.lights] == [0.25] * 4
    assert scene.lights[3].color == (1, 0.5, 0)
    matte = scene.materials[floor.material]
    assert (matte.diffuse, matte.ambient, matte.ior) == ((0.8, 0.4, 0.2), (0.2, 0.1, 0.05), 1)
    assert (len(floor.vertices), len(floor.faces)) == (4, 2)
    assert (ball.inside_only, sky.inside_only, sky.radius) == (False, True, 20)
    assert (cone.base, cone.end_radii, cone.capped) == ((2, 0, -1), (0.5, 0.25), False)
    assert isinstance(cylinder, rt.Cylinder)
    assert patch.normals[patch.faces[0, 1]].tolist() == [0.6, -0.8, 0]


def test_toronto_entries():
    scene = rt.load(SAMPLES / "shelf.json")
    assert (scene.width, scene.height, scene.camera.look_at) == (640, 360, (0, 0, 4))
    assert (scene.camera.focal_length, scene.camera.pixel_aspect) == pytest.approx((27 / 16, 1))
    assert scene.lights[0].toward == (0, 1, 2)
    assert scene.materials["red paint"].ambient == (0.1, 0.05, 0)
    assert [each.type_name for each in scene.objects] == ["sphere", "plane", "triangle", "mesh"]


def test_a_square_toronto_image_plane_is_stretched_over_the_picture(write):
    shutil.copy(SAMPLES / "square.stl", write("square.stl", ""))
    scene = rt.load(write("a.json", sample("shelf.json", "1.7777777778", "1")))
    assert scene.camera.pixel_aspect == pytest.approx(640 / 360)


RESAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "indented": lambda text: text.replace("\n", "  \n\t"),
    "tabs": lambda text: re.sub(r" (?=[-+.\d]+\s)", "\t ", text).replace("Version\t ", "Version "),
    "no last newline": str.rstrip,
}
RETYPED = {
    "capitals": lambda text: re.sub(r"(?m)^ *\w+", lambda word: word[0].upper(), text),
    "comments": lambda text: text.replace("\n", " # café\n#\n"),
    "slide minus": lambda text: text.replace("-", "−"),
}
TYPED_BY_HAND = "room.test", "yard.nff", "tent.obj", "pond.txt", "arch.txt"


def is_allowed(name, change):
    """YAML forbids tabs."""
    return not (name.endswith(".yaml") and change in ("indented", "tabs"))


@pytest.mark.parametrize(
    ("name", "change"),
    [(name, change) for name in SCENE_SAMPLES for change in RESAVED if is_allowed(name, change)]
    + [(name, change) for name in TYPED_BY_HAND for change in RETYPED],
)
def test_a_file_means_the_same_however_it_was_saved(name, change, tmp_path):
    path = shutil.copytree(SAMPLES, tmp_path / "copy") / name
    path.write_bytes((RESAVED | RETYPED)[change](sample(name)).encode())
    assert rt.load(path) == rt.load(SAMPLES / name)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("room.test", "translate", "tranlsate", '20: unknown command "tranlsate"; did you mean'),
        ("room.test", "0 0 0 0.75", "0 0 0", '30: "sphere" takes 4 numbers, not 3'),
        ("room.test", "vertex +1 0 +1", "vertex 1 0", '13: "vertex" takes 3 numbers, not 2'),
        ("room.test", "vertex +1 0 +1", "vertex 1 nan 1", '13: "nan" is not a number'),
        ("room.test", "vertex +1 0 +1", "vertex 1,5 0 1", '13: "1,5" is not a number'),
        ("room.test", "tri 0 2 3", "tri 0 2 4", "24: no vertex 4; there are 4, numbered from 0"),
        ("room.test", "tri 0 2 3", "tri 0 -1 3", "24: no vertex -1"),
        ("room.test", "tri 0 2 3", "tri 0 1.5 3", "24: no vertex 1.5"),
        ("room.test", "shininess 20", "popTransform", "27: popTransform has no matching push"),
        ("room.test", "scale 2 1 2", "scale 2 0 2", "22: by: a scale of 0"),
        ("room.test", "0 1 0 45", "0 1 5 45", "5: the camera looks along its up vector"),
        ("yard.nff", "hither", "hihter", '8: unknown keyword "hihter"; did you mean "hither"?'),
        ("yard.nff", "3 3 -1", "3 NaN -1", '18: "NaN" is not a number'),
        ("yard.nff", "3 3 -1", "3 3", '15: "p 4" takes 12 numbers, not 11'),
        ("yard.nff", "0 0 0 0.75", "0 0 0", '21: "s" takes 4 numbers, not 3'),
        ("yard.nff", "at 0 0 0", "at 0 -6 2", "6: the camera looks at its own position"),
        ("shelf.json", "0.5},", "NaN},", "14: objects.0.radius: should be a finite number"),
        ("shelf.json", '"radius"', '"raduis"', "13: objects.0.radius: is missing"),
        ("shelf.json", '"plane"', '"plain"', '15: objects.1.type: unknown type "plain"; did you'),
        ("shelf.json", "[3, 3, 3]", "[3, 3]", "10: lights.1.position: should be three numbers"),
        ("shelf.json", "100}", "100", "7: Expecting ',' delimiter"),
        ("shelf.json", "square.stl", "gone.stl", "17: objects.3.stl: gone.stl: no such file"),
        ("square.stl", "      vertex 0 1 0\n", "", "13: a facet has 3 vertices, not 2"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(refusal, name, old, new, message):
    assert refusal(name, sample(name, old, new)).startswith(f"{name}, line {message}")


def test_a_fault_deep_in_a_long_file_has_the_right_line(refusal):
    text = CAMERA + "vertex 1 2 3\n" * 70_000 + "\n# more\n" + "vertex 1 2 3\n" * 9 + "vertex 1 x 3"
    assert refusal("a.test", text) == 'a.test, line 70013: "x" is not a number'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("name", ["room.test", "yard.nff", "square.stl", "version-1.toml"])
def test_text_with_any_byte_order_mark_gives_the_same_scene(write, name, encoding):
    for other in SAMPLES.iterdir():
        write(other.name, other.read_bytes())
    marked = ("\ufeff" + sample(name).replace("\n", "\r\n")).encode(encoding)
    assert rt.load(write(name, marked)) == rt.load(SAMPLES / name)


def test_what_is_no_text_is_refused_by_its_cause(refusal):
    assert refusal("a.test", b"size 4 4\n\0\1") == "a.test: is not a text file"
