"""Draws the shipped scenes' two textures.

    python benchmarks/textures.py

It writes over the files in scenes/textures/.
"""

import colorsys
import itertools
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

SQUARES, SQUARE = 6, 80


def chart():
    """Lettered squares, which show at a glance if a mapping is turned or mirrored."""
    picture = Image.new("RGB", (SQUARES * SQUARE,) * 2)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(SQUARE // 2)
    for column, row in itertools.product(range(SQUARES), repeat=2):
        is_light = (column + row) % 2
        color = colorsys.hls_to_rgb(column / SQUARES, 0.85 if is_light else 0.42, 0.65)
        left, top = column * SQUARE, (SQUARES - 1 - row) * SQUARE
        pen.rectangle((left, top, left + SQUARE, top + SQUARE), tuple(int(255 * c) for c in color))
        middle, ink = (left + SQUARE / 2, top + SQUARE / 2), "black" if is_light else "white"
        pen.text(middle, f"{'ABCDEF'[column]}{row + 1}", ink, font, anchor="mm")
    return picture.quantize(128)


def sky(width=2048):
    """Hills under clouds. Every wave goes around a whole number of times, so there is no seam."""
    random = np.random.default_rng(3)
    height, around = np.meshgrid(
        np.linspace(1, -1, width // 2), np.arange(width) * 2 * np.pi / width, indexing="ij"
    )

    def waves(most, steepness):
        return sum(
            np.sin(k * around + random.normal() * steepness * k * height + random.uniform(0, 7)) / k
            for k in range(3, most)
        )

    def blend(below, color, amount):
        return below + (np.array(color) - below) * np.clip(amount, 0, 1)[..., None]

    picture = blend(np.array([215, 228, 242]), (60, 115, 205), 3 * height)
    picture = blend(picture, (255, 255, 255), 1.5 * waves(40, 6) * np.clip(12 * height, 0, 1))
    for level, color in (0.01, (150, 172, 195)), (-0.03, (112, 146, 142)), (-0.08, (84, 122, 92)):
        picture = blend(picture, color, (level + 0.035 * waves(30, 0) - height) * 400)
    return Image.fromarray(picture.astype(np.uint8))


if __name__ == "__main__":
    textures = Path(__file__).parents[1] / "scenes" / "textures"
    textures.mkdir(exist_ok=True)
    chart().save(textures / "chart.png", optimize=True)
    sky().save(textures / "sky.jpg", quality=85)
