"""A thumbnail of each shipped scene and each projection, gallery.md's table, and a sweep."""

import re

from PIL import Image

import rt_explorer as rt
from docs.pictures.files import DOCS, IMAGES

HEIGHT, SAMPLES, COLUMNS = 240, 32, 3
PROJECTIONS = "perspective", "orthographic", "fisheye", "panorama"


def thumbnail(scene, name):
    frame = rt.render(scene, height=HEIGHT, samples=SAMPLES)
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
    for name in PROJECTIONS:
        thumbnail(rt.load("temple").set("camera.projection", name), f"projection-{name}")
    glasses = rt.sweep(
        "default", {"materials.glass.ior": [1, 1.33, 1.5, 2.4]}, width=160, samples=16
    )
    glasses.save(IMAGES / "sweep.png", columns=4, progress=False)
