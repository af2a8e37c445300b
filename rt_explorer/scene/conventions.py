"""Where courses disagree about what a ray tracer should do."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, WrapValidator

from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.fields import Meaning, NonNegative, Slider, Triple
from rt_explorer.scene.value import Table, Value


def _lets_light_through(terms: Triple) -> Triple:
    if not any(terms):
        raise SceneError("falloff divides by c + l·d + q·d², so they cannot all be 0")
    return terms


def _gamma(given: Any, validate: Any) -> Any:
    try:
        return validate(given.lower() if isinstance(given, str) else given)
    except ValueError:
        raise ValueError('should be "srgb" or a number from 0.1 to 10') from None


Falloff = Annotated[
    tuple[NonNegative, NonNegative, NonNegative],
    AfterValidator(_lets_light_through),
    Meaning("numbers"),
]
Gamma = Annotated[
    Annotated[float, Field(ge=0.1, le=10)] | Literal["srgb"], WrapValidator(_gamma), Slider(1, 3)
]


class Conventions(Value):
    """One course's rules."""

    name: str = ""
    """What these rules are called. Empty where a scene does not say whose rules it follows."""
    highlight: Literal["phong", "blinn"] = "phong"
    """Phong's highlight is (L·R)^shininess; Blinn's is (N·H)^shininess."""
    reflections: Literal["mixed", "added"] = "mixed"
    """Mixed scales the surface's own color by 1 − mirror − transmit; added leaves it whole."""
    falloff: Falloff = (1.0, 0.0, 0.0)
    """(c, l, q): a light at distance d is divided by c + l·d + q·d². Not directional lights."""
    shadows: Literal["tinted", "opaque", "off"] = "tinted"
    """Tinted lets `transmit` of the light through each surface; opaque lets none through."""
    normals: Literal["two-sided", "one-sided"] = "two-sided"
    """Two-sided turns the normal to face the ray before lighting; one-sided leaves it outward."""
    clamp_diffuse: bool = True
    """Whether a light with N·L ≤ 0 is skipped. If not, it subtracts light."""
    clamp_specular: bool = True
    """Whether a negative L·R counts as 0. If not, it keeps its sign when shininess is odd."""
    sphere_roots: Literal["both", "first"] = "both"
    """With the first root only, a ray that starts inside a sphere does not see it."""
    media: Literal["nested", "exit-to-air", "against-air"] = "nested"
    """Nested follows the solids a ray is in; exit-to-air has index 1 after every exit;
    against-air has index 1 outside every surface."""
    total_internal_reflection: Literal["reflected", "lost"] = "reflected"
    """What becomes of the transmitted share when no ray can refract."""
    weightless_rays: Literal["dropped", "traced"] = "dropped"
    """Traced follows rays that add nothing, and reflects off all glass, as ray counts may ask."""
    weight_cutoff: Annotated[float, Field(ge=0, le=1), Slider(0, 0.2)] = 0.0
    """A ray is dropped when its share of the pixel is at most this in every channel."""
    epsilon: Annotated[NonNegative, Slider(0, 0.5)] = 0.0
    """Reflected and refracted rays ignore hits nearer than this, and so slip out at corners."""
    pixel_position: Literal["center", "corner"] = "center"
    """Where in its pixel an eye ray passes: the middle, or the top left corner."""
    view_spans: Literal["edges", "centers"] = "edges"
    """Whether the field of view reaches the picture's edges or its outermost pixels' centers."""
    gamma: Gamma = 1.0
    """Output is raised to 1/gamma; "srgb" is the standard curve."""
    rounding: Literal["nearest", "floor"] = "nearest"
    """How 255 times a color becomes a whole number."""


_ADDED_BLINN: dict[str, Any] = {
    "highlight": "blinn",
    "reflections": "added",
    "shadows": "opaque",
    "normals": "one-sided",
    "rounding": "floor",
}
_PRESET_FIELDS: dict[str, dict[str, Any]] = {
    "default": {},
    "cse167": _ADDED_BLINN,
    "toronto": {**_ADDED_BLINN, "epsilon": 1e-5},
    "nff": {
        "reflections": "added",
        "shadows": "opaque",
        "media": "against-air",
        "total_internal_reflection": "lost",
        "weightless_rays": "traced",
        "view_spans": "centers",
    },
    "first-tracer": {"pixel_position": "corner", "shadows": "off", "sphere_roots": "first"},
    "additive": {"shadows": "opaque", "reflections": "added"},
    "solids": {"media": "exit-to-air"},
}
PRESETS = Table({name: Conventions(name=name, **own) for name, own in _PRESET_FIELDS.items()})


def preset(name: str) -> Conventions:
    if name.lower() not in PRESETS:
        raise SceneError(unknown("conventions", name, PRESETS))
    return PRESETS[name.lower()]
