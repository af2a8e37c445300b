import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import rt_explorer as rt
from tests.oracle.random_scenes import random_conventions, random_scene

VERSION_1 = Path(__file__).with_name("version-1.bookmarks")


def reopened(bookmarks, folder):
    bookmarks.save(folder / "talk.bookmarks")
    return rt.load_bookmarks(folder / "talk.bookmarks")


def test_a_file_of_version_1_opens():
    first, second = opened = rt.load_bookmarks(VERSION_1)
    assert opened.title == "Kept from version 1"
    assert (first.caption, first.chosen_pixels) == ("Two lines,\nand a “quote”.", [(8, 6), (1, 2)])
    assert (first.controls, first.sweep) == (("camera.focal_length",), {"max_depth": (0, 1)})
    assert first.render()[6, 8].tolist() == [255, 102, 0]
    assert second.look == {"view": "normal", "mistakes": ("shadow-acne",), "upto": "shadows"}
    assert second.scene.camera.focal_length == 2
    assert second.scene.materials["canvas"].diffuse == (0, 1, 0)


def test_a_file_saved_on_windows_opens_the_same(tmp_path):
    content = b"\xef\xbb\xbf" + VERSION_1.read_bytes().replace(b"\n", b"\r\n")
    (copy := tmp_path / "TALK.BOOKMARKS").write_bytes(content)
    assert rt.load_bookmarks(copy) == rt.load_bookmarks(VERSION_1)


def test_saving_over_a_file_keeps_each_of_its_comments_once(steps, tmp_path):
    file = tmp_path / "talk.bookmarks"
    file.write_bytes(b"# Ask the class first.\n" + VERSION_1.read_bytes())
    assert reopened(steps, tmp_path) == steps
    once = file.read_text(encoding="utf-8")
    assert once.count("# Ask the class first.") == 1
    steps.save(file)
    assert file.read_text(encoding="utf-8") == once


def test_bookmarks_come_back_as_they_were_saved(steps, tmp_path):
    assert reopened(steps, tmp_path) == steps
    example = rt.load_bookmarks("spheres-to-glass")
    assert reopened(example, tmp_path) == example


@pytest.mark.parametrize(
    "changes",
    [
        {"materials.red.diffuse": rt.Checker(size=2)},
        {"materials.red.bump": rt.Bump(texture=rt.Noise())},
        {"materials.red": rt.Material(shader=rt.Shader(name="toon", parameters={"bands": 3}))},
        {"objects.0": rt.Box(material="red", transform="R 20 0 1 0")},
        {"objects.1.transform": "T 1 0 0; S 2"},
        {"lights": []},
        {"conventions": "cse167"},
        {"camera.focus_distance": 3},
        {"materials": {"red": rt.Material(), "glass": rt.Material(), "red.001": rt.Material()}},
        {"background": rt.ImageTexture(pixels=np.zeros((2, 2, 3), np.uint8))},
    ],
)
def test_any_change_between_steps_is_kept_in_both_directions(scene, changes, tmp_path):
    pair = [rt.Bookmark(name="step", scene=each) for each in (scene, scene.update(changes))]
    for steps in (rt.Bookmarks(pair), rt.Bookmarks(pair[::-1])):
        assert reopened(steps, tmp_path) == steps


def test_unrelated_random_scenes_share_one_file(tmp_path):
    scenes = [random_scene(seed, random_conventions(seed), (16, 12)) for seed in range(8)]
    steps = rt.Bookmarks(rt.Bookmark(name="step", scene=each) for each in scenes)
    assert reopened(steps, tmp_path) == steps


def test_the_file_opens_without_the_meshes_and_images_and_holds_each_once(scene, tmp_path):
    (home := tmp_path / "home").mkdir()
    corners = "".join(f"v {index % 10} {index // 10} -20\n" for index in range(100))
    (home / "patch.obj").write_text(corners + "f 1 10 100\n")
    noise = np.random.default_rng(1).integers(0, 256, (8, 8, 3), np.uint8)
    Image.fromarray(noise).save(home / "sky.png")
    scene = scene.replace(
        objects=[rt.load_mesh(home / "patch.obj", material="red")],
        background=rt.ImageTexture(file=home / "sky.png"),
    )
    scenes = [scene, scene.set("max_depth", 1), scene.set("objects.0.transform", "T -3 0 0")]
    pictures = [rt.render(each).rgb for each in scenes]
    rt.Bookmarks(rt.Bookmark(name="a", scene=each) for each in scenes).save(home / "a.bookmarks")
    moved = shutil.move(home / "a.bookmarks", tmp_path)
    shutil.rmtree(home)

    opened = rt.load_bookmarks(moved)
    assert np.array_equal([step.render() for step in opened], pictures)
    assert Path(moved).read_text().count("png =") == 1
    assert opened[0].scene.objects[0].vertices is opened[2].scene.objects[0].vertices


