"""Where the pictures go, and how they are kept small."""

from pathlib import Path

from PIL import Image

DOCS = Path(__file__).parents[1]
IMAGES = DOCS / "images"


def save_png(image, name, palette=False):
    """A palette saves two thirds of the bytes, but shows bands in a large, smooth picture."""
    path = IMAGES / f"{name}.png"
    path.parent.mkdir(exist_ok=True)
    image = image.convert("RGB")
    if palette:
        image = image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3)
    image.save(path, optimize=True)
