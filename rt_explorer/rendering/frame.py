"""A finished picture."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rt_explorer.files import FilePath, output_path, user_path
from rt_explorer.writing import buffered

PICTURE_SUFFIXES = ".png", ".jpg", ".jpeg", ".bmp", ".ppm", ".tif", ".tiff", ".webp"
ALPHA_SUFFIXES = ".png", ".tif", ".tiff", ".webp"


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """A finished picture, from `render`. NumPy and matplotlib accept it as an image."""

    rgb: NDArray[np.uint8]
    """The picture as bytes, in an array of shape (height, width, 3). Row 0 is at the top."""
    linear: NDArray[np.float32]
    """The same colors as float32 numbers, before clamping, gamma and rounding."""
    ray_counts: Mapping[str, int]
    """The numbers of "eye", "shadow", "reflection" and "refraction" rays. "eye_hits" counts the
    eye rays that hit something. A path tracer also has "diffuse" rays."""
    samples: int
    """The number of samples in each pixel."""
    seconds: float
    """The time that the tracing took."""
    alpha: NDArray[np.uint8] | None = None
    """Each pixel's opacity: 255 times the fraction of its eye rays that hit something. It is None
    unless the scene's conventions ask for a transparent background."""

    @property
    def rgba(self) -> NDArray[np.uint8]:
        """`rgb` with the opacity as a fourth channel."""
        opaque = np.full(self.rgb.shape[:2], 255, np.uint8)
        return np.dstack([self.rgb, opaque if self.alpha is None else self.alpha])

    @property
    def width(self) -> int:
        """The width in pixels."""
        return int(self.rgb.shape[1])

    @property
    def height(self) -> int:
        """The height in pixels."""
        return int(self.rgb.shape[0])

    def save(self, path: FilePath) -> None:
        """Write the picture as PNG, JPEG, BMP, PPM, TIFF or WebP. The file extension chooses."""
        keeps_alpha = self.alpha is not None and user_path(path).suffix.lower() in ALPHA_SUFFIXES
        save_picture(self.rgba if keeps_alpha else self.rgb, path)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.rgb, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return f"<Frame {self.width} × {self.height}>"

    def _repr_png_(self) -> bytes:
        return png_bytes(self.rgb if self.alpha is None else self.rgba)


def save_picture(rgb: NDArray[np.uint8], path: FilePath) -> None:
    from PIL import Image

    with buffered(output_path(path, PICTURE_SUFFIXES)) as file:
        Image.fromarray(rgb).save(file, quality=95)


def png_bytes(rgb: NDArray[np.uint8]) -> bytes:
    """Lightly compressed: for the screen, where time matters more than size."""
    from PIL import Image

    buffer = io.BytesIO()
    Image.fromarray(rgb).save(buffer, "png", compress_level=1)
    return buffer.getvalue()
