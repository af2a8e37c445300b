"""What the files of Brown, UIUC, MIT and The Ray Tracer Challenge mean, and their faults."""

import json
import math
import shutil

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import rt_explorer as rt
from rt_explorer.formats.loading import is_scene_file
from tests.formats import SAMPLES, sample


def middles(scene):
    return [tuple(each.to_world[:3, 3]) for each in scene.placed]


def material_of(scene, number):
    return scene.materials[scene.placed[number].material]


@pytest.mark.parametrize(
    "name, preset",
    [
        ("lobby.json", "brown"),
        ("shelf.json", "toronto"),
        ("pond.txt", "uiuc"),
        ("arch.txt", "mit"),
        ("study.yaml", "challenge"),
    ],
)
def test_formats_that_share_an_ending_are_told_apart_by_content(name, preset):
    assert rt.load(SAMPLES / name).conventions == rt.PRESETS[preset]


def test_a_cse167_scene_may_end_in_txt_but_a_readme_is_no_scene(write, refusal):
    assert rt.load(write("room.txt", sample("room.test"))) == rt.load(SAMPLES / "room.test")
    assert not is_scene_file(write("README.txt", "png files go here.\ncamera notes"))
    assert refusal("README.txt", "Hello").startswith("README.txt: is not a scene")


def test_browns_groups_translate_after_rotating_and_carry_their_lights():
    scene = rt.load(SAMPLES / "lobby.json")
    sun, spot = scene.lights
    assert (scene.width, scene.height, scene.max_depth) == (1024, 768, 4)
    assert sun.toward == (-1, 1, 1)
    # The template's (0, 3, 0) is stretched to 6, turned onto −x and moved by 2.
    assert spot.position == middles(scene)[0] == (-4, 0, 0)
    assert np.subtract(spot.look_at, spot.position) == approx([2, 0, 0])
    assert (spot.angle, spot.softness, spot.falloff) == (40, 0.25, (1, 0, 0))
    assert scene.placed[1].to_world[0] == approx([0.5, 0.25, 0, -1])


def test_browns_global_coefficients_scale_every_material():
    scene = rt.load(SAMPLES / "lobby.json")
    cone, cube, ball = (material_of(scene, number) for number in range(3))
    assert (cone.ambient, cone.diffuse) == ((0.5, 0.5, 0), (0.8, 0.8, 0.8))
    assert (cube.specular, cube.mirror) == ((0.25,) * 3, (0.2,) * 3)
    assert (ball.transmit, ball.ior) == ((0.5, 0.5, 0.25), 1.3)


def test_browns_files_are_named_from_the_parent_folder_and_may_be_missing(write, tmp_path):
    keys = '"cylinder", "textureFile": "textures/a.png", "blend": 0.75, "textureV": 3'
    file = write("scenes/a.json", sample("lobby.json", '"cylinder"', keys))
    with pytest.warns(rt.SceneWarning, match="no texture"):
        assert material_of(rt.load(file), 3).diffuse == (0.8, 0.8, 0.8)
    (tmp_path / "textures").mkdir()
    Image.new("RGB", (2, 2)).save(tmp_path / "textures" / "a.png")
    image = material_of(rt.load(file), 3).diffuse
    assert (image.repeat, image.blend, image.base) == ((1, 3), 0.75, (0.8, 0.8, 0.8))


def test_uiucs_state_holds_for_what_follows_it():
    scene = rt.load(SAMPLES / "pond.txt")
    ball, floor, triangle = scene.objects
    glass = material_of(scene, 0)
    assert (scene.width, scene.height, scene.output, scene.max_depth) == (60, 80, "pond.png", 3)
    assert (scene.camera.focal_length, scene.camera.measured_in) == (1, "heights")
    assert (scene.camera.exposure, scene.camera.tone_mapping) == (1.5, "exponential")
    assert scene.lights[1].color == (-0.5, 0, 2)
    assert (*glass.mirror, *glass.transmit, glass.ior) == approx([0.6] * 3 + [0.08, 0.2, 0.4, 1.33])
    assert ball.material != floor.material == triangle.material
    assert floor.point == (0, -0.5, 0)
    assert triangle.vertices[triangle.faces[0]].tolist() == [[-3, 0, -2], [3, 0, -2], [0, 3, -2]]


def test_uiucs_up_is_straightened_when_it_is_read(write):
    def up(lines):
        return rt.load(write("a.txt", "png 1 1 a.png\n" + lines)).camera.axes()[1]

    assert up("up 0 1 1\nforward 1 0 0") == approx([0, 1, 0])
    assert up("forward 1 0 0\nup 0 1 1") == approx([0, 0.5**0.5, 0.5**0.5])
    assert up("up 0 0 -1\nforward 0 -1 0") == approx([0, 0, -1])


