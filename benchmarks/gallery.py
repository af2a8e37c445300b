"""Draws the gallery in docs/gallery.md.

    python benchmarks/gallery.py

It writes over the files in docs/gallery/.
"""

from pathlib import Path

from PIL import Image

import rt_explorer as rt

ROOT = Path(__file__).parents[1]
THUMBNAIL_HEIGHT, COLUMNS = 240, 3
INTRODUCTION = """# Gallery

These scenes load by name: `rt-explorer deep-glass`, or `rt.load("deep-glass")`. Each file in
[scenes/](../scenes) opens with a note on what it shows. `python benchmarks/gallery.py` draws this
page, at 32 samples a pixel.
"""


def gallery():
    folder = ROOT / "docs" / "gallery"
    folder.mkdir(exist_ok=True)
    cells = []
    for name in rt.shipped_scenes():
        if not name.startswith("probe-"):
            frame = rt.render(name, height=THUMBNAIL_HEIGHT, samples=32)
            Image.fromarray(frame.rgb).save(folder / f"{name}.jpg", quality=85)
            cells.append(f"![{rt.load(name).title}](gallery/{name}.jpg)<br>`{name}`")
    rows = [cells[start : start + COLUMNS] for start in range(0, len(cells), COLUMNS)]
    table = [f"| {' | '.join(row)} |" for row in ([""] * COLUMNS, ["---"] * COLUMNS, *rows)]
    page = "\n".join([INTRODUCTION, *table, ""])
    (ROOT / "docs" / "gallery.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    gallery()
