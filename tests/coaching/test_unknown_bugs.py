"""A diagnosis is right or silent, also on bugs that the catalogue does not have."""

import numpy as np
import pytest
from PIL import Image

import rt_explorer as rt
from tests.oracle import plain_tracer
from tests.oracle.mutation import with_bug
from tests.oracle.random_scenes import plain_scene

SIZE = 96, 72


def probe(name):
    return rt.load(f"probe-{name}").replace(width=SIZE[0], height=SIZE[1])


def diagnosed(name, *changes):
    return rt.diagnose(f"probe-{name}", with_bug(*changes)(probe(name)))


def test_any_hit_blocks_the_light():
    found = diagnosed("4-shadows", ("return t < distance", "return t < np.inf"))
    assert [(each.id, each.same_picture) for each in found.findings] == [("shadow-past-light", ())]


def test_half_of_b_with_4ac_means_that_spheres_are_never_hit():
    found = diagnosed("1-camera", ("b = 2 * dot(", "b = dot("))
    assert [each.title for each in found.findings] == [
        "One kind of shape is never hit (curved shapes)"
    ]


def test_a_normal_with_misplaced_brackets_is_traced_to_the_normals_of_spheres():
    found = diagnosed("2-diffuse", ("- center) / radius", "- center / radius)"))
    assert found.findings == ()
    assert "the normals of spheres" in found.remainder
    assert "rt-explorer test" in found.advice


@pytest.mark.parametrize("name", ["1-camera", "4-shadows"])
def test_r_in_place_of_its_square_is_traced_to_the_outlines_of_spheres(name):
    found = diagnosed(name, ("radius * radius", "radius"))
    assert (found.findings, found.stage, found.rest.kind) == ((), "geometry", "spheres")
    assert "sphere" in found.scene.placed[found.inspect().root.hit.object].label


def test_a_triangle_that_reads_the_direction_for_the_origin_is_blamed_alone():
    by_its_plane = """n = np.cross(first, second)
    t = dot(a - direction, n) / dot(direction, n)
    p = origin + t * direction - a
    u, v = dot(np.cross(p, second), n) / dot(n, n), dot(np.cross(first, p), n) / dot(n, n)"""
    found = diagnosed("1-camera", ("t = dot(second, along) / determinant", by_its_plane))
    assert (found.findings, list(found.rest.objects)) == ((), ["triangle"])


def test_a_normal_that_is_faced_in_the_wrong_space_shows_in_a_probe():
    faced = "np.where(dot(normal, direction) < 0, normal, -normal) @ inverse"
    found = diagnosed(
        "7-transforms",
        ("normal @ inverse", faced),
        ("np.where(entering, outward, -outward)", "outward"),
    )
    assert (found.mistakes, next(iter(found.rest.objects))) == ([], "egg")
    assert found.differing_pixels > 20 * found.max_pixels


def test_a_dark_picture_gets_suspects_but_no_name():
    found = diagnosed("3-highlights", ("(cosine > 0) & ~is_blocked", "(cosine > 9) & ~is_blocked"))
    assert found.mistakes == []
    assert "as if no light reached them" in found.remainder
    assert {"hit-behind-ray", "far-root-chosen"} <= set(found.suspects.ids)
    assert rt.MISTAKES["far-root-chosen"].mend in found.remainder


def test_mistakes_that_look_alike_come_with_their_mends_and_a_probe_that_separates_them():
    scene = rt.load("probe-5-mirrors").replace(width=96, height=72, max_depth=1)
    (finding,) = rt.diagnose(scene, plain_tracer.render(scene.replace(max_depth=0))).findings
    assert (finding.id, finding.same_picture) == ("no-reflections", ("depth-too-shallow",))
    assert rt.MISTAKES["depth-too-shallow"].mend in finding.proof
    assert "render the scene probe-5-mirrors" in finding.proof


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("2-diffuse", ("* cosine\n", "* cosine * cosine\n")),
        ("6-glass", ("ratio * ratio * (", "ratio * (")),
    ],
)
def test_an_unknown_bug_brings_no_claim_about_rounding(name, change):
    found = diagnosed(name, change)
    assert (found.findings, "rounding" in found.choices) == ((), False)


