import threading

import numpy as np
import pytest
from PIL import Image

import rt_explorer as rt
from rt_explorer.figures.false_color import paint, value_at
from rt_explorer.inspection.views import TERMS, view_titles
from rt_explorer.rendering.threads import Cancelled
from tests.features.looking import eye_directions
from tests.oracle.random_scenes import random_conventions, random_scene

BALL = rt.Scene(width=41, height=31, objects=[rt.Sphere(center=(0, 0, -4), name="<b>$ball$")])


def varied(seed):
    scene = random_scene(seed, random_conventions(seed), size=(37, 26))
    return scene.set("sampling.samples", 1 + seed % 3)


def test_t_and_normal_of_a_ball_solve_its_quadratic():
    ways = eye_directions(BALL)
    middle = -4 * ways[..., 2]
    with np.errstate(invalid="ignore"):
        t = middle - np.sqrt(middle**2 - 15)
    np.testing.assert_allclose(rt.view(BALL, "t"), t, atol=1e-4)
    np.testing.assert_allclose(rt.view(BALL, "normal"), ways * t[..., None] + (0, 0, 4), atol=1e-4)
    assert np.array_equal(rt.view(BALL, "object"), np.where(np.isnan(t), -1, 0))


@pytest.mark.parametrize("seed", range(8))
def test_the_terms_add_up_to_the_picture_and_the_lights_to_their_terms(seed):
    scene = varied(seed)
    terms = {name: rt.view(scene, name).values for name in TERMS}
    np.testing.assert_allclose(sum(terms.values()), rt.render(scene).linear, atol=1e-5)
    lights = sum(rt.view(scene, f"light:{n}").values for n in range(len(scene.lights)))
    np.testing.assert_allclose(lights, terms["diffuse"] + terms["specular"], atol=1e-5)


