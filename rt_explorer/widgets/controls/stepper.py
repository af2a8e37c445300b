"""Previous and next, a menu of all the bookmarks, and the one behind the wipe."""

from functools import partial

import ipywidgets as ipw

from rt_explorer.widgets.model.deck import Deck
from rt_explorer.widgets.parts import Widget, button, make, offer, on_change, row

NO_WIPE = -1


def list_steps(menu: Widget, deck: Deck) -> list[tuple[str, int]]:
    steps = [(f"{at + 1}. {step.name}", at) for at, step in enumerate(deck.bookmarks)]
    offer(menu, steps, deck.index if steps else None)
    return steps


class Stepper:
    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._previous = button("‹", partial(deck.step, -1), "The previous bookmark (PageUp)")
        self._next = button("›", partial(deck.step, 1), "The next bookmark (PageDown)")
        self._previous.add_class("rt-previous")
        self._next.add_class("rt-next")
        self._menu = on_change(
            make(ipw.Dropdown, "rt-field rt-steps", tooltip="Go to a bookmark"), deck.go
        )
        self.widget = row(self._previous, self._menu, self._next, classes="rt-stepper")
        self.wipe_menu = make(
            ipw.Dropdown,
            "rt-field rt-wipe-with",
            tooltip="Show another bookmark on the other side of a divider",
        )
        on_change(self.wipe_menu, lambda index: deck.compare(None if index == NO_WIPE else index))

    def show(self) -> None:
        deck = self._deck
        steps = list_steps(self._menu, deck)
        behind = deck.compared
        first = "Compare with…" if behind is None else "Stop comparing"
        offer(self.wipe_menu, [(first, NO_WIPE), *steps], NO_WIPE if behind is None else behind)
