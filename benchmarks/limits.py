"""How soon a job past a limit is refused, in 2 GB of address space.

    python benchmarks/limits.py [WORD]

Each file is given to `rt.render` and to `rt-explorer render`, in a process of its own. The time is
processor time, with Python's start and all imports. The compile cache is empty, except for the
limits that only tracing can find. WORD picks the cases that have it in their names. The files take
2 GB of disk.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from rt_explorer.scene.limits import SHAPES

MEMORY_CAP = 2 * 10**9
PYTHON = """
import sys, rt_explorer as rt
try:
    rt.render(sys.argv[1])
except rt.SceneError as error:
    sys.exit(str(error))
"""
GLASS = "max_depth = 64\nmaterials.default = { mirror = 0.5, transmit = 0.5, ior = 1 }\n"


def shape(kind, *fields):
    return "\n".join(["[[objects]]", f'type = "{kind}"', *fields, ""])


def displaced(detail, objects):
    relief = f'{{ texture = {{ type = "noise" }}, detail = {detail} }}'
    return f"materials.default.displacement = {relief}\n{objects}"


def nested_groups(depth):
    return "".join(f'[[objects{".objects" * n}]]\ntype = "group"\n' for n in range(depth))


BEFORE_TRACING = {
    "pixels.test": "size 8193 8193",
    "samples.toml": "sampling.samples = 4097",
    "depth.test": "maxdepth 65",
    "lights.nff": "l 0 0 0\n" * 257,
    "transforms.test": "pushTransform\n" * 257,
    "groups.toml": nested_groups(257),
    "texture.toml": 'background = { type = "image", file = "large.png" }',
    "gibibyte.toml": shape("mesh", 'file = "large.obj"'),
    "mesh-copies.toml": shape("mesh", 'file = "small.obj"') * 1001,
    "polygon.nff": "p 999999999999",
    "magnitude.toml": shape("sphere", 'transform = "S 1e15; S 1e15"'),
    "displaced-sphere.toml": displaced(100_000, shape("sphere")),
    "displaced-spheres.toml": displaced(128, shape("sphere") * 100),
    "displaced-box.toml": displaced(1100, shape("box")),
    "displaced-boxes.toml": displaced(130, shape("box") * 80),
    "displaced-sliver.toml": displaced(
        9_000_000, shape("triangle", "a = [0, 0, 0]", "b = [1, 0, 0]", "c = [0, 1e-9, 0]")
    ),
    "displaced-mesh.toml": displaced(24, shape("mesh", 'file = "small.obj"')),
}
# Each is written once more than the limit on shapes allows.
REPEATED = {
    "shapes.obj": "f 1 2 3\n",
    "shapes.nff": "s 0 0 0 1\n",
    "shapes.test": "sphere 0 0 0 1\n",
    "shapes.toml": shape("sphere"),
    "shapes.json": '{"type":"sphere","center":[0,0,0],"radius":1},',
    "shapes.stl": "facet\nouter\n" + "vertex 0 0 0\n" * 3 + "endloop\nendfacet\n",
}
WHILE_TRACING = {
    "rays.toml": GLASS
    + "".join(shape("box", f"center = [0, 0, {z}]", "size = [99, 99, 1]") for z in (-4, -2, 2, 4)),
    "media-ahead.toml": "max_depth = 64\nmaterials.default.transmit = 1\n"
    + "".join(shape("sphere", "center = [0, 0, -40]", f"radius = {r}") for r in range(3, 20)),
    "media-around.toml": GLASS + "".join(shape("sphere", f"radius = {r}") for r in range(1, 18)),
}


def write_files(folder, word):
    for name, text in (BEFORE_TRACING | WHILE_TRACING).items():
        (folder / name).write_text(text)
    for name in (name for name in REPEATED if word in name):
        with (folder / name).open("w") as file:
            file.writelines([REPEATED[name] * 1000] * (SHAPES // 1000) + [REPEATED[name]])
    Image.new("1", (12_000, 12_000)).save(folder / "large.png")
    (folder / "small.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "f 1 2 3\n" * 10_000)
    with (folder / "large.obj").open("wb") as file:
        file.truncate(2**30 + 1)


def refusal(folder, environment, *arguments):
    """Seconds, and what was said."""
    before = os.times()
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
    )
    after = os.times()
    seconds = after.children_user + after.children_system
    seconds -= before.children_user + before.children_system
    said = done.stderr.strip().rpartition("\n")[2]
    return seconds, said if done.returncode and "Traceback" not in done.stderr else f"FAILED {said}"


def main(folder, word=""):
    write_files(folder, word)
    subprocess.run([sys.executable, "-c", PYTHON, "default"], check=True)  # Fills the usual cache.
    print("| file | Python, s | command line, s | message |\n|---|--:|--:|---|")
    for name in (name for name in BEFORE_TRACING | REPEATED | WHILE_TRACING if word in name):
        cells = []
        for way in ("-c", PYTHON), ("-m", "rt_explorer", "render"):
            empty = {"RT_EXPLORER_CACHE": tempfile.mkdtemp(dir=folder)}
            seconds, said = refusal(folder, {} if name in WHILE_TRACING else empty, *way, name)
            cells.append(f"{seconds:.2f}" + " FAILED" * said.startswith("FAILED"))
        print(f"| {name} | {' | '.join(cells)} | …{said[-70:]} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), *sys.argv[1:])
