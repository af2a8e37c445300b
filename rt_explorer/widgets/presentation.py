"""Bookmarks for a projector: a large picture, large type, and only each step's own controls."""

import threading
from collections.abc import Callable
from functools import partial
from html import escape

from rt_explorer.lecture.bookmark_file import BookmarksLike, as_bookmarks
from rt_explorer.lecture.captions import caption_html
from rt_explorer.scene.errors import SceneError
from rt_explorer.widgets.controls.stepper import Stepper
from rt_explorer.widgets.explorer import Explorer
from rt_explorer.widgets.kernel.cells import reused_in_cell
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.panels.explore.chosen import StepControls
from rt_explorer.widgets.panels.inspector.diagrams import FIGURE_PANELS
from rt_explorer.widgets.panels.inspector.section import CONTROLS_HEIGHT, SectionPanel
from rt_explorer.widgets.panels.panel import Panel
from rt_explorer.widgets.panels.table import PANELS
from rt_explorer.widgets.parts import (
    Widget,
    button,
    column,
    html,
    put,
    row,
    set_visible,
    style_sheet,
)
from rt_explorer.widgets.plain import PlainExplorer, choose_plain
from rt_explorer.widgets.window.dock import Dock, Tab

# A figure is drawn small and shown large, which makes its type large too.
FIGURE_SIZE = 370, 290
LETTERS_A_LINE = 40


class Presentation(Explorer):
    """What `present` returns: an explorer, laid out as a slide."""

    children: tuple[Widget, ...]

    def __init__(self, session: Session) -> None:
        self._step: object = None
        self._heading, self._caption = html(classes="rt-title"), html(classes="rt-caption")
        self._stepper = Stepper(session.deck)
        self._controls = Dock(session, "controls", {"controls": Tab("Controls", StepControls)})
        width, height = FIGURE_SIZE
        panels: dict[str, Callable[[Session], Panel]] = {
            **{name: partial(panel, size=FIGURE_SIZE) for name, panel in FIGURE_PANELS.items()},
            "section": partial(SectionPanel, size=(width, height + CONTROLS_HEIGHT)),
        }
        figures = {
            name: Tab(PANELS[name].title, panel, PANELS[name].tooltip)
            for name, panel in panels.items()
        }
        self._figures = Dock(session, "figures", figures)
        super().__init__(session, controls=[], panels=[])
        self._docks |= {"controls": self._controls, "figures": self._figures}
        styles, toolbar, body = self.children
        again = button("Reset", self._reset, "Go back to the bookmark as it was saved")
        side = column(self._caption, self._controls.widget, self._figures.widget, classes="rt-side")
        body.children += (side,)
        set_visible(toolbar, False)
        self.children = (
            styles,
            style_sheet(
                "presentation.css", f".rt-presenting{{--rt-figure-aspect:{width / height}}}"
            ),
            toolbar,
            row(
                self._heading,
                again,
                self._stepper.wipe_menu,
                self._stepper.widget,
                classes="rt-top",
            ),
            body,
        )
        self.add_class("rt-presenting")
        session.change()
        session.workers.add("rt-explorer rehearsal").submit(self._rehearse)

    def __repr__(self) -> str:
        return f"<Presentation of {self.bookmarks.title or 'bookmarks'}>"

    def _reset(self) -> None:
        with self.session.lock:
            self._step = None  # So its own figure comes to the front again.
            self.session.deck.step(0)
        if isinstance(section := self._figures.built.get("section"), SectionPanel):
            section.fit()

    def _rehearse(self, cancel: threading.Event) -> None:
        """The first use of a view loads code, which should not happen on a click of the clicker."""
        for step in {step.view: step for step in self.bookmarks}.values():
            if not cancel.is_set():
                step.picture(step.scene.update({"width": 1, "height": 1, "sampling.samples": 1}))

    def _follow(self) -> None:
        super()._follow()
        self._stepper.show()
        set_visible(self._figures.widget, self.session.state.pin)
        if (step := self.session.deck.current) and step is not self._step:
            self._step = step
            put(self._heading, value=_with_length(escape(step.name), step.name))
            put(self._caption, value=_with_length(caption_html(step.caption), step.caption))
            self._figures.open(step.figure)


def _with_length(markup: str, text: str) -> str:
    """The style sheet sets a long text in smaller type. A line break wastes about half a line."""
    length = len(text) + LETTERS_A_LINE // 2 * text.strip().count("\n")
    return f'<div style="--rt-letters: {max(length, 1)}">{markup}</div>'


def present(bookmarks: BookmarksLike) -> Presentation | PlainExplorer:
    """Return a widget that shows bookmarks as live slides, laid out for a projector.

    `bookmarks` can be `Bookmarks`, a list of them, a .bookmarks file, or the name of a built-in
    demonstration.
    """
    if not (opened := as_bookmarks(bookmarks)):
        raise SceneError("there are no bookmarks to present")
    if choose_plain():
        return PlainExplorer(opened, None)
    return reused_in_cell(
        opened, lambda _: Presentation(Session(opened)), lambda it: it.session.document.redraw()
    )
