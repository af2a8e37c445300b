"""Diagnoses of pictures from the oracle, whose faults are known, and of real students' pictures."""

import csv

import numpy as np
import pytest

import rt_explorer as rt
from tests.oracle import tracer as oracle
from tests.oracle.planting import course_scene, plant
from tests.oracle.random_scenes import random_conventions, random_scene

SIZE = 96, 72


@pytest.fixture(scope="module")
def scene():
    return course_scene(9, SIZE)


@pytest.mark.parametrize(
    "mistakes",
    [
        ["wraparound"],
        ["pixel-corner"],
        ["transform-order"],
        ["object-space-t"],
        ["shadow-acne"],
        ["unnormalized-light"],
        ["reflection-acne"],
        ["unflipped-normal"],
        ["fov-axis", "extra-gamma"],
        ["flipped-vertically", "normal-matrix"],
        ["shadow-acne", "not-nearest-hit"],
        ["swapped-red-blue", "no-shadows", "inverted-ior"],
    ],
    ids="+".join,
)
def test_planted_mistakes_are_named_and_no_others(mistakes):
    scene, picture, _ = plant(mistakes, range(1, 50), SIZE, visible=0.01, noise=1e-9)
    found = rt.diagnose(scene, picture)
    assert sorted(found.mistakes) == sorted(mistakes)
    assert not found.matches
    assert found.unexplained_pixels < found.differing_pixels / 5
    assert found.stage == next(m.stage for m in rt.MISTAKES.values() if m.id in mistakes)


@pytest.mark.parametrize("seed", range(4))
def test_a_right_picture_matches(seed):
    scene = random_scene(seed, random_conventions(seed), SIZE)
    found = rt.diagnose(scene, oracle.render(scene)).to_dict()
    assert (found["matches"], found["mistakes"], found["stage"]) == (True, [], None)


def test_an_anti_aliased_picture_matches(scene):
    assert rt.diagnose(scene, oracle.render(scene, samples=4)).matches


def test_anti_aliasing_hides_no_mistake(scene):
    for name in "no-highlights", "pixel-corner":
        assert rt.diagnose(scene, oracle.render(scene, [name], samples=4)).mistakes == [name]


def test_soft_shadows_match_however_noisy_but_hard_ones_do_not(scene):
    lamp = rt.RectangleLight(position=(1, 5, 2), across=(3, 0, 0), along=(0, 0, 3))
    soft = scene.replace(lights=[lamp])
    assert rt.diagnose(soft, oracle.render(soft)).matches
    hard = scene.replace(lights=[rt.PointLight(position=lamp.position)])
    assert rt.diagnose(soft, oracle.render(hard)).mistakes == ["hard-shadows"]


def test_conventions_are_choices_only_where_the_scene_states_none(scene):
    rules = {"highlight": "blinn", "reflections": "added"}
    picture = oracle.render(scene.replace(conventions=rt.Conventions(**rules)))
    found = rt.diagnose(scene.replace(conventions=rt.Conventions()), picture)
    assert (found.matches, found.mistakes, found.choices) == (True, [], rules)
    found = rt.diagnose(scene.replace(conventions="default"), picture)
    assert sorted(found.mistakes) == ["highlight-model", "mirror-added-not-mixed"]


def with_materials(scene, change):
    return scene.replace(materials={name: change(each) for name, each in scene.materials.items()})


def test_threads_do_not_change_the_diagnosis_of_a_large_scene(scene, monkeypatch):
    monkeypatch.setattr("rt_explorer.coaching.diagnosis.sample.WORTH_THREADS", 0)
    picture = oracle.render(scene, ["no-shadows"])
    alone, together = (rt.diagnose(scene, picture, threads=count) for count in (1, 3))
    assert together.findings == alone.findings
    assert together.mistakes == ["no-shadows"]


def test_a_gain_is_fitted_and_named_as_no_mistake(scene):
    dim = with_materials(scene, lambda old: old.replace(diffuse=np.divide(old.diffuse, np.pi)))
    found = rt.diagnose(scene, oracle.render(dim)).to_dict()
    assert found["mistakes"] == []
    assert found["fits"] == {"diffuse": [pytest.approx(1 / np.pi, abs=0.01)]}


def test_a_zoom_is_fitted(scene):
    wide = scene.set("camera.focal_length", scene.camera.focal_length / 1.17)
    found = rt.diagnose(scene, oracle.render(wide)).to_dict()
    assert found["fits"] == {"view": pytest.approx([1.17, 1.17], abs=0.005)}
    assert found["stage"] == "camera"


def test_a_row_that_is_off_by_one_is_fitted(scene):
    found = rt.diagnose(scene, np.roll(oracle.render(scene), (2, -1), axis=(0, 1))).to_dict()
    assert found["fits"] == {"pixel-corner": [1, -2]}


