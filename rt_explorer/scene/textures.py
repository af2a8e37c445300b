"""Colors that vary over a surface or across the sky."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, Field, PlainValidator, WrapValidator, model_validator

from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.fields import (
    BLACK,
    WHITE,
    Color,
    NonNegative,
    Pair,
    Positive,
    Slider,
    Triple,
    triple,
)
from rt_explorer.scene.pictures import Pixels, checked_pixels, read_opacity, read_picture
from rt_explorer.scene.transforms import Transform
from rt_explorer.scene.value import Value, build_one_of, one_of

Octaves = Annotated[int, Field(ge=1, le=10), Slider(1, 8)]
CUBE_FACES = "right", "left", "up", "down", "front", "back"


class Texture(Value):
    transform: Transform = ()
    """Steps that move the texture over the object. The last step in the list is applied first."""

    def brightest(self) -> Triple:
        """The most that each channel can be."""
        raise NotImplementedError


class Pattern(Texture):
    """Blends two colors by a formula of position."""

    first: Color = WHITE
    """The first of the pattern's two colors."""
    second: Color = BLACK
    """The second of the pattern's two colors."""
    size: Annotated[Positive, Slider(0.02, 10, log=True)] = 1.0
    """The width of one square, stripe, blob, vein or ring."""
    mapping: Literal["solid", "uv"] = "solid"
    """With `solid`, the pattern fills space and is looked up at the hit point. With `uv`, it is
    wrapped around the object like an image."""

    def brightest(self) -> Triple:
        return triple(map(max, self.first, self.second))


class Checker(Pattern):
    """A checkerboard of cubes, or of squares with `uv` mapping."""

    type_name = "checker"


class Stripes(Pattern):
    """Stripes whose color alternates along x."""

    type_name = "stripes"


class Rings(Pattern):
    """Alternating rings around the y axis."""

    type_name = "rings"


class Ramp(Pattern):
    """A gradient along x from the first color to the second, which then starts again."""

    type_name = "ramp"


class Noise(Pattern):
    """Smooth random blobs."""

    type_name = "noise"

    octaves: Octaves = 4
    """The number of layers of noise. Each is twice as fine and half as strong as the one before."""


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


def _absolute(path: Path) -> Path:
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path's raises on "~nobody")


def pixels_of(file: Path, holes: bool) -> Pixels:
    picture = read_picture(file)  # This names the file in any error.
    return checked_pixels(255 - read_opacity(file)) if holes else picture


class ImageTexture(Texture):
    """A picture, with (u, v) = (0, 0) at its bottom left. As a background it is a panorama."""

    type_name = "image"
    provenance = ("file", "holes", "outside")

    file: Annotated[Path, AfterValidator(_absolute)] | None = None
    """The picture file."""
    # Whether `file` is an opacity map, which is read as white wherever it is clear.
    holes: bool = False
    pixels: Annotated[Pixels, PlainValidator(checked_pixels)] = Field(
        default_factory=lambda fields: pixels_of(fields["file"], fields["holes"])
    )
    """The picture as an array. If you leave it out, it is read from `file`."""
    filter: Literal["bilinear", "nearest"] = "bilinear"
    """`bilinear` blends the four nearest texels, and `nearest` takes the nearest one."""
    mapping: Literal["uv", "spherical", "cylindrical", "planar"] = "uv"
    """`uv` uses the shape's own texture coordinates. The others project the picture onto any shape:
    from its center, from its y axis, or along its y axis."""
    repeat: Annotated[Pair, Slider(0.1, 20, log=True)] = (1.0, 1.0)
    """The number of copies of the picture along u and along v. A negative number flips it."""
    offset: Annotated[Pair, Slider(-1, 1)] = (0.0, 0.0)
    """These numbers are added to u and v after those are multiplied by `repeat`."""
    tint: Color = WHITE
    """The picture is multiplied by this color."""
    blend: Annotated[float, Field(ge=0, le=1), Slider(0, 1)] = 1.0
    """The fraction of the color that comes from the picture. The rest comes from `base`."""
    base: Color = (0.8, 0.8, 0.8)
    """The color that is blended with the picture when `blend` is below 1."""
    # Whether `file` is outside the folder of the scene file that named it. It is then not embedded.
    outside: bool = False

    @model_validator(mode="before")
    @classmethod
    def _has_a_picture(cls, fields: Any) -> Any:
        if isinstance(fields, Mapping) and fields.get("file") is None and "pixels" not in fields:
            raise SceneError("an image needs a file or pixels")
        return fields

    def replace(self, /, **changes: Any) -> "ImageTexture":
        if changes.get("file") and "pixels" not in changes:
            kept = {name: value for name, value in self if name not in ("pixels", "outside")}
            return ImageTexture(**kept | changes)
        if "pixels" in changes:
            changes.setdefault("file", None)
        return super().replace(**changes)

    def brightest(self) -> Triple:
        return triple(np.multiply(self.tint, self.blend) + np.multiply(self.base, 1 - self.blend))


Face = Annotated[ImageTexture, one_of("picture", ImageTexture)]


class CubeMap(Texture):
    """Six pictures on a cube around the object's center, or around the scene. They are oriented as
    in OpenGL. Each picture's own `transform` and `mapping` are ignored."""

    type_name = "cube-map"

    right: Face
    """The picture toward +x."""
    left: Face
    """The picture toward −x."""
    up: Face
    """The picture toward +y."""
    down: Face
    """The picture toward −y."""
    front: Face
    """The picture toward +z."""
    back: Face
    """The picture toward −z."""

    @property
    def faces(self) -> tuple[ImageTexture, ...]:
        return tuple(getattr(self, name) for name in CUBE_FACES)

    def brightest(self) -> Triple:
        return triple(np.max([face.brightest() for face in self.faces], axis=0))


def picture_files(*values: object) -> Iterator[Path]:
    """The files of the image textures among these values and within them."""
    for value in values:
        if isinstance(value, ImageTexture) and value.file:
            yield value.file
        elif isinstance(value, Value):
            yield from picture_files(*dict(value).values())


class Gradient(Value):
    """A sky that changes color with height."""

    type_name = "gradient"

    top: Color = (0.25, 0.45, 0.85)
    """The color straight up."""
    horizon: Color = (0.85, 0.9, 1.0)
    """The color at eye level."""
    bottom: Color = (0.3, 0.3, 0.3)
    """The color straight down."""


TEXTURE_TYPES = Checker, Stripes, Rings, Ramp, Noise, Marble, Wood, ImageTexture, CubeMap


def _color_or(what: str, *classes: type[Value]) -> WrapValidator:
    def validate(given: Any, as_color: Any) -> Any:
        is_table = isinstance(given, Mapping | Value)
        return build_one_of(given, classes, what) if is_table else as_color(given)

    return WrapValidator(validate)


AnyTexture = Annotated[Texture, one_of("texture", *TEXTURE_TYPES)]

# Validation sees a color, so that a bad one gets one message and not one for each alternative.
if TYPE_CHECKING:
    Paint = Triple | Texture
    Background = Triple | Gradient | ImageTexture | CubeMap
else:
    Paint = Annotated[Color, _color_or("texture", *TEXTURE_TYPES)]
    Background = Annotated[Color, _color_or("background", Gradient, ImageTexture, CubeMap)]


def brightest(paint: Paint) -> Triple:
    return paint.brightest() if isinstance(paint, Texture) else paint
