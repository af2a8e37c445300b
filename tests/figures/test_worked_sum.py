import html
import re
from pathlib import Path

import numpy as np
import pytest

import rt_explorer as rt
from rt_explorer.figures.drawing.style import HIGHLIGHT
from rt_explorer.figures.worked.board import board, output
from rt_explorer.figures.worked.shares import shares
from rt_explorer.figures.worked.steps import Step
from tests.figures.arithmetic import comes_to
from tests.figures.scenes import (
    GLASS,
    ball,
    deep_glass,
    glass_at,
    one_shape,
    some_trees,
    with_course_rules,
    with_every_feature,
)
from tests.figures.test_panels import marks

SEEDS = range(40)
# Sums of float32 terms, taken in another order.
CLOSE = {"rtol": 1e-5, "atol": 1e-5}


def steps(tree, ray=0):
    return [line for part in board(tree, ray) for line in part.lines if isinstance(line, Step)]


def results(tree, ray=0):
    return {step.name: step.value for step in steps(tree, ray)}


def middle(scene):
    return rt.inspect(scene, 50, 50)


def assert_adds_up(tree, pixel):
    assert np.allclose(tree.root.color, pixel, **CLOSE)
    assert np.allclose(sum(np.array(each.color) for each in shares(tree)), pixel, **CLOSE)


def assert_every_line_works_out(tree):
    for ray in tree.rays[:: 1 + len(tree.rays) // 6]:
        for step in steps(tree, ray.number):
            assert not step.numbers or comes_to(step.numbers, step.value), (tree, ray, step)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_tree_and_its_shares_come_to_the_pixel_under_any_features_and_conventions(seed):
    scene = with_every_feature(seed)
    frame = rt.render(scene)
    for tree in some_trees(scene, seed, 12):
        assert tree.color == tuple(frame.linear[tree.y, tree.x])
        assert tree.rgb == tuple(frame.rgb[tree.y, tree.x])
        assert_adds_up(tree, frame.linear[tree.y, tree.x])


@pytest.mark.parametrize("seed", SEEDS)
def test_every_line_of_numbers_works_out_to_the_result_beside_it(seed):
    for tree in some_trees(with_every_feature(seed), seed, 4):
        assert_every_line_works_out(tree)


@pytest.mark.parametrize("preset", rt.PRESETS)
def test_the_sum_is_true_under_each_preset(preset):
    scene = rt.load("default").replace(conventions=preset, width=32, height=24)
    tree = rt.inspect(scene, 17, 13)
    assert_adds_up(tree, rt.render(scene).linear[13, 17])
    assert_every_line_works_out(tree)


@pytest.mark.parametrize("seed", range(24))
def test_the_sum_is_true_under_any_course_rules_and_camera(seed):
    scene = with_course_rules(seed)
    frame = rt.render(scene)
    for tree in some_trees(scene, seed, 5):
        assert tree.rgb == tuple(frame.rgb[tree.y, tree.x])
        assert_adds_up(tree, frame.linear[tree.y, tree.x])
        assert_every_line_works_out(tree)
        assert all(comes_to(step.numbers, step.value) for step in list(output(tree))[:-1])


def test_the_calculator_that_checks_the_lines_notices_a_wrong_one():
    assert comes_to("2 × (1, 0, 0)·(0.5, 1, −1) − (−3)²", -8)
    assert not comes_to("2 × (1, 0, 0)·(0.5, 1, −1) − (−3)²", -8.03)
    assert not comes_to("0.5 × (0.2, 0.4, 0.6)", (0.1, 0.2, 0.301))


@pytest.mark.parametrize("seed", range(6))
def test_the_trees_of_all_samples_average_to_the_pixel(seed):
    pattern = ("grid", "jittered", "low-discrepancy")[seed % 3]
    scene = with_every_feature(seed).update({"sampling.samples": 4, "sampling.pattern": pattern})
    trees = [rt.inspect(scene, 8, 7, sample=sample) for sample in range(4)]
    mean = np.mean([tree.color for tree in trees], axis=0)
    assert np.allclose(mean, rt.render(scene).linear[7, 8], **CLOSE)
    assert_every_line_works_out(trees[3])
    assert "sample 3 alone" in repr(trees[3].explain())


def test_thousands_of_shares_still_add_up():
    scene = deep_glass().replace(width=16, height=12)
    tree = rt.inspect(scene, 8, 6)
    assert len(tree.rays) > 1000
    assert_adds_up(tree, rt.render(scene).linear[6, 8])


def test_each_topic_opens_to_the_installed_source_of_its_kernels():
    page = html.unescape(middle(ball(GLASS)).explain().html)
    shown = re.findall(r"(rt_explorer/\S+), line (\d+)</div>\s*<pre>(.*?)</pre>", page, re.DOTALL)
    for file, line, text in shown:
        lines = (Path(rt.__file__).parents[1] / file).read_text(encoding="utf-8").splitlines(True)
        assert "".join(lines[int(line) - 1 :]).startswith(text)
    names = set(re.findall(r"def (\w+)", page))
    assert {"through_pinhole", "solve_sphere", "phong_terms", "refract", "trace"} <= names
    assert "hit_triangle" not in names
    assert all(topic.kernels for topic in board(middle(ball(GLASS))))


def test_a_unit_ball_four_away_has_roots_three_and_five():
    found = results(middle(ball()))
    expected = {"A": 1, "B": -8, "C": 15, "Δ": 4, "t₁": 3, "t₂": 5, "t": 3, "N·L": 0.5**0.5}
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-5)
    assert found["color"] == pytest.approx([0.1 + 0.5 * 0.5**0.5] * 3, rel=1e-5)


