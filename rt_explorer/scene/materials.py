"""How a surface answers light."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.fields import BLACK, Color, NonNegative, Number, Slider
from rt_explorer.scene.textures import AnyTexture, Paint, brightest
from rt_explorer.scene.value import Table, Value

CHANNELS = "red", "green", "blue"
# Shares that were meant to sum to 1 may miss by this much once written in decimals.
SHARE_ROUNDING = 1e-6

Ior = Annotated[float, Field(ge=0.001, le=1000), Slider(1, 2.5)]
Roughness = Annotated[float, Field(ge=0, le=10), Slider(0, 1)]


class Bump(Value):
    """A bump map. It tilts the normal as if the surface were raised where a texture is bright."""

    texture: AnyTexture
    """The height map. The surface stays in place where it is black, and is raised where it is
    white."""
    height: Annotated[Number, Slider(-0.3, 0.3)] = 0.05
    """How far the white parts are raised, in world units."""


class Displacement(Bump):
    """A displacement map. It cuts the surface into triangles and moves their vertices."""

    detail: Annotated[int, Field(ge=1), Slider(8, 512, log=True)] = 128
    """The number of triangle edges along the object's longest side."""


class Shader(Value):
    """The name of a function made with `rt.shader`, and the values of its parameters."""

    name: str
    """The name of the function."""
    parameters: Annotated[Mapping[str, Number], AfterValidator(Table)] = Table()
    """The values of the function's keyword parameters."""


def _shader(given: Any) -> Any:
    if hasattr(given, "as_shader"):
        return given.as_shader()
    if callable(given):
        raise SceneError("is a plain function; put @rt.shader above it")
    return Shader(name=given) if isinstance(given, str) else given


class Material(Value):
    """The coefficients of Phong's model, and how much light a surface reflects and transmits."""

    ambient: Paint = BLACK
    """The color that the surface has even with no light. Path tracing does not use it."""
    diffuse: Paint = (0.8, 0.8, 0.8)
    """The matte color. It is multiplied by N·L."""
    specular: Paint = BLACK
    """The color of highlights."""
    shininess: Annotated[NonNegative, Slider(1, 1000, log=True)] = 40.0
    """The exponent of the highlight. A higher value gives a smaller highlight."""
    mirror: Paint = BLACK
    """The fraction of the color that comes from the reflected ray."""
    transmit: Paint = BLACK
    """The fraction of the color that comes from the refracted ray."""
    ior: Ior = 1.5
    """The index of refraction: 1 for air, 1.33 for water and 1.5 for glass."""
    fresnel: bool = False
    """If true, part of the transmitted light is reflected instead, most of all at grazing
    angles."""
    roughness: Roughness = 0.0
    """Blurs reflections and refractions, by tilting the normal at random for each ray."""
    absorption: Annotated[Color, Slider(0, 5)] = BLACK
    """Beer's law: after a distance t inside the solid, a ray's color is multiplied by
    exp(−absorption · t)."""
    priority: Annotated[int, Field(ge=-1000, le=1000), Slider(-3, 3)] = 0
    """Where transparent solids overlap, the one with the highest priority fills the space. If their
    priorities are equal, the smallest solid fills it."""
    emission: Paint = BLACK
    """The color that the surface emits. It lights other objects only in path tracing."""
    casts_shadow: bool = True
    """If false, shadow rays pass through the surface."""
    bump: Bump | None = None
    """A bump map. It changes only the shading."""
    displacement: Displacement | None = None
    """A displacement map. It also changes the silhouette and the shadow."""
    shader: Annotated[Shader, BeforeValidator(_shader)] | None = None
    """A Python function that replaces the diffuse and specular terms."""

    @property
    def transmits(self) -> bool:
        return any(brightest(self.transmit))

    def check_shares(self) -> None:
        """Where reflections are mixed, what is mirrored and transmitted is taken out of 1."""
        shares = zip(CHANNELS, brightest(self.mirror), brightest(self.transmit), strict=True)
        for channel, mirror, transmit in shares:
            if mirror + transmit > 1 + SHARE_ROUNDING:
                raise SceneError(
                    f"mirror + transmit is {mirror + transmit:g} in {channel}; "
                    "together they can be at most 1"
                )


DEFAULT_MATERIAL = Material(ambient=(0.1, 0.1, 0.1), diffuse=(0.7, 0.7, 0.7))
