"""Where the picture is taken from."""

import math
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.fields import (
    ORIGIN,
    Array,
    Direction,
    NonNegative,
    Point,
    Positive,
    Slider,
    coincide,
    cross,
    unit,
)
from rt_explorer.scene.value import Table, Value

# Below this sine between the view and `up`, rounding decides which way is right.
PARALLEL = 1e-9


class Camera(Value):
    """A pinhole camera, or a thin lens camera if `aperture` is above 0."""

    derived = ("field_of_view",)
    synonyms = Table({"field_of_view": "focal_length"})

    position: Point = ORIGIN
    """The position of the eye."""
    look_at: Point = Field(
        default_factory=lambda fields: (*fields["position"][:2], fields["position"][2] - 1)
    )
    """The point at the center of the picture. If you leave it out, the camera looks along −z."""
    up: Direction = (0.0, 1.0, 0.0)
    """The direction that is up in the picture."""
    projection: Literal["perspective", "orthographic", "fisheye", "panorama"] = "perspective"
    """Perspective rays all start at the eye, and orthographic rays are parallel. A fisheye shows
    half of all directions in a circle, and a panorama shows all directions."""
    focal_length: Annotated[Positive, Slider(0.2, 8, log=True)] = 1.0
    """The distance from the eye to the image plane, in image widths. A focal length of 1 gives a
    field of view of 53.13°."""
    measured_in: Literal["widths", "heights", "both"] = "widths"
    """The unit of the focal length. Use `heights` if your course gives the vertical field of view.
    With `both`, the horizontal and vertical angles are equal for a picture of any shape."""
    pixel_aspect: Annotated[Positive, Slider(0.5, 2, log=True)] = 1.0
    """The height of a pixel on the image plane, divided by its width."""
    aperture: Annotated[NonNegative, Slider(0, 1)] = 0.0
    """The diameter of the lens. With 0, the camera is a pinhole and everything is sharp."""
    focus_distance: Annotated[Positive, Slider(0.1, 100, log=True)] | None = None
    """The distance along the view direction to the plane that is in focus. If you leave it out,
    `look_at` is in focus."""
    exposure: Annotated[NonNegative, Slider(0.05, 20, log=True)] = 1.0
    """Each pixel's color is multiplied by this number before tone mapping."""
    tone_mapping: Literal["off", "exponential", "reinhard"] = "off"
    """How a bright color c is brought below 1. `exponential` gives 1 − exp(−c), and `reinhard`
    gives c / (1 + c)."""

    @model_validator(mode="after")
    def _has_a_frame(self) -> Self:
        if coincide(self.look_at, self.position):
            raise SceneError("the camera looks at its own position; move look_at")
        if np.linalg.norm(cross(self.forward, unit(self.up))) < PARALLEL:
            raise SceneError("the camera looks along its up vector; choose a different up vector")
        return self

    @property
    def forward(self) -> Array:
        return unit(np.subtract(self.look_at, self.position))

    def axes(self) -> tuple[Array, Array, Array]:
        """Unit vectors: right, up and forward, if right-handed. See `Scene.camera_axes`."""
        forward = self.forward
        right = unit(cross(forward, self.up))
        return right, cross(right, forward), forward

    @property
    def subject_distance(self) -> float:
        return math.dist(self.look_at, self.position)

    @property
    def sharp_distance(self) -> float:
        return self.focus_distance or self.subject_distance

    @property
    def field_of_view(self) -> Annotated[float, Slider(5, 150)]:
        """The horizontal angle of view, in degrees. It is vertical if `measured_in` is
        `heights`."""
        return math.degrees(2 * math.atan(0.5 / self.focal_length))

    def with_field_of_view(self, degrees: float) -> Self:
        if not 0 < math.radians(degrees) / 2 < math.pi / 2:
            raise SceneError(f"the field of view should be between 0° and 180°, not {degrees:g}°")
        return self.replace(focal_length=0.5 / math.tan(math.radians(degrees) / 2))