def test_a_stretched_ball_is_solved_in_its_own_space_with_the_same_t():
    found = results(middle(one_shape(rt.Ellipsoid(center=(0, 0, -6), radii=(1, 1, 2)))))
    assert found["o′"] == pytest.approx((0, 0, 3))
    assert found["d′"] == pytest.approx((0, 0, -0.5))
    assert [found[name] for name in ("A", "B", "C", "t")] == pytest.approx([0.25, -3, 8, 4])


def test_a_triangle_shows_its_barycentric_coordinates():
    tree = middle(one_shape(rt.Triangle(a=(-1, -1, -2), b=(3, -1, -2), c=(-1, 1, -2))))
    assert results(tree)["(α, β, γ)"] == pytest.approx((0.25, 0.25, 0.5))


def test_the_way_to_a_light_is_worked_out_from_its_place():
    found = results(middle(ball(lights=[rt.PointLight(position=(0, 3, 1))])))
    assert (found["r"], *found["L"]) == pytest.approx((5, 0, 0.6, 0.8))


def test_glass_bends_thirty_degrees_to_nineteen_and_a_half():
    found = results(middle(glass_at(30)))
    assert (found["θ₁"], found["θ₂"]) == pytest.approx((30, 19.4712), abs=1e-3)


def test_past_the_critical_angle_the_sine_is_above_one():
    tree = middle(glass_at(60, inside=True))
    found = results(tree)
    assert (found["θc"], found["sin θ₂"]) == pytest.approx((41.8103, 1.299), abs=1e-3)
    assert found["k reflected"] == pytest.approx([0.9] * 3)


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        (rt.Scene(width=101, height=101), "hits nothing"),
        (ball(), "neither a mirror nor transparent"),
        (ball(GLASS, max_depth=0), "depth limit"),
        (ball(GLASS, conventions=rt.Conventions(weight_cutoff=0.9)), "add too little"),
        (
            glass_at(60, inside=True).update(
                {"materials.glass.mirror": 0, "conventions.total_internal_reflection": "lost"}
            ),
            "total internal reflection",
        ),
    ],
)
def test_a_leaf_says_why_it_ended(scene, words):
    ending = [line for line in repr(middle(scene).explain()).splitlines() if "ends here" in line]
    assert len(ending) == 1
    assert words in ending[0]


