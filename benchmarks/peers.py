"""`rt.render` beside other ray tracers, on the same scenes in the same run.

    micromamba create -y -p "$EMBREE" -c conda-forge embree
    EMBREE=... LD_LIBRARY_PATH="$EMBREE/lib" python benchmarks/peers.py DATA_FOLDER [--turn DEGREES]

Embree is checked to have traced as many rays and drawn the same picture. POV-Ray and Tachyon, where
they are installed, shade in their own ways, so their times are only a guide; a picture of one color
is reported as blank.
"""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import numpy as np
from common import seconds
from PIL import Image

import rt_explorer as rt

EMBREE_FOLDER = Path(__file__).with_name("embree")
sys.path.append(str(EMBREE_FOLDER))

import nff  # noqa: E402
from embree_peer import Peer  # noqa: E402

SCENES = "lecture", "balls", "gears", "mount", "rings", "teapot", "tetra", "tree"
SIZE, ROUNDS = 1024, 7
PICTURE = "picture.ppm"
# The peer's highlight is Schlick's stand-in for a power, and its rays start further off a surface.
MOST_RAYS_APART, MOST_MEAN_DIFFERENCE = 0.01, 0.02


def beside_embree(path, turn):
    scene, source = rt.load(path), nff.read(path)
    camera = scene.camera
    turning = rt.Rotate(angle=turn, axis=camera.up).matrix()[:3, :3]
    source.view[:3] = camera.look_at + turning @ np.subtract(camera.position, camera.look_at)
    scene = scene.update(
        {"camera.position": source.view[:3].tolist(), "width": SIZE, "height": SIZE}
    )

    peer, frame = Peer(source, SIZE), rt.render(scene)
    rays = sum(frame.ray_counts.values()) - frame.ray_counts["eye_hits"]
    rays_apart = abs(rays / peer.render() - 1)
    difference = np.nanmean(np.abs(frame.linear - peer.image))
    if not (rays_apart <= MOST_RAYS_APART and difference <= MOST_MEAN_DIFFERENCE):
        sys.exit(f"{path.name}: not the same work: rays {rays_apart:.2%}, color {difference:.4f}")

    contestants = (
        peer.render,
        lambda: rt.render(scene, threads=1),
        lambda: rt.render(scene, threads=2),
    )
    times = np.min([[seconds(each) for each in contestants] for _ in range(ROUNDS)], axis=0)
    return rays, rays_apart, difference, *times


def reported_milliseconds(pattern, folder, program, *arguments):
    """The program's own figure for tracing, without reading the scene or building for it."""
    if not shutil.which(program):
        return "–"
    command = [program, *arguments]
    runs = [subprocess.run(command, cwd=folder, capture_output=True, text=True) for _ in range(2)]
    found = [re.search(pattern, run.stdout + run.stderr) for run in runs]
    if not all(found):
        return "–"
    with Image.open(Path(folder, PICTURE)) as picture:
        if picture.getcolors(1):
            return "blank"
    return f"{1e3 * min(float(each[1]) for each in found):,.0f}"


def povray(path):
    options = f"+W{SIZE}", f"+H{SIZE}", "-A", "+WT1", "-D", "+FP", f"+O{PICTURE}", "+MV3.1"
    with TemporaryDirectory() as folder:
        pattern = r"Trace Time.*\n.*with ([\d.]+) CPU"
        return reported_milliseconds(pattern, folder, "povray", path.resolve(), *options)


def tachyon(path):
    options = f"-res {SIZE} {SIZE} -numthreads 1 -raydepth 5 -format PPM -o {PICTURE}".split()
    with TemporaryDirectory() as folder:
        # It stops reading at a comment.
        Path(folder, path.name).write_text(re.sub(r"#.*", "", path.read_text()))
        pattern = r"Ray Tracing Time: +([\d.]+)"
        return reported_milliseconds(pattern, folder, "tachyon-nox", path.name, *options)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--turn", type=float, default=0, help="move the camera round the scene")
    asked = parser.parse_args()
    print(
        "| scene | rays | rays apart | mean color difference | ours, ms | Embree, ms"
        " | speed ÷ Embree's | two threads ÷ one | POV-Ray, ms | Tachyon, ms |"
    )
    print("|---" + "|--:" * 9 + "|")
    ratios = []
    for name in SCENES:
        path, pov_path = (
            (EMBREE_FOLDER if name == "lecture" else asked.data / "spd" / kind) / f"{name}.{kind}"
            for kind in ("nff", "pov")
        )
        rays, rays_apart, difference, embree, one, two = beside_embree(path, asked.turn)
        others = ("–", "–") if asked.turn else (povray(pov_path), tachyon(path))
        ratios.append(embree / one)
        print(
            f"| {name} | {rays:,} | {rays_apart:.2%} | {difference:.4f} | {1e3 * one:.0f}"
            f" | {1e3 * embree:.0f} | {ratios[-1]:.2f} | {one / two:.2f} | {' | '.join(others)} |",
            flush=True,
        )
    print(f"\nGeometric mean of the speed ratios: {geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
