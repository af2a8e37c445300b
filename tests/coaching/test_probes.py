import re

import numpy as np
import pytest

import rt_explorer as rt
from tests.oracle.tracer import render as independent_render

# What each probe is the first to show, and the last stage that it needs.
PROBES = {
    "probe-1-camera": ("diffuse", "flipped-vertically fov-axis hit-behind-ray not-nearest-hit"),
    "probe-2-diffuse": ("diffuse", "unnormalized-light unnormalized-normal ambient-per-light"),
    "probe-3-highlights": ("specular", "no-highlights unclamped-specular wraparound"),
    "probe-4-shadows": ("shadows", "no-shadows shadow-past-light"),
    "probe-5-mirrors": ("mirrors", "no-reflections depth-too-shallow reflection-sign"),
    "probe-6-glass": (
        "glass",
        "inverted-ior unflipped-normal black-tir far-root-ignored refraction-acne",
    ),
    "probe-7-transforms": (
        "diffuse",
        "transform-order normal-matrix object-space-normal object-space-t direction-translated",
    ),
}


def differing(first, second):
    return (np.abs(first.astype(int) - second).max(axis=2) > 2).sum()


@pytest.mark.parametrize("name", PROBES)
def test_a_probe_needs_no_later_stage_and_states_no_conventions(name):
    scene, (stage, _) = rt.load(name), PROBES[name]
    assert scene.conventions == rt.Conventions()
    assert differing(rt.render(rt.upto(scene, stage)).rgb, rt.render(scene).rgb) == 0


@pytest.mark.parametrize(
    ("name", "mistake"), [(name, each) for name in PROBES for each in PROBES[name][1].split()]
)
def test_a_probe_names_the_mistakes_that_it_was_made_for(name, mistake):
    picture = independent_render(rt.load(name).replace(width=96, height=72), [mistake])
    assert rt.diagnose(name, picture).mistakes == [mistake]


def typed_in(text):
    """A scene from the printed numbers alone, as a student would enter them."""
    blocks = []
    for block in text.split("\n\n")[1:]:
        title, *lines = block.split("\n")
        values = {}
        for line in lines:
            if not line.startswith("  it does"):
                numbers = [float(word) for word in line[26:].split()]
                values.setdefault(line[:26].strip(), []).append(
                    numbers if numbers[1:] else numbers[0]
                )
        blocks.append(
            (title, {name: each if each[1:] else each[0] for name, each in values.items()})
        )
    (_, picture), (_, view), *rest = blocks
    camera = rt.Camera(
        position=view["eye"],
        look_at=view["look at"],
        up=view["up"],
        field_of_view=view["degrees across"],
    )
    letters = {"then move by": "T", "then scale by": "S", "then rotate (°, axis)": "R"}
    lights, materials, objects = [], {}, []
    for title, values in rest:
        if title == "point light":
            lights.append(rt.PointLight(**values))
        elif title.startswith("material"):
            materials[title.split()[1]] = rt.Material(**values)
        else:
            values.pop("or as a matrix", None)
            steps = [
                f"{letters[n]} {' '.join(map(str, values.pop(n)))}"
                for n in [*values]
                if n in letters
            ]
            shape = rt.Sphere if title.startswith("sphere") else rt.Triangle
            objects.append(shape(**values, material=title.split()[-1], transform=steps[::-1]))
    settings = {"background": picture["background"], "max_depth": int(picture["bounces"])}
    return rt.Scene(
        width=80,
        height=60,
        camera=camera,
        lights=lights,
        materials=materials,
        objects=objects,
        **settings,
    )


@pytest.mark.parametrize("name", PROBES)
def test_the_printed_numbers_are_enough_to_draw_a_probe(name):
    theirs = independent_render(typed_in(rt.as_numbers(name)))
    assert differing(theirs, rt.render(name, 80, 60).rgb) <= 1


def test_the_rules_printed_for_the_default_sky_and_floor_give_the_tracers_colors():
    text = rt.as_numbers("default")

    def printed(name):
        return np.array(re.search(rf"^    {name}  +(.*)", text, re.MULTILINE)[1].split(), float)

    sky = rt.inspect("default", 5, 5).root
    up = sky.direction[1]
    expected = printed("horizon") + up * (printed("top") - printed("horizon"))
    assert (up > 0, sky.color) == (True, pytest.approx(expected, abs=1e-6))

    unlit = rt.load("default").replace(lights=[])
    to_own_axes = rt.Rotate(angle=-40, axis=(0, 1, 0)).matrix()[:3, :3]
    for column in range(20, 640, 50):
        floor = rt.inspect(unlit, column, 440).root
        x, _, z = np.floor(to_own_axes @ floor.hit.point / printed("size"))
        assert floor.color == pytest.approx(printed("second" if (x + z) % 2 else "first"))


def test_a_texture_with_no_plain_rule_is_refused_with_the_way_around_it():
    scene = rt.Scene(materials={"floor": rt.Material(diffuse=rt.Marble())})
    with pytest.raises(rt.SceneError, match=r"--set materials\.floor\.diffuse=0\.5"):
        rt.as_numbers(scene)


def test_plain_numbers_give_the_normals_that_a_mesh_is_shaded_with():
    mesh = rt.Mesh(vertices=[(0, 0, 0), (2, 0, 0), (0, 2, 0)], faces=[(0, 1, 2)])
    worked_out = mesh.replace(smooth=True)
    assert "0 0 1 0 0 1 0 0 1" in rt.as_numbers(rt.Scene(objects=[worked_out]))
    unused = mesh.replace(normals=[(1, 1, 1)] * 3, smooth=False)
    assert "its normals" not in rt.as_numbers(rt.Scene(objects=[unused]))
