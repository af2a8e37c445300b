import io
import itertools
import re
import threading

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

import rt_explorer as rt
from rt_explorer.figures.drawing.box import Box
from rt_explorer.figures.drawing.image_plane import in_the_scene
from rt_explorer.figures.drawing.style import HIGHLIGHT, RAY_STYLES, THEMES
from rt_explorer.figures.panels.curve import CurvePanel
from rt_explorer.figures.panels.table import PANELS
from tests.figures.scenes import (
    ball,
    deep_glass,
    glass_at,
    one_shape,
    some_trees,
    with_every_feature,
)

SIZES = (300, 190), (420, 260), (1280, 720)


@pytest.fixture(scope="module")
def glass():
    return rt.inspect(rt.load("default"), 345, 265)


def texts(panel):
    return [label.text for label in panel.sheet.labels]


def pixels(panel):
    return np.asarray(Image.open(io.BytesIO(panel.png()))).astype(int)


def amount_of(color, panel):
    return (np.abs(pixels(panel)[..., :3] - 255 * np.array(to_rgb(color))).max(axis=2) < 12).sum()


def marks(panel, color):
    """The vertices of each line drawn in a color."""
    return [
        path.vertices
        for collection in panel.figure.artists
        for path, edge in zip(collection.get_paths(), collection.get_edgecolor(), strict=True)
        if tuple(edge[:3]) == to_rgb(color)
    ]


def assert_labels_are_apart(panel):
    """Measured on the outlines that are drawn, not on the boxes that placed them."""
    outlines = panel.figure.artists[-1].get_paths()
    assert len(outlines) == len(panel.sheet.labels) >= 2
    points = [path.vertices[path.codes != path.CLOSEPOLY] for path in outlines]
    boxes = [Box(*each.min(axis=0), *each.max(axis=0)) for each in points if len(each)]
    assert all(Box(0, 0, *panel.size).encloses(box) for box in boxes)
    assert not [pair for pair in itertools.combinations(boxes, 2) if Box.overlaps(*pair)]


def assert_every_panel_is_readable(trees, sizes=SIZES):
    for kind, size in itertools.product(PANELS.values(), sizes):
        panel = kind(size)
        for tree in trees:
            for selected in None, len(tree.rays) // 2:
                assert_labels_are_apart(panel.draw(tree, selected))
                # Labels could also be kept apart by dropping them. Only a small figure may.
                assert size < SIZES[1] or not panel.sheet.crowded_out, (kind, size, tree, selected)


def test_a_label_with_no_room_is_counted_as_lost():
    sheet = CurvePanel().sheet
    sheet.label("first", (50, 50))
    sheet.label("second", (60, 54))
    assert sheet.crowded_out == ["second"]


def test_no_labels_overlap_on_the_default_scene(glass):
    pixels = (150, 230), (480, 215), (300, 400), (5, 5)
    assert_every_panel_is_readable([glass, *(rt.inspect(glass.scene, *at) for at in pixels)])


def test_no_labels_overlap_in_deep_glass():
    assert_every_panel_is_readable([rt.inspect(deep_glass(), 330, 250)])


def test_no_labels_overlap_on_the_dragon(data):
    scene = rt.load(data / "cse167" / "scenes" / "scene7.test")
    assert_every_panel_is_readable([rt.inspect(scene, 320, 260)])


@pytest.mark.parametrize("seed", range(8))
def test_no_labels_overlap_on_any_shape_or_light(seed):
    assert_every_panel_is_readable(some_trees(with_every_feature(seed), seed, 2), SIZES[1:2])


@pytest.mark.parametrize("projection", ["perspective", "orthographic", "fisheye", "panorama"])
def test_the_image_plane_is_drawn_where_the_eye_ray_crosses_it(projection):
    tree = rt.inspect(ball().set("camera.projection", projection), 60, 45)
    point = in_the_scene(tree.scene, np.array([tree.image_point]), 2)
    is_flat = projection in ("perspective", "orthographic")
    assert ("image plane" in texts(tree.figure("geometry"))) == is_flat
    if is_flat:
        off_the_ray = np.cross(point[0] - tree.root.origin, tree.root.direction)
        assert off_the_ray == pytest.approx(0, abs=1e-6)
    assert_every_panel_is_readable([tree], SIZES[1:2])
    assert_labels_are_apart(rt.section(tree.scene, row=45).figure())


