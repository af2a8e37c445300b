"""The pinned pixel in numbers: one ray's worked sum, and two pixels side by side."""

import threading

from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.panels.panel import QuietPanel
from rt_explorer.widgets.parts import html, put, set_class


class TextPanel(QuietPanel):
    when_empty: str

    def __init__(self, session: Session, size: tuple[int, int] | None = None) -> None:
        """Text flows into any `size`."""
        super().__init__(session)
        self.widget = html(self.when_empty, "rt-text rt-empty")

    def markup(self, state: State) -> str:
        raise NotImplementedError

    def draw(self, state: State, cancel: threading.Event) -> None:
        markup = self.markup(state)
        put(self.widget, value=markup or self.when_empty)
        set_class(self.widget, "rt-empty", not markup)


class SumPanel(TextPanel):
    when_empty = (
        "Click a pixel of the picture, then any ray of its tree, to see how its color is "
        "calculated."
    )

    def markup(self, state: State) -> str:
        from rt_explorer.figures.html.worked_sum import worked_html

        tree = self.session.tree(state)
        return worked_html(tree, state.selection(tree)["selected"]) if tree else ""


class ComparisonPanel(TextPanel):
    when_empty = "Click a pixel, press “Keep as A” under the picture, and click another."

    def markup(self, state: State) -> str:
        from rt_explorer.figures.html.comparison import comparison_html

        if not (state.pin and state.kept_pin) or state.pin == state.kept_pin:
            return ""
        kept, pinned = (
            self.session.tree_at(state.side_at(pin), pin) for pin in (state.kept_pin, state.pin)
        )
        return comparison_html(kept, pinned)