def test_mits_steps_and_materials_follow_the_courses_reader():
    scene = rt.load(SAMPLES / "arch.txt")
    assert (scene.width, scene.height, scene.background) == (800, 800, (0.1, 0.2, 0.3))
    assert [each.material for each in scene.placed] == ["material0", *["material1"] * 3]
    assert scene.materials["material0"].ambient == (0.1, 0.1, 0.1)
    assert scene.materials["material1"].mirror == (0.5, 0.5, 0.5)
    assert scene.lights[1].falloff == (0, 0, 0.5)
    assert middles(scene)[0] == (0, -1, 0)
    # The matrix is written by columns, and acts after the steps before it.
    assert middles(scene)[2] == (1, 1, -3)


def test_mits_vertex_normals_weigh_small_and_large_faces_alike(write):
    write("tent.obj", "v 0 0 0\nv 1 0 0\nv 0 9 0\nv 0 0 1\nf 1 2 3\nf 1 4 2\n")
    mesh = rt.load(write("a.txt", sample("arch.txt"))).objects[3]
    assert mesh.normals[0] == approx([0, 0.5**0.5, 0.5**0.5])


def test_the_challenges_first_step_acts_first_and_groups_lend_their_material():
    scene = rt.load(SAMPLES / "study.yaml")
    _, lower, upper, ball, cube = scene.placed
    assert scene.camera.field_of_view == approx(math.degrees(1))
    assert scene.camera.measured_in == "heights"
    assert middles(scene)[1:4] == [(2, 0.75, 0), (2, 1.5, 0), (-2, 1, 0)]
    assert (lower.shape.end_radii, upper.shape.end_radii) == ((1, 0), (0, 2))
    assert lower.material == upper.material == "paint"
    assert cube.to_world[0] == approx([1, 0.5, 0, 0])
    glass = scene.materials[ball.material]
    assert (glass.diffuse, glass.fresnel, glass.casts_shadow) == ((0.5, 0.25, 0.1), True, False)


def test_the_challenges_ambient_term_counts_once_for_each_light():
    scene = rt.load(SAMPLES / "study.yaml")
    assert (scene.lights[1].position, scene.lights[1].samples) == ((5, 7, -4), 6)
    assert scene.materials["paint"].ambient == approx([0.15, 0.0625, 0.02])


def test_the_challenges_csg_cuts_the_right_object_out_of_the_left(write):
    csg = """
- add: csg
  operation: difference
  transform: [[translate, 0, 20, 0]]
  left: {add: cube, material: paint}
  right: {type: sphere, transform: [[translate, 0, 1, 0]]}
"""
    root = rt.trace(write("a.yaml", sample("study.yaml") + csg), (0, 25, 0), (0, -1, 0)).root
    assert (root.t, root.hit.entering) == (approx(5), True)


CORNERS = "{main: [1, 1, 1], ul: [1, 0, 0], ur: [1, 1, 0], bl: [0, 1, 0], br: [0, 1, 1]}"
ALIGNMENT = f"{{type: align_check, colors: {CORNERS}}}"
SQUARES = "{type: checkers, width: 4, height: 3, colors: [[1, 0, 0], [0, 0, 2]]}"
CUBE = ", ".join(f"{face}: {SQUARES}" for face in ("left", "right", "up", "down", "front", "back"))


@pytest.mark.parametrize(
    "shape, pattern, origin, direction, color",
    [
        # In the book, u is 0 toward −z and grows toward +x, and a plane's v is z.
        ("sphere", f"spherical, uv_pattern: {ALIGNMENT}", (1, 9, -2), (-1, -9, 2), (1, 0, 0)),
        ("plane", f"planar, uv_pattern: {ALIGNMENT}", (2.9, 1, -0.9), (0, -1, 0), (0, 1, 1)),
        (
            "cylinder, min: 1, max: 2",
            f"cylindrical, uv_pattern: {ALIGNMENT}",
            (-0.5, 1.9, -5),
            (0, 0, 1),
            (1, 1, 0),
        ),
        ("cube", f"cube, {CUBE}", (-0.9, -0.9, 5), (0, 0, -1), (1, 0, 0)),
        ("cube", f"cube, {CUBE}", (0.9, 0.9, 5), (0, 0, -1), (0, 0, 2)),
    ],
)
def test_the_challenges_maps_lie_as_in_the_book(write, shape, pattern, origin, direction, color):
    camera, sun = sample("study.yaml").split("- add: light")[:2]
    material = f"{{ambient: 1, pattern: {{type: map, mapping: {pattern}}}}}"
    file = write("a.yaml", f"{camera}- add: light{sun}- {{add: {shape}, material: {material}}}")
    assert rt.trace(file, origin, direction).root.hit.ambient == approx(color)


