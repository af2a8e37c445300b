"""Preparing a demonstration: keeping bookmarks, and describing them."""

from collections.abc import Callable
from functools import partial
from typing import get_args

import ipywidgets as ipw

from rt_explorer.lecture.bookmark import Bookmark, Figure
from rt_explorer.scene.errors import SceneError
from rt_explorer.widgets.controls.stepper import Stepper, list_steps
from rt_explorer.widgets.model.editing.controls import selected_controls
from rt_explorer.widgets.model.exports import FIGURES
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.panels.panel import Panel
from rt_explorer.widgets.parts import (
    Widget,
    button,
    column,
    heading,
    hint,
    html,
    make,
    notice,
    offer,
    on_change,
    put,
    row,
    set_visible,
    text_box,
)

ADD_A_CONTROL = "Add a control…"
HOW_TO_START = (
    "A bookmark keeps the scene, the view, the mistakes and the pinned pixel. "
    "Save writes all your bookmarks to one file."
)


class CaptionPanel(Panel):
    """Under the picture, so that a demonstration can go on whichever tab is open."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._stepper, self._caption = Stepper(session.deck), html(classes="rt-caption")
        self.widget = column(
            row(self._stepper.widget, self._stepper.wipe_menu), self._caption, classes="rt-deck"
        )

    def show(self, state: State) -> None:
        step = self.session.deck.current
        set_visible(self.widget, step)
        if step:
            # Markdown and TeX take a while to load, and most explorers have no caption.
            from rt_explorer.lecture.captions import caption_html

            self._stepper.show()
            put(self._caption, value=caption_html(step.caption))


class Field:
    """A box for one of a bookmark's fields. Text that is refused stays, with the reason."""

    def __init__(self, kind: type, label: str, tooltip: str, keep: Callable[[str], None]) -> None:
        self._box = on_change(text_box(kind, description=label), self._typed)
        self._keep, self._problem = keep, html(classes="rt-notice")
        self._shown: object = None
        self.widget = column(
            row(self._box, tooltip=tooltip), self._problem, classes=f"rt-edit-{label}"
        )

    def show(self, step: int, text: str) -> None:
        """The box is left alone while its text is the same: the user may be typing in it."""
        if (step, text) != self._shown:
            self._shown = step, text
            put(self._box, value=text)
            put(self._problem, value="")

    def _typed(self, text: str) -> None:
        try:
            self._keep(text)
            put(self._problem, value="")
        except SceneError as error:
            put(self._problem, value=notice(f"Not kept: {error}", "error"))


class BookmarksPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        deck = session.deck
        self._offered: object = None
        self._list = make(ipw.Select, "rt-field rt-list", rows=6, tooltip="Go to a bookmark")
        on_change(self._list, deck.go)
        self._name = Field(ipw.Text, "name", "Its heading", lambda text: deck.edit(name=text))
        self._caption = Field(
            ipw.Textarea, "caption", "What to say about it", lambda text: deck.edit(caption=text)
        )
        self._controls = Field(
            ipw.Textarea,
            "controls",
            "The paths of the sliders to show, one on each line",
            lambda text: deck.edit(controls=_paths(text)),
        )
        self._title = Field(ipw.Text, "title", "The title of the whole lecture", deck.retitle)
        self._more = make(ipw.Dropdown, "rt-field rt-indented", tooltip="Choose a slider to show")
        on_change(self._more, session.reported(self._add_control))
        figures = [(FIGURES[name], name) for name in get_args(Figure)]
        self._figure = make(ipw.Dropdown, "rt-field", description="figure", options=figures)
        on_change(self._figure, lambda name: deck.edit(figure=name))
        self._details = column(
            self._list,
            row(
                self._button(
                    "Retake", deck.retake, "Replace this bookmark with what is on screen now"
                ),
                self._button("↑", partial(deck.move, -1), "Move it earlier"),
                self._button("↓", partial(deck.move, 1), "Move it later"),
                self._button("Delete", deck.remove, "Delete this bookmark", once=True),
            ),
            self._name.widget,
            self._caption.widget,
            heading("In a presentation and a handout"),
            row(self._figure, tooltip="Which figure of the pinned pixel to show"),
            self._controls.widget,
            self._more,
            self._title.widget,
        )
        self._empty = hint(HOW_TO_START)
        add = self._button(
            "Add bookmark", deck.add, "Save what is on screen now as a bookmark", once=True
        )
        self.widget = column(row(add), self._empty, self._details, classes="rt-bookmarks")

    def show(self, state: State) -> None:
        step = state.bookmark
        set_visible(self._details, step)
        set_visible(self._empty, not step)
        if not step:
            return
        list_steps(self._list, self.session.deck)
        self._name.show(state.step, step.name)
        self._caption.show(state.step, step.caption)
        self._controls.show(state.step, "\n".join(step.controls))
        self._title.show(0, state.bookmarks.title)
        put(self._figure, value=step.figure)
        if (offered := (id(step), state.material, state.light)) != self._offered:
            self._offered = offered
            offer(self._more, [ADD_A_CONTROL, *_likely_paths(step, state)], ADD_A_CONTROL)

    def _add_control(self, path: str) -> None:
        if step := self.session.deck.current:
            self.session.deck.edit(controls=(*step.controls, path))

    def _button(
        self, text: str, action: Callable[[], None], tooltip: str, once: bool = False
    ) -> Widget:
        return button(text, self.session.reported(action), tooltip, once)


def _paths(text: str) -> list[str]:
    return [path.strip() for path in text.replace(",", "\n").splitlines() if path.strip()]


def _likely_paths(step: Bookmark, state: State) -> list[str]:
    """Those of the selected material and light, the camera and the sampling."""
    controls = selected_controls(step.scene, state.material, state.light, "camera", "sampling")
    paths = ["max_depth", *(each.path for each in controls if each.kind != "heading")]
    return [path for path in paths if path not in step.controls]
