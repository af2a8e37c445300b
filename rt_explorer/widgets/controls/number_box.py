"""A box that shows the number in force. What is typed in it is taken, or refused aloud."""

import math
import re
from collections.abc import Callable

from rt_explorer.scene.errors import SceneError
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.parts import on_change, put, text_box


class NumberBox:
    def __init__(
        self,
        session: Session,
        action: Callable[[float], None],
        label: str = "",
        whole: bool = False,
    ) -> None:
        self.widget = on_change(text_box(classes="rt-number", description=label), self._typed)
        self.whole = whole
        self._session, self._action = session, action
        self._value: float | None = None
        self._text = ""

    def show(self, value: float | None, decimals: int = 0) -> None:
        """A box whose number is the same is left alone: the user may be typing in it."""
        text = "" if value is None else number_text(value, 0 if self.whole else decimals)
        self._value = value
        if text != self._text:
            self._text = text
            put(self.widget, value=text)

    def _typed(self, text: str) -> None:
        session = self._session
        with session.lock, session.reporting():
            number, told = parse_number(text, self.whole), session.notice
            self._action(number)
            is_explained = session.notice.text and session.notice is not told
            if not (is_explained or self._value is None or math.isclose(number, self._value)):
                session.notify(
                    f"{text.strip()} is out of range, so the value is {self._text}.", "warning"
                )
        put(self.widget, value=self._text)


def parse_number(text: str, whole: bool = False) -> float:
    """Takes a typographic minus and a decimal comma as well."""
    plain = text.strip().replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain):
        ways = f"{plain.replace(',', '')} or {plain.replace(',', '.')}"
        raise SceneError(f"“{plain}” can be read in two ways. Type {ways}.")
    try:
        number = float(plain.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise SceneError(f"“{plain[:40]}” is not a number.")
    if whole and not number.is_integer():
        raise SceneError(f"This takes a whole number, not {plain}.")
    return number


def number_text(value: float, decimals: int) -> str:
    """With so many decimals where that is exact, and otherwise with four digits."""
    fixed = f"{value + 0.0:.{decimals}f}"
    if math.isclose(float(fixed), value, abs_tol=1e-12):
        return fixed
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e6 else f"{value:.4g}".replace("e-0", "e-")
