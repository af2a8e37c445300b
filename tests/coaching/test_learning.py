"""Rules are learned from the pictures of an independent tracer."""

import numpy as np
import pytest
from PIL import Image

import rt_explorer as rt
from rt_explorer.cli.app import main
from rt_explorer.coaching.learning import search, space
from rt_explorer.coaching.learning.evidence import Example
from tests.oracle.random_scenes import random_scene
from tests.oracle.tracer import render as independent_render

RULES = rt.Conventions(
    highlight="blinn", reflections="added", pixel_position="corner", gamma=2.2, rounding="floor"
)


def pairs_under(rules, seeds=(1, 2)):
    scenes = [random_scene(seed, rules, course=True) for seed in seeds]
    return [(scene.replace(conventions="nff"), independent_render(scene)) for scene in scenes]


@pytest.fixture(scope="module")
def pairs():
    return pairs_under(RULES)


def test_every_rule_that_changes_a_color_is_searched():
    assert rt.Conventions.model_fields.keys() - space.RULES == {"name", "alpha"}
    assert all(len(space.values_of(name)) > 1 for name in space.RULES)


def test_the_rules_are_found_and_those_without_evidence_are_open(pairs):
    learned = rt.learn_conventions(pairs)
    assert learned.conventions.replace(name="") == RULES
    assert not learned.open_rules.keys() & RULES.stated_fields()
    assert learned.open_rules["texture_seam"] == ["-z", "+x", "-x"]
    assert learned.unexplained_pixels < 5


def test_the_three_numbers_of_a_falloff_are_found():
    floor = rt.Scene(
        width=64,
        height=48,
        conventions=rt.Conventions(falloff=(0.4, 0.13, 0.025), gamma="srgb"),
        camera=rt.Camera(position=(0, 4, 6), look_at=(0, 0, 0)),
        lights=[rt.PointLight(position=(1, 1, 1)), rt.PointLight(position=(-3, 5, -3), color=0.4)],
        objects=[rt.Plane()],
    )
    learned = rt.learn_conventions([(floor, independent_render(floor))]).conventions
    assert (learned.falloff, learned.gamma) == ((0.4, 0.13, 0.025), "srgb")


def test_a_watermark_is_located_and_bends_no_rule(pairs):
    (scene, picture), other = pairs
    marked = picture.copy()
    marked[5:15, 20:50] = 255, 0, 255
    learned = rt.learn_conventions([(scene, marked), other])
    assert learned.conventions.replace(name="") == RULES
    assert "patches in columns 20 to 49 and rows 5 to 14" in str(learned.pictures[0])


def test_a_depth_that_is_counted_from_one_is_reported():
    mirror = rt.Material(ambient=(0.3, 0.1, 0), diffuse=0, mirror=0.6)
    walls = [rt.Plane(point=(0, 0, z), normal=(0, 0, 1), material=mirror) for z in (-1, 1)]
    scenes = [rt.Scene(width=16, height=12, objects=walls, max_depth=depth) for depth in (2, 4)]
    pairs = [(s, independent_render(s.replace(max_depth=s.max_depth - 1))) for s in scenes]
    learned = rt.learn_conventions(pairs)
    assert [each.max_depth for each in learned.pictures] == [1, 3]
    assert not learned.unexplained_pixels


@pytest.mark.parametrize(
    ("given", "message"),
    [([], "at least one"), (["default"], "list of pairs"), ([("default", "gone.png")], "no such")],
)
def test_bad_input_gets_one_message(given, message):
    with pytest.raises(rt.SceneError, match=message):
        rt.learn_conventions(given)


def test_the_command_writes_a_conventions_file_and_never_over_a_scene(pairs, tmp_path, capsys):
    for name, (scene, picture) in zip("ab", pairs, strict=True):
        rt.save(scene, tmp_path / f"{name}.toml")
        Image.fromarray(np.asarray(picture)).save(tmp_path / f"{name}.png")
    (tmp_path / "out").mkdir()
    for output, status in ("a.toml", 2), ("out/course.toml", 0):
        with pytest.raises(SystemExit) as ended:
            main(["learn", str(tmp_path), str(tmp_path), "-o", str(tmp_path / output)])
        assert ended.value.code == status
    assert rt.load(tmp_path / "a.toml") == pairs[0][0]
    assert rt.load_conventions(tmp_path / "out/course.toml") == RULES.replace(name="course")
    assert 'highlight = "blinn"' in capsys.readouterr().out


def test_camera_rules_that_only_helped_under_a_wrong_gamma_are_given_up():
    scene = rt.load("probe-3-highlights").replace(width=48, height=36)
    right = rt.Conventions(gamma=2.2, highlight="blinn")
    picture = independent_render(scene.replace(conventions=right))
    example = Example("picture", scene, picture, np.ones((36, 48), bool), False)
    moved = right.replace(pixel_position="corner", pixel_offset=(0.65, 0.8), view_spans="centers")
    assert search.restarted(search.Fit([example], moved), space.DEFAULTS).rules == right
