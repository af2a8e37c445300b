"""Undo and redo."""

import time
from collections import deque
from collections.abc import Hashable
from typing import Generic, TypeVar

Step = TypeVar("Step")

STEPS_KEPT = 200
# A gesture that rests for this many seconds has ended.
GESTURE_PAUSE = 1.0


class History(Generic[Step]):
    def __init__(self) -> None:
        self.past: deque[Step] = deque(maxlen=STEPS_KEPT)
        self.future: list[Step] = []
        self._gesture: Hashable = None
        self._moved_at = 0.0

    def record(self, before: Step, gesture: Hashable = None) -> None:
        """Changes that follow one another under one `gesture`, as in a drag, are one step."""
        now = time.monotonic()
        if gesture is None or gesture != self._gesture or now - self._moved_at > GESTURE_PAUSE:
            self.past.append(before)
        self._gesture, self._moved_at = gesture, now
        self.future.clear()

    def undo(self, present: Step) -> Step:
        if not self.past:
            return present
        self._gesture = None
        self.future.append(present)
        return self.past.pop()

    def redo(self, present: Step) -> Step:
        if not self.future:
            return present
        self.past.append(present)
        return self.future.pop()
