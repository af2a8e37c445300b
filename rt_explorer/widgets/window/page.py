"""The little of the explorer that has to run in the browser: its keys, focus and drags."""

from importlib.resources import files
from typing import Any

from anywidget import AnyWidget
from traitlets import List, Unicode

from rt_explorer.widgets.model.session import Session


class Page(AnyWidget):
    """It shows nothing. `page.js` acts on the explorer that it stands in."""

    _esm = files(__package__).joinpath("page.js").read_text(encoding="utf-8")
    shortcuts = List(Unicode()).tag(sync=True)

    def __init__(self, session: Session) -> None:
        super().__init__(shortcuts=list(session.keys), _dom_classes=["rt-hidden"])
        self._session = session
        self.on_msg(self._hear)

    def _hear(self, _: object, message: dict[str, Any], __: object) -> None:
        session = self._session
        match message:
            case {"key": key}:
                session.press(key)
            case {"slider": int(number), "place": place}:
                session.sliders[number].slide(place)
            case {"slider": int(number), "nudge": direction}:
                session.sliders[number].nudge(direction)
            case {"pointer": "down"}:
                session.history.press()
            case {"pointer": "up"}:
                session.history.release()
            case {"step": int(step)} if step != session.deck.index and session.deck.bookmarks:
                session.deck.go(step)
