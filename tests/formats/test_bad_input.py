"""Whatever a file holds, the outcome is a scene or a SceneError; and limits hold."""

import io
import json
import os
import random
import re
import shutil
import struct
import zlib
from contextlib import suppress

import pytest
from PIL import Image

import rt_explorer as rt
from rt_explorer.formats.parsing import counting
from rt_explorer.formats.scene_data import scene_to_data
from rt_explorer.formats.toml.reader import scene_from_data
from rt_explorer.scene import limits
from tests.formats import SAMPLES, SCENE_SAMPLES, sample
from tests.formats.test_meshes import binary_stl
from tests.formats.test_toml import EVERYTHING

ROUNDS = int(os.environ.get("RT_EXPLORER_FUZZ_ROUNDS", 300))
ODD_WORDS = [
    *("", " ", "\n", "0", "-0", "-1", "1.5", "3", "1e15", "1e-320", "1e999", "nan", "-inf", "0x10"),
    *(
        "9" * 19,
        "-9223372036854775808",
        "9" * 5000,
        "1_0",
        "٣",
        "é",
        "\x00",
        "\x1c",
        "\x85",
        "\\\n",
    ),
    *(
        "/",
        "//",
        "#",
        '"',
        "'",
        "[",
        "]",
        "{",
        "}",
        "[]",
        "{}",
        ",",
        ".",
        "=",
        "null",
        "true",
        "~x",
    ),
]
ODD_VALUES = [
    *(None, True, 0, -1, 0.5, 1e-320, 1e300, 10**400, float("nan"), "", "x", "\0", "#zzzzzz", "."),
    *("x" * 5000, [], {}, [[]], [0, 0, 0], [[0, 0, 0]], [[0], [0, 1]], ["a", "b", "c"], [None] * 3),
    *({"type": "image"}, {"type": []}, {"png": "AAAA"}, {"columns": 0, "int32": ""}, {"self": 1}),
]

pytestmark = pytest.mark.filterwarnings("error", "ignore::rt_explorer.SceneWarning")


def mangled(text, dice):
    pieces = re.findall(r"[\w.+-]+|\s+|.", text)
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(pieces))
        match dice.randrange(5):
            case 0:
                pieces[at] = dice.choice(pieces)
            case 1:
                pieces[at : at + dice.randint(1, 40)] = [""]
            case 2:
                pieces.insert(at, dice.choice(ODD_WORDS))
            case _:
                pieces[at] = dice.choice(ODD_WORDS)
    return "".join(pieces).encode()


@pytest.mark.parametrize("name", [*SCENE_SAMPLES, "tent.mtl"])
def test_a_mangled_file_is_a_scene_or_a_scene_error(name, tmp_path):
    folder, dice = shutil.copytree(SAMPLES, tmp_path / "copy"), random.Random(name)
    refused = 0
    for _ in range(ROUNDS):
        (folder / name).write_bytes(mangled(sample(name), dice))
        try:
            rt.load(folder / name.replace(".mtl", ".obj"))
        except rt.SceneError as error:
            assert name in str(error)
            refused += 1
    assert refused == 0 if name.endswith(".mtl") else 0 < refused < ROUNDS


@pytest.mark.parametrize("suffix", [".stl", ".png"])
def test_a_mangled_binary_file_is_a_scene_or_a_scene_error(suffix, write):
    picture, dice = io.BytesIO(), random.Random(suffix)
    Image.new("RGB", (3, 3)).save(picture, "png")
    whole = {".stl": binary_stl([[(0, 0, 0), (1, 0, 0), (0, 1, 0)]], 1), ".png": picture.getvalue()}
    scenes = {".png": write("a.toml", 'background = { type = "image", file = "a.png" }')}
    for _ in range(ROUNDS):
        content, at = bytearray(whole[suffix]), dice.randrange(len(whole[suffix]))
        content[at : at + dice.choice([1, 4, 99])] = dice.randbytes(dice.choice([1, 4]))
        file = write("a" + suffix, bytes(content))
        with suppress(rt.SceneError):
            assert isinstance(rt.load(scenes.get(suffix, file)), rt.Scene)


