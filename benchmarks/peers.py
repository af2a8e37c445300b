"""`rt.render` beside other ray tracers, on the same scenes in the same run.

    micromamba create -y -p "$EMBREE" -c conda-forge embree
    EMBREE=... LD_LIBRARY_PATH="$EMBREE/lib" python benchmarks/peers.py DATA_FOLDER [--turn DEGREES]

Embree is checked to have traced as many rays and drawn the same picture. POV-Ray and Tachyon, where
they are installed, shade in their own ways, so their times are only a guide.
"""

import argparse
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import rt_explorer as rt

EMBREE_FOLDER = Path(__file__).with_name("embree")
sys.path.append(str(EMBREE_FOLDER))

import nff  # noqa: E402
from embree_peer import Peer  # noqa: E402

SCENES = "lecture", "balls", "gears", "mount", "rings", "teapot", "tetra", "tree"
SIZE, ROUNDS = 1024, 7
# The peer's highlight is Schlick's stand-in for a power, and its rays start further off a surface.
MOST_RAYS_APART, MOST_MEAN_DIFFERENCE = 0.01, 0.02


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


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


def reported_milliseconds(pattern, program, *arguments):
    """The program's own figure for tracing, without reading the scene or building for it."""
    if not shutil.which(program):
        return "–"
    runs = [subprocess.run([program, *arguments], capture_output=True, text=True) for _ in range(2)]
    found = [re.search(pattern, run.stdout + run.stderr) for run in runs]
    return f"{1e3 * min(float(each[1]) for each in found):,.0f}" if all(found) else "–"


def povray(path):
    options = f"+W{SIZE}", f"+H{SIZE}", "-A", "+WT1", "-D", "-F", "+MV3.1"
    return reported_milliseconds(r"Trace Time.*\n.*with ([\d.]+) CPU", "povray", path, *options)


def tachyon(path):
    options = "-res", str(SIZE), str(SIZE), "-numthreads", "1", "-raydepth", "5", "-nosave"
    return reported_milliseconds(r"Ray Tracing Time: +([\d.]+)", "tachyon-nox", path, *options)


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
        path = (EMBREE_FOLDER if name == "lecture" else asked.data / "spd/nff") / f"{name}.nff"
        rays, rays_apart, difference, embree, one, two = beside_embree(path, asked.turn)
        others = (
            ("–", "–")
            if asked.turn
            else (povray(asked.data / f"spd/pov/{name}.pov"), tachyon(path))
        )
        ratios.append(embree / one)
        print(
            f"| {name} | {rays:,} | {rays_apart:.2%} | {difference:.4f} | {1e3 * one:.0f}"
            f" | {1e3 * embree:.0f} | {ratios[-1]:.2f} | {one / two:.2f} | {' | '.join(others)} |",
            flush=True,
        )
    print(f"\nGeometric mean of the speed ratios: {geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