def test_an_unknown_fault_is_located_and_not_named():
    mirror = rt.Material(mirror=(0.6, 0.3, 0.1))
    scene = rt.Scene(
        width=96,
        height=72,
        conventions="additive",
        background=(0.2, 0.3, 0.5),
        lights=[rt.DirectionalLight(strength=0.5)],
        objects=[
            rt.Plane(point=(0, -1, 0)),
            rt.Sphere(center=(-1.2, 0, -5)),
            rt.Sphere(name="egg", material=mirror, transform="T 1.2 0 -5; S 0.7 1 0.7"),
        ],
    )
    picture = oracle.render(scene.set("materials.mirror.mirror", (0.1, 0.6, 0.3)))
    found = rt.diagnose(scene, picture)
    assert (found.findings, found.stage, found.rest.term) == ((), "mirrors", "reflection")
    assert list(found.rest.objects) == ["egg"]
    assert "scaled spheres" in found.remainder
    assert found.inspect().root.hit.object == 2


def without_its_third_object(scene):
    return scene.replace(objects=scene.objects[:2] + scene.objects[3:])


@pytest.mark.parametrize("seed", [52021, 63039])
def test_a_forgotten_object_is_named_in_place_of_a_mistake_that_imitates_it(seed):
    scene = course_scene(seed, (160, 120))
    found = rt.diagnose(scene, oracle.render(without_its_third_object(scene)))
    assert (found.summary, found.stage, found.rest) == ("omission", "geometry", None)
    assert found.findings[0].title.endswith(" 2 is not drawn")


def test_a_mistake_that_only_removes_one_object_is_named_with_that_doubt():
    floor = rt.Triangle(a=(-9, -1, 0), b=(9, -1, 0), c=(0, -1, -20))
    ball = rt.Sphere(name="the ball", center=(0, 0, -5))
    scene = rt.Scene(width=96, height=72, lights=[rt.DirectionalLight()], objects=[floor, ball])
    found = rt.diagnose(scene, oracle.render(scene.replace(objects=[floor])))
    assert found.mistakes == ["shapes-missing"]
    assert "the ball is not drawn" in found.notes[0]


@pytest.mark.parametrize("other", [2, 5])
def test_another_scene_is_said_to_be_one(scene, other):
    found = rt.diagnose(scene, oracle.render(course_scene(other, SIZE)))
    assert (found.other_scene, found.findings) == (True, ())


def test_a_black_picture_gets_no_guess(scene):
    found = rt.diagnose(scene, np.zeros((72, 96, 3)))
    assert (found.matches, found.mistakes) == (False, [])
    assert "Every pixel is (0, 0, 0)" in str(found)


def test_a_half_built_tracer_is_judged_by_what_it_has(scene):
    matte = with_materials(scene, lambda old: old.replace(mirror=0, transmit=0))
    picture = oracle.render(matte, ["no-shadows"])
    assert rt.diagnose(scene, picture, upto="specular").matches
    assert rt.diagnose(scene, picture, upto="shadows").mistakes == ["no-shadows"]


def test_silhouettes_may_have_any_flat_colors(scene):
    red = rt.Material(emission=(1, 0, 0))
    flat = with_materials(scene, lambda _: red).replace(lights=[], background=(0, 0, 0))
    assert rt.diagnose(scene, oracle.render(flat), upto="silhouettes").matches
    flipped = oracle.render(flat, ["flipped-vertically"])
    assert rt.diagnose(scene, flipped, upto="silhouettes").mistakes == ["flipped-vertically"]
    assert not rt.diagnose(scene, flipped * 0, upto="silhouettes").matches
    assert "--upto silhouettes" in str(rt.diagnose(scene, oracle.render(flat)))


@pytest.mark.parametrize(
    ("claimed", "reached"),
    [("silhouettes", "diffuse"), ("diffuse", "shadows"), ("shadows", "mirrors")],
)
def test_a_tracer_that_is_past_its_stage_is_told_so_and_not_blamed(claimed, reached):
    scene = rt.load("default").replace(width=96, height=72, conventions="default")
    found = rt.diagnose(scene, rt.render(rt.upto(scene, reached), samples=1), upto=claimed)
    assert f"(--upto {reached})" in str(found)
    assert not (found.matches or found.findings or found.rest)


def test_a_wrong_picture_that_was_enlarged_gets_no_guess(scene):
    wrong = oracle.render(scene, ["no-shadows"]).repeat(3, axis=0).repeat(3, axis=1)
    found = rt.diagnose(scene, wrong)
    assert "resized from 96 × 72" in str(found)
    assert not (found.findings or found.rest)


def test_students_pictures_get_the_graders_verdict_and_most_are_explained(data):
    folder = data / "student-pictures"
    explained = 0
    for row in csv.DictReader((folder / "INDEX.tsv").read_text().splitlines(), delimiter="\t"):
        found = rt.diagnose(data / f"cse167/scenes/{row['scene']}.test", folder / row["file"])
        assert found.matches == (row["verdict"] == "correct"), row["file"]
        explained += not found.matches and found.unexplained_pixels <= found.differing_pixels / 5
    assert explained >= 8