def slots(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from slots(value)


@pytest.mark.parametrize("kind", ["ours", "toronto"])
def test_any_value_in_any_place_is_a_scene_or_a_scene_error(kind, tmp_path):
    folder, dice = shutil.copytree(SAMPLES, tmp_path / "copy"), random.Random(kind)
    data = scene_to_data(EVERYTHING, folder) if kind == "ours" else json.loads(sample("shelf.json"))
    places = list(slots(data))
    for _ in range(2 * ROUNDS):
        holder, key = dice.choice(places)
        kept, holder[key] = holder[key], dice.choice(ODD_VALUES)
        (folder / "a.json").write_text(json.dumps(data))
        with suppress(rt.SceneError):
            scene = scene_from_data(data, folder) if kind == "ours" else rt.load(folder / "a.json")
            assert isinstance(scene, rt.Scene)
        holder[key] = kept


def nested_groups(depth):
    return "".join(f'[[objects{".objects" * n}]]\ntype = "group"\n' for n in range(depth))


TOO_MUCH = {
    "pixels.test": ("size 8193 10", "8192"),
    "pixels.nff": ("resolution 99999999 1", "8192"),
    "samples.toml": ("sampling.samples = 4097", "4096"),
    "depth.test": ("maxdepth 65", "64"),
    "lights.test": ("point 0 0 0 1 1 1\n" * 257, "limit of 256"),
    "lights.nff": ("l 0 0 0\n" * 257, "limit of 256"),
    "lights.toml": ('[[lights]]\ntype = "directional"\n' * 257, "limit of 256"),
    "pushes.test": ("pushTransform\n" * 257, "limit of 256"),
    "groups.toml": (nested_groups(257), "limit of 256"),
    "brackets.toml": ("title = " + "[" * 9999, "nests too deeply"),
    "brackets.json": ("[" * 99999, "nests too deeply"),
    "facets.stl": (binary_stl([], 10_000_001), "limit of 10,000,000"),
    "corners.nff": ("p 999999999999", "takes 2999999999997 numbers"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_a_job_past_a_limit_is_refused_by_that_limit(refusal, name):
    content, limit = TOO_MUCH[name]
    message = refusal(name, content)
    assert limit in message
    assert len(message) < 400


def test_a_small_file_cannot_ask_for_too_many_copies_of_a_mesh(write, refusal):
    write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "f 1 2 3\n" * 100_000)
    copies = '[[objects]]\ntype = "mesh"\nfile = "a.obj"\n' * 200
    assert "shapes is past the limit of 10,000,000" in refusal("a.toml", copies)


@pytest.mark.parametrize(
    "name, shape",
    [
        ("a.obj", "f 1 2 3\n"),
        ("a.nff", "s 0 0 0 1\n"),
        ("a.test", "  Sphere 0 0 0 1\r\n"),
        ("a.toml", '[[objects]]\ntype = "sphere"\n'),
        ("a.json", '{"type": "sphere", "center": [0, 0, 0], "radius": 1},'),
        ("a.stl", "  facet normal 0 0 1\n"),
    ],
)
def test_a_files_shapes_are_counted_before_it_is_parsed(monkeypatch, refusal, name, shape):
    monkeypatch.setattr(limits, "SHAPES", 20)
    monkeypatch.setattr(counting, "BLOCK_BYTES", 7)
    unreadable = "?" * 200 + "\n"
    assert "limit of 20 shapes" in refusal(name, unreadable + shape * 21)
    assert "limit" not in refusal(name, unreadable + shape * 20)


def test_a_file_over_a_gibibyte_is_not_read(write):
    path = write("sparse.obj", "")
    os.truncate(path, 2**30 + 1)
    with pytest.raises(rt.SceneError, match="bytes is past the limit of 1,073,741,824"):
        rt.load(path)


@pytest.mark.parametrize("side", [8193, 10_000, 100_000])
def test_an_enormous_texture_is_refused_by_its_header(write, refusal, side):
    def chunk(content):
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    write("a.png", b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))
    message = refusal("a.toml", 'background = { type = "image", file = "a.png" }')
    assert "limit of 8,192" in message


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Windows has no pipes among its files")
def test_a_pipe_is_not_waited_for(tmp_path, refusal):
    for name in "pipe.obj", "pipe.png":
        os.mkfifo(tmp_path / name)
    assert "not a file" in refusal("a.toml", 'objects = [{ type = "mesh", file = "pipe.obj" }]')
    assert "not a file" in refusal("a.toml", 'background = { type = "image", file = "pipe.png" }')


def test_a_texture_that_is_a_postscript_program_is_not_opened(write, refusal):
    write("a.eps", "%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 1 1\n")
    assert "not one of PNG" in refusal("a.toml", 'background = { type = "image", file = "a.eps" }')
