"""The files in this folder are from release 0.1.0. Never save them again with a later one."""

import tomllib
from pathlib import Path

import numpy as np
from PIL import Image

import rt_explorer as rt

FOLDER = Path(__file__).parent


def written(name):
    return tomllib.loads((FOLDER / name).read_text(encoding="utf-8"))


def test_a_scene_with_every_field_keeps_them_all():
    expected = written("every-field.toml")
    expected["materials"]["poster"]["diffuse"]["repeat"] = [2, 2]  # It was one number for both.
    saved_again = tomllib.loads(rt.to_toml(rt.load(FOLDER / "every-field.toml")))
    assert saved_again == expected


def test_that_scene_gives_the_releases_picture():
    # Since the release, absorption also dims shadows.
    scene = rt.load(FOLDER / "every-field.toml").set("materials.glass.absorption", 0)
    assert np.array_equal(rt.render(scene).rgb, Image.open(FOLDER / "every-field.png"))


def test_a_conventions_file_gives_the_rules_that_the_release_read_from_it():
    rules = rt.load_conventions(FOLDER / "course.toml")
    assert rules.replace(**written("every-field.toml")["conventions"]) == rules


def test_bookmarks_keep_every_mistake_stage_view_and_figure(tmp_path):
    bookmarks = rt.load_bookmarks(FOLDER / "every-name.bookmarks")
    assert bookmarks[0].scene == rt.load(FOLDER / "every-field.toml")
    bookmarks.save(file := tmp_path / "again.bookmarks")
    assert written(file)["bookmarks"] == written("every-name.bookmarks")["bookmarks"]
