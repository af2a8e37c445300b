"""Many copies of one mesh: a still picture, a picture after one copy has moved, and the saved file.

    python benchmarks/copies.py DATA_FOLDER

Pictures are 640 × 480 on all threads, and each time is the median of nine by the clock.
"""

import math
import sys
from pathlib import Path
from statistics import median

from common import seconds

import rt_explorer as rt

CASES = ("teapot", 200), ("suzanne", 200), ("suzanne", 1000)
ROUNDS = 9


def field_of(mesh, count):
    across = math.ceil(math.sqrt(count))
    scale = 0.9 / (mesh.vertices.max() - mesh.vertices.min())
    copies = [
        mesh.replace(transform=f"T {k % across} 0.3 {k // across}; R {37 * k} 0 1 0; S {scale}")
        for k in range(count)
    ]
    middle = across / 2
    return rt.Scene(
        camera=rt.Camera(position=(middle, middle, 3 * middle), look_at=(middle, 0, middle)),
        lights=[rt.PointLight(position=(0, 40, 30))],
        objects=[*copies, rt.Plane()],
    )


def measure(scene):
    first, still, moved = seconds(lambda: rt.render(scene)), [], []
    for step in range(ROUNDS):
        changed = scene.set("objects.0.transform.0.by", (step / 10, 1, 0))
        moved.append(seconds(lambda changed=changed: rt.render(changed)))
        still.append(seconds(lambda changed=changed: rt.render(changed)))
    return first, median(still), median(moved)


def main():
    rt.render("default", 8)
    print(
        "| copies | first, ms | still, ms | one moved ÷ still | saved, MB |\n|---"
        + "|--:" * 4
        + "|"
    )
    for name, count in CASES:
        mesh = rt.load_mesh(Path(sys.argv[1], "meshes", f"{name}.obj"), file_materials=False)
        scene = field_of(mesh, count)
        first, still, moved = measure(scene)
        print(
            f"| {count:,} of {len(mesh.faces):,} triangles | {1e3 * first:.0f} | {1e3 * still:.0f}"
            f" | {moved / still:.2f} | {len(rt.to_toml(scene)) / 1e6:.2f} |"
        )


if __name__ == "__main__":
    main()
