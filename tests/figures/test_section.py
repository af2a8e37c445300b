import math

import numpy as np
import pytest
from matplotlib.colors import to_hex

import rt_explorer as rt
from rt_explorer.figures.drawing.marks import Lines
from rt_explorer.figures.drawing.style import RAY_STYLES
from tests.figures.scenes import GLASS, ball, deep_glass, one_shape
from tests.figures.test_panels import assert_labels_are_apart, texts

RIGHT, AHEAD, TOWARD_US = (1, 0, 0), (0, 0, -1), (0, 0, 1)


def way_out(tree):
    """The last ray of the strongest path."""
    ray = tree.root
    while onward := ray.child("refraction") or ray.child("reflection"):
        ray = onward
    return ray


@pytest.mark.parametrize("ior", [1.33, 1.5, 1.8])
def test_a_ball_lens_focuses_a_thin_beam_where_the_formula_says(ior):
    scene = rt.load("ball-lens").set("materials.glass.ior", ior)
    paths = rt.section(scene, beam=0.04, rays=4).paths
    out = paths.where((paths.origin[:, 0] > 0.99) & (paths.weight > 0.5))
    (x, y, _), (dx, dy, _) = out.origin.T, out.direction.T
    assert x - y * dx / dy == pytest.approx([ior / (2 * (ior - 1))] * 4, rel=1e-3)


@pytest.mark.parametrize("ior", [1.33, 1.5])
def test_a_prisms_least_deviation_is_the_formulas(ior):
    scene = rt.load("prism").set("materials.glass.ior", ior)
    fan = rt.section(scene, (-0.6, 0.85, 0), (1, 0.27, 0), fan=20, rays=41)
    turns = [math.acos(np.dot(each.root.direction, way_out(each).direction)) for each in fan.trees]
    least = 2 * math.asin(ior * math.sin(math.radians(30))) - math.radians(60)
    assert min(turns) == pytest.approx(least, abs=1e-4)


def test_the_prisms_own_camera_looks_along_the_least_deviation():
    assert "The ray is bent by 37.2° in total." in texts(rt.section("prism").figure())


def test_a_fiber_guides_just_the_rays_within_its_acceptance_angle():
    for tree in rt.section("fiber", fan=80, rays=17).trees:
        is_guided = way_out(tree).origin[0] > 5.99
        assert is_guided == (abs(tree.root.direction[1]) < math.sqrt(1.5**2 - 1.4**2))


def test_the_rays_that_are_drawn_are_those_of_the_trees():
    fan = rt.section("default", fan=20, rays=5)
    rays = [r for tree in fan.trees for r in tree.rays if not r.lighting and max(r.weight) > 0.015]
    drawn = fan.paths.where(fan.paths.weight > 0.015)
    assert sorted(drawn.t) == pytest.approx(sorted(ray.t or math.inf for ray in rays), rel=1e-3)


SHAPES = [
    rt.Sphere(),
    rt.Ellipsoid(radii=(1, 0.5, 2)),
    rt.Box(size=(1, 2, 1.5)),
    rt.Cylinder(base=(0, -1, 0)),
    rt.Cone(base=(0, -1, 0), top_radius=0.3),
    rt.Superellipsoid(north_south=0.6, east_west=1.4),
    rt.load("prism").objects[0].replace(material=None, transform="T 0 -0.5 0"),
    rt.CSG(objects=[rt.Box(size=2), rt.Sphere(center=(1.3, 0, 0), radius=0.8)]),
    rt.CSG(
        operation="intersection",
        objects=[
            rt.Cylinder(base=(0, -1, 0)),
            rt.Plane(point=(0.3, 0, 0), normal=(1, 1, 0)),
        ],
    ),
]


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.type_name)
def test_an_outline_runs_through_the_points_where_the_tracer_hits(shape):
    moved = rt.Group(objects=[shape], transform="T 0.1 0.2 0.1; R 35 1 2 3; S 1 1.3 0.8")
    scene = rt.Scene(objects=[moved])
    section = rt.section(scene, (0, 0, 0), RIGHT, fan=360, rays=40, normal=(0, 1, 3))
    (outline,) = section.outlines
    assert outline.closed
    assert np.abs(section.plane.height(outline.points)).max() < 1e-9
    starts, steps = outline.points, np.roll(outline.points, -1, axis=0) - outline.points
    for hit in section.paths.points(100):
        along = ((hit - starts) * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-30)
        assert np.linalg.norm(starts + steps * along.clip(0, 1)[:, None] - hit, axis=1).min() < 2e-3


def test_a_ball_that_is_the_ground_has_a_true_outline_near_the_rays_and_is_not_framed():
    section = rt.section(
        one_shape(rt.Sphere(center=(0, -1001, 0), radius=1000)), None, (0.1, -1, 3)
    )
    points = section.outlines[0].points
    middles = (points[1:] + points[:-1])[np.linalg.norm(points[1:], axis=1) < 20] / 2
    assert np.linalg.norm(middles - (0, -1001, 0), axis=1) == pytest.approx(1000, abs=1e-3)
    assert len(middles) > 10 and section.figure().view.span < 20


