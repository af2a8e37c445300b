"""How often `rt.diagnose` is right, and how long it takes. Run it from the checkout:

    python -m benchmarks.diagnosis singles pairs right unknown
    python -m benchmarks.diagnosis students time --data FOLDER

The planted pictures come from the float64 tracer in tests/oracle, which shares no code with ours.
"""

import argparse
import csv
import time
from pathlib import Path

import numpy as np

import rt_explorer as rt
from rt_explorer.cli.opening import parse_size
from rt_explorer.rendering.render import warm_up
from tests.oracle import tracer as oracle
from tests.oracle.planting import PLANTABLE, course_scene, plant
from tests.oracle.random_scenes import random_conventions, random_scene

SCENES_TRIED = 8


def has_omission(found):
    return any(each.id == "omission" for each in found.findings)


def planted(groups, options):
    exact = total = false = 0
    for number, mistakes in enumerate(groups):
        first = options.seed + number * SCENES_TRIED
        if not (case := plant(mistakes, range(first, first + SCENES_TRIED), options.size)):
            continue
        found = rt.diagnose(case.scene, case.picture)
        total += 1
        exact += set(found.mistakes) == set(mistakes)
        false += has_omission(found) or not set(found.mistakes) <= set(mistakes)
        if set(found.mistakes) != set(mistakes):
            left = f"{found.unexplained_pixels} of {found.differing_pixels} unexplained"
            print(f"  scene {case.seed}: {mistakes} gave {found!r}, {left}", flush=True)
    print(f"exactly right: {exact} of {total}; with a mistake that was not planted: {false}")


def singles(options):
    planted([[PLANTABLE[n % len(PLANTABLE)]] for n in range(options.count)], options)


def pairs(options):
    random = np.random.default_rng(options.seed)
    groups = [random.choice(PLANTABLE, 2, replace=False).tolist() for _ in range(options.count)]
    planted(groups, options)


def right(options):
    """In turn: any conventions, anti-aliasing, soft shadows, and unstated conventions."""
    faulted = 0
    for seed in range(options.seed, options.seed + options.count):
        scene, samples = course_scene(seed, options.size), 1
        if seed % 4 == 0:
            scene = random_scene(seed, random_conventions(seed), options.size)
        elif seed % 4 == 1:
            samples = (2, 4, 8)[seed % 3]
        elif seed % 4 == 2:
            lamp = rt.RectangleLight(position=(1, 5, 2), across=(2, 0, 0), along=(0, 0, 2))
            scene, samples = scene.replace(lights=[lamp, *scene.lights[1:]]), (1, 4)[seed % 8 > 3]
        picture = oracle.render(scene, samples=samples, seed=seed)
        if seed % 4 == 3:
            scene = scene.replace(conventions=rt.Conventions())
        if not (found := rt.diagnose(scene, picture)).matches:
            faulted += 1
            print(f"  scene {seed}: {found!r}, {found.differing_pixels} pixels", flush=True)
    print(f"right pictures faulted: {faulted} of {options.count}")


def unknown(options):
    """Faults that are not in the catalogue, and so should be given none of its names."""
    named = shown = 0
    for seed in range(options.seed, options.seed + options.count):
        scene = course_scene(seed, options.size)
        light, name = scene.lights[0], scene.placed[seed % 3].material
        where = "toward" if light.type_name == "directional" else "position"
        faults = [
            {f"lights.0.{where}": np.add(getattr(light, where), (0.5, 0.2, -0.4)).tolist()},
            {"camera.position": np.add(scene.camera.position, (0.3, 0.2, 0)).tolist()},
            {f"materials.{name}.diffuse": scene.materials[name].diffuse[::-1]},
            {f"materials.{each}.ior": 1.9 for each in scene.materials},
            {"objects": scene.objects[:2] + scene.objects[3:]},
            {"objects.2.transform": ["S 1.2", *scene.objects[2].transform]},
            {"camera.up": (0.4, 1, 0)},
        ]
        fault = faults[seed % len(faults)]
        found = rt.diagnose(scene, oracle.render(scene.update(fault)))
        shown += not found.matches
        if found.mistakes or (has_omission(found) and "objects" not in fault):
            named += 1
            print(f"  scene {seed}: {next(iter(fault))} gave {found!r}", *found.notes, flush=True)
    print(f"given a wrong name: {named} of the {shown} that show, out of {options.count}")


def timed(name, scene, picture):
    start = time.perf_counter()
    found = rt.diagnose(scene, picture)
    counts = f"{found.differing_pixels:7} differ {found.unexplained_pixels:7} unexplained"
    print(f"  {name:24}{time.perf_counter() - start:5.1f} s {counts} {found!r}", flush=True)
    return found


def students(options):
    folder = options.data / "student-pictures"
    rows = list(csv.DictReader((folder / "INDEX.tsv").read_text().splitlines(), delimiter="\t"))
    verdicts = wrong = explained = 0
    for row in rows:
        scene = options.data / "cse167" / "scenes" / f"{row['scene']}.test"
        found = timed(row["file"], scene, folder / row["file"])
        verdicts += found.matches == (row["verdict"] == "correct")
        wrong += not found.matches
        explained += not found.matches and found.unexplained_pixels <= found.differing_pixels / 5
    print(f"verdicts right: {verdicts} of {len(rows)}; 80% explained in {explained} of {wrong}")


def times(options):
    """A picture that nothing fits is the slowest, since everything is tried."""
    dragon = options.data / "cse167" / "scenes" / "scene7.test"
    for name, source in ("default", "default"), ("dragon", dragon):
        scene = rt.load(source).replace(width=640, height=480)
        picture = rt.render(scene, samples=1).rgb
        timed(f"{name}, right", scene, picture)
        mistaken = rt.with_mistakes(scene, ["fov-axis", "no-shadows"])
        timed(f"{name}, two mistakes", scene, rt.render(mistaken, samples=1))
        timed(f"{name}, nothing fits", scene, picture[..., [1, 2, 0]] // 2 + picture // 3)


PARTS = {
    "singles": singles,
    "pairs": pairs,
    "right": right,
    "unknown": unknown,
    "students": students,
    "time": times,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--count", type=int, default=2 * len(PLANTABLE), help="cases in a part")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=parse_size, default="160x120", help="of planted pictures")
    parser.add_argument("--data", type=Path, help="the folder with cse167/ and student-pictures/")
    options = parser.parse_args()
    if not options.data and {"students", "time"} & set(options.parts):
        parser.error("students and time need --data")
    warm_up()
    for part in options.parts:
        print(part)
        PARTS[part](options)
