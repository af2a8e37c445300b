"""Meshes as modelling and scanning programs really write them."""

import struct
import warnings

import numpy as np
import pytest
from PIL import Image

import rt_explorer as rt
from rt_explorer.scene.transforms import transformed

SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
UVS = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
HEAD_ON = rt.Camera(position=(0, 0, 2), look_at=(0, 0, 0))


def opened(path):
    """The scene, and the text of its only warning, if any."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        scene = rt.load(path)
    assert len(caught) <= 1
    return scene, "".join(str(each.message) for each in caught)


@pytest.fixture
def with_library(write, tmp_path):
    """Opens a square whose material has these lines, with | between them."""
    Image.fromarray(np.uint8([[(255, 0, 0), (0, 0, 255)]])).save(tmp_path / "two.png")

    def with_library(lines, first_line=""):
        write("a.mtl", f"{first_line}\nnewmtl m\n{lines.replace('|', chr(10))}")
        return opened(write("a.obj", f"mtllib a.mtl\n{SQUARE}{UVS}usemtl m\nf 1/1 2/2 3/3 4/4"))

    return with_library


def unlit(scene, size=8):
    return rt.render(scene.replace(camera=HEAD_ON, lights=[], background=(0, 1, 0)), size, size).rgb


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        # MeshLab, before and after it changed the meaning of Tr.
        ("Ks 1 1 1|Tr 1.000000|illum 2|Ns 0.000000", {"transmit": 0, "specular": 0}),
        ("Tr 0", {"transmit": 0}),
        ("Tr 0.3", {"transmit": 0.3}),
        # 3ds Max.
        ("Ks 0.9 0.9 0.9|d 1.0|Ns 0.0|illum 2", {"specular": 0}),
        ("d 0.3|Tr 0.7|Tf 0.3 0.3 0.3|illum 2", {"transmit": 0.7}),
        # Maya.
        ("illum 4|Tf 1 1 1|Ni 1|Ks 0.5 0.5 0.5", {"mirror": 0, "transmit": 0, "shininess": 40}),
        ("illum 4|Tf 0.25 0.25 0.25", {"transmit": 0.75}),
        # Blender.
        ("Ks 0.5 0.5 0.5|Ns 250|d 0.4|illum 9", {"transmit": 0.6, "mirror": 0, "specular": 0.5}),
        # SketchUp gives no exponent.
        ("Ks 0.33 0.33 0.33", {"specular": 0.33, "shininess": 40}),
        # The specification.
        ("Kd 0.5|illum 0", {"ambient": 0.5, "diffuse": 0}),
        ("Ks 0.3|illum 1", {"specular": 0}),
        ("Ks 0.3|illum 3", {"mirror": 0.3, "transmit": 0}),
        ("Ks 0.3|Tf 1|illum 6", {"mirror": 0.3, "transmit": 0.7, "fresnel": False}),
        ("Ks 0.3|Tf 1|illum 7", {"mirror": 0.3, "transmit": 0.7, "fresnel": True}),
        ("Ks 0.5|Tf 0.5 1 0|d 1|illum 6", {"transmit": (0.25, 0.5, 0)}),
    ],
)
def test_a_material_means_what_its_exporter_meant(with_library, lines, expected):
    scene, warning = with_library(lines)
    assert not warning
    for name, value in expected.items():
        np.testing.assert_allclose(getattr(scene.materials["m"], name), value, err_msg=name)


@pytest.mark.parametrize(
    ("lines", "named", "expected"),
    [
        ("Ks 1|Ns -3.9", "negative number", {"specular": 0}),
        ("d -halo 0.5", "-halo", {"transmit": 0.5}),
        ("Kd xyz 0.2 0.3 0.4", "xyz", {"diffuse": 0.7}),
        ("Kd spectral red.rfl", "spectral", {"diffuse": 0.7}),
        ("Kd 0.1 0.2 0.3 1", "fourth number", {"diffuse": (0.1, 0.2, 0.3)}),
        ("Ke|Kd 0.5", '"ke" takes', {"emission": 0, "diffuse": 0.5}),
        ("Kd 1 O 0", 'line 3 ("O" is not a number) in a.mtl', {"diffuse": 0.7}),
        ("Kd 0.5|map_Kd wood.dds", "wood.dds", {"diffuse": 0.5}),
        ("Kd 0.5|map_Kd gone.png", "cannot find gone.png", {"diffuse": 0.5}),
        ("Kd 0.5|map_Kd", "cannot find", {"diffuse": 0.5}),
        ("Pr 0.5|Pm 1|map_Bump -bm 1 two.png|aniso 0|Ns nan", "2 more", {"shininess": 40}),
    ],
)
def test_what_a_material_cannot_use_is_skipped(write, with_library, lines, named, expected):
    write("wood.dds", b"DDS |" + bytes(200))
    scene, warning = with_library(lines)
    assert named in warning
    for name, value in expected.items():
        np.testing.assert_allclose(getattr(scene.materials["m"], name), value, err_msg=name)


@pytest.mark.parametrize(
    ("lines", "named"),
    [
        ("t crease 2/1/0 0 1 4", 'line 5 ("t" is not supported)'),
        ("vn nan nan nan\nf 1//1 2//1 3//1", '"nan" is not a number'),
        ("vn -1.#IND00 -1.#IND00 -1.#IND00", '"vn" takes 3 numbers'),
        ("v -nan(ind) 0 0\nf 1 2 5", "-nan(ind)"),
        ("f 1 2", "a face needs at least 3 corners, not 2"),
        ("f 1 2 0", "no vertex 0"),
        ("f 1 2 -7", "no vertex -7"),
        ("f 1 2 4.5", '"4.5" is not a whole number'),
        ("f 1 2 45e-1", '"45e-1" is not a whole number'),
        ("vn 0 0 1\nf 1//1 2//2 3//1", "no normal 2"),
        ("f 1 2 3 4\n\x1a", "Ctrl-Z"),
        ("f 1 2 3 4\x1a", "Ctrl-Z"),
        ("mtllib gone.mtl\nusemtl m\nf 1 2\ncurv 0 1 1 2", "cannot find gone.mtl"),
    ],
)
def test_what_a_mesh_cannot_use_is_skipped(write, lines, named):
    scene, warning = opened(write("a.obj", f"{SQUARE}{lines}\nf 1 2 3 4\n"))
    assert named in warning
    corners = np.concatenate([each.shape.vertices for each in scene.placed])
    assert set(map(tuple, corners[:, :2])) == {(-1, -1), (1, -1), (1, 1), (-1, 1)}
    assert rt.render(scene.replace(background=0), 9, 9).rgb[4, 4].min() > 50


def test_a_mesh_with_nothing_left_is_refused_by_its_first_fault(refusal):
    assert refusal("a.obj", "v 0,5 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3") == (
        'a.obj, line 1: "0,5" is not a number'
    )
    assert refusal("a.obj", f"{SQUARE}f 1 2 9").startswith("a.obj, line 5: no vertex 9")


def test_a_binary_stl_with_no_count_or_a_nan_opens(write):
    facets = [struct.pack("<12fH", 0, 0, 0, x, 0, 0, 1, 0, 0, 0, 1, 0, 0) for x in (0, np.nan, -1)]
    scene, warning = opened(write("a.stl", bytes(84) + b"".join(facets)))
    assert len(scene.objects[0].faces) == 2
    assert "count of 0" in warning
    assert "not a number (1)" in warning


@pytest.mark.parametrize(
    ("options", "reds"),
    [
        ("", "11110000"),
        ("-o 1e-3 0 0", "11110000"),
        ("-o 0.5", "00001111"),
        ("-s 4 4 1", "10101010"),
        ("-bm 1 -s 2 1 1 -clamp off -o .5 0 0 -imfchan l", "00110011"),
    ],
)
def test_a_texture_is_scaled_and_offset(with_library, options, reds):
    scene, warning = with_library(f"illum 0|map_Kd {options} two.png")
    assert not warning
    assert "".join(str(int(red > 127)) for red in unlit(scene)[4, :, 0]) == reds


@pytest.mark.parametrize(
    ("first_line", "tint"),
    [("# Blender MTL File: 'None'", 1), ("#\n# Exported from SketchUp", 1), ("# by hand", 0.5)],
)
def test_a_picture_replaces_the_color_where_its_exporter_does_so(with_library, first_line, tint):
    scene, _ = with_library("Kd 0.5 0.5 0.5|map_Kd two.png", first_line)
    assert scene.materials["m"].diffuse.tint == (tint,) * 3


def test_an_opacity_map_cuts_holes(with_library, tmp_path):
    leaf = np.uint8([[(255, 0, 0, 255)] * 8 + [(0, 0, 0, 0)] * 8])
    Image.fromarray(leaf).save(tmp_path / "leaf.png")
    scene, _ = with_library("illum 0|Ni 1.45|map_Kd leaf.png|map_d leaf.png")
    assert unlit(scene)[4, [1, 6]].tolist() == [[255, 0, 0], [0, 255, 0]]


@pytest.mark.parametrize(
    "named", [b"C:\\Users\\a\\Maps\\B\xe9ton.PNG", b"/home/a/maps/b\xe9ton.png"]
)
def test_a_picture_is_found_from_a_path_on_another_computer(write, tmp_path, named):
    (tmp_path / "maps").mkdir()
    Image.new("RGB", (1, 1)).save(tmp_path / "maps" / "béton.png")
    write("new name.mtl", b"newmtl m\nmap_Kd " + named)
    scene, warning = opened(write("new name.obj", f"mtllib old.mtl\nusemtl m\n{SQUARE}f 1 2 3"))
    assert not warning
    assert scene.materials["m"].diffuse.file.name == "béton.png"


@pytest.mark.parametrize("scale", [1, 255])
def test_a_scans_vertex_colors_blend_across_its_triangles(write, tmp_path, scale):
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    lines = [f"v {x} {y} 0 {scale * (x + 1) / 2} {scale * (y + 1) / 2} 0" for x, y in corners]
    scene, _ = opened(write("a.obj", "\n".join([*lines, "f 1 2 3", "f 3 4 1"])))
    (name,) = scene.materials
    scene = scene.set(f"materials.{name}.ambient.tint", 1)
    ramp = 255 * (np.arange(8) + 0.5) / 8
    assert unlit(scene)[2, :, 0] == pytest.approx(ramp, abs=1.5)
    assert unlit(scene)[::-1, 5, 1] == pytest.approx(ramp, abs=1.5)
    rt.save(scene, tmp_path / "scan.toml")
    assert rt.load(tmp_path / "scan.toml") == scene


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_room_is_seen_through_its_open_side(write, degrees):
    room = [(x, y, z) for x in (-1, 1) for y in (0, 2) for z in (-1, 1)]
    turn = rt.Rotate(angle=degrees, axis=(0, 1, 0)).matrix()
    points = transformed(np.array([*room, (-0.5, 0, 0), (0.5, 0, 0), (0, 1.5, 0)]), turn)
    faces = "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nusemtl red\nf 9 10 11"
    write("a.mtl", "newmtl red\nKd 1 0 0")
    scene, _ = opened(write("a.obj", "".join(f"v {x} {y} {z}\n" for x, y, z in points) + faces))
    red, green, _ = rt.render(scene, 21, 21).rgb[11, 10]
    assert red > 128
    assert green == 0
