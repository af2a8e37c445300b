"""The user's document: a scene, its bookmarks, and the file that they came from.

What is on screen lives in the state. This knows what the file holds, and so whether the two differ.
"""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple, cast

from rt_explorer.file_versions import version_of
from rt_explorer.files import user_path
from rt_explorer.formats.loading import SceneLike, as_scene
from rt_explorer.lecture.bookmark_file import BookmarksLike, as_bookmarks, is_bookmarks
from rt_explorer.lecture.bookmark_names import SUFFIX
from rt_explorer.lecture.bookmarks import Bookmarks
from rt_explorer.scene.errors import SceneError, collecting_warnings
from rt_explorer.scene.scene import Scene
from rt_explorer.widgets.model.messages import Notice
from rt_explorer.widgets.model.state import State, afresh, at_bookmark, same_scene
from rt_explorer.widgets.model.store import Store

Source = SceneLike | Bookmarks
Content = Scene | Bookmarks

BOOKMARKS = "bookmarks"
# Save writes over a file in these formats only. A course's file would lose its comments.
OWN_FORMATS = {".toml": "toml", SUFFIX: BOOKMARKS}
# Steps of undo that outlast a restart.
STEPS_IN_A_SNAPSHOT = 30


class Snapshot(NamedTuple):
    """All that is needed to carry on with a document."""

    name: str
    file: Path | None
    format: str | None
    saved: Content
    opened: Scene
    state: State
    past: list[State]
    is_modified: bool