def test_a_scene_with_its_mistakes_already_made_is_not_saved_without_them(scene, tmp_path):
    wrong = rt.Bookmark(name="Acne", scene=rt.with_mistakes(scene, "shadow-acne"))
    with pytest.raises(rt.SceneError, match="Acne: its scene has mistakes applied"):
        rt.Bookmarks([wrong]).save(tmp_path / "talk.bookmarks")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("version = 1", "version = 3", "upgrade rt-explorer"),
        ("title =", "titel =", 'did you mean "title"'),
        ('name = "Wrong"', "", "bookmark 2: name: is missing"),
        ('"shadow-acne"', '"shadow-acme"', 'bookmark 2: mistakes.0: .* "shadow-acne"'),
        ('view = "normal"', 'view = "normals"', 'bookmark 2: .* "normal"'),
        ("pin = [8, 6]", "pin = [16, 6]", r"bookmark 1: pixel \(16, 6\) is outside"),
        ("pin = [8, 6]", "pin = [8, 6", r"line \d+"),
        ('scene = "camp"', 'scene = "default"', 'bookmark 1: unknown scene "default"'),
        ('["camera.focal_length"]', '["camera.focal"]', "bookmark 1: controls.camera.focal"),
        ("[0, 1] }", "[0, -1] }", "bookmark 1: sweep.max_depth"),
        ("focal_length = 2", "focal_length = 0", "bookmark 2: set.camera.focal_length"),
        ("width = 16", "width = 0", "scenes.camp.width"),
    ],
)
def test_a_fault_is_told_with_its_file_and_place(old, new, complaint, tmp_path):
    text = VERSION_1.read_text(encoding="utf-8").replace(old, new)
    (file := tmp_path / "bad.bookmarks").write_text(text, encoding="utf-8")
    with pytest.raises(rt.SceneError, match=f"bad.bookmarks.*{complaint}"):
        rt.load_bookmarks(file)


def test_pixels_keep_their_place_in_a_larger_picture(scene):
    step = rt.Bookmark(name="a", scene=scene, pin=(32, 24), pixels=[(0, 48)])
    larger = step.carried_to(scene.replace(width=195, height=147))
    assert larger.chosen_pixels == [(97, 73), (1, 145)]


def test_the_example_has_ten_different_pictures_and_its_pins_show_what_captions_say():
    example = rt.load_bookmarks("spheres-to-glass")
    assert (
        len({step.picture(step.scene.replace(width=80, height=60)).tobytes() for step in example})
        == 10
    )
    rays = {
        step.name: rt.inspect(step.traced(step.scene), *step.pin).rays
        for step in example
        if step.pin
    }
    assert len(rays["One ray for each pixel"]) == 1
    assert any(ray.blocked for ray in rays["Shadows"])
    assert sum(ray.kind == "reflection" for ray in rays["Mirrors in mirrors"]) >= 3
    assert {"reflection", "refraction"} <= {ray.kind for ray in rays["Glass"][0].children}


def test_the_handout_command_names_its_page_after_the_file(run, steps):
    steps.save("talk.bookmarks")
    assert run("handout", "talk.bookmarks", "--size", "40x30").status == 0
    page = Path("talk.html").read_text(encoding="utf-8")
    assert page.count("<section") == 4
    assert "Pixel (20, 12) at 40 × 30" in page


def test_a_handout_replaces_an_earlier_one_but_never_the_lecturers_own_page(run):
    Path("default.html").write_text("my slides")
    for _ in range(2):
        assert run("handout", "default", "--size", "8x6").out.startswith("default-2.html")
    assert Path("default.html").read_text() == "my slides"


def test_a_handout_goes_into_the_home_folder_where_the_shell_left_the_tilde(run, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(Path.cwd()))
    assert run("handout", "default", "--size", "8x6", "--output=~/page.html").status == 0
    assert Path("page.html").is_file()


@pytest.mark.parametrize("command", ["handout", "present"])
def test_a_missing_file_is_one_message(run, command):
    assert run(command, "gone.bookmarks") == (2, "", "gone.bookmarks: no such file\n")


def test_one_bookmark_is_not_a_list_of_them(steps):
    with pytest.raises(rt.SceneError, match="should be a list of Bookmarks, not <Bookmark"):
        rt.Bookmarks(steps[0])
