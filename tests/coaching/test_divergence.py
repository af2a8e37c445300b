import json
import random

import numpy as np
import pytest

import rt_explorer as rt
from tests.coaching.printing_tracer import PrintingTracer, as_csv

EVERYTHING = [
    "kind",
    "depth",
    "origin",
    "direction",
    "t",
    "object",
    "point",
    "normal",
    "blocked",
    "color",
]
IN_THE_GLASS, ON_THE_BUBBLES_RIM = (110, 120), (280, 143)


def probe(name):
    return rt.load(f"probe-{name}").set("conventions", "default")


def diverge(scene, pixel, names=EVERYTHING, **habits):
    rows = PrintingTracer(scene, **habits).rays(*pixel)
    return rt.first_divergence(scene, *pixel, as_csv(rows, names))


@pytest.mark.parametrize("name", ["3-highlights", "4-shadows", "5-mirrors", "6-glass"])
def test_a_right_tracer_never_diverges_whatever_its_habits(name):
    scene, dice = probe(name), random.Random(name)
    for _ in range(30):
        pixel = dice.randrange(30, 290), dice.randrange(70, 200)
        names = ["t", *dice.sample([n for n in EVERYTHING if n != "t"], dice.randint(2, 9))]
        tracer = PrintingTracer(
            scene,
            offset=dice.choice([2e-4, 1e-3]),
            stretch=dice.choice([1, 2.5]) if "direction" in names else 1,
            eager=dice.random() < 0.2,
        )
        rows = tracer.rays(*pixel)
        if not {"kind", "blocked"} & {*names}:
            rows = [row for row in rows if row["kind"] != "shadow"]
        if dice.random() < 0.5:
            rows.reverse()
        text = as_csv(rows, names, dice.choice([".6g", ".3f", ".17g"]))
        found = rt.first_divergence(scene, *pixel, text)
        assert found.agrees, (pixel, found, text)
        assert found.values_agreed


@pytest.mark.parametrize("count", [lambda d: d, lambda d: d + 1, lambda d: 5 - d])
def test_every_ray_is_paired_in_any_order_and_however_depth_is_counted(count):
    scene = probe("6-glass")
    rows = PrintingTracer(scene, offset=0.01, along_ray=True).rays(*IN_THE_GLASS)
    random.Random(1).shuffle(rows)
    rows = [row | {"depth": count(row["depth"])} for row in rows]
    found = rt.first_divergence(scene, *IN_THE_GLASS, rows)
    assert found.agrees, found
    assert found.rays_agreed == len(rows) > 3


@pytest.mark.parametrize(
    ("name", "pixel", "bugs", "field", "kind", "depth", "mistake"),
    [
        (
            "3-highlights",
            (100, 100),
            {"camera_ray": "corner"},
            "direction",
            "eye",
            0,
            "pixel-corner",
        ),
        (
            "3-highlights",
            (100, 100),
            {"camera_ray": "y up"},
            "direction",
            "eye",
            0,
            "flipped-vertically",
        ),
        ("3-highlights", (100, 100), {"sphere": "far first"}, "t", "eye", 0, "far-root-chosen"),
        ("3-highlights", (100, 90), {"phong": "blinn"}, "color", "eye", 0, "highlight-model"),
        ("1-camera", (250, 60), {"triangle": "square"}, "hit", "eye", 0, "barycentric-bounds"),
        ("4-shadows", (250, 220), {"past light": 1}, "blocked", "shadow", 1, "shadow-past-light"),
        (
            "5-mirrors",
            (100, 100),
            {"reflect": "plus"},
            "direction",
            "reflection",
            1,
            "reflection-sign",
        ),
        ("5-mirrors", (100, 100), {"adds": 1}, "color", "eye", 0, "mirror-added-not-mixed"),
        ("5-mirrors", (100, 100), {"depth": -3}, "missing", "reflection", 1, None),
        (
            "6-glass",
            IN_THE_GLASS,
            {"refract": "inverted"},
            "direction",
            "refraction",
            1,
            "inverted-ior",
        ),
        ("6-glass", IN_THE_GLASS, {"refract": "same ratio"}, "direction", "refraction", 2, None),
        (
            "6-glass",
            IN_THE_GLASS,
            {"sphere": "near only"},
            "object",
            "refraction",
            1,
            "far-root-ignored",
        ),
        ("6-glass", ON_THE_BUBBLES_RIM, {"refract": "abs"}, "missing", "reflection", 1, None),
    ],
)
def test_the_first_wrong_value_is_named(name, pixel, bugs, field, kind, depth, mistake):
    found = diverge(probe(name), pixel, bugs=bugs)
    assert (found.field, found.ray.kind, found.ray.depth) == (field, kind, depth), found
    assert mistake in (None, *found.mistakes), found
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["path"][-1] == kind
    assert "The first difference" in found._repr_html_()


def test_a_few_fields_are_enough():
    found = diverge(
        probe("6-glass"), IN_THE_GLASS, ["kind", "depth", "t"], bugs={"refract": "inverted"}
    )
    assert (found.field, found.ray.kind, found.ray.depth) == ("t", "refraction", 1)


def test_a_bounce_past_the_depth_limit_is_an_extra_ray():
    found = diverge(probe("5-mirrors").set("max_depth", 0), (100, 160), bugs={"depth": 1})
    assert (found.field, found.ours) == ("extra", "depth")


def test_a_wrong_color_is_traced_to_the_deepest_ray_that_has_it():
    found = diverge(probe("5-mirrors"), (100, 160), bugs={"phong": "white"})
    assert (found.field, found.ray.depth) == ("color", 1)


