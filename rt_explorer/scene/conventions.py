"""Where courses disagree about what a ray tracer should do."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, WrapValidator

from rt_explorer.scene import limits
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.fields import Meaning, NonNegative, Pair, Slider, Triple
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
    """The name of these rules. It is empty if the scene does not say which rules it follows."""

    handedness: Literal["right", "left"] = "right"
    """The direction to the right in the picture is forward × up with `right`, and up × forward with
    `left`."""
    camera_axes: Literal["orthonormal", "up-as-given", "unnormalized"] = "orthonormal"
    """With `up-as-given`, `up` is not made perpendicular to the view, so a tilted view is skewed.
    With `unnormalized`, the cross products in the view matrix are not normalized, so a tilted view
    is wider."""
    pixel_position: Literal["center", "corner"] = "center"
    """Whether an eye ray passes through the center of its pixel or through the top left corner."""
    pixel_offset: Annotated[Pair, Slider(-1, 1)] = (0.0, 0.0)
    """Moves every eye ray by this many pixels to the right and down."""
    view_spans: Literal["edges", "centers"] = "edges"
    """Whether the field of view ends at the picture's edges or at the centers of its outer
    pixels."""
    lens_shape: Literal["disc", "square"] = "disc"
    """The shape of the lens. Its width is the camera's `aperture`."""
    focus_surface: Literal["plane", "sphere"] = "plane"
    """The focus distance is measured along the view direction with `plane`, and along each ray with
    `sphere`."""

    lights: Literal["all", "directional"] = "all"
    """Which lights shine. Some first assignments have only directional ones."""
    falloff: Falloff = (1.0, 0.0, 0.0)
    """Three numbers (c, l, q). At distance d, a light is divided by c + l·d + q·d². Directional
    lights have no falloff."""
    clamp_falloff: bool = False
    """If true, that divisor is at least 1, so falloff never makes a light brighter."""
    spot_fade: Literal["cosine", "angle"] = "cosine"
    """Whether the edge of a spot light fades smoothly with the cosine of the angle, or with the
    angle itself."""
    shadows: Literal["tinted", "opaque", "off"] = "tinted"
    """With `tinted`, a shadow ray is multiplied by `transmit` at each surface. With `opaque`, every
    surface blocks it. With `off`, there are no shadows."""
    lamps: Literal["shine", "block"] = "shine"
    """Whether a light inside an emissive solid shines through that solid, or is blocked by it."""
    terminator: Literal["smooth", "faceted"] = "smooth"
    """With `faceted`, the flat triangles of a smooth mesh shadow each other, so the edge of the
    shadow has steps. With `smooth`, it has none."""
    normals: Literal["two-sided", "one-sided"] = "two-sided"
    """With `two-sided`, the normal is flipped to face the ray before lighting. With `one-sided`, it
    always points outward."""
    highlight: Literal["phong", "blinn"] = "phong"
    """Phong's highlight is (L·R)^shininess; Blinn's is (N·H)^shininess."""
    highlights_from: Literal["front", "both-sides", "everywhere"] = "front"
    """Which lights give a highlight. With `front`, they must be in front of the surface and not
    blocked. With `both-sides`, they may be behind it. With `everywhere`, they may also be
    blocked."""
    clamp_diffuse: bool = True
    """If true, a light with N·L ≤ 0 is skipped. If false, it subtracts light."""
    clamp_specular: bool = True
    """If true, a negative L·R counts as 0. If false, it keeps its sign when shininess is odd."""

    reflections: Literal["mixed", "added", "off"] = "mixed"
    """With `mixed`, the surface's local color is multiplied by 1 − mirror − transmit. With `added`,
    it is not reduced. With `off`, `mirror` and `transmit` are ignored."""
    depth_limit: Literal["black", "background", "local"] = "black"
    """The color of a ray that would go beyond `max_depth`: black, or the background. With `local`,
    the last surface keeps its full local color instead."""
    media: Literal["nested", "last-entered", "exit-to-air", "against-air"] = "nested"
    """How a ray finds the index of refraction around it. `nested` uses the solid with the highest
    priority at that point, and `last-entered` the solid that the ray entered last. `exit-to-air`
    uses 1 after every exit, and `against-air` uses 1 outside every surface."""
    glass_exits: Literal["shaded", "bend-only"] = "shaded"
    """With `bend-only`, a ray that leaves a solid is only refracted. The exit adds no color and no
    reflection, and does not count as a bounce."""
    total_internal_reflection: Literal["reflected", "lost"] = "reflected"
    """Whether the transmitted light is reflected or lost when there is no refracted ray."""
    fresnel: Literal["exact", "schlick", "schlick-arriving"] = "exact"
    """How the reflectance F is computed: by Fresnel's equations, or by Schlick's approximation.
    `schlick` uses the larger of the two angles, and `schlick-arriving` the angle of incidence."""
    fresnel_reflects: Literal["transmit", "mirror"] = "transmit"
    """The reflected fraction is mirror + F · transmit with `transmit`, and F · mirror with
    `mirror`."""
    roughness: Literal["facets", "noisy-normal", "fuzz"] = "facets"
    """`facets` adds Gaussian noise to the normal for reflected and refracted rays. `noisy-normal`
    also uses that normal for lighting. `fuzz` adds a random vector of length `roughness` to the
    reflected ray."""
    diffuse_directions: Literal["cosine", "hemisphere", "in-ball"] = "cosine"
    """How a path chooses its direction at a diffuse surface: by Lambert's cosine law, uniformly
    over the hemisphere, or toward N plus a random point in the unit ball. Only `cosine` is
    physically correct."""
    diffuse_bounces: Annotated[int, Field(ge=0, le=limits.DEPTH), Slider(0, 16)] = limits.DEPTH
    """A separate limit on a path's diffuse bounces. If it is below 64, those bounces do not count
    toward `max_depth`."""
    weightless_rays: Literal["dropped", "traced"] = "dropped"
    """With `traced`, rays of weight 0 are traced too, and all glass sends a reflected ray. Some
    published ray counts assume this."""
    weight_cutoff: Annotated[float, Field(ge=0, le=1), Slider(0, 0.2)] = 0.0
    """A ray is not traced if its weight in the pixel is at most this in every channel."""

    sphere_roots: Literal["both", "first"] = "both"
    """Which roots of the quadratic are tried. With `first`, a ray that starts inside a sphere does
    not hit it."""
    ties: Literal["first", "last"] = "first"
    """If two surfaces lie at exactly the same t, the ray hits the first or the last in the list."""
    epsilon: Annotated[NonNegative, Slider(1e-6, 0.5, log=True)] = 0.0
    """Reflected and refracted rays ignore hits that are nearer than this. They can then pass
    through a surface at a corner."""
    shadow_epsilon: Annotated[NonNegative, Slider(1e-6, 0.5, log=True)] = 0.0
    """Shadow rays ignore hits that are nearer than this."""
    normal_offset: Annotated[NonNegative, Slider(1e-6, 0.5, log=True)] = 0.0
    """New rays start at least this far from the surface, along its normal."""

    images: Literal["as-given", "nearest", "bilinear", "off"] = "as-given"
    """`nearest` or `bilinear` sets the filter of every image texture. `off` shows each texture's
    `base` color instead of its picture."""
    texel_centers: Literal["half", "whole", "whole-if-bilinear"] = "half"
    """Whether the center of texel i lies at u · width = i + ½ (`half`) or at i (`whole`)."""
    texture_seam: Literal["-z", "+x", "-x"] = "-z"
    """The side of a sphere, cylinder or cone on which u is 0."""
    pattern_point: Literal["on-surface", "off-surface"] = "on-surface"
    """With `off-surface`, a solid pattern is looked up at a point just off the surface, on the side
    that the ray comes from."""

    clamping: Literal["pixel", "every-ray", "keep-hue"] = "pixel"
    """What is clamped to 1: each channel of the pixel, or each channel of every ray's color.
    `keep-hue` divides a pixel that is too bright by its largest channel."""
    gamma: Gamma = 1.0
    """Each channel is raised to the power 1/gamma for output. `srgb` uses the standard sRGB
    curve."""
    rounding: Literal["nearest", "floor"] = "nearest"
    """How a color is rounded to a whole number after it is multiplied by 255."""
    alpha: bool = False
    """If true, the picture is transparent where eye rays hit nothing."""


