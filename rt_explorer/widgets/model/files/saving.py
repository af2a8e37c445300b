"""Save, Save As, and leaving a document: each asks before anything would be lost."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from rt_explorer.files import output_path
from rt_explorer.formats.outside_files import outside_files
from rt_explorer.formats.saving import FORMATS, adapt, obstacles, save
from rt_explorer.lecture.bookmark_names import SUFFIX
from rt_explorer.scene.errors import SceneError, collecting_warnings
from rt_explorer.scene.scene import Scene
from rt_explorer.widgets.model.deck import Deck
from rt_explorer.widgets.model.files.document import (
    BOOKMARKS,
    Document,
    Snapshot,
    Source,
    file_version,
)
from rt_explorer.widgets.model.messages import (
    Action,
    Answers,
    FileRequest,
    Notice,
    Question,
    do_nothing,
)
from rt_explorer.widgets.model.state import same_scene
from rt_explorer.widgets.model.store import Store

MOST_NAMED = 5


class Saving:
    """`then` is what waits for the document to be saved, such as opening another."""

    def __init__(self, store: Store, document: Document) -> None:
        self._store, self._document = store, document

    def formats(self) -> dict[str, tuple[str, tuple[str, ...]]]:
        """The title and the endings of each that can be chosen, the likeliest first."""
        scenes = {name: (each.title, each.suffixes) for name, each in FORMATS.items()}
        if not self._store.state.bookmarks:
            return scenes
        alone = {name: (f"The scene alone, as {it[0]}", it[1]) for name, it in scenes.items()}
        return {BOOKMARKS: ("Bookmarks, with their scenes", (SUFFIX,)), **alone}

    def open(self, source: Source, then: Action = do_nothing) -> None:
        def leave() -> None:
            self._document.open(source, asked=True)
            then()

        self.before_leaving(leave)

    def visit(self, scene: Scene, what: str, then: Action) -> None:
        """Opens a scene that the user did not choose, and offers the way back."""

        def leave() -> None:
            left = self._document.left or self._document.snapshot()
            self._document.open(scene, asked=True)
            self._document.left = left
            back = {f"Back to {left.name}": self.end_visit}
            self._store.keep_notice("file", Notice(f"This is {what}.", "info", back))
            then()

        self.before_leaving(leave)

    def end_visit(self, then: Action = do_nothing) -> None:
        def leave(left: Snapshot) -> None:
            self._document.restore(left)
            then()

        if left := self._document.left:
            self.before_leaving(partial(leave, left))
        else:
            then()

    def before_leaving(self, then: Action) -> None:
        if self._document.is_modified:
            answers: Answers = {"Save": partial(self.save, then), "Don't save": then}
            self._store.ask(Question(f"Save your changes to {self._document.name}?", answers))
        else:
            then()

    def save(self, then: Action = do_nothing) -> None:
        file, format = self._document.file, self._document.format
        if file and format and self._holds_all(format):
            self.save_as(file, format, then)
        else:
            self._store.ask(FileRequest("save", then))

    def save_as(self, path: Path, format: str, then: Action = do_nothing) -> None:
        path = output_path(path, self.formats()[format][1]).absolute()
        again = FileRequest("save", then)
        save_it = self._save_bookmarks if format == BOOKMARKS else partial(self._save_scene, format)
        self.before_replacing(path, partial(save_it, path, then), again)

    def before_replacing(self, path: Path, write: Action, again: FileRequest) -> None:
        document = self._document
        is_own = document.file is not None and path.resolve() == document.file.resolve()
        is_own = is_own and document.format is not None and again.purpose == "save"
        if (is_own and file_version(path) == document.version) or not path.exists():
            write()
            return
        text = f"{path.name} exists already."
        if is_own:
            text = f"{path.name} was changed outside the explorer. Replacing it loses that change."
        answers: Answers = {
            "Choose another name": partial(self._store.ask, again),
            "Replace": write,
        }
        self._store.ask(Question(text, answers))

    def _holds_all(self, format: str) -> bool:
        return (format == BOOKMARKS) == bool(self._store.state.bookmarks)

    def _save_scene(self, format: str, path: Path, then: Action) -> None:
        scene, document = self._store.state.scene, self._document

        def save_nearest() -> None:
            self._write(lambda: save(adapt(scene, format), path, format), f"a copy as {path}")

        if found := obstacles(scene, format):
            title = FORMATS[format].title
            lines = [f"{each.path}: {title} {each.problem}" for each in found[:MOST_NAMED]]
            answers: Answers = {
                "Choose another format": partial(self._store.ask, FileRequest("save", then)),
                "Save the nearest copy": save_nearest,
            }
            text = "\n".join([f"{title} cannot hold all of this scene.", *lines])
            self._store.ask(Question(text, answers))
            return
        is_whole = self._holds_all(format)
        self._write(partial(save, scene, path, format), path if is_whole else f"a copy as {path}")
        if is_whole or path == document.file:
            document.mark_saved(path, format, scene)
        if is_whole:
            then()

    def _save_bookmarks(self, path: Path, then: Action) -> None:
        state, deck = self._store.state, Deck(self._store)

        def after(keep: Action) -> None:
            keep()
            self._save_bookmarks(path, then)

        def write(embed: bool) -> None:
            self._write(partial(state.bookmarks.save, path, embed_outside=embed), path)
            self._document.mark_saved(path, BOOKMARKS, state.bookmarks)
            then()

        answers: Answers
        if state.bookmark and not same_scene(state.bookmark.scene, state.scene):
            text = f"The scene has changes that are not in the bookmark “{state.bookmark.name}”."
            answers = {
                "Add them as a bookmark": partial(after, deck.add),
                "Retake this bookmark": partial(after, deck.retake),
                "Discard them": partial(after, partial(deck.step, 0)),
            }
            self._store.ask(Question(text, answers))
        elif outside := outside_files(*(step.scene for step in state.bookmarks)):
            text = (
                "These files are outside the scene's folder. Should the bookmarks file include "
                "copies of them?"
            )
            answers = {
                "Link to them": partial(write, False),
                "Include copies": partial(write, True),
            }
            self._store.ask(Question("\n".join([text, *map(str, outside)]), answers))
        else:
            write(False)

    def _write(self, write: Action, what: object) -> None:
        with collecting_warnings() as warnings:
            write()
        self._store.notify(
            "\n".join([f"Saved {what}", *warnings]), "warning" if warnings else "info"
        )


def with_suffix(path: Path, suffixes: Collection[str]) -> Path:
    """A name as it was typed. The end of "week 4.1" is part of the name, and no format."""
    if not path.name.strip(". ") or path.name.lower() in suffixes:
        raise SceneError("Type a name for the file first.")
    has_one = path.suffix.lower() in suffixes
    return path if has_one else path.with_name(path.name + next(iter(suffixes)))
