"""Acceleration as a lesson: the choice of structure, its cells, its cost, and all five compared."""

import threading
from functools import partial

from rt_explorer.inspection.accelerator_comparison import compare_accelerators
from rt_explorer.lecture.look import PLAIN_VIEW
from rt_explorer.rendering.cells import cell_levels
from rt_explorer.scene.fields import Slider
from rt_explorer.scene.scene import Scene
from rt_explorer.widgets.controls.form import Form
from rt_explorer.widgets.controls.slider import NumberSlider
from rt_explorer.widgets.model.editing.controls import controls_of
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.panels.panel import QuietPanel
from rt_explorer.widgets.parts import (
    button,
    column,
    hint,
    html,
    put,
    row,
    set_class,
    set_visible,
    switch,
)

INVITATION = "Builds each accelerator for this scene, counts its tests and times it."


class SpeedPanel(QuietPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._measurer = session.workers.add("rt-explorer accelerators")
        self._measured: Scene | None = None
        self._is_measuring = False
        self._form = Form(session)
        self._heat = switch(
            "heat map", lambda on: session.change(view="cost" if on else PLAIN_VIEW)
        )
        self._level = NumberSlider(session, lambda level: session.change(cell_level=int(level)))
        self._no_cells = hint("This accelerator has no cells to draw.")
        self._start = button("Compare all five", self._toggle, INVITATION)
        self._about, self._table = hint(INVITATION), html(classes="rt-measured")
        self.widget = column(
            self._form.widget,
            row(self._level.widget),
            self._no_cells,
            row(
                row(self._heat, tooltip="Color each pixel by its cost"),
                self._start,
                classes="rt-apart",
            ),
            self._about,
            self._table,
        )

    def show(self, state: State) -> None:
        self._form.show(state.scene, controls_of(state.scene, "", ["accelerator"]))
        put(self._heat, value=state.view == "cost")
        super().show(state)

    def draw(self, state: State, cancel: threading.Event) -> None:
        levels = cell_levels(state.drawn)
        set_visible(self._level.widget, levels)
        set_visible(self._no_cells, not levels)
        if levels:
            level = min(self.session.state.cell_level, levels)
            tooltip = f"Draws the cells of one of {levels} levels over the picture; 0 draws none"
            self._level.show("cells at level", level, Slider(0, levels), tooltip, whole=True)
        if self._measured and not self._is_measuring:
            is_old = self._measured != state.drawn.replace(accelerator=self._measured.accelerator)
            put(self._about, value="The scene has changed since this comparison." if is_old else "")
            set_class(self._table, "rt-old", is_old)

    def _toggle(self) -> None:
        if self._is_measuring:
            self._measurer.cancel()
        else:
            self._measurer.submit(partial(self._measure, self.session.state.drawn))

    def _measure(self, scene: Scene, cancel: threading.Event) -> None:
        def progress(part: float) -> None:
            put(self._about, value=f"Measuring… {part:.0%}")

        self._set_measuring(True)
        try:
            progress(0)
            comparison = compare_accelerators(scene, progress=progress, cancel=cancel)
            put(self._table, value=comparison._repr_html_())
            self._measured = scene
        finally:
            put(self._about, value=INVITATION)
            self._set_measuring(False)
            self.redraw()

    def _set_measuring(self, is_measuring: bool) -> None:
        self._is_measuring = is_measuring
        put(self._start, description="Stop" if is_measuring else "Compare all five")
