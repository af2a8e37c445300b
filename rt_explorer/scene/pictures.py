"""The pixels of image textures."""

import io
import math
import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any
from weakref import WeakValueDictionary, finalize

import numpy as np
from numpy.typing import NDArray

from rt_explorer.file_versions import version_of
from rt_explorer.scene import limits
from rt_explorer.scene.errors import SceneError

if TYPE_CHECKING:
    from PIL.Image import Image as PillowImage

Pixels = NDArray[np.uint8]

# Not all that Pillow reads: for PostScript it would run the file.
PICTURE_FORMATS = "PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "TGA"
# A drawing whose mean level is above this would hardly show on white.
LIGHT = 220
# However many materials name a file, its pixels are read and held once.
_in_use: WeakValueDictionary[Hashable, Pixels] = WeakValueDictionary()
# A file in one of these formats is embedded as it is. A JPEG would be many times larger as a PNG.
COMPACT_FORMATS = "png", "jpeg", "webp"
# The format and the bytes of such a file, by the id of its pixels, for as long as those are in use.
_compressed: dict[int, tuple[str, bytes]] = {}


def checked_pixels(given: Any) -> Pixels:
    """A read-only array of red, green and blue bytes."""
    array = np.asarray(given)
    if array.ndim != 3 or array.shape[2] != 3 or array.dtype != np.uint8 or not array.size:
        raise SceneError("should be a uint8 array of shape (height, width, 3)")
    _refuse_huge(*array.shape)
    if array.flags.writeable or not array.flags.owndata:
        array = array.copy()
        array.flags.writeable = False
    return array


def read_picture(source: Path | IO[bytes]) -> Pixels:
    """A picture file's pixels, row 0 at the top."""
    return _read(source) if isinstance(source, Path) else _decode(source)


def compressed(pixels: Pixels) -> tuple[str, bytes]:
    """A format, and the bytes of a file that `read_picture` turns into exactly these pixels."""
    if id(pixels) not in _compressed:
        from PIL import Image

        Image.fromarray(pixels).save(buffer := io.BytesIO(), "png", compress_level=3)
        _keep_compressed(pixels, "png", buffer)
    return _compressed[id(pixels)]


def _keep_compressed(pixels: Pixels, kind: str, file: IO[bytes]) -> Pixels:
    kind = "jpeg" if kind == "mpo" else kind  # Pillow's name for the JPEG of many cameras.
    if kind in COMPACT_FORMATS:
        file.seek(0)
        _compressed[id(pixels)] = kind, file.read()
        finalize(pixels, _compressed.pop, id(pixels), None)
    return pixels


def _read(path: Path) -> Pixels:
    try:
        if path.exists() and not path.is_file():  # A pipe or a device might never end.
            raise SceneError("it is not a file")
        if (pixels := _in_use.get(version := version_of(path))) is None:
            with path.open("rb") as file:
                pixels = _in_use[version] = _decode(file)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise SceneError(f"cannot read the picture {path}: {reason}") from None
    return pixels


def _decode(file: IO[bytes]) -> Pixels:
    is_color_pfm = file.read(2) == b"PF"  # Pillow reads only the gray kind.
    file.seek(0)
    if is_color_pfm:
        return _from_floats(_color_pfm(file.read()))
    with opened_picture(file) as image:
        kind, image = str(image.format).lower(), _upright(image)
        if image.mode == "F":
            return _from_floats(np.dstack([np.asarray(image)] * 3))
        if image.mode.startswith("I"):  # Pillow would clip 16-bit gray, not scale it.
            return _from_floats(np.dstack([np.asarray(image)] * 3) / (2**16 - 1))
        flat = _over_a_backing(image) if image.has_transparency_data else image.convert("RGB")
        return _keep_compressed(checked_pixels(flat), kind, file)


def _upright(image: "PillowImage") -> "PillowImage":
    """A phone stores a picture as its sensor lay, and notes which way is up."""
    from PIL import ImageOps

    ImageOps.exif_transpose(image, in_place=True)
    return image


def _from_floats(values: NDArray[Any]) -> Pixels:
    return checked_pixels(np.rint(255 * np.nan_to_num(values).clip(0, 1)).astype(np.uint8))


def _over_a_backing(image: "PillowImage") -> "PillowImage":
    """White shows through where the picture is transparent; or black, behind a light drawing."""
    from PIL import Image, ImageStat

    drawing = image.convert("RGBA")
    opacity = drawing.getchannel("A")
    is_light = opacity.getbbox() and ImageStat.Stat(drawing.convert("L"), opacity).mean[0] > LIGHT
    backing = Image.new("RGB", image.size, "black" if is_light else "white")
    backing.paste(drawing, mask=opacity)
    return backing


def read_opacity(path: Path) -> Pixels:
    """A picture's alpha as a gray, or its brightness if it has no alpha."""
    with path.open("rb") as file, opened_picture(file) as image:
        image = _upright(image)
        gray = image.convert("RGBA").getchannel("A") if image.has_transparency_data else image
        return checked_pixels(gray.convert("L").convert("RGB"))


def _color_pfm(content: bytes) -> NDArray[np.float32]:
    if not (header := re.match(rb"PF\s+(\d{1,9})\s+(\d{1,9})\s+(-?)[\d.]+\r?\s", content)):
        raise SceneError("its PFM header is damaged")
    shape = int(header[2]), int(header[1]), 3
    return pfm_values(content[header.end() :], shape, is_little_endian=bool(header[3]))


def pfm_values(body: bytes, shape: tuple[int, int, int], is_little_endian: bool) -> NDArray[Any]:
    """What follows a PFM header, with row 0 at the top. The file starts at the bottom."""
    count = math.prod(shape)
    if len(body) < 4 * count:
        raise SceneError(f"its header announces {count:,} floats, but it holds {len(body) // 4:,}")
    return np.frombuffer(body, "<f4" if is_little_endian else ">f4", count).reshape(shape)[::-1]


@contextmanager
def opened_picture(file: IO[bytes]) -> Iterator["PillowImage"]:
    """Pillow's image, if it is within the limits. Any fault in the file becomes a SceneError."""
    # Most scenes have no picture, and need not wait for this.
    from PIL import Image, UnidentifiedImageError

    try:
        with Image.open(file, formats=PICTURE_FORMATS) as image:
            _refuse_huge(*image.size)
            yield image
    except UnidentifiedImageError:
        raise SceneError(f"its format is not one of {', '.join(PICTURE_FORMATS)}") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise SceneError(
            f"it is past the limit of {limits.PIXELS_A_SIDE:,} pixels per side"
        ) from None
    except (OSError, ValueError, SyntaxError) as error:
        raise SceneError(str(error)) from None


def _refuse_huge(*sides: int) -> None:
    limits.refuse_past(limits.PIXELS_A_SIDE, max(sides), "pixels per side")