def test_a_slanted_plane_is_cut_in_a_line_with_its_solid_side_known():
    floor = rt.Plane(point=(0, -1, 0), normal=(1, 2, 1))
    (outline,) = rt.section(one_shape(floor), (0, 0, 0), RIGHT, normal=TOWARD_US).outlines
    heights = (outline.points - floor.point) @ floor.normal
    assert (*heights[:2], *outline.points[:, 2]) == pytest.approx([0] * 5, abs=1e-12)
    assert heights[2] < 0


@pytest.mark.parametrize(
    ("height", "letters", "verdict"),
    [
        (0.6, {"t₁", "t₂"}, "= 2.56 > 0: t₁ = 3.2, t₂ = 4.8"),
        (1, {"t₁ = t₂"}, "≈ 0: it touches, at t₁ = t₂ = 4"),
        (1.25, set(), "= −2.25 < 0: no root, so it misses"),
    ],
)
def test_one_ray_misses_touches_and_crosses_a_labelled_sphere(height, letters, verdict):
    panel = rt.section(ball(), (0, height, 0), AHEAD).figure()
    assert {"o", "d", "c", "r", f"Δ = B² − 4AC {verdict}", *letters} <= set(texts(panel))
    assert_labels_are_apart(panel)


def test_a_sphere_behind_the_ray_has_two_negative_roots():
    found = texts(rt.section(ball(), (0, 0.6, 0), TOWARD_US).figure())
    assert "Δ = B² − 4AC = 2.56 > 0: t₁ = −4.8, t₂ = −3.2, both behind" in found


def test_a_ray_inside_glass_is_trapped_past_the_critical_angle():
    def facts(height):
        return " ".join(texts(rt.section("ball-lens", (0, height, 0), RIGHT).figure()))

    assert "1.5 sin 36.9° = 1 sin 64.2°; the critical angle is 41.8°" in facts(0.6)
    assert "53.1° is past the critical angle, 41.8°: totally reflected" in facts(0.8)


def ray_lines(panel, kind):
    """Each line in a kind's color, with its opacity."""
    return [
        (line, mark.paint.edge[3])
        for mark in panel.sheet.layers[1].marks
        if isinstance(mark, Lines) and to_hex(mark.paint.edge) == RAY_STYLES[kind].color
        for line in mark.runs
    ]


def test_a_weaker_ray_is_drawn_fainter():
    def opacity(mirror):
        scene = ball(rt.Material(mirror=mirror))
        ((_, found),) = ray_lines(rt.section(scene, (0, 0.5, 0), AHEAD).figure(), "reflection")
        return found

    assert opacity(0.05) < opacity(0.4) < opacity(1) == 1


def test_a_ray_that_leaves_the_plane_is_a_marked_stub_with_nothing_after_it():
    aside = rt.section(ball(GLASS), (0.5, 0, 0), AHEAD, normal=RIGHT).figure()
    assert any("leaves the plane" in text for text in texts(aside))
    assert max(math.dist(*line) for line, _ in ray_lines(aside, "refraction")) < 21
    assert not any("leaves" in t for t in texts(rt.section(ball(GLASS), (0.5, 0, 0)).figure()))


def test_a_longer_focal_length_narrows_a_rows_fan_in_a_view_that_holds_still():
    wide, narrow = (
        rt.section(ball().set("camera.focal_length", length), row=50, rays=101) for length in (1, 2)
    )
    for section, length in (wide, 1), (narrow, 2):
        x, y = section.plane.flat(section.paths.origin + section.paths.direction)[-1]
        assert x / y == pytest.approx(50 / 101 / length, rel=1e-5)
    assert wide.figure().view.scale == pytest.approx(narrow.figure().view.scale)
    fills = {m.paint.fill for layer in wide.figure().sheet.layers for m in layer.marks}
    assert {"#{:02x}{:02x}{:02x}".format(*rgb) for rgb in rt.render(wide.scene).rgb[50]} <= fills


def test_deep_glass_and_an_empty_scene_can_be_cut():
    for scene in deep_glass().replace(max_depth=7), rt.Scene():
        for options in {"fan": 20}, {"beam": 1}, {"row": 240}:
            assert_labels_are_apart(rt.section(scene, **options).figure())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fan": 30, "beam": 1}, "fan or beam, not both"),
        ({"fan": 400}, "fan"),
        ({"beam": -1}, "beam"),
        ({"rays": 9}, "need a fan, a beam or a row"),
        ({"fan": 30, "rays": 10**6}, "rays"),
        ({"row": 101}, "row"),
        ({"row": 5, "origin": (0, 0, 1)}, "give no origin"),
        ({"normal": (0, 0, 0)}, "normal"),
    ],
)
def test_a_bad_section_is_refused_by_name(options, message):
    with pytest.raises(rt.SceneError, match=message):
        rt.section(ball(), **options)
