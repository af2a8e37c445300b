"""A mistake, switched on, draws what a tracer with that mistake draws."""

from pathlib import Path

import numpy as np
import pytest

import rt_explorer as rt
from rt_explorer.coaching.diagnosis.acne import specks
from tests.oracle import tracer as oracle
from tests.oracle.planting import course_scene, plant

SIZE = 40, 30
WHITTED = [name for name, each in rt.MISTAKES.items() if each.stage != "paths"]
BY_CHANCE = "shadow-acne", "reflection-acne"


def apart(first, second):
    return int((np.abs(first.astype(int) - second).max(axis=2) > 2).sum())


@pytest.mark.parametrize("name", [each for each in WHITTED if each not in BY_CHANCE])
def test_a_switch_draws_the_oracles_mistaken_picture(name):
    scene, picture, _ = plant([name], range(200), SIZE, visible=0.01)
    switched = rt.render(rt.with_mistakes(scene, name)).rgb
    assert apart(switched, picture) <= apart(rt.render(scene).rgb, picture) / 20


@pytest.mark.parametrize("name", BY_CHANCE)
def test_acne_is_speckled(name):
    clean, spotted = (rt.render(rt.with_mistakes("default", ids), 160).rgb for ids in ([], [name]))
    assert specks(spotted).sum() > specks(clean).sum() + 100


def test_flips_and_swaps_only_move_the_bytes():
    scene = course_scene(1, SIZE)
    ids = ["flipped-vertically", "flipped-horizontally", "swapped-red-blue"]
    right = oracle.render(scene)
    assert apart(rt.render(rt.with_mistakes(scene, ids)).rgb, right[::-1, ::-1, ::-1]) <= 1


def test_the_ray_tree_shows_the_mistaken_rays():
    """A ball of radius 1, four units ahead, has its far side at t = 5."""
    scene = rt.Scene(width=9, height=9, objects=[rt.Sphere(center=(0, 0, -4))])
    assert rt.inspect(rt.with_mistakes(scene, "far-root-chosen"), 4, 4).root.t == pytest.approx(5)


def test_a_scene_without_glass_has_no_glass_mistakes():
    scene = rt.Scene(objects=[rt.Sphere(center=(0, 0, -4))], lights=[rt.DirectionalLight()])
    stages = {rt.MISTAKES[name].stage for name in rt.applicable_mistakes(scene)}
    assert stages == {"output", "camera", "geometry", "shadows", "shading"}
    assert rt.with_mistakes(scene, ["black-tir"]) == scene


def test_a_misspelt_mistake_gets_the_nearest_name():
    with pytest.raises(rt.SceneError, match='did you mean "shadow-acne"'):
        rt.with_mistakes("default", ["shadow-acme"])


def test_mistakes_that_are_not_ids_are_refused():
    with pytest.raises(rt.SceneError, match="expected ids of mistakes"):
        rt.with_mistakes("default", None)


def test_stages_add_one_kind_of_ray_at_a_time():
    def kinds(stage):
        counts = rt.render(rt.upto("default", stage), 64).ray_counts
        return [kind for kind in ("shadow", "reflection", "refraction") if counts[kind]]

    assert [kinds(stage) for stage in rt.STAGES] == [
        *[[]] * 3,
        ["shadow"],
        ["shadow", "reflection"],
        ["shadow", "reflection", "refraction"],
    ]
    assert rt.upto("default", "glass") == rt.load("default")


def test_the_manual_lists_the_whole_catalogue():
    manual = (Path(__file__).parents[2] / "docs" / "mistakes.md").read_text("utf-8")
    rows = [f"**{each.title}** (`{each.id}`). {each.looks} |" for each in rt.MISTAKES.values()]
    assert [row for row in rows if row not in manual] == []


def test_extra_gamma_also_brightens_a_color_given_in_hex():
    scene = rt.Scene(width=2, height=2, background="#404040")
    expected = round(255 * (0x40 / 255) ** (1 / 2.2))
    assert rt.render(rt.with_mistakes(scene, "extra-gamma")).rgb[0, 0, 0] == expected


@pytest.mark.parametrize("mistake", ["shadow-acne", "reflection-acne", "refraction-acne"])
def test_acne_shows_under_a_course_whose_epsilon_would_prevent_it(mistake):
    scene = rt.load("default").replace(width=80, height=60, conventions="mit")
    right, wrong = (rt.render(each).rgb for each in (scene, rt.with_mistakes(scene, [mistake])))
    assert (right != wrong).any(axis=2).sum() > 100
