"""The inspector's figures and the sections, as SVG."""

import os

import matplotlib

import rt_explorer as rt
from docs.pictures.files import IMAGES

# The pixel that inspector.md follows, on the glass sphere of the default scene.
PIXEL = 345, 265

SECTIONS = {
    "ray": ("ball-lens", {"origin": (-3, 0.6, 0), "direction": (1, 0, 0)}),
    "beam": ("ball-lens", {"beam": 1.6}),
    "prism": ("prism", {}),
    "row": ("default", {"row": 240, "rays": 21}),
}


def draw():
    # An SVG holds the date and random ids, so without these every run would change every file.
    os.environ["SOURCE_DATE_EPOCH"] = "0"
    with matplotlib.rc_context({"svg.hashsalt": "manual"}):
        tree = rt.inspect("default", *PIXEL)
        for name in "tree", "t", "geometry", "incidence":
            tree.save(IMAGES / f"figure-{name}.svg", name)
        tree.plot("materials.glass.ior").save(IMAGES / "figure-plot.svg")
        # That pixel has no object space of its own, and next to no search.
        rt.inspect("probe-7-transforms", 120, 95).save(IMAGES / "figure-spaces.svg", "spaces")
        rt.inspect("acceleration", 320, 200).save(IMAGES / "figure-search.svg", "search")

        for name, (scene, rays) in SECTIONS.items():
            rt.section(scene, **rays).save(IMAGES / f"section-{name}.svg")

        path = rt.inspect("color-bleeding", 128, 448, sample=3)
        path.save(IMAGES / "paths.svg", "geometry", paths=48)
        path.save(IMAGES / "convergence.svg", "convergence")
