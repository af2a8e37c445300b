"""What a panel is: a widget that follows the session's state and changes it."""

import threading
from functools import partial

from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.parts import Widget

# Seconds for which the scene must rest before slow panels follow it.
QUIET = 0.15


class Panel:
    widget: Widget

    def __init__(self, session: Session) -> None:
        self.session = session

    def show(self, state: State) -> None:
        """Called at every change while the panel is open, so it should take under a millisecond."""


class QuietPanel(Panel):
    """A panel that is slow to draw. It draws on a thread of its own: at once after a click, and
    after a drag only when that rests, so that it never holds up the picture."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._worker = session.workers.add("rt-explorer panel", interruptible=False)
        self._asked: tuple[State, object] | None = None
        self._drawn = session.state

    def draw(self, state: State, cancel: threading.Event) -> None:
        raise NotImplementedError

    def show(self, state: State) -> None:
        if self._asked != (state, self.session.latest):
            self._asked = state, self.session.latest
            self.redraw()

    def redraw(self) -> None:
        self._worker.submit(partial(self._draw_when_quiet, self.session.state))

    def wait(self) -> None:
        self._worker.wait()

    def _draw_when_quiet(self, state: State, cancel: threading.Event) -> None:
        has_rested = state.same_rays(self._drawn)
        # Until there is a picture, the tracer may still be compiling.
        if self.session.latest and (has_rested or not cancel.wait(QUIET)):
            self._drawn = state
            self.draw(state, cancel)
