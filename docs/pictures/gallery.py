"""A thumbnail of each shipped scene and each projection, gallery.md's table, and a sweep."""

import re

from PIL import Image

import rt_explorer as rt
from docs.pictures.files import DOCS, IMAGES

HEIGHT, SAMPLES, COLUMNS = 240, 32, 3
# The wide projections are seen from close to the glass sphere.
CLOSE = {"camera.position": (0, 1.6, 2.9), "camera.focal_length": 0.5}
PROJECTIONS = {"perspective": {}, "orthographic": {}, "fisheye": CLOSE, "panorama": CLOSE}


def thumbnail(scene, name, height=HEIGHT):
    frame = rt.render(scene, height=height, samples=SAMPLES)
    Image.fromarray(frame.rgb).save(DOCS / "gallery" / f"{name}.jpg", quality=85)


def write_table(names):
    cells = [f"![{rt.load(name).title}](gallery/{name}.jpg)<br>`{name}`" for name in names]
    rows = [cells[start : start + COLUMNS] for start in range(0, len(cells), COLUMNS)]
    table = "\n".join(
        f"| {' | '.join(row)} |" for row in ([""] * COLUMNS, ["---"] * COLUMNS, *rows)
    )
    page = DOCS / "gallery.md"
    text = page.read_text(encoding="utf-8")
    page.write_text(re.sub(r"(?m)(^\|.*\n)+", lambda _: f"{table}\n", text), encoding="utf-8")


def draw():
    names = [name for name in rt.shipped_scenes() if not name.startswith("probe-")]
    for name in names:
        thumbnail(name, name)
    write_table(names)


def draw_series():
    for name, changes in PROJECTIONS.items():
        scene = rt.load("default").update({"camera.projection": name, **changes})
        thumbnail(scene, f"projection-{name}", height=150)
    glasses = rt.sweep(
        "default", {"materials.glass.ior": [1, 1.33, 1.5, 2.4]}, width=160, samples=16
    )
    glasses.save(IMAGES / "sweep.png", columns=4, progress=False)
