"""One place around the picture, and the panels that share it."""

from collections.abc import Callable, Mapping

import ipywidgets as ipw

from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.panels.panel import Panel
from rt_explorer.widgets.parts import column, make, on_change, put, set_visible

Builder = Callable[[Session], Panel]


class Dock:
    def __init__(
        self, session: Session, place: str, builders: Mapping[str, tuple[str, Builder]]
    ) -> None:
        """`builders` gives each panel's title and class, by name."""
        self.builders = builders
        self.built: dict[str, Panel] = {}
        self._session = session
        self._open = list(builders) if place == "under" else list(builders)[:1]
        self._body = column(classes="rt-dock-body")
        self.widget = column(self._body, classes=f"rt-dock rt-{place}")
        self._tabs = None
        if len(builders) > len(self._open):
            titles = [(title, name) for name, (title, _) in builders.items()]
            self._tabs = on_change(make(ipw.ToggleButtons, "rt-tabs", options=titles), self.open)
            self.widget.children = self._tabs, self._body
        set_visible(self.widget, builders)

    def open(self, name: str) -> Panel:
        with self._session.lock:
            if self._tabs:
                self._open = [name]
                put(self._tabs, value=name)
            self.show(self._session.state)
        return self.built[name]

    def show(self, state: State) -> None:
        for name in self._open:
            if name not in self.built:
                self.built[name] = self.builders[name][1](self._session)
            self.built[name].show(state)
        if self._tabs:
            for name, panel in self.built.items():
                set_visible(panel.widget, name in self._open)
        put(self._body, children=tuple(panel.widget for panel in self.built.values()))
