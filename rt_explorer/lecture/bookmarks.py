"""A demonstration: bookmarks in order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import overload

from rt_explorer.files import FilePath
from rt_explorer.lecture.bookmark import Bookmark, Figure
from rt_explorer.lecture.bookmark_writer import save_bookmarks
from rt_explorer.scene.errors import SceneError

__all__ = ["Bookmark", "Bookmarks", "Figure"]


@dataclass(frozen=True, init=False, repr=False)
class Bookmarks(Sequence[Bookmark]):
    """A demonstration: a sequence of `Bookmark` steps, and a title.

    Make one with `Bookmarks([first, second], title="Glass")`.
    """

    steps: tuple[Bookmark, ...]
    title: str

    def __init__(self, steps: Iterable[Bookmark] = (), title: str = "") -> None:
        if isinstance(steps, str | Bookmark) or not isinstance(steps, Iterable):
            raise SceneError(f"should be a list of Bookmarks, not {steps!r:.60}", "bookmarks")
        self.__dict__.update(steps=tuple(steps), title=title)
        for index, step in enumerate(self.steps):
            if not isinstance(step, Bookmark):
                raise SceneError(f"should be a Bookmark, not {step!r:.60}", f"bookmarks.{index}")
        if not isinstance(title, str):
            raise SceneError(f"should be text, not {title!r:.60}", "title")

    def __len__(self) -> int:
        return len(self.steps)

    @overload
    def __getitem__(self, index: int) -> Bookmark: ...
    @overload
    def __getitem__(self, index: slice) -> "Bookmarks": ...
    def __getitem__(self, index: int | slice) -> "Bookmark | Bookmarks":
        if isinstance(index, slice):
            return Bookmarks(self.steps[index], self.title)
        return self.steps[index]

    def save(self, path: FilePath, *, embed_outside: bool = False) -> None:
        """Write one .bookmarks file that also holds the scenes, with their meshes and images.

        A mesh or an image from outside its scene file's folder is only named in the file, unless
        `embed_outside` is true.
        """
        save_bookmarks(self.steps, self.title, path, embed_outside)

    def __repr__(self) -> str:
        lines = (f"{number:3}. {step.name}" for number, step in enumerate(self, 1))
        return "\n".join([self.title or "Bookmarks", *lines])
