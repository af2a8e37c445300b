"""A picture or a mask, in whatever form it is handed in."""

import io
from os import PathLike
from typing import Any

import numpy as np
from PIL import Image, JpegImagePlugin

from rt_explorer.coaching.pixels import Bytes, Mask
from rt_explorer.files import user_path
from rt_explorer.scene import limits
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.pictures import read_picture

# A file's name or its bytes, a Frame, a Pillow image or an array.
PictureLike = Any


def read_pixels(given: PictureLike) -> tuple[Bytes, dict[str, Any] | None]:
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
    mask = read_pixels(given)[0].max(axis=2)
    if mask.shape != (height, width):
        sizes = f"{mask.shape[1]} × {mask.shape[0]}, but the picture is {width} × {height}"
        raise SceneError(f"the mask is {sizes}")
    if not mask.any():
        raise SceneError("the mask is all black, which leaves no pixel to judge")
    return np.asarray(mask > mask.max() // 2)