@pytest.mark.parametrize(
    "name, old, new, message",
    [
        ("lobby.json", '"diffuse"', '"difuse"', 'line 22: difuse: unknown key "difuse"; did you'),
        ("lobby.json", '"cube"', '"torus"', 'line 22: type: unknown type "torus"; choose from'),
        ("lobby.json", "[1, 2, 1]", "[1, 0, 1]", "line 18: scale.by: a scale of 0"),
        ("lobby.json", "[0, 0, 0, 1]]", "[0, 0, 1, 1]]", "line 20: matrix.rows: the fourth row"),
        ("lobby.json", '"look"', '"aperture": 1, "x"', "line 4: cameraData.x: unknown key"),
        ("lobby.json", '"angle": 40, ', "", "line 10: angle: is missing"),
        ("pond.txt", "sphere", "sphre", 'line 16: unknown keyword "sphre"; did you mean "sphere"?'),
        ("pond.txt", "tri 1 2", "tri 1 4", "line 25: no vertex 4; there are 3 so far"),
        ("pond.txt", "shininess 0.6", "shininess 40", 'line 13: "shininess" should be from 0 to 1'),
        ("pond.txt", "ior 1.33", "roughness -1", "line 15: "),
        ("pond.txt", "bounces 3", "gi 2.5", "line 2: conventions.diffuse_bounces: should be"),
        ("pond.txt", "ior 1.33", "texture a.png", "line 15: cannot read the picture"),
        ("pond.txt", " pond.png", "", 'line 1: "png" takes a width, a height and'),
        ("arch.txt", "numLights 2", "numLights 3", "line 11: numLights is 3, but its block has 2"),
        ("arch.txt", "Index 1", "Index 2", "line 24: no material 2; there are 2"),
        ("arch.txt", "radius", "raduis", 'line 32: unknown word "raduis"; did you mean "radius"?'),
        ("arch.txt", "angle 30", "", 'line 6: this PerspectiveCamera has no "angle"'),
        ("arch.txt", "obj } }\n}", "obj } }", "line 34: the file ends too early"),
        ("study.yaml", "material: glass", "material: glas", "line 49: material: unknown material"),
        ("study.yaml", "[raised]", "[[scale, 2]]", 'line 35: transform: "scale" takes 3 numbers'),
        ("study.yaml", "view: 1.0", "view: 60", "line 4: field-of-view: should be less than 3.14"),
        ("study.yaml", "add: cube", "add: cub", 'line 52: add: unknown object "cub"; did you mean'),
        ("study.yaml", "  to:", "\tto:", "line 6: found character '\\t'"),
        ("study.yaml", "1.0", "!!python/name:os.system", "line 4: could not determine a constr"),
    ],
)
def test_a_fault_is_told_in_one_line_with_its_place(refusal, tmp_path, name, old, new, message):
    shutil.copy(SAMPLES / "tent.obj", tmp_path)
    said = refusal(name, sample(name, old, new))
    assert said.startswith(f"{name}, {message}")
    assert "\n" not in said


def test_templates_cannot_multiply_past_the_limits(refusal):
    def doubling(first):
        data = json.loads(sample("lobby.json"))
        more = [{"name": f"{n + 1}", "groups": [{"name": f"{n}"}] * 2} for n in range(60)]
        templates = [{"name": "0", **first}, *more]
        return json.dumps(data | {"templateGroups": templates, "groups": [{"name": "60"}]})

    sun = {"type": "directional", "color": [1, 1, 1], "direction": [0, 1, 0]}
    assert "limit of 10,000,000" in refusal("a.json", doubling({"primitives": [{"type": "cube"}]}))
    assert "limit of 256" in refusal("a.json", doubling({"lights": [sun]}))


@pytest.mark.parametrize(
    "first, next_one, use, message",
    [
        (
            "- {define: d0, value: {add: cube}}",
            "- {{define: d{1}, value: {{add: group, children: [add: d{0}, add: d{0}]}}}}",
            "- add: d60",
            "limit of 10,000,000",
        ),
        (
            "- {define: d0, value: [[scale, 2, 2, 2]]}",
            "- {{define: d{1}, value: [d{0}, d{0}]}}",
            "",
            "past the limit",
        ),
        (
            "- add: cube\n  material:\n   color:\n    - &a0 [1, 1]",
            "    - &a{1} [*a{0}, *a{0}]",
            "",
            "should be three numbers",
        ),
    ],
)
def test_a_short_yaml_file_cannot_stand_for_an_endless_job(refusal, first, next_one, use, message):
    lines = [first, *(next_one.format(n, n + 1) for n in range(60)), use]
    assert message in refusal("a.yaml", sample("study.yaml") + "\n".join(lines))