class Document:
    file: Path | None
    """None for a new scene, a shipped one, or a value from Python."""
    format: str | None
    """The one that Save writes the file in; None if it has to ask."""
    saved: Content
    """As it was last read or written."""
    opened: Scene
    """The scene that Reset returns to, where there are no bookmarks."""
    version: Hashable
    """Of the file, when the user last had its content on screen."""
    left: Snapshot | None
    """The document that the user was working on, while another one is only being visited."""

    def __init__(self, store: Store, source: Source) -> None:
        self._store = store
        self._begin(source)

    @property
    def name(self) -> str:
        state = self._store.state
        title = state.bookmarks.title or state.scene.title
        return self.file.name if self.file else title or "Untitled"

    @property
    def is_modified(self) -> bool:
        state = self._store.state
        saved_steps = self.saved if isinstance(self.saved, Bookmarks) else Bookmarks()
        if (state.bookmarks or saved_steps) and state.bookmarks != saved_steps:
            return True
        kept = state.bookmark.scene if state.bookmark else self.saved
        return isinstance(kept, Scene) and not same_scene(state.scene, kept)

    def open(self, source: Source, asked: bool = False) -> None:
        """Start on another document. Unless the user was `asked`, unsaved work is offered back."""
        with self._store.lock:
            before = self.snapshot()
            self._begin(source)
            if before.is_modified and not asked:
                text = f"{self._store.notice.text}\nUnsaved changes to {before.name} were closed."
                back = {"Bring them back": partial(self.restore, before)}
                self._store.notify(text.strip(), self._store.notice.level, **back)

    def assign(self, content: Content) -> None:
        """Take a value from Python as one more edit."""
        store = self._store
        with store.lock:
            if isinstance(content, Bookmarks):
                store.change(**at_bookmark(content, 0) if content else {"bookmarks": content})
            elif content is store.state.scene:
                self.redraw()
            else:
                self.opened = content
                store.change(scene=content, quiz=None, submission=None, **self._without_wipe())

    def redraw(self) -> None:
        """Draw the same scene again, since a shader may have been redefined."""
        store = self._store
        with store.lock:
            store.state = replace(store.state, scene=store.state.scene.model_copy())
            store.refresh()

    def revert(self) -> None:
        """Back to what was saved, as one step for undo."""
        if isinstance(self.saved, Bookmarks):
            self._store.change(**at_bookmark(self.saved, self._store.state.step))
        else:
            self.opened = self.saved
            self._store.change(bookmarks=Bookmarks(), **afresh(self.saved))

    def mark_saved(self, file: Path, format: str, content: Content) -> None:
        self.file, self.format, self.saved, self.version = file, format, content, file_version(file)
        self.opened, self.left = self._store.state.scene, None
        self._store.keep_notice("file", None)

    def reload(self, keep_changes: bool = False) -> bool:
        """Follow the file, and say whether it could be read. Neither its changes nor the user's
        replace the other's without a word."""
        store, file, saved = self._store, self.file, self.saved
        if file is None:
            return True
        version = file_version(file)
        try:
            content, warnings = _load(file)
        except SceneError as error:
            problem = Notice(f"{error}\nThe explorer still shows the last good version.", "error")
            with store.lock:
                if file is self.file and store.lasting.get("file") != problem:
                    store.keep_notice("file", problem)
            return False
        with store.lock:
            if file is not self.file or saved is not self.saved:  # Opened or saved meanwhile.
                return True
            if content == saved:
                self.version = version
            elif keep_changes:
                self.saved = content
                self.opened = content if isinstance(content, Scene) else self.opened
            else:
                self.version = version
                self._take_from_disk(content, warnings)
            store.keep_notice("file", None)
        return True

    def snapshot(self) -> Snapshot:
        store = self._store
        states = [*store.history.past, store.state][-STEPS_IN_A_SNAPSHOT - 1 :]
        *past, state = (replace(each, submission=None, verdict=None) for each in states)
        return Snapshot(
            self.name,
            self.file,
            self.format,
            self.saved,
            self.opened,
            state,
            past,
            self.is_modified,
        )

    def restore(self, snapshot: Snapshot) -> None:
        store = self._store
        with store.lock:
            self.file, self.saved, self.opened = snapshot.file, snapshot.saved, snapshot.opened
            self.format, self.version, self.left = snapshot.format, None, None
            store.lasting.pop("file", None)
            store.start(snapshot.state, snapshot.past)
            self.reload(keep_changes=snapshot.is_modified)
            self.mention_changes()

    def mention_changes(self) -> None:
        """A scene never comes up changed without a word."""
        if self.is_modified:
            text = "Your unsaved changes are still here."
            if self.file and self.version is None:
                text += " The file has changed as well."
            self._store.notify(text, "info", **{"Discard changes": self.revert})

    def _begin(self, source: Source) -> None:
        file = own_file(source)
        version = file and file_version(file)
        content, warnings = _load(source)
        if isinstance(content, Scene):
            state = State(content)
        else:
            state = State(**at_bookmark(content, 0)) if content else State(Scene())
        before = self._store.state
        self.file, self.version, self.opened, self.left = file, version, state.scene, None
        self.format = OWN_FORMATS.get(file.suffix.lower()) if file else None
        self.saved = content if isinstance(content, Scene) or content else state.scene
        self._store.lasting.pop("file", None)
        self._store.start(replace(state, tool=before.tool, guesses=before.guesses))
        self._store.notify(warnings, "warning")

    def _take_from_disk(self, content: Content, warnings: str) -> None:
        store, had_changes, self.saved = self._store, self.is_modified, content
        if isinstance(content, Bookmarks):
            store.change(**at_bookmark(content, store.state.step))
        else:
            self.opened = content
            store.change(scene=content, submission=None)
        if had_changes:
            text = f"{self.name} changed on disk, and replaced your unsaved changes."
            store.notify(f"{text}\n{warnings}".strip(), "warning", Undo=store.undo)
        else:
            store.notify(warnings, "warning")

    def _without_wipe(self) -> dict[str, None]:
        state = self._store.state
        return {"compare": None} if state.quiz or isinstance(state.compare, State) else {}


def own_file(source: object) -> Path | None:
    """The user's file that is opened; None for a value or a shipped name."""
    if not isinstance(source, str | PathLike):
        return None
    path = user_path(source)
    return path.absolute() if path.suffix and path.is_file() else None


def file_version(file: Path) -> Hashable:
    try:
        return version_of(file)
    except OSError:
        return None


def _load(source: Source) -> tuple[Content, str]:
    with collecting_warnings() as warnings:
        if is_bookmarks(source):
            content: Content = as_bookmarks(cast(BookmarksLike, source))
        else:
            content = as_scene(cast(SceneLike, source))
    return content, "\n".join(warnings)
