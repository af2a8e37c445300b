"""Whole-picture views: one number, vector or term of the tracer's record, for every pixel."""

import threading
import time
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rt_explorer.figures.false_color import paint
from rt_explorer.figures.view_figure import save_view, view_html
from rt_explorer.files import FilePath
from rt_explorer.formats.loading import SceneLike
from rt_explorer.inspection.view_numbers import view_numbers
from rt_explorer.records.views import ViewRecord
from rt_explorer.rendering.render import in_channel_order, prepared, sized
from rt_explorer.rendering.threads import Progress
from rt_explorer.rendering.world import Packed
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.limits import whole_number
from rt_explorer.scene.scene import Scene
from rt_explorer.tracer.hooks import views
from rt_explorer.tracer.rays import MISS


class Kind(NamedTuple):
    title: str
    meaning: str
    numbers: int
    """Which of `tracer.hooks.views` it is made of."""
    needs: dict[str, Any]
    """Changes to the scene that save time, and leave what is read as it is."""


# Under some conventions, one more ray follows the last bounce.
_EYE_RAYS = {"max_depth": 0, "conventions.depth_limit": "black"}
_FIRST_HITS = {**_EYE_RAYS, "lights": (), "sampling.samples": 1}

# These add up to the picture.
TERMS = {
    "ambient": Kind("Ambient", "the first hit's ambient term", views.AMBIENT, _EYE_RAYS),
    "emission": Kind("Emission", "what the first hit gives off", views.EMISSION, _EYE_RAYS),
    "diffuse": Kind("Diffuse", "the first hit's diffuse term", views.DIFFUSE_TERM, _EYE_RAYS),
    "specular": Kind("Specular", "the first hit's highlights", views.SPECULAR_TERM, _EYE_RAYS),
    "reflected": Kind("Reflected", "what the first reflection brings back", views.REFLECTED, {}),
    "refracted": Kind("Refracted", "what the first refraction brings back", views.REFRACTED, {}),
    "background": Kind(
        "Background", "what eye rays see that hit nothing", views.BACKGROUND, _EYE_RAYS
    ),
}
# Only paths have much to show in these.
PATH_TERMS = {
    "scattered": Kind(
        "Scattered",
        "what the first hit's matte color passes on from the sky and from other objects",
        views.DIFFUSED,
        {},
    ),
    "direct": Kind("Direct light", "light that has bounced at most once", views.DIRECT, {}),
    "indirect": Kind("Indirect light", "light that has bounced more than once", views.INDIRECT, {}),
}
KINDS = {
    "t": Kind("Distance t", "from the eye to the first hit", views.DISTANCE, _FIRST_HITS),
    "normal": Kind(
        "Normal", "outward, at the first hit, in world coordinates", views.NORMAL, _FIRST_HITS
    ),
    "object": Kind("Object", "what the eye ray hits", views.SHAPE, _FIRST_HITS),
    "uv": Kind("UV", "texture coordinates at the first hit", views.UV, _FIRST_HITS),
    "depth": Kind(
        "Recursion depth", "bounces of the pixel's deepest ray", views.DEPTH, {"lights": ()}
    ),
    "rays": Kind("Rays per pixel", "of every kind and sample", views.WORK, {}),
    "cost": Kind(
        "Cost per pixel", "box and shape tests by all of the pixel's rays", views.WORK, {}
    ),
    "shadow": Kind(
        "Shadow mask",
        "the part of the first hit's shadow rays that is blocked",
        views.SHADOWS,
        _EYE_RAYS,
    ),
    **TERMS,
    **PATH_TERMS,
    "light": Kind(
        "One light", "its diffuse and specular terms at the first hit", views.BOTH_TERMS, _EYE_RAYS
    ),
}
_COLORS = *TERMS, *PATH_TERMS, "light"
_ABOUT_A_LIGHT = "light", "shadow"


class View(ViewRecord):
    """One quantity for every pixel, from `view`. A notebook shows it with a legend."""

    @classmethod
    def of(
        cls,
        scene: Scene,
        kind: str,
        light: int | None,
        values: NDArray[Any],
        seconds: float,
        levels: NDArray[np.uint8] | None = None,
    ) -> Self:
        title, meaning = _title(scene, kind, light), KINDS[kind].meaning
        if kind in TERMS:
            terms = [*TERMS, *["scattered"] * (scene.integrator == "path")]
            meaning += f". The picture is {' + '.join(terms)}"
        return cls(scene, kind, light, values, seconds, title, meaning, levels)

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
    start, numbers = time.perf_counter(), KINDS[kind].numbers
    found, rgb = view_numbers(
        packed, numbers, block, threads, progress, cancel, light=light, counts_tests=kind == "cost"
    )
    values = _finished(packed, kind, found)
    levels = np.ascontiguousarray(in_channel_order(scene, rgb)) if kind in _COLORS else None
    return View.of(scene, kind, light, values, time.perf_counter() - start, levels)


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


def _finished(packed: Packed, kind: str, numbers: NDArray[Any]) -> NDArray[Any]:
    first, second, third = np.moveaxis(numbers, 2, 0)
    match kind:
        case "t":
            return np.array(first)
        case "uv":
            return np.stack([first, second], axis=2)
        case "normal":
            return np.ascontiguousarray(numbers)
        case "object":
            objects = np.append(np.asarray(packed.world.shapes)["object"], np.int32(MISS))
            return np.asarray(objects[np.fmax(first, MISS).astype(np.intp)])
        case "depth":
            return np.array(first, np.int32)
        case "rays":
            return np.array(first, np.int64)
        case "cost":
            return np.asarray(np.add(second, third, dtype=float), np.int64)
        case "shadow":
            with np.errstate(invalid="ignore"):
                return np.asarray(first / second)
    return np.ascontiguousarray(in_channel_order(packed.scene, numbers))
