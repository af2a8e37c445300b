"""Whole-picture views: one number, vector or term of the tracer's record, for every pixel."""

import threading
import time
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rt_explorer.figures.false_color import paint
from rt_explorer.figures.view_figure import save_view, view_html
from rt_explorer.files import FilePath
from rt_explorer.formats.loading import SceneLike
from rt_explorer.inspection import view_values
from rt_explorer.inspection.pixel_logs import Reading, read_every_pixel
from rt_explorer.records.views import ViewRecord
from rt_explorer.rendering.render import in_channel_order, prepared, sized
from rt_explorer.rendering.threads import Progress
from rt_explorer.rendering.world import Packed
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.limits import whole_number
from rt_explorer.scene.scene import Scene
from rt_explorer.tracer.rays import MISS, REFLECTION, REFRACTION


class Kind(NamedTuple):
    title: str
    meaning: str
    reading: Reading
    needs: dict[str, Any]
    """Changes to the scene that save time, and leave what is read as it is."""


# Under some conventions, one more ray follows the last bounce.
_EYE_RAYS = {"max_depth": 0, "conventions.depth_limit": "black"}
_FIRST_HITS = {**_EYE_RAYS, "lights": (), "sampling.samples": 1}


def _term(title: str, meaning: str, read: Any, needs: dict[str, Any], **which: Any) -> Kind:
    return Kind(title, meaning, Reading(partial(read, **which), 3, np.float32), needs)


# These add up to the picture.
TERMS = {
    "ambient": _term(
        "Ambient", "the first hit's ambient term", view_values.unlit, _EYE_RAYS, term="ambient"
    ),
    "emission": _term(
        "Emission",
        "the light that the first hit emits",
        view_values.unlit,
        _EYE_RAYS,
        term="emission",
    ),
    "diffuse": _term(
        "Diffuse", "the first hit's diffuse term", view_values.lit, _EYE_RAYS, term="diffuse"
    ),
    "specular": _term(
        "Specular", "the first hit's highlights", view_values.lit, _EYE_RAYS, term="specular"
    ),
    "reflected": _term(
        "Reflected",
        "the color from the first reflected ray",
        view_values.branch,
        {},
        kind=REFLECTION,
    ),
    "refracted": _term(
        "Refracted",
        "the color from the first refracted ray",
        view_values.branch,
        {},
        kind=REFRACTION,
    ),
    "background": _term(
        "Background", "the color of eye rays that hit nothing", view_values.background, _EYE_RAYS
    ),
}
# Only paths have much to show in these.
PATH_TERMS = {
    "scattered": _term(
        "Scattered",
        "light from the sky and other objects, scattered at the first hit",
        view_values.scattered,
        {},
    ),
    "direct": _term("Direct light", "light that has bounced at most once", view_values.direct, {}),
    "indirect": _term(
        "Indirect light", "light that has bounced more than once", view_values.indirect, {}
    ),
}
KINDS = {
    "t": Kind(
        "Distance t",
        "from the eye to the first hit",
        Reading(view_values.distance, 1, np.float32),
        _FIRST_HITS,
    ),
    "normal": Kind(
        "Normal",
        "outward, at the first hit, in world coordinates",
        Reading(view_values.normal, 3, np.float32),
        _FIRST_HITS,
    ),
    "object": Kind(
        "Object", "what the eye ray hits", Reading(view_values.shape, 1, np.int32), _FIRST_HITS
    ),
    "uv": Kind(
        "UV",
        "texture coordinates at the first hit",
        Reading(view_values.uv, 2, np.float32),
        _FIRST_HITS,
    ),
    "depth": Kind(
        "Recursion depth",
        "bounces of the pixel's deepest ray",
        Reading(view_values.depth, 1, np.int32, np.maximum),
        {"lights": ()},
    ),
    "rays": Kind(
        "Rays per pixel", "of every kind and sample", Reading(view_values.rays, 1, np.int64), {}
    ),
    "cost": Kind(
        "Cost per pixel",
        "box and shape tests by all of the pixel's rays",
        Reading(view_values.cost, 1, np.int64),
        {},
    ),
    "shadow": Kind(
        "Shadow mask",
        "the fraction of the first hit's shadow rays that is blocked",
        Reading(view_values.shadow, 2, np.float32),
        _EYE_RAYS,
    ),
    **TERMS,
    **PATH_TERMS,
    "light": _term(
        "One light",
        "its diffuse and specular terms at the first hit",
        view_values.one_light,
        _EYE_RAYS,
    ),
}
_COLORS = *TERMS, *PATH_TERMS, "light"
_ABOUT_A_LIGHT = "light", "shadow"


