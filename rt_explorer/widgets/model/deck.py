"""The bookmarks of a session, and which of them is showing."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rt_explorer.files import FilePath, user_path
from rt_explorer.lecture.bookmark_file import BookmarksLike, as_bookmarks
from rt_explorer.lecture.bookmarks import Bookmark, Bookmarks
from rt_explorer.lecture.look import Look
from rt_explorer.widgets.model.history import History
from rt_explorer.widgets.model.state import State

if TYPE_CHECKING:
    from rt_explorer.widgets.model.session import Session


def own_file(given: object) -> Path | None:
    """The user's file that was opened; None for a value or a shipped name."""
    if not isinstance(given, str | PathLike):
        return None
    path = user_path(given)
    return path if path.suffix and path.is_file() else None


class Deck:
    def __init__(self, session: "Session") -> None:
        self.bookmarks = Bookmarks()
        self.index = 0
        self.file: Path | None = None
        """Where they were opened from or last saved, if that is a file of the user's."""
        self.history: History[tuple[Bookmarks, int, Path | None]] = History()
        self._saved = self.bookmarks
        self._session = session
        session.keys |= {"PageDown": partial(self.step, 1), "PageUp": partial(self.step, -1)}

    @property
    def current(self) -> Bookmark | None:
        return self.bookmarks[self.index] if self.bookmarks else None

    @property
    def is_saved(self) -> bool:
        return self.bookmarks is self._saved

    def go(self, index: int) -> None:
        """Show a bookmark. Undo returns to what was there, and Reset to its scene."""
        session = self._session
        with session.lock:
            step = self.bookmarks[index]
            self.index, session.opened = index % len(self.bookmarks), step.scene
            session.change(
                scene=step.scene,
                pin=step.pin,
                compare=None,
                quiz=None,
                kept_pin=None,
                ray=None,
                stepping=False,
                **step.look,
            )

    def step(self, by: int) -> None:
        """Past either end nothing happens, so one click too many loses nothing."""
        with self._session.lock:
            if 0 <= self.index + by < len(self.bookmarks):
                self.go(self.index + by)

    def compare(self, index: int | None) -> None:
        """Put another bookmark behind the wipe, or with None take it away."""
        if index is None or not self.current:
            self._session.change(compare=None)
            return
        other = self.bookmarks[index]
        labels = self.current.name, other.name
        self._session.change(compare=State(other.scene, **other.look), wipe=0.5, wipe_labels=labels)

    @property
    def compared(self) -> int | None:
        """The bookmark behind the wipe."""
        behind = self._session.state.compare
        if not isinstance(behind, State):
            return None
        shown = self._session.state.wipe_labels[1]
        places = enumerate(self.bookmarks)
        return next(
            (at for at, it in places if it.scene is behind.scene and it.name == shown), None
        )

    def add(self, name: str = "", caption: str = "") -> None:
        """Keep what the explorer shows, after the current bookmark."""
        steps = list(self.bookmarks)
        at = self.index + 1 if steps else 0
        name = name.strip() or f"Step {len(steps) + 1}"
        steps.insert(at, Bookmark(name=name, caption=caption, **self._showing()))
        self._keep(steps, at)

    def retake(self) -> None:
        """Let the current bookmark hold what the explorer shows."""
        if step := self.current:
            self.edit(**dict(step.carried_to(self._session.state.scene)) | self._showing())

    def edit(self, **fields: Any) -> None:
        steps = list(self.bookmarks)
        steps[self.index] = steps[self.index].replace(**fields)
        self._keep(steps, self.index)

    def remove(self) -> None:
        steps = list(self.bookmarks)
        del steps[self.index]
        self._keep(steps, max(self.index - 1, 0))
        if steps:
            self.go(self.index)

    def move(self, by: int) -> None:
        steps, to = list(self.bookmarks), self.index + by
        if 0 <= to < len(steps):
            steps.insert(to, steps.pop(self.index))
            self._keep(steps, to)

    def retitle(self, title: str) -> None:
        self._replace(Bookmarks(self.bookmarks, title), self.index)

    def undo(self) -> None:
        """Take back the last change to the list: opening another counts as one."""
        with self._session.lock:
            present = self.bookmarks, self.index, self.file
            self.bookmarks, self.index, self.file = self.history.undo(present)
            self._session.change()

    def open(self, given: BookmarksLike) -> None:
        opened = self._saved = as_bookmarks(given)
        self._session.file = None
        self._replace(opened, 0)
        self.file = own_file(given)
        if opened:
            self.go(0)

    def save(self, path: FilePath) -> None:
        self.bookmarks.save(path)
        self._saved, self.file = self.bookmarks, user_path(path)

    def _showing(self) -> dict[str, Any]:
        state = self._session.state
        return {name: getattr(state, name) for name in ("scene", "pin", *Look.model_fields)}

    def _keep(self, steps: Iterable[Bookmark], index: int) -> None:
        self._replace(Bookmarks(steps, self.bookmarks.title), index)

    def _replace(self, bookmarks: Bookmarks, index: int) -> None:
        with self._session.lock:
            self.history.record((self.bookmarks, self.index, self.file))
            self.bookmarks, self.index = bookmarks, index
            self._session.change()
