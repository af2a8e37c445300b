"""A tree as text, HTML, JSON and files; folded, over the picture, and beside another."""

import json
import pickle
import shutil
import subprocess
import sys
import threading
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import rt_explorer as rt
from rt_explorer.figures.drawing.style import HIGHLIGHT
from rt_explorer.figures.folding import fold
from rt_explorer.figures.overlay import picture_strokes
from rt_explorer.figures.tree_text import ray_choices
from rt_explorer.inspection.color_curve import color_curve
from rt_explorer.rendering.threads import Cancelled
from tests.figures.scenes import GLASS, ball, deep_glass, one_shape


@pytest.fixture(scope="module")
def tree():
    return rt.inspect(ball(GLASS, max_depth=2, background=0.5), 50, 50)


@pytest.fixture(scope="module")
def deep():
    return rt.inspect(deep_glass(), 330, 250)


def test_text_has_a_line_for_each_ray_in_the_shape_of_the_tree(tree):
    lines = [line[:-24].rstrip() for line in str(tree).splitlines()[2:]]
    assert lines == [
        "0 eye → ball at t = 3, n 1 → 1.5",
        "├─ 1 shadow → sun: lit",
        "├─ 2 reflection → miss",
        "└─ 3 refraction → ball at t = 2, n 1.5 → 1",
        "   ├─ 4 shadow → sun: tinted by ball",
        "   ├─ 5 reflection → ball at t = 2, n 1.5 → 1 (ends: depth limit)",
        "   └─ 6 refraction → miss",
    ]


def test_folding_loses_no_ray_and_no_color(deep):
    folded = fold(deep, rays=20)
    shown = {ray for branch in folded.branches for ray in branch.samples}
    assert len(folded.branches) == 20
    assert len(shown) + folded.hidden_rays == len(deep.rays) > 1000
    assert f"{folded.hidden_rays:,} rays" in folded.note
    own = (
        np.multiply(ray.weight, ray.color)
        - sum(np.multiply(c.weight, c.color) for c in ray.children)
        for ray in shown
    )
    assert sum(own) + folded.hidden_color == pytest.approx(deep.color, abs=1e-5)


def test_a_long_tree_prints_in_a_page_or_two_and_says_what_was_folded(deep):
    lines = str(deep).splitlines()
    assert len(lines) < 110
    assert lines[-1].startswith("Not shown: ")


def test_the_samples_of_an_area_light_are_one_line():
    lamp = rt.SphereLight(name="lamp", position=(0, 3, 3), samples=16)
    lines = str(rt.inspect(ball(lights=[lamp]), 50, 50)).splitlines()
    assert "lamp: 16 of 16 lit" in lines[3]
    assert lines[4:] == ["Not shown: 16 shadow samples"]


def test_a_menu_always_holds_the_selected_ray(deep):
    last = len(deep.rays) - 1
    for selected in last, last // 3:
        assert selected in [number for _, number in ray_choices(deep, selected, rays=10)]


def test_a_ray_over_the_picture_starts_at_its_pixel_and_ends_where_it_is_seen():
    mirror = rt.Plane(point=(0, 0, -4), normal=(1, 0, 1), material=rt.Material(mirror=1))
    wall = rt.Sphere(center=(2, 0, -4), radius=1)
    tree = rt.inspect(rt.Scene(width=101, height=101, objects=[mirror, wall]), 50, 50)
    band, stroke = picture_strokes(tree, selected=1)
    assert stroke.start == pytest.approx((50.5, 50.5), abs=1e-3)
    assert stroke.end == pytest.approx((50.5 + 101 / 4, 50.5), abs=1e-3)
    assert (band.color, band.end) == (HIGHLIGHT, stroke.end)
    assert picture_strokes(tree, upto=1) == []


def test_rays_that_pass_behind_the_camera_are_cut_at_the_edge_of_the_picture():
    walls = [rt.Plane(point=(0, 0, z), normal=(0, 0, -z)) for z in (-3, 3)]
    scene = rt.Scene(objects=[wall.replace(material=rt.Material(mirror=0.9)) for wall in walls])
    strokes = picture_strokes(rt.inspect(scene, 350, 240))
    first = next(stroke for stroke in strokes if stroke.ray == 1)
    assert first.end[0] == pytest.approx(640)


def test_comparing_names_the_first_ray_that_differs():
    scene = ball()
    scene = scene.replace(
        objects=[*scene.objects, rt.Sphere(name="lid", center=(0, 2, -1), radius=0.2)]
    )
    shaded, lit = rt.inspect(scene, 50, 50), rt.inspect(scene, 62, 50)
    page = shaded.compare(lit)
    assert "They first differ at eye → sun. First: blocked by lid. Second: lit." in page.text
    assert "First: blocked by lid" in page.html
    assert "hit the same objects" in lit.compare(lit).text


def test_a_matte_pixel_is_a_straight_line_against_the_strength_of_its_light():
    curve = color_curve(rt.inspect(ball(), 50, 50), "lights.0.strength")
    assert (curve.values[0], curve.values[-1]) == (0, 3)
    assert curve.colors[:, 0] == pytest.approx(0.1 + 0.5**1.5 * np.array(curve.values), abs=1e-5)


def test_a_plot_passes_through_the_color_of_the_trees_own_sample():
    scene = ball().set("sampling.samples", 4)
    trees = [rt.inspect(scene, 60, 50, sample=sample) for sample in (1, 2)]
    plotted = [tuple(color_curve(each, "lights.0.strength", [1]).colors[0]) for each in trees]
    assert plotted == [each.color for each in trees]
    assert plotted[0] != plotted[1]