def test_findings_that_undo_each_other_are_not_named():
    assert diagnosed("3-highlights", ("direction - 2 * dot", "direction - 4 * dot")).findings == ()


def test_a_fitted_view_takes_the_place_of_mistakes_that_scale_it():
    found = diagnosed("1-camera", ("half_width * height /", "half_width + height /"))
    assert found.summary == "fitted view"


@pytest.mark.parametrize("seed", range(4))
def test_a_wrong_normal_brings_no_extra_name_where_self_hits_are_avoided_by_t(seed):
    scene = plain_scene(seed, SIZE)
    found = rt.diagnose(scene, with_bug(("normal @ inverse", "normal"))(scene))
    assert found.mistakes == ["object-space-normal"]


@pytest.mark.parametrize(
    ("drawn", "asked"), [("2-diffuse", "3-highlights"), ("4-shadows", "5-mirrors")]
)
def test_the_previous_probes_picture_is_recognized(drawn, asked):
    found = rt.diagnose(f"probe-{asked}", plain_tracer.render(probe(drawn)))
    assert (found.matches, found.other_scene, found.findings) == (False, True, ())
    assert f"another scene: probe-{drawn}" in str(found)


def test_a_picture_in_a_window_is_called_a_screenshot():
    window = np.pad(plain_tracer.render(probe("4-shadows")), [(12, 2), (2, 2), (0, 0)])
    window[:10] = 230
    window[3:7, 88:96] = 200, 0, 0
    found = rt.diagnose("probe-4-shadows", window)
    assert (found.matches, found.findings) == (False, ())
    assert "a screenshot: the scene fills 96 × 72 pixels" in str(found)


@pytest.mark.parametrize("how", ["NEAREST", "BICUBIC", "LANCZOS"])
@pytest.mark.parametrize("size", [(192, 144), (130, 98)])
def test_an_enlarged_picture_is_called_resized(how, size):
    scene = probe("4-shadows")
    enlarged = Image.fromarray(plain_tracer.render(scene)).resize(size, Image.Resampling[how])
    found = rt.diagnose(scene, enlarged)
    assert found.findings == ()
    assert "resized from 96 × 72" in str(found)


@pytest.mark.parametrize("preset", ["uiuc", "mit", "gambetta", "tinyraytracer"])
def test_a_ray_in_the_wrong_place_of_its_pixel_is_named_under_any_courses_rules(preset):
    scene = probe("5-mirrors").replace(conventions=preset)
    picture = rt.render(rt.with_mistakes(scene, "pixel-corner"))
    assert rt.diagnose(scene, picture).mistakes == ["pixel-corner"]


def test_an_offset_that_all_rays_share_is_named():
    picture = rt.render(rt.load("probe-6-glass").set("conventions.normal_offset", 0.02), 160)
    assert rt.diagnose("probe-6-glass", picture).mistakes == ["shadow-offset-too-large"]


def test_rays_that_lie_on_an_edge_may_fall_on_either_side_of_it():
    def wall(edge):
        triangle = rt.Triangle(a=(edge, -9, -2), b=(9, 0, -2), c=(edge, 9, -2))
        glowing = triangle.replace(material=rt.Material(emission=1))
        return rt.Scene(width=81, height=60, objects=[glowing], conventions="default")

    for edge in -1e-5, 1e-5:
        assert rt.diagnose(wall(0), plain_tracer.render(wall(edge))).differing_pixels == 0
    assert not rt.diagnose(wall(0), plain_tracer.render(wall(0.03))).matches


def test_alpha_shows_black_spheres_on_a_transparent_ground():
    ball = rt.Sphere(center=(0, 0, -4), material=rt.Material(diffuse=0))
    empty = rt.Scene(width=48, height=36, background=0)
    scene = empty.replace(objects=[ball])
    picture = np.zeros((36, 48, 4), np.uint8)
    picture[..., 3] = 255 - plain_tracer.render(scene.replace(background=1)).max(axis=2)
    assert rt.diagnose(scene, picture).matches
    assert not rt.diagnose(empty, picture).matches
    assert not rt.diagnose(scene, picture * 0).matches
