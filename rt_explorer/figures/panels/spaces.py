"""A ray and the shape that it hits, in world space and in the shape's own. t is the same."""

import math

import numpy as np

from rt_explorer.figures.drawing.box import Box
from rt_explorer.figures.drawing.facets import CUBE
from rt_explorer.figures.drawing.orthographic_view import OrthographicView, turned
from rt_explorer.figures.drawing.ruler import round_values
from rt_explorer.figures.drawing.scenery import Scenery
from rt_explorer.figures.drawing.sheet import SMALL_TYPE, tint
from rt_explorer.figures.drawing.style import RAY_STYLES
from rt_explorer.figures.focus import Focus
from rt_explorer.figures.panels.panel import Diagram
from rt_explorer.figures.wording import number, object_name, ray_name, vector
from rt_explorer.scene.directions import across, upright
from rt_explorer.scene.fields import Array, Triple
from rt_explorer.scene.groups import Placed
from rt_explorer.scene.transforms import IDENTITY

# How much of the ray is shown before the hit, in radii of the unit shape.
APPROACH = 1.8
AZIMUTH, ELEVATION = 62, 20


class SpacesPanel(Diagram):
    title = "World and object space"
    invitation = "Click a stretched or rotated shape to see the ray in object space."

    def _draw(self, focus: Focus) -> None:
        ray = focus.arriving
        room = self._heading(f"ray {ray_name(ray)}")
        hit = ray.hit
        if not (hit and hit.object_ray and ray.t is not None):
            why = "This ray hits no object."
            if hit:
                why = f"{object_name(focus.scene, hit.object)} is tested in world space."
            advice = "Select a ray that hits an ellipsoid, a box, a cone or a stretched sphere."
            self.sheet.paragraph(f"{why} {advice}", room)
            return
        room = self._footnote("d′ = M⁻¹d is not normalized, so t is the same in both.", room)
        placed, middle = focus.scene.placed[hit.object], room.center[0]
        start = max(0, ray.t - APPROACH / math.hypot(*hit.object_ray[1]))
        # One direction of view for both, so that a turned shape is seen to turn.
        up = upright(focus.scene.camera)
        axes = turned(up, across(up, ray.direction), AZIMUTH, ELEVATION)

        self.sheet.line(
            [(middle, room.top), (middle, room.bottom - 4)], tint(self.theme.faint, 0.4)
        )
        halves = (
            ("World", "d", room._replace(right=middle - 6), (ray.origin, ray.direction)),
            ("Object", "d′", room._replace(left=middle + 6), hit.object_ray),
        )
        for (name, symbol, half, line), matrix in zip(
            halves, (placed.to_world, IDENTITY), strict=True
        ):
            point = hit.point if matrix is not IDENTITY else _along(line, ray.t)
            half = self._footnote(f"hit {vector(point)}", half)
            length = f"{name}: |{symbol}| = {number(math.hypot(*line[1]), 3)}"
            self.sheet.label(length, (half.left, half.top + 7), room=half.width)
            frame = half._replace(top=half.top + 15)
            self._space(focus, placed, matrix, line, (start, ray.t), axes, frame)

    def _space(
        self,
        focus: Focus,
        placed: Placed,
        matrix: Array,
        line: tuple[Triple, Triple],
        stretch: tuple[float, float],
        axes: Array,
        frame: Box,
    ) -> None:
        sheet, ray, ink, faint = self.sheet, focus.arriving, self.theme.ink, self.theme.faint
        ends = np.array([_along(line, t) for t in stretch])
        arrows = matrix[:3, 3] + 1.3 * matrix[:3, :3].T
        in_view = [*CUBE.moved(matrix).vertices, *ends, *arrows]
        view = OrthographicView.framing(in_view, axes, frame, 6)
        center, tips = view.page(matrix[:3, 3]), view.page(arrows)
        ticks = round_values(*stretch, 4)
        marks = [view.page(_along(line, t)) for t in ticks]
        color, (start, end) = RAY_STYLES[ray.kind].color, view.page(ends)
        with sheet.clipped(frame):
            Scenery([(placed.shape, matrix, placed.material)]).draw(sheet, view, focus.scene, {0})
            for tip in tips:
                sheet.arrow(center, tip, tint(ink, 0.7), 0.7)
            self._ray(focus, ray, [start, end], 2, arrow=True)
            for mark in marks:
                sheet.disc(mark, 2.2, color)
            sheet.disc(end, 2.8, ink)
        for t, mark in zip(ticks, marks, strict=True):
            sheet.label_near(number(t), mark, frame, gaps=(4, 8), size=SMALL_TYPE)
        sheet.label_near(f"t = {number(stretch[1])}", end, frame, bold=True)
        for name, tip in zip("xyz", tips, strict=True):
            sheet.label_near(name, tip, frame, gaps=(1, 7), size=SMALL_TYPE, color=faint)


def _along(line: tuple[Triple, Triple], t: float) -> Array:
    origin, direction = np.array(line)
    return np.asarray(origin + t * direction)
