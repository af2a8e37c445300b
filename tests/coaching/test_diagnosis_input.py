"""The pictures and options that a diagnosis takes, and the forms that it comes back in."""

import json
import pickle

import numpy as np
import pytest
from PIL import Image

import rt_explorer as rt
from rt_explorer.cli.app import main
from tests.oracle import tracer as oracle
from tests.oracle.planting import course_scene

SCENE = course_scene(9, (96, 72))


@pytest.fixture(scope="module")
def right():
    return oracle.render(SCENE)


@pytest.mark.parametrize("suffix", ["png", "ppm", "bmp", "jpg"])
def test_each_format_is_judged_as_its_pixels_are(suffix, right, tmp_path):
    file = tmp_path / f"mine.{suffix}"
    Image.fromarray(right).save(file, quality=90)
    assert rt.diagnose(SCENE, file).matches
    assert rt.diagnose(SCENE, file.read_bytes()).matches
    Image.fromarray(right[::-1]).save(file, quality=90)
    assert rt.diagnose(SCENE, file).mistakes == ["flipped-vertically"]


def test_a_text_ppm_from_windows_is_read(right, tmp_path):
    rows = "\r\n".join(" ".join(map(str, pixel)) for pixel in right.reshape(-1, 3))
    (tmp_path / "mine.ppm").write_bytes(f"P3\r\n# mine\r\n96 72\r\n255\r\n{rows}\r\n".encode())
    assert rt.diagnose(SCENE, tmp_path / "mine.ppm").matches


def test_arrays_may_hold_levels_or_colors(right):
    with_alpha = np.dstack([right, np.zeros((72, 96), np.uint8)])
    frame = rt.render(SCENE)
    for each in right / 255, right.astype(float), right.tolist(), with_alpha, frame, frame.linear:
        assert rt.diagnose(SCENE, each).matches


def test_a_picture_is_judged_at_its_own_size():
    found = rt.diagnose(SCENE, oracle.render(SCENE.replace(width=50, height=50)))
    assert found.matches
    assert "The scene asks for 96 × 72" in str(found)


def test_the_allowance_the_levels_and_the_mask_set_the_verdict(right):
    picture = right.copy()
    picture[:3, :4] ^= 8
    assert rt.diagnose(SCENE, picture).differing_pixels == 12
    assert not rt.diagnose(SCENE, picture, max_pixels=11).matches
    assert rt.diagnose(SCENE, picture, max_pixels=12).matches
    assert rt.diagnose(SCENE, picture, levels=9).matches
    assert rt.diagnose(SCENE, picture, mask=(picture == right).all(axis=2)).matches


@pytest.mark.parametrize(
    ("picture", "options", "message"),
    [
        ("missing.png", {}, "missing.png"),
        (b"not a picture", {}, "format"),
        (np.zeros(5), {}, "shape"),
        (None, {}, "shape"),
        (np.zeros((1, 9000, 3)), {}, "limit"),
        (np.zeros((4, 4, 3)), {"mask": np.ones((5, 4))}, "the mask is 4 × 5"),
        (np.zeros((4, 4, 3)), {"mask": np.zeros((4, 4))}, "no pixel to judge"),
        (np.zeros((4, 4, 3)), {"levels": -1}, "levels"),
        (np.zeros((4, 4, 3)), {"upto": "shadow"}, 'did you mean "shadows"'),
    ],
)
def test_bad_input_is_refused_with_its_cause(picture, options, message):
    with pytest.raises(rt.SceneError, match=message):
        rt.diagnose(SCENE, picture, **options)


@pytest.mark.parametrize("size", [(1, 1), (3, 2)])
@pytest.mark.parametrize("scene", [rt.Scene(), SCENE], ids=["empty", "full"])
def test_tiny_pictures_and_empty_scenes_get_an_answer(scene, size):
    noise = np.random.default_rng(0).integers(1, 256, (*size, 3))
    assert not rt.diagnose(scene, noise).matches


def test_the_page_holds_its_pictures_and_keeps_names_as_text(right):
    ball = rt.Sphere(name="<script>", center=(0, 0, -4))
    scene = rt.Scene(width=48, height=36, objects=[ball], lights=[rt.DirectionalLight()])
    picture = oracle.render(scene.set("materials.default.diffuse", (0.9, 0.1, 0.4)))
    html = rt.diagnose(scene, picture).to_html()
    assert "&lt;script&gt;" in html
    assert "<script>" not in html
    found = rt.diagnose(SCENE, right[::-1])
    assert found.to_html().count('src="data:image/png') == 4
    assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()


def test_the_command_prints_a_line_a_picture_and_goes_on_past_a_bad_one(right, tmp_path, capsys):
    rt.save(SCENE, tmp_path / "scene.toml")
    Image.fromarray(right).save(tmp_path / "a.png")
    Image.fromarray(right[:, ::-1]).save(tmp_path / "c.png")
    files = [str(tmp_path / name) for name in ("scene.toml", "a.png", "b.png", "c.png")]
    with pytest.raises(SystemExit, match="2"):
        main(["diagnose", *files, "--json", "--html", str(tmp_path / "report.html")])
    out, err = capsys.readouterr()
    assert [json.loads(line)["mistakes"] for line in out.splitlines()] == [
        [],
        ["flipped-horizontally"],
    ]
    assert "b.png" in err
    assert "Columns are written right to left" in (tmp_path / "report.html").read_text("utf-8")


def test_a_notebook_is_told_not_to_typeset_the_dollars_in_a_name():
    ball = rt.Sphere(name="$1 or $2", center=(0, 0, -3))
    scene = rt.Scene(width=32, height=24, objects=[ball])
    picture = rt.render(scene).rgb.copy()
    picture[10:14, 14:18] = 255, 0, 255
    opening, _, rest = rt.diagnose(scene, picture).to_html().partition(">")
    assert "$1 or $2" in rest
    assert "tex2jax_ignore mathjax_ignore" in opening
