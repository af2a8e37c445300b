import json
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import rt_explorer as rt

TINY = "size 8 6\ncamera 0 0 5 0 0 0 0 1 0 45\nsphere 0 0 0 1\n"


def picture(name):
    return np.asarray(Image.open(name))


def test_render_writes_the_picture_that_python_gives(run):
    options = "--size", "40x30", "--samples", 4, "--conventions", "additive", "--set", "max_depth=1"
    assert run("render", "default", "-o", "out.png", *options).status == 0
    scene = rt.load("default").replace(conventions="additive", max_depth=1)
    assert np.array_equal(picture("out.png"), rt.render(scene, 40, 30, samples=4).rgb)


@pytest.mark.parametrize(
    ("output", "written"),
    [
        ("", "homework.png"),
        ("output mine.png", "mine.png"),
        ("output ../up.png", "up.png"),
        ("output {outside}/absolute.png", "absolute.png"),
        ("output ..\\..\\windows.png", "windows.png"),
        ("output C:drive.png", "drive.png"),
        ("output ..", "homework.png"),
        ("output homework.test", "homework.test.png"),
    ],
)
def test_a_scene_names_its_picture_but_only_in_this_folder(run, tmp_path, output, written):
    scene = tmp_path / "homework.test"
    scene.write_text(TINY + output.format(outside=tmp_path))
    assert run("render", scene).status == 0
    files = {path for path in tmp_path.rglob("*") if path.is_file()}
    assert files == {scene, Path(written).resolve()}


def test_a_scene_cannot_write_through_a_link(run, tmp_path, symlinks):
    (tmp_path / "precious.png").write_text("mine")
    Path("link.png").symlink_to(tmp_path / "precious.png")
    Path("a.test").write_text(TINY + "output link.png")
    assert run("render", "a.test").out.startswith("link-2.png")
    assert (tmp_path / "precious.png").read_text() == "mine"


def test_a_students_own_picture_is_not_drawn_over(run):
    Path("mine.png").write_text("hers")
    Path("a.test").write_text(TINY + "output mine.png")
    assert run("render", "a.test").status == 0
    assert (Path("mine.png").read_text(), picture("mine-2.png").shape) == ("hers", (6, 8, 3))


def test_a_view_is_saved_as_numbers_or_under_a_name_of_its_own(run):
    Path("a.test").write_text(TINY.replace("8 6", "9 9"))
    assert run("render", "a.test", "--view", "t", "-o", "t.npy").status == 0
    assert np.load("t.npy")[4, 4] == pytest.approx(4)
    assert run("render", "a.test", "--view", "normal").status == 0
    assert sorted(path.name for path in Path().glob("*.png")) == ["a-normal.png"]


def test_a_mistake_and_a_stage_change_the_picture_and_the_tree(run):
    run("render", "default", "--size", "40x30", "-o", "right.png")
    run(
        "render", "default", "--size", "40x30", "-o", "wrong.png", "--mistake", "flipped-vertically"
    )
    assert np.array_equal(picture("wrong.png"), picture("right.png")[::-1])
    tree = json.loads(run("inspect", "default", 320, 240, "--json", "--upto", "shadows").out)
    assert {child["kind"] for child in tree["children"]} == {"shadow"}


def test_a_shader_file_gives_the_scene_its_shader(run):
    Path("mine.py").write_text(
        "import rt_explorer as rt\n@rt.shader\ndef plain_green(hit):\n    return 0.0, 1.0, 0.0"
    )
    Path("a.test").write_text(f"ambient 0 0 0\ndirectional 0 0 1 1 1 1\n{TINY}")
    options = "--shaders", "mine.py", "--set", "materials.matte.shader=plain_green"
    assert run("render", "a.test", *options).status == 0
    assert picture("a.png")[3, 4].tolist() == [0, 255, 0]


@pytest.mark.parametrize(
    "command", [["render", "-o", "earth.png"], ["sweep", "--orbit", 2, "-o", "earth.png"]]
)
def test_a_scene_is_not_drawn_over_its_own_texture(run, command):
    Image.new("RGB", (2, 2), "blue").save("earth.png")
    relief = rt.Bump(texture=rt.ImageTexture(file="earth.png"))
    rt.save(rt.Scene(objects=[rt.Sphere(material=rt.Material(bump=relief))]), "earth.toml")
    status, _, err = run(*command, "earth.toml")
    assert (status, picture("earth.png").shape) == (2, (2, 2, 3))
    assert "textures" in err


def test_a_write_protected_picture_is_kept(run, monkeypatch):
    Path("kept.png").write_text("old")
    # Root may write anything, so a file's mode would not do.
    monkeypatch.setattr(os, "access", lambda path, mode: (str(path), mode) != ("kept.png", os.W_OK))
    assert run("render", "default", "-o", "kept.png") == (2, "", "kept.png: is write-protected\n")
    assert Path("kept.png").read_text() == "old"


def test_a_users_file_that_exits_is_named_with_its_line(run):
    Path("mine.py").write_text("import sys\nsys.exit(0)")
    assert run("check", "mine.py") == (2, "", "mine.py, line 2: SystemExit: 0\n")


def test_a_users_file_that_is_not_python_is_named_with_its_line(run):
    Path("mine.cpp").write_text("\nint main() {}")
    assert run("check", "mine.cpp").err.startswith("mine.cpp, line 2: is not valid Python")


def test_a_mistake_with_nothing_to_act_on_is_pointed_out(run):
    mistakes = "--mistake", "inverted-ior", "--mistake", "FOV-axis"
    status, _, err = run("inspect", "probe-1-camera", 1, 1, *mistakes)
    assert (status, "inverted-ior has no effect" in err, "fov" in err) == (0, True, False)


def test_running_out_of_memory_is_one_message(run, monkeypatch):
    def exhaust(*_, **__):
        raise MemoryError

    monkeypatch.setattr("rt_explorer.rendering.render.render", exhaust)
    status, _, err = run("render", "default")
    assert (status, "not enough memory" in err) == (2, True)


def test_a_warning_is_one_plain_line(run):
    Path("a.obj").write_text("mtllib gone.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")
    rt.render("default", 1, 1)  # So that there is no word about compiling.
    status, _, err = run("render", "a.obj", "--size", "8x8")
    assert status == 0
    assert err == 'warning: a.obj: cannot find gone.mtl; a default material is used for "a"\n'


def test_inspect_prints_the_tree_as_one_line_of_json(run):
    status, out, _ = run("inspect", "default", 32, 24, "--size", "64x48", "--json")
    assert (status, out.count("\n")) == (0, 1)
    assert json.loads(out) == rt.inspect("default", 32, 24, 64, 48).to_dict()


def test_inspect_names_what_was_hit(run):
    assert "glass sphere" in run("inspect", "default", 320, 240).out


def test_a_pixel_outside_the_picture_is_bad_input(run):
    status, out, err = run("inspect", "default", 700, 0)
    assert (status, out) == (2, "")
    assert "700" in err


def test_help_is_given_without_its_dashes_too(run):
    assert run("help", "render") == run("render", "--help")
    assert run("help") == run("--help")
