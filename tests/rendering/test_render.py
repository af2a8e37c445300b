"""What `rt.render` promises besides the colors."""

import _thread
import signal
import threading

import numpy as np
import pytest
from PIL import Image

import rt_explorer as rt
from rt_explorer.rendering import progressive
from rt_explorer.rendering.geometry_cache import cached_geometry
from rt_explorer.rendering.projection import project
from rt_explorer.rendering.render import to_bytes, trace_pixels
from rt_explorer.rendering.threads import Cancelled
from tests.tracer.probing import clear


@pytest.fixture(scope="module")
def scene():
    return rt.load("default").replace(width=67, height=45)


@pytest.fixture
def endless(scene):
    """Would take hours."""
    lamp = rt.SphereLight(position=(0, 9, 0), samples=4096)
    return scene.update({"width": 2000, "height": 2000, "sampling.samples": 4096, "lights": [lamp]})


def test_a_frame_has_the_size_and_types_promised(scene):
    frame = rt.render(scene)
    assert (frame.rgb.shape, frame.rgb.dtype) == ((45, 67, 3), np.uint8)
    assert (frame.linear.shape, frame.linear.dtype) == ((45, 67, 3), np.float32)
    assert set(frame.ray_counts) == {"eye", "eye_hits", "shadow", "reflection", "refraction"}
    assert np.array_equal(to_bytes(scene, frame.linear), frame.rgb)


def test_one_side_alone_keeps_the_proportions():
    assert rt.render(rt.Scene(), width=40).height == 30
    assert rt.render(rt.Scene(), height=30).width == 40


def test_ray_counts_are_those_of_all_the_trees(scene):
    trees = [rt.inspect(scene, x, y, 9, 7) for x in range(9) for y in range(7)]
    kinds = [ray.kind for tree in trees for ray in tree.rays]
    expected = {kind: kinds.count(kind) for kind in ("eye", "shadow", "reflection", "refraction")}
    expected["eye_hits"] = sum(tree.root.hit is not None for tree in trees)
    assert rt.render(scene, 9, 7).ray_counts == expected


def test_threads_change_nothing(scene):
    one, many = (rt.render(scene, samples=3, threads=threads) for threads in (1, 5))
    assert np.array_equal(one.linear, many.linear) and one.ray_counts == many.ray_counts


def test_the_last_progressive_frame_is_the_render(scene):
    smooth = scene.set("sampling.samples", 11)
    frames = list(progressive.accumulate(smooth))
    assert frames[0].samples == 1 and not np.array_equal(frames[0].rgb, frames[-1].rgb)
    assert np.array_equal(frames[-1].linear, rt.render(smooth).linear)


def test_a_coarse_pass_shows_the_middle_pixel_of_each_block(scene):
    assert np.array_equal(progressive.coarse(scene, 3)[:, :-1], rt.render(scene).rgb[1::3, 1::3])


def test_chosen_pixels_are_those_of_the_picture(scene):
    x, y = np.random.default_rng(0).integers(0, 45, (2, 37))
    assert np.array_equal(trace_pixels(scene, x, y)[0], rt.render(scene).linear[y, x])


def test_a_hit_projects_to_its_own_pixel(scene):
    point = rt.inspect(scene, 30, 35).root.hit.point
    assert project(scene, point)[0, :2] == pytest.approx((30.5, 35.5), abs=1e-3)


def test_only_a_change_of_geometry_packs_it_again(scene):
    sliders = {"camera.focal_length": 2, "materials.glass.ior": 1.1, "lights.0.azimuth": 5}
    assert cached_geometry(scene.update(sliders)) is cached_geometry(scene)
    assert cached_geometry(scene.set("objects.0.transform", ["S 2"])) is not cached_geometry(scene)


def test_a_cancelled_render_stops_and_leaves_no_thread(endless):
    threads, cancel = threading.active_count(), threading.Event()
    with pytest.raises(Cancelled):
        rt.render(endless, progress=lambda _: cancel.set(), cancel=cancel)
    assert threading.active_count() == threads


def test_ctrl_c_stops_a_render(endless):
    # A shell's background job starts with Ctrl-C ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            rt.render(endless, progress=lambda _: _thread.interrupt_main())
    finally:
        signal.signal(signal.SIGINT, before)


def test_a_tree_that_doubles_at_every_depth_is_refused():
    both = rt.Material(mirror=0.5, transmit=0.5, ior=1)
    panes = [rt.Box(center=(0, 0, z), size=(99, 99, 1), material=both) for z in (-4, -2, 2, 4)]
    scene = rt.Scene(objects=panes, max_depth=64)
    for trace in (lambda: rt.render(scene)), (lambda: rt.inspect(scene, 320, 240)):
        with pytest.raises(rt.SceneError, match="1,000,000 rays"):
            trace()


@pytest.mark.parametrize("eye", [0, 40])
def test_sixteen_media_may_nest_and_no_more(eye):
    def onion(layers):
        shells = [rt.Sphere(radius=1 + layer, material=clear(1.1)) for layer in range(layers)]
        camera = rt.Camera(position=(0, 0, eye))
        return rt.Scene(camera=camera, objects=shells, max_depth=64, background=1)

    assert rt.render(onion(16), 1, 1).rgb.min() == 255
    with pytest.raises(rt.SceneError, match="16"):
        rt.render(onion(17), 1, 1)


@pytest.mark.parametrize(
    "asked, named",
    [
        ({"width": 0}, "width"),
        ({"height": 8193}, "8192"),
        ({"samples": 4097}, "4096"),
        ({"threads": 0}, "threads"),
        ({"progress": True}, "progress"),
    ],
)
def test_a_bad_request_names_its_fault(scene, asked, named):
    with pytest.raises(rt.SceneError, match=named):
        rt.render(scene, **asked)


@pytest.mark.parametrize("x, y", [(-1, 0), (67, 0), (0, 45), (1.5, 0)])
def test_a_pixel_outside_the_picture_is_refused(scene, x, y):
    with pytest.raises(rt.SceneError, match="whole number from 0"):
        rt.inspect(scene, x, y)


def test_a_failed_save_leaves_the_old_picture(scene, tmp_path, monkeypatch):
    frame, path = rt.render(scene), tmp_path / "picture.png"
    frame.save(path)

    def fail_halfway(image, file, **_):
        file.write(b"half")
        raise OSError("disk full")

    monkeypatch.setattr(Image.Image, "save", fail_halfway)
    with pytest.raises(OSError, match="disk full"):
        rt.render(rt.Scene(), 4, 4).save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert np.array_equal(Image.open(path), frame.rgb)
