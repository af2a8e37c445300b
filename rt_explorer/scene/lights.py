"""Sources of light. Only one with an area can be seen itself."""

import math
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from rt_explorer.scene import limits
from rt_explorer.scene.conventions import Falloff
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.fields import (
    ORIGIN,
    WHITE,
    Direction,
    NonNegative,
    Point,
    SignedColor,
    Slider,
    coincide,
)
from rt_explorer.scene.value import Value, one_of

ShadowSamples = Annotated[int, Field(ge=1, le=limits.SAMPLES), Slider(1, 64)]

# Straight up has no azimuth; stopping this short of it lets a slider pass through and come back.
STEEPEST = 90 - 1e-6
# Setting one angle rounds the other, so that it does not drift and the order does not matter.
KEPT_DECIMALS = 9


class Light(Value):
    name: str = ""
    """The name that the explorer and the ray tree show for this light."""
    color: SignedColor = WHITE
    """The color of the light. A negative color subtracts light."""
    strength: Annotated[NonNegative, Slider(0, 3)] = 1.0
    """The light's color is multiplied by this number."""


class DirectionalLight(Light):
    """A light so far away that its rays are parallel, like the sun."""

    type_name = "directional"
    derived = ("azimuth", "elevation")

    toward: Direction = (1.0, 1.0, 1.0)
    """The direction from the scene to the light."""

    @property
    def azimuth(self) -> Annotated[float, Slider(-180, 180)]:
        """The light's angle around the y axis, in degrees: 0 is toward +z, and 90 is toward +x."""
        x, _, z = self.toward
        return math.degrees(math.atan2(x, z))

    @property
    def elevation(self) -> Annotated[float, Slider(-90, 90)]:
        """The light's angle above the xz plane, in degrees."""
        x, y, z = self.toward
        return math.degrees(math.atan2(y, math.hypot(x, z)))

    def with_azimuth(self, degrees: float) -> Self:
        return self._aimed(degrees, round(self.elevation, KEPT_DECIMALS))

    def with_elevation(self, degrees: float) -> Self:
        if abs(degrees) > 90:
            raise SceneError(f"the elevation should be between −90° and 90°, not {degrees:g}°")
        return self._aimed(round(self.azimuth, KEPT_DECIMALS), degrees)

    def _aimed(self, azimuth: float, elevation: float) -> Self:
        around, above = np.radians([azimuth, np.clip(elevation, -STEEPEST, STEEPEST)])
        flat = math.cos(above)
        return self.replace(
            toward=(flat * math.sin(around), math.sin(above), flat * math.cos(around))
        )


class PlacedLight(Light):
    position: Point
    """The position of the light."""
    falloff: Falloff | None = None
    """Three numbers (c, l, q). At distance d, the light is divided by c + l·d + q·d². If you leave
    it out, `conventions.falloff` is used."""


class PointLight(PlacedLight):
    """A point that shines in all directions."""

    type_name = "point"


class SpotLight(PlacedLight):
    """A point that shines in a cone."""

    type_name = "spot"

    look_at: Point = ORIGIN
    """A point on the cone's axis."""
    angle: Annotated[float, Field(gt=0, le=180), Slider(1, 90)] = 30.0
    """The angle from the cone's axis to its edge, in degrees."""
    softness: Annotated[float, Field(ge=0, le=1), Slider(0, 1)] = 0.2
    """The fraction of that angle over which the light fades out. With 0, the edge is sharp."""

    @model_validator(mode="after")
    def _has_an_axis(self) -> Self:
        if coincide(self.look_at, self.position):
            raise SceneError("the spot light looks at its own position; move look_at")
        return self


class RectangleLight(PlacedLight):
    """A rectangular area light, centered on `position`. It shines from both sides and casts soft
    shadows."""

    type_name = "rectangle"

    across: Point = (1.0, 0.0, 0.0)
    """One edge of the rectangle, as a vector."""
    along: Point = (0.0, 0.0, 1.0)
    """The other edge of the rectangle, as a vector."""
    samples: ShadowSamples = 16
    """The number of shadow rays that each hit sends to this light."""
    visible: bool = False
    """If true, you can see the light itself, also in mirrors and through glass."""


class SphereLight(PlacedLight):
    """A spherical area light. It casts soft shadows."""

    type_name = "sphere"

    radius: Annotated[NonNegative, Slider(0, 3)] = 0.5
    """The radius of the light."""
    samples: ShadowSamples = 16
    """The number of shadow rays that each hit sends to this light."""
    visible: bool = False
    """If true, you can see the light itself, also in mirrors and through glass."""


LIGHT_TYPES = DirectionalLight, PointLight, SpotLight, RectangleLight, SphereLight
AnyLight = Annotated[Light, one_of("light", *LIGHT_TYPES)]