@pytest.mark.parametrize("kind", [*PANELS.values(), CurvePanel])
def test_an_empty_panel_says_what_to_do(kind):
    panel = kind(theme="light").draw(None)
    assert "Click a" in " ".join(texts(panel))
    assert amount_of(THEMES["light"].ink, panel) > 500


@pytest.mark.parametrize("name", ["tree", "t", "geometry", "incidence"])
def test_each_kind_of_ray_is_drawn_in_its_color_and_the_selected_one_is_highlighted(glass, name):
    alone, whole = (glass.figure(name, upto=upto, theme="light") for upto in (1, None))
    assert amount_of(RAY_STYLES["eye"].color, whole) > 100
    for kind in "shadow", "reflection", "refraction":
        assert amount_of(RAY_STYLES[kind].color, whole) > amount_of(RAY_STYLES[kind].color, alone)
    assert not marks(whole, HIGHLIGHT)
    assert marks(glass.figure(name, glass.root.children[0].number), HIGHLIGHT)


@pytest.mark.parametrize("name", ["tree", "t", "geometry"])
def test_a_click_on_the_highlight_finds_the_selected_ray(glass, name):
    for ray in glass.root, glass.root.child("refraction"), glass.root.child("reflection"):
        panel = glass.figure(name, ray.number)
        (line,) = marks(panel, HIGHLIGHT)
        assert panel.ray_at(*(0.2 * line[-1] + 0.8 * line[-2])) == ray.number
    assert panel.ray_at(-40, -40) is None


def test_a_click_on_any_disc_or_label_of_the_tree_finds_its_ray(glass):
    for ray in glass.rays:
        panel = glass.figure("tree", ray.number, size=(390, 260))
        node = marks(panel, HIGHLIGHT)[0][-1]
        for offset in (0, 0), (2, 0), (0, 2), (2, -2):
            assert panel.ray_at(*node + offset) == ray.number
    panel = glass.figure("tree")
    name = glass.scene.placed[glass.root.hit.object].label
    first = min((each for each in panel.sheet.labels if name in each.text), key=lambda e: e.box)
    assert panel.ray_at(*first.box.center) == 0


