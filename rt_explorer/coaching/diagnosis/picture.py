"""Her picture, and how near a prediction has to come to it."""

import io
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, JpegImagePlugin

from rt_explorer.files import user_path
from rt_explorer.scene import limits
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.pictures import read_picture

Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Levels = NDArray[np.int16]
Places = NDArray[np.intp]
# A file's name or its bytes, a Frame, a Pillow image or an array.
PictureLike = Any

# JPEG spreads an edge's error over a block of this many pixels, where it halves the colors.
JPEG_BLOCK = 16


def distance(first: NDArray[Any], second: NDArray[Any]) -> Levels:
    """How many levels apart two colors are, in the channel where they differ most."""
    gap: Levels = np.abs(np.subtract(first, second, dtype=np.int16))
    return np.maximum(np.maximum(gap[..., 0], gap[..., 1]), gap[..., 2])


def around(values: NDArray[Any], combine: np.ufunc, radius: int = 1) -> NDArray[Any]:
    """Combines each pixel with those in the square around it."""
    for _ in range(2):
        padded = np.pad(values, [(radius, radius)] + [(0, 0)] * (values.ndim - 1), mode="edge")
        values = padded[: len(values)].copy()
        for start in range(1, 2 * radius + 1):
            combine(values, padded[start : start + len(values)], out=values)
        values = values.swapaxes(0, 1)
    return values


def contrast(rgb: Bytes) -> Levels:
    """The range of levels around each pixel."""
    return distance(around(rgb, np.maximum), around(rgb, np.minimum))


def some_of(mask: Mask, count: int) -> Places:
    """The rows and the columns of at most `count` pixels of a mask; the same ones every time."""
    places = np.flatnonzero(mask)
    if len(places) > count:
        places = np.random.default_rng(0).choice(places, count, replace=False)
    return np.array(np.unravel_index(np.sort(places), mask.shape))


def color_codes(colors: Bytes) -> NDArray[np.int64]:
    """0xRRGGBB"""
    return np.asarray(colors.reshape(-1, 3) @ np.array([1 << 16, 1 << 8, 1]), np.int64)


def color_count(colors: Bytes) -> int:
    return len(np.unique(color_codes(colors)))


@dataclass(frozen=True)
class Picture:
    rgb: Bytes
    judged: Mask
    """The pixels that count."""
    tolerance: Levels
    """For each pixel, the levels by which it may differ."""
    jpeg: dict[str, Any] | None
    """The settings that compressed it."""

    @classmethod
    def of(cls, given: PictureLike, mask: PictureLike | None, levels: int) -> "Picture":
        rgb, jpeg = read(given)
        height, width, _ = rgb.shape
        tolerance = np.full((height, width), min(levels, 255), np.int16)
        if jpeg:
            # Her picture compresses without loss a second time, unless its blocks are moved.
            moved = _compression_loss(np.roll(rgb, (3, 3), (0, 1)), jpeg)
            tolerance += np.roll(moved, (-3, -3), (0, 1)) // 2 + 1
        return cls(rgb, read_mask(mask, width, height), tolerance, jpeg)

    def differs(self, rgb: Bytes) -> Mask:
        loss = _compression_loss(rgb, self.jpeg) if self.jpeg else 0
        return self.judged & (distance(self.rgb, rgb) > self.tolerance + loss)

    def differs_at(self, x: Places, y: Places, colors: Bytes) -> Mask:
        return distance(self.rgb[y, x], colors) > self.tolerance[y, x]


def read(given: PictureLike) -> tuple[Bytes, dict[str, Any] | None]:
    """The pixels, and the settings that compressed them if they come from a JPEG file."""
    if not isinstance(given, str | PathLike | bytes | bytearray | memoryview):
        return _from_array(given.convert("RGB") if isinstance(given, Image.Image) else given), None
    source = user_path(given) if isinstance(given, str | PathLike) else io.BytesIO(given)
    rgb = read_picture(source)
    with Image.open(source) as image:
        if not isinstance(image, JpegImagePlugin.JpegImageFile):
            return rgb, None
        subsampling = JpegImagePlugin.get_sampling(image)
        return rgb, {"qtables": image.quantization, "subsampling": subsampling}


def _from_array(given: Any) -> Bytes:
    try:
        array = np.asarray(given)
    except ValueError:
        array = np.empty(0)
    if array.ndim == 2:
        array = np.dstack([array] * 3)
    is_picture = array.ndim == 3 and array.shape[2] in (3, 4) and array.dtype.kind in "biuf"
    if not is_picture or not array.size:
        raise SceneError("a picture is a file, or an array of shape (height, width, 3)")
    limits.refuse_past(limits.PIXELS_A_SIDE, max(array.shape), "pixels a side")
    array = array[..., :3]
    if array.dtype.kind in "bf":
        array = np.nan_to_num(array.astype(np.float32), posinf=1, neginf=0)
        if array.max() <= 1 or (array % 1).any():  # Colors, where 1 is white; not levels.
            array = np.rint(255 * array.clip(0, 1))
    if array.min() < 0 or array.max() > 255:
        span = f"{array.min():g} to {array.max():g}"
        raise SceneError(f"a picture's whole numbers run from 0 to 255, not from {span}")
    return np.ascontiguousarray(array, np.uint8)


def read_mask(given: PictureLike | None, width: int, height: int) -> Mask:
    """White is judged, and black is not."""
    if given is None:
        return np.ones((height, width), bool)
    mask = read(given)[0].max(axis=2)
    if mask.shape != (height, width):
        sizes = f"{mask.shape[1]} × {mask.shape[0]}, but the picture is {width} × {height}"
        raise SceneError(f"the mask is {sizes}")
    if not mask.any():
        raise SceneError("the mask is all black, which leaves no pixel to judge")
    return np.asarray(mask > mask.max() // 2)


def _compression_loss(rgb: Bytes, settings: dict[str, Any]) -> Levels:
    """The most that JPEG changes this picture near each pixel."""
    file = io.BytesIO()
    Image.fromarray(rgb).save(file, "jpeg", **settings)
    loss = distance(read_picture(file), rgb)
    near, farther = around(loss, np.maximum), around(loss, np.maximum, JPEG_BLOCK // 4)
    return np.asarray(np.maximum(near, farther // 2))
