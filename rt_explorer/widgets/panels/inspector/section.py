"""A flat cut through the scene, whose rays follow the mouse and every slider."""

import math
import threading
from functools import partial
from typing import Any

from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.scene.fields import Slider
from rt_explorer.widgets.controls.slider import NumberSlider
from rt_explorer.widgets.model.diagrams import MATPLOTLIB, new_diagram
from rt_explorer.widgets.model.pointer import notches
from rt_explorer.widgets.model.ray_handles import Grip
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import Pixel, State
from rt_explorer.widgets.panels.inspector.diagrams import (
    CLICK_SLACK,
    DETAILS_SIZE,
    ZOOM_A_NOTCH,
    DiagramPanel,
)
from rt_explorer.widgets.parts import button, button_group, on_change, put, row, set_class

KINDS = {
    "ray": ("Ray", "One ray. Drag its origin, or drag anywhere else to aim it"),
    "fan": ("Fan", "Rays from one point"),
    "beam": ("Beam", "Parallel rays"),
    "row": ("Row", "The eye rays of the pinned pixel's row, above that row's colors"),
}
CONTROLS_HEIGHT = 56
RAYS, DEGREES = Slider(1, 64), Slider(1, 360, log=True)


class SectionPanel(DiagramPanel):
    name, purpose = "section", "a cut along its ray"

    def __init__(self, session: Session, size: tuple[int, int] | None = None) -> None:
        width, height = size or DETAILS_SIZE
        super().__init__(session, (width, height - CONTROLS_HEIGHT))
        self._grip: Grip | None = None
        self._pressed_at: tuple[float, float] | None = None
        self._subject: object = None
        self._kinds = on_change(button_group("rt-segments", KINDS), lambda it: self._set(kind=it))
        self._rays = NumberSlider(session, lambda count: self._set(rays=count))
        self._spread = NumberSlider(session, self._set_spread, log=True)
        fit = button("Fit", self.fit, "Fit the rays into the figure. The mouse wheel zooms")
        middle = button("Middle", self._middle, "Go back to the ray of the middle pixel")
        self._sliders = row(self._rays.widget, self._spread.widget, classes="rt-last")
        self.widget.children += (row(self._kinds, fit, middle), self._sliders)
        self.mouse.on_mouse_down(self._press)
        self.mouse.on_mouse_move(session.reported(self._drag))
        self.mouse.on_mouse_out(self._let_go)
        self.mouse.on_mouse_wheel(self._zoom)

    def tree(self, state: State) -> RayTree:
        pixel = _pixel(state)
        return self.session.tree_at(state.side_at(pixel), pixel)

    def inputs(self, state: State) -> tuple[object, ...]:
        return *super().inputs(state), state.section

    def show(self, state: State) -> None:
        setup = state.section
        put(self._kinds, value=setup.kind)
        self._rays.show("rays", setup.rays, RAYS, "How many rays there are", whole=True)
        set_class(self._rays.widget, "rt-unseen", setup.kind == "ray")
        set_class(self._spread.widget, "rt-unseen", setup.kind in ("ray", "row"))
        super().show(state)

    def redraw(self) -> None:
        """It does not wait for a slider to rest."""
        if self.session.latest:
            self._worker.submit(partial(self.draw, self.session.state))

    def draw(self, state: State, cancel: threading.Event) -> None:
        # Sliders move things within the view. Only another ray or scene is framed anew.
        subject = _pixel(state), state.section.kind, state.step, state.scene.title
        with MATPLOTLIB:
            self.diagram = self.diagram or new_diagram(self.name, self.size)
            if subject != self._subject:
                self._subject, self._inputs, self.diagram.is_live = subject, None, True
                self.diagram.kept_view = self.diagram.handle_at = None
        super().draw(state, cancel)
        section = self.diagram.section
        if section.kind == "fan":
            self._spread.show("angle", section.spread, DEGREES, "The fan's angle in degrees")
        elif section.kind == "beam":
            scale = 10 ** round(math.log10(section.reach))
            extent = Slider(scale / 100, 3 * scale, log=True)
            self._spread.show("width", section.spread, extent, "How wide the beam is")

    def select(self, x: float, y: float) -> None:
        """Only the pixel's own rays are in the other panels."""
        setup = self.session.state.section
        if not (self._grip or setup.origin) and setup.kind == "ray":
            super().select(x, y)
        self._let_go(x, y)

    def _set(self, **changes: Any) -> None:
        state = self.session.state
        with self.session.reporting():
            self.session.change(section=state.section.replace(**changes), pin=_pixel(state))

    def _set_spread(self, value: float) -> None:
        self._set(**{self.session.state.section.kind: value})

    def _middle(self) -> None:
        state, self._subject = self.session.state, None
        self.session.change(section=state.section.without_ray(), pin=_middle_pixel(state), ray=None)
        self.fit()

    def fit(self) -> None:
        self._look(None)

    def _zoom(self, sideways: float, down: float) -> None:
        if view := self.diagram and self.diagram.kept_view:
            self._look(view.zoomed(ZOOM_A_NOTCH ** -notches(down), view.center))

    def _look(self, view: Any) -> None:
        with MATPLOTLIB:
            if self.diagram:
                self.diagram.kept_view, self._inputs = view, None
        self.redraw()

    def _press(self, x: float, y: float) -> None:
        can_drag = self._inputs and self.session.state.section.kind != "row"
        self._pressed_at = (x, y) if can_drag else None

    def _drag(self, x: float, y: float) -> None:
        if not self._pressed_at or not (
            self._grip or math.dist(self._pressed_at, (x, y)) > CLICK_SLACK
        ):
            return
        view = self.diagram.view
        if not self._grip:
            with MATPLOTLIB:
                start, section = view.point_at(*self._pressed_at), self.diagram.section
                self._grip = Grip.at(start, section, self.diagram.target, 1 / view.scale)
        setup, self.diagram.handle_at = self._grip.moved_to(view.point_at(x, y))
        self.session.change(section=setup, pin=_pixel(self.session.state))

    def _let_go(self, x: float, y: float) -> None:
        self._pressed_at = self._grip = None


def _middle_pixel(state: State) -> Pixel:
    width, height = state.size
    return width // 2, height // 2


def _pixel(state: State) -> Pixel:
    return state.pin or _middle_pixel(state)
