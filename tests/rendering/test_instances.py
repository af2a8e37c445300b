import gc

import numpy as np
import pytest

import rt_explorer as rt
from rt_explorer.rendering import geometry_cache, progressive
from rt_explorer.rendering.cells import cells_at
from rt_explorer.rendering.geometry_cache import cached_geometry
from rt_explorer.rendering.packing import geometry
from rt_explorer.rendering.packing.storage import Storage
from rt_explorer.rendering.render import Exposure, trace_pixels
from rt_explorer.tracer.support.tables import SHAPE


def cloud(count, seed=2, **fields):
    random = np.random.default_rng(seed)
    corners = random.uniform(-0.5, 0.5, (count, 1, 3)) + random.uniform(0, 0.2, (count, 3, 3))
    faces = np.arange(3 * count).reshape(-1, 3)
    return rt.Mesh(vertices=corners.reshape(-1, 3), faces=faces, **fields)


def flock(copies=9):
    """Copies with arrays of their own, among shapes of other kinds."""
    meshes = [
        cloud(210, smooth=k % 2 == 0, transform=f"T {k % 3 - 1} {k // 3 - 1} -4; R {40 * k} 1 2 3")
        for k in range(copies)
    ]
    others = [
        rt.Plane(point=(0, -2, 0)),
        rt.Cone(base=(-2, -2, -6), top=(2, 2, -3), base_radius=0.05, top_radius=0.05),
        cloud(5, transform="T 0 0 -3"),
        rt.Sphere(center=(2, 0, -5), material=rt.Material(transmit=0.8)),
    ]
    return rt.Scene(
        width=48,
        height=36,
        objects=[*meshes[:2], *others, *meshes[2:]],
        materials={"default": rt.Material(mirror=0.3), "red": rt.Material(diffuse=(1, 0, 0))},
        lights=[rt.PointLight(position=(3, 5, 4))],
    )


@pytest.fixture(autouse=True)
def room_for_one_scene(monkeypatch):
    monkeypatch.setattr(geometry_cache, "MOST_SHAPES", 0)


def without_history(scene):
    """An empty scene in between leaves no tables to take over."""
    rt.render(rt.Scene(), 1, 1)
    return rt.render(scene.replace(accelerator="none")).linear


@pytest.mark.parametrize("copies", [2, 3, 40])
def test_copies_have_two_levels_and_look_as_they_do_without_a_tree(copies):
    scene = flock(copies)
    picture = rt.render(scene).linear
    assert cached_geometry(scene).two_levels
    assert len(cells_at(scene, 2)) > copies
    assert np.array_equal(picture, without_history(scene))


def test_no_chain_of_edits_leaves_a_trace_in_the_picture():
    edits = [
        {"objects.0.transform.0.by": (0.5, 0.2, -3)},
        {"objects.1.material": "red"},
        {"objects.7.smooth": True},
        {"objects.12.smooth": False},
        {"objects.6": cloud(210, seed=5, transform="T 1 1 -3")},
        {"objects.5": rt.Triangle(a=(0, 0, -2), b=(1, 0, -2), c=(0, 1, -2))},
        {"objects.5": rt.Plane(point=(0, 0, -9), normal=(0, 0, 1))},
        {"objects.3.top": (-2, 2, -6)},
        {f"objects.{k}.transform.0.by": (k - 9, 0, -9) for k in range(7, 13)},
        {"objects.0.transform.0.by": (0, 0, -2)},
    ]
    scenes = [flock()]
    for edit in edits:
        scenes.append(scenes[-1].update(edit))
    scenes += scenes[::-3]
    pictures = [rt.render(each).linear for each in scenes]
    for scene, picture in zip(scenes, pictures, strict=True):
        assert np.array_equal(picture, without_history(scene))


def test_only_the_copy_that_moves_is_placed_again(monkeypatch):
    scene, placed, fill = flock(), [], geometry.fill_triangles
    rt.render(scene)
    monkeypatch.setattr(geometry, "fill_triangles", lambda *a: (placed.append(a[1]), fill(*a)))
    rt.render(scene.set("objects.1.transform.1.angle", 5))
    assert placed == [210]


def test_a_picture_in_the_making_keeps_its_tables():
    scene = flock()
    waiting = Exposure(scene)
    for x in range(3):
        rt.render(scene.set("objects.0.transform.0.by", (x, 0, -2)))
    waiting.add_samples(1)
    assert np.array_equal(waiting.frame().linear, without_history(scene))


@pytest.mark.parametrize(
    "part",
    [np.asarray, lambda rows: rows[1], lambda rows: rows["normal"][1:], lambda rows: rows.data],
)
def test_any_part_of_a_table_keeps_it_from_being_lent_again(part):
    storage = Storage(None)
    kept = part(storage.lend("rows", np.dtype([("normal", SHAPE["normal"])]), 3))
    gc.collect()
    assert not storage.is_free
    del kept
    assert storage.is_free


def beside_others(**fields):
    marble = rt.Material(diffuse=rt.Marble(), mirror=0.2)
    mesh = cloud(11_000, transform="T 0 0 -4", material=marble)
    return flock(0).replace(objects=[*flock(0).objects, mesh], **fields)


def test_a_dragged_mesh_is_drawn_the_same_in_a_draft():
    before = beside_others()
    still = rt.render(before).rgb
    y, x = np.indices(still.shape[:2]).reshape(2, -1)
    for step in "T 1 0.5 -4", "T 0 0 -4; R 70 1 1 0":
        moved = before.set("objects.4.transform", step)
        draft = trace_pixels(moved, x, y)[1].reshape(still.shape)
        assert cached_geometry(moved).two_levels and not cached_geometry(moved).trees
    assert np.array_equal(draft, rt.render(moved).rgb) and not np.array_equal(draft, still)


def test_a_drag_moves_none_of_a_large_meshs_triangles(monkeypatch):
    scene, filled, fill = beside_others(), [], geometry.fill_triangles
    rt.render(scene)
    monkeypatch.setattr(geometry, "fill_triangles", lambda *a: (filled.append(a[0]), fill(*a)))
    for x in 0.1, 0.2, -0.7:
        progressive.coarse(scene.set("objects.4.transform.0.by", (x, 0.3, -4)), 1)
    assert [mesh.shape.shape_count for mesh in filled] == [5, 5, 5]


@pytest.mark.parametrize(
    "edit",
    [
        {},
        {"objects.4.material": "red"},
        {"objects.4.smooth": True},
        {"objects.3.center": (1, 1, -4)},
        {"objects.4.transform": "T 0.6 0.3 -3.5; R 50 0 1 0"},
        {"objects.4.transform.0.by": (1e7, 0, 0)},
        "direction-translated",
    ],
)
def test_a_rough_picture_of_a_drag_differs_only_by_rounding(edit):
    scene = beside_others()
    rt.render(scene)
    progressive.coarse(scene.set("objects.4.transform.0.by", (-0.3, 0, -4)), 1)
    moved = scene.set("objects.4.transform.0.by", (0.61, 0.33, -3.7))
    moved = rt.with_mistakes(moved, edit) if isinstance(edit, str) else moved.update(edit)
    rough, final = progressive.coarse(moved, 1), rt.render(moved)
    assert np.array_equal(final.linear, without_history(moved))
    assert (np.abs(rough.astype(int) - final.rgb).max(axis=2) > 1).sum() <= 3