_ADDED: dict[str, Any] = {"reflections": "added", "shadows": "opaque"}
# What most courses do.
_USUAL = _ADDED | {"normals": "one-sided", "rounding": "floor"}
_BROWN = _USUAL | {
    "clamp_falloff": True,
    "spot_fade": "angle",
    "media": "against-air",
    "glass_exits": "bend-only",
    "ties": "last",
    "epsilon": 0.001,
    "texel_centers": "whole-if-bilinear",
    "texture_seam": "+x",
    "clamping": "every-ray",
}
_PRESET_FIELDS: dict[str, dict[str, Any]] = {
    "default": {},
    "cse167": _USUAL | {"highlight": "blinn"},
    "toronto": _USUAL | {"highlight": "blinn", "epsilon": 1e-5},
    "nff": {
        **_ADDED,
        "media": "against-air",
        "total_internal_reflection": "lost",
        "weightless_rays": "traced",
        "view_spans": "centers",
    },
    "brown": _BROWN,
    "brown-intersect": {
        **_BROWN,
        "lights": "directional",
        "shadows": "off",
        "reflections": "off",
        "images": "off",
    },
    "uiuc": {
        "pixel_position": "corner",
        "lens_shape": "square",
        "focus_surface": "sphere",
        "falloff": (0, 0, 1),
        "shadows": "opaque",
        "depth_limit": "local",
        "media": "against-air",
        "texel_centers": "whole",
        "texture_seam": "-x",
        "gamma": "srgb",
        "rounding": "floor",
        "alpha": True,
        "roughness": "noisy-normal",
        "diffuse_directions": "in-ball",
    },
    "mit": {
        **_USUAL,
        "camera_axes": "up-as-given",
        "view_spans": "centers",
        "highlights_from": "both-sides",
        "epsilon": 0.01,
        "shadow_epsilon": 0.01,
        "texel_centers": "whole",
    },
    "challenge": {
        **_ADDED,
        "handedness": "left",
        "camera_axes": "unnormalized",
        "media": "last-entered",
        "total_internal_reflection": "lost",
        "fresnel": "schlick",
        "fresnel_reflects": "mirror",
        "pattern_point": "off-surface",
    },
    "gambetta": {
        "handedness": "left",
        "pixel_position": "corner",
        "pixel_offset": (0, 1),
        "shadows": "opaque",
        "normals": "one-sided",
        "highlights_from": "both-sides",
        "depth_limit": "local",
        "epsilon": 0.001,
        "shadow_epsilon": 0.001,
    },
    "tinyraytracer": {
        **_USUAL,
        "highlights_from": "both-sides",
        "depth_limit": "background",
        "media": "against-air",
        "total_internal_reflection": "lost",
        "normal_offset": 0.001,
        "clamping": "keep-hue",
    },
    "one-weekend": {
        "shadows": "opaque",
        "media": "against-air",
        "fresnel": "schlick-arriving",
        "roughness": "fuzz",
        "epsilon": 0.001,
        "gamma": 2,
        "rounding": "floor",
    },
    "games101": _USUAL | {"highlights_from": "everywhere", "media": "against-air"},
    "first-tracer": {"pixel_position": "corner", "shadows": "off", "sphere_roots": "first"},
    "additive": _ADDED,
    "solids": {"media": "exit-to-air"},
}
# No course asks for these refinements.
UNREFINED: dict[str, Any] = {"lamps": "block", "terminator": "faceted"}
PRESETS = Table(
    {
        name: Conventions(name=name, **(own and UNREFINED | own))
        for name, own in _PRESET_FIELDS.items()
    }
)


def preset(name: str) -> Conventions:
    if name.lower() not in PRESETS:
        raise SceneError(unknown("conventions", name, PRESETS))
    return PRESETS[name.lower()]
