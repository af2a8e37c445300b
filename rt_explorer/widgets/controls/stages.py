"""The slider that builds the picture up, stage by stage."""

import ipywidgets as ipw

from rt_explorer.coaching.stages import STAGES
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.parts import make, on_change, put, row

TOOLTIP = "The last stage that the tracer has implemented"


class StageSlider:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._slider = make(ipw.SelectionSlider, "rt-track", options=STAGES, tooltip=TOOLTIP)
        put(on_change(self._slider, self._choose), description="built up to")
        self.widget = row(self._slider, classes="rt-slider rt-stages", tooltip=TOOLTIP)

    def show(self, state: State) -> None:
        put(self._slider, value=state.upto or STAGES[-1])

    def _choose(self, stage: str) -> None:
        self._session.change("upto", upto=None if stage == STAGES[-1] else stage, quiz=None)
