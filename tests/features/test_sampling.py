"""Anti-aliasing, the lens, and lights that have an edge or an area."""

import math

import numpy as np
import pytest

import rt_explorer as rt
from rt_explorer.rendering.progressive import accumulate
from tests.features.looking import aimed, glowing, ray

PATTERNS = "grid", "jittered", "low-discrepancy"
FLOOR = rt.Plane(material=rt.Material(diffuse=1))


def positions(pattern, samples):
    scene = rt.Scene(width=1, height=1, sampling=rt.Sampling(samples=samples, pattern=pattern))
    rays = [rt.inspect(scene, 0, 0, sample=n).root.direction for n in range(samples)]
    return np.array([(0.5 + x / -z, 0.5 - y / -z) for x, y, z in rays])


def half_plane(edge, depth):
    """Glows to the left of x = edge."""
    return rt.Box(center=(edge - 50, 0, -depth), size=(100, 100, 1e-4), material=glowing(1))


def test_grid_samples_lie_in_the_middles_of_their_cells():
    middles = [((x + 0.5) / 3, (y + 0.5) / 3) for y, x in np.ndindex(3, 3)]
    np.testing.assert_allclose(positions("grid", 9), middles, atol=1e-6)


def test_jittered_samples_lie_one_in_each_cell():
    found = positions("jittered", 16) * 4
    assert sorted(map(tuple, found.astype(int))) == list(np.ndindex(4, 4))
    assert (found % 1).std() > 0.2


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_pixel_cut_by_an_edge_has_the_share_that_is_covered(pattern):
    corner = rt.Triangle(
        a=(-0.5, -0.5, -1), b=(0.3, -0.5, -1), c=(-0.5, 0.4, -1), material=glowing(1)
    )
    scene = aimed((0, 0, 0), (0, 0, -1), corner).set("sampling.pattern", pattern)
    assert rt.render(scene, samples=1024).linear[0, 0, 0] == pytest.approx(0.36, abs=0.01)


@pytest.mark.parametrize("pattern", PATTERNS[1:])
def test_the_seed_alone_decides_the_picture(pattern):
    scene = rt.load("depth-of-field").replace(width=40, height=30)
    scene = scene.update({"sampling.pattern": pattern, "sampling.samples": 6})
    first = rt.render(scene, threads=1).linear
    assert np.array_equal(first, rt.render(scene, threads=3).linear)
    assert np.array_equal(first, list(accumulate(scene))[-1].linear)
    assert not np.array_equal(first, rt.render(scene.set("sampling.seed", 1)).linear)


@pytest.mark.parametrize("depth", [2, 4, 8])
def test_an_edge_out_of_focus_is_blurred_by_the_circle_of_confusion(depth):
    """The rays of a pixel fill a disc. Half a radius from its middle, a chord cuts off 19.55%."""
    radius = 0.5 * abs(depth - 4) / 4
    camera = rt.Camera(focal_length=1e4, aperture=1, focus_distance=4)
    edge = half_plane(-radius / 2 - 1e-3, depth)
    found = rt.render(rt.Scene(camera=camera, objects=[edge]), 1, 1, samples=2048).linear[0, 0, 0]
    assert found == pytest.approx((1 / 3 - math.sqrt(3) / (4 * math.pi)) * (radius > 0), abs=0.01)


def test_a_spot_light_is_full_inside_half_way_through_its_edge_and_dark_outside():
    spot = rt.SpotLight(position=(0, 1, 0), angle=40, softness=0.5)
    half_way = math.acos((math.cos(math.radians(20)) + math.cos(math.radians(40))) / 2)
    for angle, share in (math.radians(19), 1), (half_way, 0.5), (math.radians(40.1), 0):
        x = math.tan(angle)
        color = ray((x, 3, 0), (x, 0, 0), FLOOR, lights=[spot]).color
        assert color[0] == pytest.approx(share * math.cos(angle), abs=1e-4)


@pytest.mark.parametrize("hidden", [-1.1, -0.5, 0, 0.5, 1.1])
@pytest.mark.parametrize("kind", ["rectangle", "sphere"])
def test_a_penumbra_is_the_part_of_the_light_that_can_be_seen(kind, hidden):
    """A shelf half way up hides a light 2 wide, up to x = hidden."""
    where, cut = {"position": (0, 100, 0), "samples": 1024}, np.clip(hidden, -1, 1)
    if kind == "rectangle":
        light, seen = rt.RectangleLight(across=(2, 0, 0), **where), (1 - cut) / 2
    else:
        light = rt.SphereLight(radius=1, **where)
        seen = (math.acos(cut) - cut * math.sqrt(1 - cut**2)) / math.pi
    shelf = rt.Box(center=(hidden / 2 - 5, 50, 0), size=(10, 1e-3, 10))
    scene = aimed((0, 1, 0), (0, 0, 0), FLOOR, shelf, lights=[light])
    assert rt.render(scene).linear[0, 0, 0] == pytest.approx(seen, abs=0.01)
