"""A list of controls that follows the scene."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from rt_explorer.scene.scene import Scene
from rt_explorer.widgets.model.controls import Control, shown_value
from rt_explorer.widgets.model.no_effect import why_no_effect
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.parts import column, put, set_visible
from rt_explorer.widgets.rows import Row, row_for


class Form:
    """Rows are reused, and hidden when they are spare, so the number of widgets stays flat."""

    def __init__(self, session: Session) -> None:
        self.widget = column(classes="rt-form")
        self._session = session
        self._rows: dict[type[Row], list[Row]] = defaultdict(list)

    def show(self, scene: Scene, controls: Iterable[Control]) -> None:
        reasons = cache(lambda holder: why_no_effect(scene, holder))
        taken: Counter[type[Row]] = Counter()
        shown = []
        for control in controls:
            value = shown_value(scene, control.path)
            rows = self._rows[kind := row_for(control, value)]
            if taken[kind] == len(rows):
                rows.append(kind(self._session))
            shown.append(rows[taken[kind]])
            taken[kind] += 1
            holder, _, name = control.path.rpartition(".")
            reason = "" if control.kind == "heading" else reasons(holder).get(name, "")
            shown[-1].show(control, value, reason)
        spare = [each for kind, rows in self._rows.items() for each in rows[taken[kind] :]]
        for each in shown + spare:
            set_visible(each.widget, each in shown)
        put(self.widget, children=tuple(each.widget for each in shown + spare))
