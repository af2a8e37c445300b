"""Saving over a hand-written file."""

import difflib
import re
import shutil

import pytest

import rt_explorer as rt
from tests.formats import SAMPLES, sample

BEFORE = sample("version-1.toml")


@pytest.fixture
def resave(tmp_path):
    """Saves a changed scene over its file, and returns the file's new text."""
    path = shutil.copytree(SAMPLES, tmp_path / "copy") / "version-1.toml"

    def resave(change):
        scene = rt.load(path)
        scene = change(scene) if callable(change) else scene.update(change)
        rt.save(scene, path)
        assert rt.load(path) == scene
        text = path.read_text()
        assert all(comment in text for comment in re.findall(r"# .*", BEFORE))
        return text

    return resave


def changed_lines(text):
    lines = difflib.ndiff(BEFORE.splitlines(), text.splitlines())
    return [line for line in lines if line[0] in "+-" and line[1:].strip()]


def test_an_unchanged_scene_leaves_the_file_as_it_is(resave):
    assert resave({}) == BEFORE


@pytest.mark.parametrize(
    ("path", "value", "lines"),
    [
        ("materials.glass.ior", 1.5, ["- ior = 1.33  # water", "+ ior = 1.5  # water"]),
        ("materials.glass.shininess", 9, ["+ shininess = 9"]),
        (
            "camera.field_of_view",
            60,
            ["- field_of_view = 90  # wide", "+ field_of_view = 60  # wide"],
        ),
        ("max_depth", 2, ["+ max_depth = 2"]),
        ("objects.1.objects.0.smooth", True, ["+ smooth = true"]),
        ("objects.2.transform", "S 2", ['+ transform = ["S 2 2 2"]']),
        ("materials.door.ior", 1.5, None),
        ("camera.focal_length", 2, None),
        ("camera.position.x", 2, None),
        ("lights.0.azimuth", 10, None),
        ("lights.0.toward", (1, 2, 3), None),
        ("conventions", "cse167", None),
        ("conventions.shadows", "off", None),
        ("background", rt.Gradient(), None),
        ("materials.tiles 2.0.diffuse.first", 0.5, None),
        ("objects.0", rt.Box(), None),
        ("objects.2.objects.0.smooth", False, None),
        ("lights", [], None),
    ],
)
def test_one_change_leaves_the_other_lines_alone(resave, path, value, lines):
    text = resave({path: value})
    assert "diffuse = 0  # none at all" in text
    assert '# The floor\'s pattern.\n[materials."tiles 2.0"]' in text
    assert "# The camp.\n[[objects]]" in text
    assert lines is None or changed_lines(text) == lines


def test_comments_stay_above_their_objects_when_one_is_added(resave):
    text = resave(lambda s: s.replace(objects=[s.objects[0], rt.Box(), *s.objects[1:]]))
    assert '# The camp.\n[[objects]]\ntype = "group"' in text
    assert '# The drop.\n[[objects]]\ntype = "sphere"' in text


def test_the_comments_of_a_removed_object_go_to_the_end(resave):
    text = resave(lambda scene: scene.replace(objects=scene.objects[::2]))
    assert '# The tent, in its own colors.\n[[objects]]\ntype = "mesh"' in text
    assert text.endswith("# The camp.\n")


def test_a_wholly_different_scene_loses_no_comment(resave):
    assert rt.load("default").title in resave(lambda _: rt.load("default"))


def test_a_broken_file_loses_no_comment(write):
    path = write("broken.toml", 'title = "#1"  # my notes\nwidth = = 3')
    rt.save(rt.Scene(), path)
    assert rt.load(path) == rt.Scene()
    assert path.read_text().endswith(":\n# my notes\n")
