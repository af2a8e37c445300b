"""A slider that can be pointed at any number, and reports only what the user does to it.

ipywidgets would send each value of a drag only once the one before is answered, which allows about
20 a second. So the widget itself reports only where it is let go, and `page.js` reports the way.
"""

import math
from collections.abc import Callable

import ipywidgets as ipw

from rt_explorer.scene.fields import Slider
from rt_explorer.widgets.controls.number_box import NumberBox
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.parts import make, on_change, put, row

# The browser keeps a handle's place as a percentage, and its values have that rounding in them.
ROUNDING = 1e-9
NUDGES_END_TO_END = 100


class NumberSlider:
    """A slider and its box. It has no steps, since the browser would snap a scene's own values to
    them."""

    def __init__(
        self, session: Session, action: Callable[[float], None], log: bool = False
    ) -> None:
        self._slider = make(
            ipw.FloatLogSlider if log else ipw.FloatSlider,
            f"rt-track rt-track-{len(session.sliders)}",
            step=None,
            readout=False,
            continuous_update=False,
        )
        session.sliders.append(self)
        self._box = NumberBox(session, action)
        self.widget = row(self._slider, self._box.widget, classes="rt-slider")
        self._action, self._log, self._lock = action, log, session.lock
        self._value = math.nan
        self._subject: object = None
        self._span = 1.0
        self._decimals = 2
        on_change(self._slider, self._moved)

    def show(
        self, label: str, value: float | None, extent: Slider, tooltip: str, whole: bool = False
    ) -> None:
        """The range grows to hold the value. A slider that has the value already is left alone:
        it may be in the user's hand. With no value, it is turned off."""
        put(self._slider, disabled=value is None)
        # A logarithmic scale has no place for 0, so the handle rests at its left end.
        place = extent.low if value is None or (self._log and value <= 0) else value
        if (label, tooltip, extent) != self._subject or not self._near(place, self._value):
            self._subject, self._box.whole = (label, tooltip, extent), whole
            self._point_at(place, min(extent.low, place), max(extent.high, place), whole)
            put(self._slider, description=label, tooltip=tooltip)
            put(self.widget, tooltip=tooltip)
        self._box.show(value, self._decimals)

    def slide(self, place: float) -> None:
        """The handle is passing this place, which on a logarithmic scale is an exponent."""
        self._moved(10**place if self._log else place)

    def nudge(self, direction: int) -> None:
        slider = self._slider
        step = direction * (slider.step or (slider.max - slider.min) / NUDGES_END_TO_END)
        slider.value = slider.value * 10**step if self._log else slider.value + step

    def _point_at(self, value: float, low: float, high: float, whole: bool) -> None:
        self._value, self._span = value, high - low
        self._decimals = 0 if whole or self._log else _decimals(high - low)
        if self._log:
            low, high = math.log10(low), math.log10(high)
        step = 1 if whole and not self._log else None
        put(self._slider, min=low, max=high, step=step, value=value)

    def _moved(self, value: float) -> None:
        rounded = self._rounded(value)
        with self._lock:  # Or a picture that arrives now would put the handle back.
            if not self._near(rounded, self._value):
                self._value = rounded
                self._action(rounded)

    def _rounded(self, value: float) -> float:
        """A handle's place has more digits than anyone meant. A value from Python has not."""
        if self._box.whole:
            return round(value)
        if self._near(value, short := float(f"{value:.6g}")):
            return short
        return float(f"{value:.3g}") if self._log else round(value, self._decimals)

    def _near(self, one: float, other: float) -> bool:
        return abs(one - other) <= ROUNDING * (abs(one) if self._log else self._span)


def _decimals(span: float) -> int:
    return 1 if span >= 50 else max(2, 2 - math.floor(math.log10(span * 2)))
