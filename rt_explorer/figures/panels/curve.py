"""One pixel's color against any parameter."""

from typing import Any, Self

import numpy as np

from rt_explorer.figures.drawing.box import Box
from rt_explorer.figures.drawing.ruler import Ruler, round_values
from rt_explorer.figures.drawing.sheet import SMALL_TYPE, tint
from rt_explorer.figures.drawing.style import CHANNEL_STYLES, HIGHLIGHT
from rt_explorer.figures.drawing.swatches import swatch
from rt_explorer.figures.panels.chart import LINE_HEIGHT, Chart
from rt_explorer.figures.wording import number
from rt_explorer.records.curves import Curve

# A curve of fewer points than this marks each one.
FEW_POINTS = 21
STRIP = 9


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool)


class CurvePanel(Chart):
    title = "Color"

    def draw(self, curve: Curve | None) -> Self:
        with self._drawing():
            if curve is None:
                advice = "Click a pixel and choose a parameter, to see how its color depends on it."
                self.sheet.paragraph(advice, self._heading())
            else:
                self._draw(curve)
        return self

    def _draw(self, curve: Curve) -> None:
        sheet, tree, faint = self.sheet, curve.tree, self.theme.faint
        room = self._heading(f"{tree.source} against {curve.path}")
        room = self._legend(CHANNEL_STYLES, room)
        if np.isnan(curve.colors).any():
            room = self._footnote("Gaps are values that are not valid in this scene.", room)
        plot = Box(room.left + 30, room.top + 6, room.right - 12, room.bottom - LINE_HEIGHT - 4)

        now = tree.scene.get(curve.path)
        if isinstance(now, tuple) and len(set(now)) == 1:
            now = now[0]
        if all(map(_is_number, curve.values)):
            places, here = np.array(curve.values, dtype=float), now if _is_number(now) else None
            ruler = Ruler(plot, places.min(), places.max())
            ruler.draw(sheet)
        else:
            places = np.arange(len(curve.values), dtype=float)
            here = curve.values.index(now) if now in curve.values else None
            ruler = Ruler(plot, -0.5, len(places) - 0.5)
            ruler.draw(sheet, dict(enumerate(map(str, curve.values))))
        order = np.argsort(places)
        xs, colors = np.array([ruler.x(place) for place in places[order]]), curve.colors[order]
        known = np.isfinite(colors).all(axis=1)

        borders = [plot.left, *(xs[1:] + xs[:-1]) / 2, plot.right]
        for row in np.flatnonzero(known):
            patch = Box(borders[row], plot.bottom - STRIP, borders[row + 1], plot.bottom)
            color = swatch(tree.scene, colors[row])
            sheet.area(patch.corners, color, color, 0.5)

        low = colors[known].min(initial=0)
        high = max(1.05 * colors[known].max(initial=0), low + 0.01)
        ends = plot.bottom - STRIP - 4, plot.top
        for value in round_values(low, high, plot.height / 30):
            y = float(np.interp(value, (low, high), ends))
            sheet.line([(plot.left, y), (plot.right, y)], tint(faint, 0.2))
            sheet.label(number(value), (plot.left - 4, y), "right", size=SMALL_TYPE, color=faint)
        for heights, style in zip(colors.T, CHANNEL_STYLES.values(), strict=True):
            points = np.column_stack([xs, np.interp(heights, (low, high), ends)])
            for stretch in np.split(points, np.flatnonzero(~known)):
                sheet.line(stretch[np.isfinite(stretch[:, 1])], style.color, 1.8, style.dash)
            sheet.avoid(points[known])
            for point in points[known] if len(points) < FEW_POINTS else ():
                sheet.disc(point, 2.5, style.color)
        if here is not None and ruler.low <= here <= ruler.high:
            x = ruler.x(here)
            sheet.line([(x, ends[0]), (x, ends[1])], tint(HIGHLIGHT, 0.5), 3)
            sheet.label_near("now", (x, ends[0] - 8), plot, size=SMALL_TYPE)
