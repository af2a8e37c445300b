"""Figures of the pinned pixel's rays. A click on a ray selects it in all of them."""

import math
import threading
from typing import Any

from ipycanvas import Canvas
from ipycanvas.canvas import _CanvasManager

from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.widgets.model.diagrams import MATPLOTLIB, draw_diagram, new_diagram, themed_svg
from rt_explorer.widgets.model.pointer import ARROWS, notches
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.panels.panel import QuietPanel
from rt_explorer.widgets.parts import button, column, html, make, put, row, set_visible, switch

DETAILS_SIZE = 390, 350
DEGREES_A_PIXEL = 0.6
ZOOM_A_NOTCH = 1.2
CLICK_SLACK = 4
PIXELS_AN_ARROW = 15


class DiagramPanel(QuietPanel):
    name: str
    purpose: str
    size = DETAILS_SIZE

    def __init__(self, session: Session, size: tuple[int, int] | None = None) -> None:
        super().__init__(session)
        self.size = size or self.size
        self.diagram: Any = None
        self._inputs: object = None
        self._empty = html(f"Click a pixel of the picture to see {self.purpose}.", "rt-empty")
        self._image = html()
        # Nothing is drawn on this canvas. It lies over the image to report the mouse.
        # ipycanvas's own manager is made on import, when the page may not be there to learn of it.
        width, height = self.size
        self.mouse = make(Canvas, width=width, height=height, _canvas_manager=_CanvasManager())
        self.mouse.on_mouse_up(self.select)
        self.figure = column(self._image, self.mouse, classes="rt-figure rt-hidden")
        self.widget = column(self._empty, self.figure, classes=f"rt-diagram-{self.name}")

    def tree(self, state: State) -> RayTree | None:
        return self.session.tree(state)

    def inputs(self, state: State) -> tuple[object, ...]:
        """What the figure depends on, besides the tree."""
        return state.ray, state.stepping

    def draw(self, state: State, cancel: threading.Event) -> None:
        tree = self.tree(state)
        with MATPLOTLIB:
            if self.diagram is None and (tree or self.session.finished):
                # Loading matplotlib and its fonts now makes the first click as quick as the rest.
                self.diagram = new_diagram(self.name, self.size)
                themed_svg(self.diagram.draw(None))
            if tree and (inputs := (tree, *self.inputs(state))) != self._inputs:
                put(self._image, value=themed_svg(draw_diagram(self.diagram, tree, state)))
                self._inputs = inputs
        set_visible(self.figure, tree)
        set_visible(self._empty, not tree)

    def select(self, x: float, y: float) -> None:
        with MATPLOTLIB:
            ray = self.diagram.ray_at(x, y)
        self.session.change(ray=ray, stepping=False)


class TreePanel(DiagramPanel):
    name, purpose, size = "tree", "its tree of rays", (390, 260)


class DistancesPanel(DiagramPanel):
    name, purpose = "t", "the t values along each of its rays"


class IncidencePanel(DiagramPanel):
    name, purpose = "incidence", "the true angles of N, L, R and the refracted ray"


class SpacesPanel(DiagramPanel):
    name, purpose = "spaces", "its ray in world space and in object space"


class SearchPanel(DiagramPanel):
    name, purpose = "search", "every shape and cell that its rays were tested against"


class GeometryPanel(DiagramPanel):
    """A drag or the arrows turn it. The wheel zooms, and so do the arrows with Shift."""

    name, purpose = "geometry", "its rays and normals among the objects"

    def __init__(self, session: Session, size: tuple[int, int] | None = None) -> None:
        super().__init__(session, size)
        self._pressed: tuple[float, float, tuple[float, float]] | None = None
        self._is_turning = False
        self._back = button(
            "Best view",
            lambda: session.change(turn=None, diagram_zoom=1.0),
            "Show the rays from the best angle",
        )
        self._grid = switch("eye rays", lambda on: session.change(eye_ray_grid=on))
        grid = row(self._grid, tooltip="Show a coarse grid of eye rays through the image plane")
        self._paths = switch("many paths", lambda on: session.change(many_paths=on))
        paths = row(self._paths, tooltip="Show the paths of the pixel's other samples too")
        self.figure.children += (row(self._back, grid, paths, classes="rt-over"),)
        self.mouse.on_mouse_down(self._press)
        self.mouse.on_mouse_move(self._turn)
        self.mouse.on_mouse_out(self._let_go)
        self.mouse.on_mouse_wheel(self._zoom)
        self.mouse.add_class("rt-takes-arrows").on_key_down(self._arrow)

    def inputs(self, state: State) -> tuple[object, ...]:
        extras = state.eye_ray_grid, state.many_paths
        return *super().inputs(state), state.turn, state.diagram_zoom, extras

    def show(self, state: State) -> None:
        set_visible(self._back, state.turn or state.diagram_zoom != 1)
        put(self._grid, value=state.eye_ray_grid)
        put(self._paths, value=state.many_paths)
        set_visible(self._paths, state.scene.integrator == "path")
        super().show(state)

    def select(self, x: float, y: float) -> None:
        if not self._is_turning:
            super().select(x, y)
        self._let_go(x, y)

    def _press(self, x: float, y: float) -> None:
        self._pressed = x, y, self.diagram.angles

    def _turn(self, x: float, y: float) -> None:
        if self._pressed is None:
            return
        from_x, from_y, angles = self._pressed
        self._is_turning |= math.hypot(x - from_x, y - from_y) > CLICK_SLACK
        if self._is_turning:
            self._turn_from(angles, x - from_x, y - from_y)

    def _arrow(self, key: str, shift: bool, ctrl: bool, meta: bool) -> None:
        right, down = ARROWS[key]
        if shift:
            self._zoom(0, 100 * down)
        else:
            start = self.session.state.turn or self.diagram.angles
            self._turn_from(start, right * PIXELS_AN_ARROW, down * PIXELS_AN_ARROW)

    def _turn_from(self, angles: tuple[float, float], right: float, down: float) -> None:
        azimuth, elevation = angles[0] - right * DEGREES_A_PIXEL, angles[1] + down * DEGREES_A_PIXEL
        self.session.change(turn=(azimuth, min(max(elevation, -90), 90)))

    def _let_go(self, x: float, y: float) -> None:
        self._pressed, self._is_turning = None, False

    def _zoom(self, sideways: float, down: float) -> None:
        zoom = self.session.state.diagram_zoom * ZOOM_A_NOTCH ** -notches(down)
        self.session.change(diagram_zoom=min(max(zoom, 0.1), 100))


FIGURE_PANELS = {panel.name: panel for panel in DiagramPanel.__subclasses__()}