def test_a_shader_takes_the_place_of_the_matte_term_and_the_highlight():
    @rt.shader
    def flat_orange(hit):
        return 0.5, 0.25, 0.0

    tree = middle(ball(rt.Material(shader=flat_orange)))
    assert results(tree)["shaded"] == pytest.approx((0.5, 0.25, 0))
    assert "diffuse term" not in results(tree)
    assert [share.source for share in shares(tree)] == ["sun on ball, shaded"]


def test_a_shader_that_is_not_defined_is_worked_out_as_phong():
    with pytest.warns(rt.SceneWarning):
        tree = middle(ball(rt.Material(diffuse=0.5, shader="never_defined")))
    assert results(tree)["diffuse term"] == pytest.approx([0.5**1.5] * 3)


def test_a_skipped_boundary_is_explained_and_keeps_a_column_of_its_own():
    balls = [rt.Sphere(name="ball", center=(0, 0, z), material=GLASS) for z in (-4, -5)]
    tree = middle(ball().replace(objects=balls))
    inner = tree.root.child("refraction")
    assert "skipped: there is glass on both sides" in str(tree)
    assert [topic.title for topic in board(tree, inner.number)][1:3] == ["Hit: ball", "Skipped"]
    assert_every_line_works_out(tree)
    panel = tree.figure("tree", inner.child("refraction").number)
    (edge,) = marks(panel, HIGHLIGHT)
    assert edge[-1, 0] > edge[0, 0] + 10


def test_a_thin_sheet_has_no_snells_law():
    pane = rt.Triangle(a=(-3, -1, -2), b=(3, -1, -3), c=(0, 3, -2))
    tree = middle(one_shape(pane, GLASS.replace(fresnel=True)))
    assert "θ₂" not in results(tree) and "2F₁ / (1 + F₁)" in repr(tree.explain())
    assert_every_line_works_out(tree)


def test_a_hit_in_a_bite_out_of_a_csg_has_the_normal_turned():
    bitten = rt.CSG(objects=[rt.Box(center=(0, 0, -5), size=2), rt.Sphere(center=(0, 0, -4))])
    tree = middle(one_shape(bitten))
    assert (results(tree)["t"], *results(tree)["N"]) == pytest.approx((5, 0, 0, 1), abs=1e-5)
    assert "N = −normalize" in repr(tree.explain())
    assert_every_line_works_out(tree)


def test_a_ray_that_sees_a_light_ends_at_it_and_names_it():
    bulb = rt.SphereLight(name="bulb", position=(0, 0, -2), radius=0.5, visible=True)
    tree = middle(ball(lights=[bulb]))
    assert tree.root.length == pytest.approx(1.5)
    assert "eye → sees bulb" in str(tree)
    assert [share.source for share in shares(tree)] == ["bulb"]
    assert "background" not in repr(tree.explain())
    assert rt.section(tree.scene, beam=0.01, rays=3).paths.t == pytest.approx(1.5, abs=1e-3)


def test_a_blocked_light_names_what_blocked_it():
    lid = rt.Sphere(name="lid", center=(0, 2, -1), radius=0.5)
    scene = ball()
    tree = middle(scene.replace(objects=[*scene.objects, lid]))
    assert "blocked by lid" in repr(tree.explain())
    assert "enters lid, which blocks it" in repr(tree.explain(1))


def test_light_is_blocked_by_the_surface_that_takes_the_last_of_it():
    def pane(name, y, transmit):
        return rt.Plane(name=name, point=(0, y, 0), material=rt.Material(transmit=transmit))

    panes = [pane("filter", 2, (1, 0, 0)), pane("window", 3, 1), pane("filter", 4, (0, 1, 0))]
    scene = ball()
    tree = middle(scene.replace(objects=[*scene.objects, *panes]))
    assert "blocked by filter" in repr(tree.explain())