def test_values_that_the_scene_cannot_take_are_gaps(tree):
    curve = color_curve(tree, "materials.glass.mirror", [0, 0.2, 0.5])
    assert np.isnan(curve.colors[:, 0]).tolist() == [False, False, True]


@pytest.mark.parametrize(
    "path",
    [
        "max_depth",
        "conventions.highlight",
        "conventions.gamma",
        "materials.glass.fresnel",
        "materials.glass.transmit",
        "materials.glass.mirror.r",
        "camera.position.x",
        "camera.focus_distance",
        "lights.0.azimuth",
    ],
)
def test_any_kind_of_parameter_can_be_plotted(tree, path):
    assert {"red", "green", "blue"} <= {label.text for label in tree.plot(path).sheet.labels}


def test_a_plot_can_be_cancelled(tree):
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(Cancelled):
        color_curve(tree, "max_depth", cancel=cancel)


def test_names_stay_text_in_every_kind_of_html():
    name = "<script>alert(1)</script>"
    light = rt.PointLight(name=name, position=(0, 2, 2))
    scene = one_shape(rt.Sphere(name=name, center=(0, 0, -4)), lights=[light], title=name)
    tree = rt.inspect(scene, 50, 50)
    pages = (
        *(each._repr_mimebundle_()["text/html"] for each in (tree, scene)),
        tree.compare(tree).html,
    )
    for html in pages:
        assert "<script" not in html
        assert "&lt;script&gt;" in html


def test_trees_and_scenes_display_themselves(tree):
    assert tree._repr_mimebundle_()["text/html"].count('<img class="rt-on-light"') == 4
    bundle = tree.scene._repr_mimebundle_()
    assert bundle["text/plain"] == "<Scene: 101 × 101, 1 shape, 1 material, 1 light, depth 2>"
    assert "data:image/png" in bundle["text/html"]


def test_a_tree_saves_in_each_format(tree, tmp_path):
    for suffix in "json", "txt", "html", "svg", "PDF", "png":
        tree.save(tmp_path / f"tree.{suffix}", "geometry")
    assert json.loads((tmp_path / "tree.json").read_text()) == tree.to_dict()
    assert "6 refraction → miss" in (tmp_path / "tree.txt").read_text(encoding="utf-8")
    assert "Shares of pixel (50, 50)" in (tmp_path / "tree.html").read_text(encoding="utf-8")
    drawing = ElementTree.parse(tmp_path / "tree.svg")
    assert len(drawing.findall(".//{*}path")) > 20
    assert not drawing.findall(".//{*}image")
    # Browsers draw nothing through a clipping rectangle that is upside down.
    heights = [float(each.get("height")) for each in drawing.findall(".//{*}clipPath/{*}rect")]
    assert min(heights) > 0
    assert (tmp_path / "tree.PDF").read_bytes().startswith(b"%PDF")
    with Image.open(tmp_path / "tree.png") as picture:
        assert picture.size == (840, 520)


def saved_text(path):
    if path.suffix == ".svg":
        return [each.text for each in ElementTree.parse(path).findall(".//{*}text")]
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    read = subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, check=True)
    return read.stdout.decode()


@pytest.mark.parametrize("name", ["figure.svg", "figure.pdf"])
def test_a_saved_figure_has_real_text_that_can_be_changed_or_left_out(tree, tmp_path, name):
    path = tmp_path / name
    tree.save(path, "geometry")
    assert all(text in saved_text(path) for text in ("Rays in the scene", "camera", "image plane"))
    tree.save(path, "geometry", title="θ < $1$ & 2", labels={"camera": "Auge", "image plane": None})
    assert all(text in saved_text(path) for text in ("θ < $1$ & 2", "Auge"))
    assert not any(text in saved_text(path) for text in ("camera", "image plane"))
    tree.save(path, "geometry", title="")
    assert "Rays in" not in str(saved_text(path)) and "pixel" not in str(saved_text(path))
    rt.view(tree.scene, "t", 8, 8).save(path, title="Depth buffer")
    assert "Depth buffer" in saved_text(path)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda tree: tree.figure("geomtry"), 'did you mean "geometry"'),
        (lambda tree: tree.figure("geometry", labels={"camra": ""}), 'did you mean "camera"'),
        (lambda tree: tree.figure(labels=["pixel"]), "labels: should be like"),
        (lambda tree: tree.figure(theme="blue"), "unknown theme"),
        (lambda tree: tree.figure(size=(10, 10)), "at least 200 × 130"),
        (lambda tree: tree.figure(size=(90_000, 90_000)), "8,192"),
        (lambda tree: tree.figure("t", azimuth=3), 'only the "geometry" figure'),
        (lambda tree: tree.figure("geometry", zoom=0), "zoom is from"),
        (lambda tree: tree.explain(7), "run from 0 to 6"),
        (lambda tree: tree.save("tree.docx"), "unknown format"),
        (lambda tree: tree.plot("camera.position"), "camera.position.x"),
        (lambda tree: tree.plot("camera.focal_lenght"), "did you mean"),
        (lambda tree: tree.plot("max_depth", range(10**12)), "at most 10,000"),
        (lambda tree: tree.plot("max_depth", [-1]), "none of these values"),
    ],
)
def test_a_bad_request_says_how_to_mend_it(tree, ask, message):
    with pytest.raises(rt.SceneError, match=message):
        ask(tree)


def test_a_tree_survives_pickling_with_its_searches(tree):
    copy = pickle.loads(pickle.dumps(tree))
    assert copy.to_dict() == tree.to_dict()
    assert copy.root.search == tree.root.search != ()


def test_printing_a_tree_does_not_load_matplotlib():
    code = "import sys, rt_explorer as rt; rt.inspect, rt.view; exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
