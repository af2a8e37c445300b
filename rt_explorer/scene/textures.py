"""Colors that vary over a surface or across the sky."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field, PlainValidator, WrapValidator, model_validator

from rt_explorer.scene import limits
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.fields import BLACK, WHITE, Color, NonNegative, Positive, Slider, Triple
from rt_explorer.scene.value import Value, build_one_of, one_of

Octaves = Annotated[int, Field(ge=1, le=10), Slider(1, 8)]
# Not all that Pillow reads: for PostScript it would run the file.
PICTURE_FORMATS = "PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "TGA"


class Texture(Value):
    def brightest(self) -> Triple:
        """The most that each channel can be."""
        raise NotImplementedError


class Pattern(Texture):
    """Blends two colors by a formula of position."""

    first: Color = WHITE
    """The color where the formula gives 0."""
    second: Color = BLACK
    """The color where the formula gives 1."""
    size: Annotated[Positive, Slider(0.02, 10, log=True)] = 1.0
    """The width of one square, blob, vein or ring."""
    mapping: Literal["solid", "uv"] = "solid"
    """Solid carves the object out of the pattern; uv wraps the pattern around it."""

    def brightest(self) -> Triple:
        red, green, blue = map(max, self.first, self.second)
        return red, green, blue


class Checker(Pattern):
    """Alternating cubes, or squares."""

    type_name = "checker"


class Noise(Pattern):
    """Smooth random blobs."""

    type_name = "noise"

    octaves: Octaves = 4
    """Layers of noise, each twice as fine and half as strong as the last."""


class Marble(Noise):
    """Veins across x, bent by noise."""

    type_name = "marble"

    turbulence: Annotated[NonNegative, Slider(0, 4)] = 1.5
    """How far noise bends the veins."""


class Wood(Noise):
    """Rings around the y axis, bent by noise."""

    type_name = "wood"

    turbulence: Annotated[NonNegative, Slider(0, 4)] = 0.5
    """How far noise bends the rings."""


def _refuse_huge(*sides: int) -> None:
    limits.refuse_past(limits.PIXELS_A_SIDE, max(sides), "pixels a side")


def _pixels(given: Any) -> NDArray[np.uint8]:
    array = np.asarray(given)
    if array.ndim != 3 or array.shape[2] != 3 or array.dtype != np.uint8 or not array.size:
        raise SceneError("should be a uint8 array of shape (height, width, 3)")
    _refuse_huge(*array.shape)
    if array.flags.writeable or not array.flags.owndata:
        array = array.copy()
        array.flags.writeable = False
    return array


def read_picture(path: Path | IO[bytes]) -> NDArray[np.uint8]:
    """A picture file as red, green and blue bytes, row 0 at the top."""
    from PIL import Image  # Most scenes have no picture, and need not wait for this.

    try:
        if isinstance(path, Path) and path.exists() and not path.is_file():
            raise SceneError("it is not a file")
        with Image.open(path, formats=PICTURE_FORMATS) as image:
            _refuse_huge(*image.size)
            if image.mode.startswith("I"):  # Pillow would clip 16-bit gray, not scale it.
                return np.dstack([np.asarray(image) >> 8] * 3).astype(np.uint8)
            return np.asarray(image.convert("RGB"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        reason = getattr(error, "strerror", None) or error
        name = path if isinstance(path, Path) else "that is embedded"
        raise SceneError(f"cannot read the picture {name}: {reason}") from None


class ImageTexture(Texture):
    """A picture, with (u, v) = (0, 0) at its bottom left. As a background it is a panorama."""

    type_name = "image"
    provenance = ("file",)

    file: Annotated[Path, AfterValidator(Path.absolute)] | None = None
    """The picture's file."""
    pixels: Annotated[NDArray[np.uint8], PlainValidator(_pixels)] = Field(
        default_factory=lambda fields: _pixels(read_picture(fields["file"]))
    )
    """The picture itself, read from `file` if left out."""
    filter: Literal["bilinear", "nearest"] = "bilinear"
    """Bilinear blends the four nearest pixels."""
    repeat: Annotated[Positive, Slider(0.1, 20, log=True)] = 1.0
    """Copies of the picture along u and along v."""
    tint: Color = WHITE
    """Multiplies the picture."""

    @model_validator(mode="before")
    @classmethod
    def _has_a_picture(cls, fields: Any) -> Any:
        if isinstance(fields, Mapping) and fields.get("file") is None and "pixels" not in fields:
            raise SceneError("an image needs a file or pixels")
        return fields

    def replace(self, /, **changes: Any) -> "ImageTexture":
        if changes.get("file") and "pixels" not in changes:
            changes["pixels"] = read_picture(Path(changes["file"]))
        elif "pixels" in changes:
            changes.setdefault("file", None)
        return super().replace(**changes)

    def brightest(self) -> Triple:
        return self.tint


class Gradient(Value):
    """A sky that changes color with height."""

    type_name = "gradient"

    top: Color = (0.25, 0.45, 0.85)
    """The color straight up."""
    horizon: Color = (0.85, 0.9, 1.0)
    """The color at eye level."""
    bottom: Color = (0.3, 0.3, 0.3)
    """The color straight down."""


TEXTURE_TYPES = Checker, Noise, Marble, Wood, ImageTexture


def _color_or(what: str, *classes: type[Value]) -> WrapValidator:
    def validate(given: Any, as_color: Any) -> Any:
        is_table = isinstance(given, Mapping | Value)
        return build_one_of(given, classes, what) if is_table else as_color(given)

    return WrapValidator(validate)


AnyTexture = Annotated[Texture, one_of("texture", *TEXTURE_TYPES)]

# Validation sees a color, so that a bad one gets one message and not one for each alternative.
if TYPE_CHECKING:
    Paint = Triple | Texture
    Background = Triple | Gradient | ImageTexture
else:
    Paint = Annotated[Color, _color_or("texture", *TEXTURE_TYPES)]
    Background = Annotated[Color, _color_or("background", Gradient, ImageTexture)]


def brightest(paint: Paint) -> Triple:
    return paint.brightest() if isinstance(paint, Texture) else paint
