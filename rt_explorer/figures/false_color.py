"""A view's numbers as colors, and the legend that says which is which."""

import colorsys
import math
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rt_explorer.figures import wording
from rt_explorer.figures.drawing.swatches import hex_color
from rt_explorer.figures.importing import IMPORTING
from rt_explorer.records.views import ViewRecord

Colors = NDArray[np.uint8]

# For pixels with nothing to measure: a slate that is in none of the color maps.
NOTHING = 44, 56, 74
MOST_OBJECTS_NAMED = 12
# A scale is logarithmic once its ends are this many times apart.
WIDE_RANGE = 20
# Hues a golden angle apart never repeat, and neighbors differ most.
GOLDEN_TURN, HUES = 0.381966, 256


class Scale(NamedTuple):
    """A color map laid over a range of numbers."""

    colormap: str
    low: float
    high: float
    log: bool = False

    def place(self, values: Any) -> Any:
        """0 at `low`, and 1 at `high`."""
        if self.log:
            return np.log(np.maximum(values, self.low) / self.low) / math.log(self.high / self.low)
        return (values - self.low) / (self.high - self.low)

    def colors(self, values: NDArray[Any]) -> Colors:
        steps = np.clip(self.place(values.astype(np.float32)), 0, 1) * 255 + 0.5
        rows: NDArray[np.intp] = np.fmin(steps, 256).astype(np.intp)
        return _color_table(self.colormap).take(rows, axis=0)

    def ticks(self) -> list[float]:
        with IMPORTING:
            from rt_explorer.figures.drawing.ruler import round_values

        if not self.log:
            return round_values(self.low, self.high, 5, whole=self.high > 2)
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        inner = [10.0**power for power in powers[:: len(powers) // 6 + 1]]
        return [self.low, *(tick for tick in inner if 0.15 < self.place(tick) < 0.85), self.high]

    def stops(self, count: int = 12) -> list[str]:
        """Evenly spaced colors, for a gradient."""
        steps = np.linspace(0, 255, count).astype(int)
        return [hex_color(color) for color in _color_table(self.colormap)[steps]]


@dataclass(frozen=True)
class Legend:
    title: str
    meaning: str
    scale: Scale | None = None
    swatches: list[tuple[str, str]] = field(default_factory=list)
    """Each a color as `#rrggbb`, and what it stands for."""

    def __str__(self) -> str:
        parts = [f"{color} {label}" for color, label in self.swatches]
        if self.scale:
            low, high = map(wording.number, (self.scale.low, self.scale.high))
            first, last = self.scale.stops(2)
            kind = ", logarithmic" if self.scale.log else ""
            parts.insert(0, f"{first} {low} to {last} {high}{kind}")
        return "; ".join([f"{self.title}: {self.meaning}", *parts])


class Painting(NamedTuple):
    rgb: Colors
    legend: Legend


def paint(view: ViewRecord, scale: Scale | None = None) -> Painting:
    """`scale` may come from another view's legend, so that the two can be compared."""
    values, meaning = view.values, view.meaning
    if view.levels is not None:
        return Painting(view.levels, Legend(view.title, meaning))
    swatches = []
    if view.kind == "normal":
        rgb, scale = _as_channels(values / 2 + 0.5), None
        directions = {"+x": "#ff8080", "+y": "#80ff80", "+z": "#8080ff"}
        directions |= {"−x": "#008080", "−y": "#800080", "−z": "#808000"}
        swatches = [(color, name) for name, color in directions.items()]
    elif view.kind == "uv":
        wrapped = np.where(values == 1, values, values - np.floor(values))
        rgb, scale = _as_channels(np.dstack([wrapped, 0 * wrapped[..., 0]])), None
        corners = {"(0, 0)": "#000000", "(1, 0)": "#ff0000", "(0, 1)": "#00ff00"}
        swatches = [(color, name) for name, color in (corners | {"(1, 1)": "#ffff00"}).items()]
    elif view.kind == "object":
        rgb, scale = _object_table().take(np.where(values < 0, HUES, values % HUES), axis=0), None
        swatches = _largest_objects(view)
    else:
        scale = scale or scale_for(view)
        rgb = scale.colors(values)
        if (values > scale.high).any():
            swatches = [(scale.stops(2)[1], f"over {wording.number(scale.high)}")]
    if (values < 0 if view.kind == "object" else np.isnan(values)).any():
        swatches.append((hex_color(NOTHING), _nothing(view)))
    return Painting(rgb, Legend(view.title, meaning, scale, swatches))


def scale_for(*views: ViewRecord) -> Scale:
    """One scale for views of one kind. Its ends are round, so that it holds still in a drag."""
    kind = views[0].kind
    if kind == "shadow":
        return Scale("gray_r", 0, 1)
    if kind == "depth":
        return Scale("viridis", 0, max(1, *(each.scene.max_depth for each in views)))
    values = np.concatenate([each.values.ravel() for each in views])
    values = values[values > 0]
    if not len(values):
        return Scale("inferno", 0, 1)
    farthest = values.max()
    if kind == "t":  # An endless floor's last rows of pixels would take up most of the scale.
        farthest = min(farthest, 2 * np.percentile(values[:: len(values) // 4096 + 1], 90))
    low, high = _round_number(values.min(), up=False), _round_number(farthest, up=True)
    colormap = "viridis_r" if kind == "t" else "inferno"
    if high >= WIDE_RANGE * low:
        return Scale(colormap, low, high, log=True)
    return Scale(colormap, low if kind == "t" and low < high else 0, high)


def value_at(view: ViewRecord, x: int, y: int) -> str:
    """One pixel's value, in words."""
    value = view.values[y, x]
    if view.kind == "object":
        return wording.object_name(view.scene, int(value)) if value >= 0 else _nothing(view)
    if np.isnan(value).any():
        return _nothing(view)
    return wording.vector(value.tolist()) if value.ndim else wording.number(float(value))


def _nothing(view: ViewRecord) -> str:
    return "no shadow ray" if view.kind == "shadow" else "miss"


def _round_number(value: float, up: bool) -> float:
    """The nearest 1, 2, 3, 4 or 5 times a power of ten, on one side of `value`."""
    power = 10.0 ** math.floor(math.log10(value))
    choices = [power * each for each in (0.5, 1, 2, 3, 4, 5, 10, 20)]
    if up:
        return min(each for each in choices if each >= value)
    return max(each for each in choices if each <= value)


def _as_channels(values: NDArray[Any]) -> Colors:
    rgb: Colors = (np.fmax(values, 0) * 255 + 0.5).astype(np.uint8)
    rgb[np.isnan(values[..., 0])] = NOTHING
    return rgb


def _largest_objects(view: ViewRecord) -> list[tuple[str, str]]:
    areas = np.bincount(view.values[view.values >= 0])
    seen = np.argsort(-areas, kind="stable")[: np.count_nonzero(areas)]
    swatches = [
        (hex_color(_object_table()[number % HUES]), wording.object_name(view.scene, number))
        for number in sorted(seen[:MOST_OBJECTS_NAMED].tolist())
    ]
    if len(seen) > MOST_OBJECTS_NAMED:
        swatches.append(("#00000000", f"and {len(seen) - MOST_OBJECTS_NAMED:,} smaller"))
    return swatches


@cache
def _color_table(colormap: str) -> Colors:
    """256 steps, and then the color of nothing."""
    with IMPORTING:
        from matplotlib import colormaps

    steps = colormaps[colormap](np.linspace(0, 1, 256), bytes=True)[:, :3]
    return np.vstack([steps, NOTHING]).astype(np.uint8)


@cache
def _object_table() -> Colors:
    """Lightness varies too, for readers who cannot tell the hues apart."""
    colors = [
        colorsys.hls_to_rgb(number * GOLDEN_TURN % 1, (0.55, 0.75, 0.38)[number % 3], 0.65)
        for number in range(HUES)
    ]
    return np.vstack([np.rint(np.multiply(colors, 255)), NOTHING]).astype(np.uint8)