@pytest.mark.parametrize("depth", [0, 3])
@pytest.mark.parametrize("preset", ["brown-intersect", "gambetta", "games101", "mit", "challenge"])
def test_the_terms_add_up_under_a_courses_rules(preset, depth):
    scene = rt.load("games101" if depth else "gambetta").replace(width=24, height=18)
    scene = scene.update(
        {"max_depth": depth, "conventions": preset, "conventions.clamping": "pixel"}
    )
    terms = sum(rt.view(scene, name).values for name in TERMS)
    np.testing.assert_allclose(terms, rt.render(scene).linear, atol=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_a_pixel_of_a_view_says_what_its_ray_tree_says(seed):
    scene = random_scene(seed, size=(21, 14))
    names = "rays", "depth", "reflected", "refracted"
    views = {name: rt.view(scene, name).values for name in names}
    for x, y in np.random.default_rng(seed).integers((21, 14), size=(25, 2)):
        tree = rt.inspect(scene, x, y)
        assert views["rays"][y, x] == len(tree.rays)
        assert views["depth"][y, x] == max(ray.depth for ray in tree.rays if ray.kind != "shadow")
        for name, kind in ("reflected", "reflection"), ("refracted", "refraction"):
            child = tree.root.child(kind)
            expected = np.multiply(child.weight, child.color) if child else 0
            np.testing.assert_allclose(views[name][y, x], expected, atol=1e-5)


def test_cost_without_an_accelerator_is_a_test_of_every_shape():
    balls = [rt.Sphere(center=(x, 0, -9), radius=0.4) for x in range(-3, 4)]
    scene = rt.Scene(width=20, height=9, objects=balls, accelerator="none")
    assert (rt.view(scene, "cost").values == len(balls) + 1).all()  # And of the box around all.


def test_the_shadow_of_a_ball_under_the_sun_is_its_own_disc():
    scene = rt.Scene(
        width=41,
        height=41,
        camera=rt.Camera(position=(0, 4, 0), look_at=(0, 0, 0), up=(0, 0, -1)),
        lights=[rt.DirectionalLight(toward=(0, 1, 0)), rt.PointLight(position=(0, 1, 0))],
        objects=[rt.Plane(), rt.Sphere(center=(0, 9, 0))],
    )
    ways = eye_directions(scene)
    is_under = np.hypot(ways[..., 0], ways[..., 2]) * 4 / -ways[..., 1] < 1
    assert np.array_equal(rt.view(scene, "shadow:0"), is_under)
    assert np.array_equal(rt.view(scene, "shadow"), is_under / 2)


def test_threads_change_nothing():
    scene = rt.load("deep-glass").replace(width=50, height=38)
    expected = rt.view(scene, "refracted", threads=1).values
    assert np.array_equal(rt.view(scene, "refracted", threads=3).values, expected)


def test_the_first_hit_is_not_a_surface_that_rays_skip():
    air = rt.Material(transmit=1, ior=1)
    bubbles = [rt.Sphere(center=(x, 0, -2), radius=0.6, material=air) for x in (-0.2, 0.2)]
    seen = BALL.replace(objects=[*BALL.objects, *bubbles])
    for name in "t", "normal", "uv", "object", "ambient", "background":
        np.testing.assert_allclose(rt.view(seen, name), rt.view(BALL, name), atol=1e-3)


@pytest.mark.parametrize("name", ["iced-water", "under-water"])
@pytest.mark.parametrize("projection", ["perspective", "fisheye"])
def test_the_terms_add_up_where_solids_overlap_and_pixels_have_no_ray(name, projection):
    scene = rt.load(name).update({"width": 64, "height": 48, "sampling.samples": 1})
    scene = scene.set("camera.projection", projection)
    terms = sum(rt.view(scene, name).values for name in TERMS)
    np.testing.assert_allclose(terms, rt.render(scene).linear, atol=1e-5)


def test_paths_split_into_terms_where_diffuse_bounces_do_not_count_as_depth():
    changes = {"width": 32, "height": 24, "sampling.samples": 2, "integrator": "path"}
    scene = rt.load("cornell-box").update({**changes, "conventions.diffuse_bounces": 2})
    terms = sum(rt.view(scene, name).values for name in (*TERMS, "scattered"))
    np.testing.assert_allclose(terms, rt.render(scene).linear, atol=1e-4)
    assert rt.view(scene, "indirect").values.mean() > 0.01


def test_a_coarse_view_looks_through_the_middle_of_each_block():
    whole = rt.view(BALL, "t", 45, 33).values
    np.testing.assert_array_equal(rt.view(BALL, "t", 45, 33, block=3).values, whole[1::3, 1::3])


def test_a_cancelled_view_leaves_no_thread():
    cancel, before = threading.Event(), threading.active_count()
    with pytest.raises(Cancelled):
        rt.view("deep-glass", "rays", samples=4096, progress=lambda _: cancel.set(), cancel=cancel)
    assert threading.active_count() == before


@pytest.mark.parametrize("scene", [rt.Scene(), BALL, rt.load("default")], ids=range(3))
def test_every_view_has_colors_and_a_legend(scene):
    for name, title in view_titles(scene).items():
        view = rt.view(scene, name, 9, 7)
        assert view.rgb.shape == (7, 9, 3) and view.rgb.dtype == np.uint8
        assert title in view._repr_html_() and title in str(paint(view).legend)
        assert value_at(view, 4, 3)


def test_a_normal_toward_the_camera_has_the_legends_color_for_z():
    rgb, legend = paint(rt.view(BALL, "normal"))
    assert tuple(rgb[15, 20]) == (128, 128, 255) and ("#8080ff", "+z") in legend.swatches


def test_the_legend_says_where_distances_run_off_its_scale():
    floor = rt.Scene(camera=rt.Camera(position=(0, 1, 0)), objects=[rt.Plane()])
    assert "over" in str(paint(rt.view(floor, "t", 200, 200)).legend)
    assert "over" not in str(paint(rt.view(BALL, "t")).legend)


def test_views_save_as_numbers_pictures_and_figures_with_names_kept_as_text(tmp_path):
    view = rt.view(BALL, "object")
    for suffix in "npy", "png", "svg":
        view.save(tmp_path / f"view.{suffix}")
    assert np.array_equal(np.load(tmp_path / "view.npy"), view.values)
    assert np.array_equal(Image.open(tmp_path / "view.png"), view.rgb)
    assert "$ball$" in (tmp_path / "view.svg").read_text(encoding="utf-8")
    assert "&lt;b&gt;$ball$" in view._repr_html_()


@pytest.mark.parametrize(
    ("name", "message"),
    [("normals", 'did you mean "normal"'), ("light:9", "unknown light"), ("t:0", "take a light")],
)
def test_a_wrong_name_is_refused(name, message):
    with pytest.raises(rt.SceneError, match=message):
        rt.view("default", name)
