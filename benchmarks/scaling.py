"""Starting up, stopping, and how time and memory grow with the job.

    python benchmarks/scaling.py

Each line is measured in a process of its own, by the clock on the wall.
"""

import _thread
import os
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
from loading import hills

import rt_explorer as rt


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024e-6


def first_picture(path):
    from rt_explorer.rendering.render import warm_up

    warm_up()
    seconds = timed(lambda: rt.render(path, 640, 480))
    scene = rt.load(path)
    again = min(timed(lambda: rt.render(scene, 640, 480)) for _ in range(7))
    print(f"{seconds:.2f} s, {peak_megabytes():.0f} MB; then {1e3 * again:.1f} ms a picture")


def four_k(samples):
    seconds = rt.render("default", 3840, 2160, samples=int(samples)).seconds
    print(f"{seconds:.2f} s, {peak_megabytes():.0f} MB")


def interrupt():
    lamp = rt.SphereLight(position=(0, 9, 0), samples=4096)
    scene = rt.load("default").update({"sampling.samples": 4096, "lights": [lamp]})
    rt.render(scene, 1, 1, samples=1)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Background jobs ignore it.
    pressed = []
    threading.Timer(
        0.5, lambda: (pressed.append(time.perf_counter()), _thread.interrupt_main())
    ).start()
    try:
        rt.render(scene)
    except KeyboardInterrupt:
        print(f"{1e3 * (time.perf_counter() - pressed[0]):.0f} ms")


def runaway_tree():
    both = rt.Material(mirror=0.5, transmit=0.5, ior=1)
    panes = [rt.Box(center=(0, 0, z), size=(99, 99, 1), material=both) for z in (-4, -2, 2, 4)]
    rt.render("default", 1, 1)
    start = time.perf_counter()
    try:
        rt.render(rt.Scene(objects=panes, max_depth=64))
    except rt.SceneError:
        print(f"{time.perf_counter() - start:.2f} s")


def python(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, env=os.environ | environment, check=True, capture_output=True, text=True
    )
    return done.stdout.strip()


def main(folder):
    def row(what, result):
        print(f"| {what} | {result} |", flush=True)

    def best_of_five(*arguments):
        return f"{min(timed(lambda: python(*arguments)) for _ in range(5)):.2f} s"

    print("| what | measured |\n|---|---|")
    render = "-m", "rt_explorer", "render", "default", "-o", folder / "default.png"
    row("`import rt_explorer`, with Python's own start", best_of_five("-c", "import rt_explorer"))
    row("`rt-explorer --help`", best_of_five("-m", "rt_explorer", "--help"))
    row("`rt-explorer render default`", best_of_five(*render))
    cold = timed(lambda: python(*render, RT_EXPLORER_CACHE=str(folder / "cache")))
    row("the same on an empty cache", f"{cold:.1f} s")
    for side in 224, 708:
        vertices, faces = hills(side)
        with (path := folder / "hills.obj").open("w") as file:
            np.savetxt(file, vertices, "v %.6f %.6f %.6f")
            np.savetxt(file, faces + 1, "f %d %d %d")
        row(
            f"{len(faces):,} triangles, OBJ to first picture",
            python(__file__, "first_picture", path),
        )
    for samples in 1, 64:
        row(f"3840 × 2160, {samples} samples a pixel", python(__file__, "four_k", samples))
    row("Ctrl-C to a stopped render", python(__file__, "interrupt"))
    row("refusing a tree of over a million rays", python(__file__, "runaway_tree"))


if __name__ == "__main__":
    if sys.argv[1:]:
        globals()[sys.argv[1]](*sys.argv[2:])
    else:
        with tempfile.TemporaryDirectory() as name:
            main(Path(name))