def test_a_ray_that_hits_the_surface_it_left_is_acne():
    text = "kind,t\nreflection,3e-7\n" + f"eye,{rt.inspect(probe('5-mirrors'), 100, 100).root.t}\n"
    assert rt.first_divergence(probe("5-mirrors"), 100, 100, text).mistakes == ("reflection-acne",)


def test_where_a_scene_states_no_conventions_hers_are_choices():
    bugs = {"camera_ray": "corner", "phong": "blinn"}
    found = diverge(rt.load("probe-3-highlights"), (100, 90), bugs=bugs)
    assert found.agrees
    assert "corners" in found.notes[0]
    assert "Blinn" in found.notes[0]


def test_our_own_tree_agrees_as_nested_json():
    tree = rt.inspect("default", 320, 250)
    found = rt.first_divergence("default", 320, 250, tree.to_json(indent=2))
    assert found.agrees
    assert found.rays_agreed == len(tree.rays)


# The one pixel looks straight at a ball whose near side is 4 away.
BALL = rt.Scene(width=1, height=1, objects=[rt.Sphere(center=(0, 0, -5))], conventions="default")


@pytest.mark.parametrize(
    "text",
    [
        "t,nx,ny,nz\n4,0,0,Z\n",
        "\ufeffT; Normal.x; Normal.y; Normal.z\r\n\r\n4,0; 0; 0; Z\r\n",
        "Rendering scene 1\n# t normal\n4 (0, 0, Z)\nDone\n",
        'type\tt\tn\nPrimary Ray\t4e0\t"[0. 0. Z]"\n',
        "t,normal\nnp.float64(4.0),(np.float64(0.0), np.float64(0.0), np.float64(Z))\n",
        "t,normal\nhit\n4,vec3(0, 0, Z)\nRendering 50%\n",
        "x,y,t,normal\n3,0,9,1 0 0\n0,0,4,0 0 Z\n",
        'loading\n{"t": 4, "normal": {"x": 0, "y": 0, "z": Z}, "far": inf},\n',
        "{'hit': True, 't': 4.0, 'normal': [0, 0, Z], 'ior': None}\n",
        '[{"t": 4, "nx": 0, "ny": 0, "nz": Z}]',
    ],
)
def test_the_same_ray_may_be_printed_in_many_ways(text, tmp_path):
    for z, field in ("1", None), ("-2", None), ("0", "normal"):
        (file := tmp_path / "rays.txt").write_bytes(text.replace("Z", z).encode())
        found = rt.first_divergence(BALL, 0, 0, file)
        assert (found.field, found.values_agreed > 0) == (field, field is None), found


@pytest.mark.parametrize("miss", ["inf", "-1", "1e30", "", "nan", "None", "miss"])
def test_a_miss_may_be_printed_in_many_ways(miss):
    text = f"kind,t\neye,{miss}\n"
    assert rt.first_divergence(BALL.replace(objects=[]), 0, 0, text).agrees
    assert rt.first_divergence(BALL, 0, 0, text).field == "hit"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4,0,0,1\n", "print a line of names"),
        ("kind,t\neye,four\n", "line 2: t: 'four' is not a number"),
        ("kind,t\neey,4\n", 'line 2: kind: unknown kind of ray "eey"'),
        ("kind,t\neye,4,5\n", "line 2: 3 values under 2 names"),
        ("t,nx,ny\n4,0,0\n", "line 2: the normal has 2 of its three numbers"),
        ('{"t": 4}\n{"t": }\n', "line 2: not JSON"),
        ("kind,depth\neye,0\n", "nothing to compare"),
        ("x,y,t\n5,5,4\n", r"no ray has the x and y of pixel \(0, 0\)"),
        pytest.param("t\n" + "4\n" * 2001, "past the limit of 2,000", id="too many"),
    ],
)
def test_a_bad_printout_is_told_why(text, message, tmp_path):
    (file := tmp_path / "rays.csv").write_text(text)
    with pytest.raises(rt.SceneError, match=message):
        rt.first_divergence(BALL, 0, 0, file)


def test_a_value_that_is_no_number_diverges():
    found = rt.first_divergence(BALL, 0, 0, [{"t": 4, "normal": np.full(3, np.nan)}])
    assert found.field == "normal"
    assert found.to_dict()["yours"] == ["nan"] * 3


def test_rays_may_come_as_the_bytes_of_a_pipe_and_an_empty_one_says_what_to_print():
    assert rt.first_divergence("probe-2-diffuse", 100, 100, b"kind,t\r\neye,7").yours == 7
    for nothing in b"", "":
        with pytest.raises(rt.SceneError, match="found no rays"):
            rt.first_divergence("probe-2-diffuse", 100, 100, nothing)


@pytest.mark.parametrize("rays", ['{"kind": "eye", "t": 4.65034, "normal": [-nan(ind), 0, 0]}\n',
                                  "kind,t,nx,ny,nz\neye,4.65034,-1.#IND00,0,0\n"])  # fmt: skip
def test_a_log_from_powershell_with_microsofts_nan_is_read(rays):
    found = rt.first_divergence("probe-2-diffuse", 100, 100, rays.encode("utf-16"))
    assert (found.field, str(found.yours[0])) == ("normal", "nan")


def test_a_blocked_ray_with_no_t_is_put_down_to_acne():
    point, light = rt.inspect("probe-2-diffuse", 100, 90).root.hit.point, (1, 5, -2)
    shadow = {"origin": point, "direction": np.subtract(light, point).tolist(), "blocked": True}
    rays = [{"kind": "eye", "point": point}, {"kind": "shadow", **shadow}]
    assert rt.first_divergence("probe-2-diffuse", 100, 90, rays).mistakes == ("shadow-acne",)