def test_every_ray_of_a_deep_tree_can_be_selected_and_clicked():
    tree = rt.inspect(deep_glass(), 330, 250)
    for ray in tree.rays[:: len(tree.rays) // 12]:
        panel = tree.figure("tree", ray.number)
        assert panel.ray_at(*marks(panel, HIGHLIGHT)[0][-1]) == ray.number
        assert any(text.startswith("Not shown") for text in texts(panel))


def test_stepping_shows_the_rays_in_the_order_traced(glass):
    for upto in 1, 2, 5:
        rows = [
            text
            for text in texts(glass.figure("t", upto=upto, size=(640, 600)))
            if re.fullmatch(r"\d+ (eye|shadow|refl.*|refr.*)", text)
        ]
        assert rows == [f"{ray.number} {ray.kind}" for ray in glass.rays[:upto]]


def test_a_selection_that_a_slider_left_behind_is_forgotten(glass):
    for kind in PANELS.values():
        assert kind().draw(glass, selected=10_000).png() == kind().draw(glass).png()


def test_the_plane_of_incidence_draws_true_angles():
    panel = rt.inspect(glass_at(30, inside=True), 50, 50).figure("incidence")
    for kind, expected in [("eye", 30), ("reflection", 30), ("refraction", 48.59)]:
        (start, end), *_ = (line for line in marks(panel, RAY_STYLES[kind].color) if len(line) == 2)
        assert np.degrees(np.arctan2(*np.abs(end - start))) == pytest.approx(expected, abs=0.01)
    assert {"N", "R", "T", "θ₂ = 48.6°", "critical θc = 41.8°"} <= set(texts(panel))


def test_the_plane_of_incidence_is_not_cut_short_on_a_slide(glass):
    assert not [text for text in texts(glass.figure("incidence", size=(370, 290))) if "…" in text]


@pytest.mark.parametrize("normals, angle", [("two-sided", "45.0°"), ("one-sided", "135.0°")])
def test_a_lights_angle_is_measured_from_the_normal_that_is_drawn(normals, angle):
    scene = rt.Scene(
        objects=[rt.Plane(point=(0, 0, -1), normal=(0, 0, -1))],
        lights=[rt.DirectionalLight(toward=(1, 0, 1))],
        conventions=rt.Conventions(normals=normals),
    )
    assert f"{angle} from N" in texts(rt.inspect(scene, 320, 240).figure("incidence"))


@pytest.mark.parametrize("size", [400, "400x300", (400, 300, 2), ("400", "300")])
def test_a_figures_size_is_two_numbers(glass, size):
    with pytest.raises(rt.SceneError, match=r"size: should be \(width, height\)"):
        glass.figure(size=size)


def test_a_plot_asks_for_a_list_of_values(glass):
    with pytest.raises(rt.SceneError, match="max_depth: expected a list of values"):
        glass.plot("max_depth", 5)


def test_world_and_object_space_mark_the_same_t():
    tree = rt.inspect(one_shape(rt.Ellipsoid(center=(0, 0, -6), radii=(1, 1, 2))), 50, 50)
    found = texts(tree.figure("spaces"))
    assert found.count("t = 4") == 2
    assert {"World: |d| = 1", "Object: |d′| = 0.5", "hit (0, 0, −4)", "hit (0, 0, 1)"} <= set(found)


def test_the_search_lists_every_candidate_with_its_t():
    walls = [
        rt.Plane(name=name, point=(0, 0, z), normal=(0, 0, 1))
        for name, z in [("far", -8), ("behind", 2)]
    ]
    scene = rt.Scene(
        width=101, height=101, objects=[*walls, rt.Sphere(name="near", center=(0, 0, -4))]
    )
    labels = rt.inspect(scene, 50, 50).figure("search").sheet.labels
    rows = [{each.text for each in labels if each.box.top == label.box.top} for label in labels]
    for row in {"far", "8"}, {"behind", "miss"}, {"cell, level 1", "3"}, {"near", "3"}:
        assert row in rows


def test_the_scene_can_be_seen_from_behind_the_camera_and_from_its_side():
    tree = rt.inspect(ball(), 50, 50)

    def eye_ray(azimuth):
        panel = tree.figure("geometry", 0, azimuth=azimuth, elevation=0)
        (line,) = marks(panel, HIGHLIGHT)
        return line[-1] - line[0]

    assert eye_ray(0) == pytest.approx((0, 0), abs=1e-6)
    assert eye_ray(90)[0] > 100
    assert eye_ray(-90)[0] < -100
    assert {"camera", "image plane", "sun", "ball", "N"} <= set(texts(tree.figure("geometry")))


def test_thousands_of_spheres_are_a_few_paths():
    places = np.random.default_rng(0).uniform((-3, -2, -9), (3, 2, -5), (7000, 3))
    scene = rt.Scene(objects=[rt.Sphere(center=place, radius=0.05) for place in places])
    panel = rt.inspect(scene, 320, 240).figure("geometry", theme="light")
    assert sum(len(each.get_paths()) for each in panel.figure.artists) < 100
    assert (pixels(panel)[..., :3] < 250).any(axis=2).mean() > 0.1


def test_names_are_drawn_as_they_are_written():
    name = r"$\frac{a$ 球"
    tree = rt.inspect(one_shape(rt.Sphere(name=name, center=(0, 0, -4))), 50, 50)
    panel = tree.figure("geometry")
    assert name in texts(panel)
    assert panel.png().startswith(b"\x89PNG")


def test_a_worker_thread_draws_the_same_picture_and_leaves_matplotlib_as_it_was(glass):
    before, drawn = dict(matplotlib.rcParams.copy().items()), []
    worker = threading.Thread(target=lambda: drawn.append(glass.figure("geometry").png()))
    worker.start()
    here = glass.figure("geometry").png()
    worker.join()
    assert drawn == [here]
    assert dict(matplotlib.rcParams.copy().items()) == before


def contrast(first, second):
    """As the Web Content Accessibility Guidelines define it."""
    colors = np.array([to_rgb(first), to_rgb(second)])
    linear = np.where(colors > 0.04045, ((colors + 0.055) / 1.055) ** 2.4, colors / 12.92)
    darker, lighter = np.sort(linear @ (0.2126, 0.7152, 0.0722))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("paper", ["#ffffff", "#111111"])
def test_rays_and_lettering_stand_out_in_both_themes_and_without_color(paper):
    assert all(contrast(style.color, paper) >= 3 for style in RAY_STYLES.values())
    assert contrast(THEMES["auto"].ink, paper) >= 4
    assert len({style.dash for style in RAY_STYLES.values()}) == len(RAY_STYLES)