class View(ViewRecord):
    """One quantity for every pixel, from `view`. A notebook shows it with a legend."""

    @classmethod
    def of(
        cls, scene: Scene, kind: str, light: int | None, values: NDArray[Any], seconds: float
    ) -> Self:
        title, meaning = _title(scene, kind, light), KINDS[kind].meaning
        if kind in TERMS:
            terms = [*TERMS, *["scattered"] * (scene.integrator == "path")]
            meaning += f". The picture is {' + '.join(terms)}"
        return cls(scene, kind, light, values, seconds, title, meaning, kind in _COLORS)

    @property
    def rgb(self) -> NDArray[np.uint8]:
        """The values as a picture. A measurement is shown in false color."""
        return paint(self).rgb

    def save(self, path: FilePath, title: str | None = None) -> None:
        """Write the view to a file. The file extension chooses what is written.

        A .npy file holds the values. An .svg or .pdf file holds the picture with a legend and
        the `title`. Any other picture format, such as .png, holds only the picture.
        """
        save_view(self, path, title)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return f"<View {self.title}, {self.values.shape[1]} × {self.values.shape[0]}>"

    def _repr_html_(self) -> str:
        return view_html(self)


def view(
    scene: SceneLike,
    name: str,
    width: int | None = None,
    height: int | None = None,
    samples: int | None = None,
    threads: int | None = None,
    *,
    block: int = 1,
    progress: Progress | None = None,
    cancel: threading.Event | None = None,
) -> View:
    """Measure one quantity at every pixel, and return it as a `View`.

    The arguments that are not listed here are as for `render`.

    Args:
        name: A measurement: "t", "normal", "object", "uv", "depth", "rays", "cost" or "shadow".
            Or one term of the color: "ambient", "emission", "diffuse", "specular", "reflected",
            "refracted" or "background". A path tracer also has "scattered", "direct" and
            "indirect". "light:0" and "shadow:sun" show one light, by its number or its name.
        block: For a quick preview, trace only one ray for each square of this many pixels a side.
    """
    block = whole_number(block, "block")
    scene = sized(scene, width, height, samples if block == 1 else 1)
    kind, light = parse_view(scene, name)
    needs = KINDS[kind].needs
    if scene.max_depth == 0 and scene.conventions.depth_limit == "local":
        needs = needs | {"conventions.depth_limit": "local"}  # It changes the first hit's share.
    packed = prepared(scene.update(needs))
    start, reading = time.perf_counter(), _reading(packed, kind, light)
    found = read_every_pixel(packed, reading, block, threads, progress, cancel)
    return View.of(scene, kind, light, _finished(packed, kind, found), time.perf_counter() - start)


def view_titles(scene: Scene) -> dict[str, str]:
    """Every view that this scene has, by name."""
    unlisted = "light", *(PATH_TERMS if scene.integrator == "whitted" else ())
    titles = {name: kind.title for name, kind in KINDS.items() if name not in unlisted}
    # A lone light's shadow is the whole shadow mask.
    for kind in _ABOUT_A_LIGHT if len(scene.lights) > 1 else ["light"]:
        titles |= {f"{kind}:{each}": _title(scene, kind, each) for each in range(len(scene.lights))}
    return titles


def parse_view(scene: Scene, name: str) -> tuple[str, int | None]:
    """The kind of view, and the number of its light if it has one."""
    kind, colon, light = (part.strip() for part in str(name).partition(":"))
    kind = kind.lower()
    if kind not in KINDS:
        raise SceneError(unknown("view", kind, KINDS))
    if not colon and kind != "light":
        return kind, None
    if kind not in _ABOUT_A_LIGHT:
        raise SceneError(f'only "light" and "shadow" take a light after a colon, not "{kind}"')
    numbers = {each.name: number for number, each in enumerate(scene.lights) if each.name}
    numbers |= {str(number): number for number in range(len(scene.lights))}
    if (light := light or "0") not in numbers:
        raise SceneError(unknown("light", light, numbers))
    return kind, numbers[light]


def _title(scene: Scene, kind: str, light: int | None) -> str:
    if light is None:
        return KINDS[kind].title
    return f"{KINDS[kind].title}: {scene.lights[light].name or f'light {light}'}"


def _reading(packed: Packed, kind: str, light: int | None) -> Reading:
    reading = KINDS[kind].reading
    read = reading.read
    if kind == "light":
        read = partial(read, light=light)
    elif kind == "shadow":
        rays = np.asarray(packed.world.lights)["samples"]
        counted = light is None or np.arange(len(rays)) == light
        read = partial(read, weights=(counted / np.maximum(rays, 1)).astype(np.float32))
    return reading._replace(read=read)


def _finished(packed: Packed, kind: str, found: NDArray[Any]) -> NDArray[Any]:
    if kind in _COLORS:
        return in_channel_order(packed.scene, found / np.float32(packed.scene.sampling.samples))
    if kind == "shadow":
        with np.errstate(invalid="ignore"):
            return np.asarray(found[..., 0] / found[..., 1])
    if kind == "object":
        objects = np.append(np.asarray(packed.world.shapes)["object"], np.int32(MISS))
        return np.asarray(objects[found[..., 0]])
    return found[..., 0] if found.shape[2] == 1 else found
