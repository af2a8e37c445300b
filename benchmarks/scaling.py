"""Starting up, stopping, and how time and memory grow with the job.

    python benchmarks/scaling.py

Each line is measured in a process of its own, by the clock on the wall.
"""

import _thread
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from common import hills, peak_megabytes, seconds, write_obj

import rt_explorer as rt


def first_picture(path):
    from rt_explorer.rendering.render import warm_up

    warm_up()
    first = seconds(lambda: rt.render(path, 640, 480))
    scene = rt.load(path)
    again = min(seconds(lambda: rt.render(scene, 640, 480)) for _ in range(7))
    print(f"{first:.2f} s, {peak_megabytes():.0f} MB; then {1e3 * again:.1f} ms a picture")


def four_k(samples):
    frame = rt.render("default", 3840, 2160, samples=int(samples))
    print(f"{frame.seconds:.2f} s, {peak_megabytes():.0f} MB")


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
        return f"{min(seconds(lambda: python(*arguments)) for _ in range(5)):.2f} s"

    print("| what | measured |\n|---|---|")
    render = "-m", "rt_explorer", "render", "default", "-o", folder / "default.png"
    row("`import rt_explorer`, with Python's own start", best_of_five("-c", "import rt_explorer"))
    row("`rt-explorer --help`", best_of_five("-m", "rt_explorer", "--help"))
    row("`rt-explorer render default`", best_of_five(*render))
    cold = seconds(lambda: python(*render, RT_EXPLORER_CACHE=str(folder / "cache")))
    row("the same on an empty cache", f"{cold:.1f} s")
    for side in 224, 708:
        vertices, faces = hills(side)
        write_obj(path := folder / "hills.obj", vertices, faces)
        row(
            f"{len(faces):,} triangles, OBJ to first picture",
            python(__file__, "first_picture", path),
        )
    for samples in 1, 64:
        row(f"3840 × 2160, {samples} samples a pixel", python(__file__, "four_k", samples))
    row("Ctrl-C to a stopped render", python(__file__, "interrupt"))


if __name__ == "__main__":
    if sys.argv[1:]:
        globals()[sys.argv[1]](*sys.argv[2:])
    else:
        with tempfile.TemporaryDirectory() as name:
            main(Path(name))
