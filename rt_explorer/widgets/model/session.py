"""One explorer without its widgets: the store, with its document, keys, rays and pictures."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, Protocol

from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.inspection.tree_builder import inspect
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.scene import Scene
from rt_explorer.widgets.model.deck import Deck
from rt_explorer.widgets.model.files.document import Document, Source
from rt_explorer.widgets.model.files.saving import Saving
from rt_explorer.widgets.model.messages import Action
from rt_explorer.widgets.model.rendering.passes import Pass
from rt_explorer.widgets.model.state import Pixel, State, afresh
from rt_explorer.widgets.model.store import Store

# How far one key moves the wipe, as a part of the picture's width.
WIPE_STEP = 0.05


class Handle(Protocol):
    """A slider, as the page moves it."""

    def slide(self, place: float) -> None: ...
    def nudge(self, direction: int) -> None: ...


class Session(Store):
    def __init__(self, source: Source) -> None:
        super().__init__()
        self.finished: Pass | None = None
        """The last picture that was drawn to the end."""
        self.latest: Pass | None = None
        """The last picture at full size, finished or not; before that, the very first pass."""
        self._trees_lock = threading.Lock()
        self._trees: list[tuple[State, RayTree]] = []
        self.deck = Deck(self)
        self.document = Document(self, source)
        self.saving = Saving(self, self.document)
        self.keys: dict[str, Action] = {
            "Escape": self._escape,
            "Ctrl+z": self.undo,
            "Ctrl+Shift+z": self.redo,
            "Ctrl+y": self.redo,
            "PageDown": partial(self.deck.step, 1),
            "PageUp": partial(self.deck.step, -1),
            "[": partial(self._move_wipe, -WIPE_STEP),
            "]": partial(self._move_wipe, WIPE_STEP),
        }
        """What keys do while the explorer has the focus."""
        self.sliders: list[Handle] = []
        """The page names one by its place here."""

    @property
    def opened(self) -> Scene:
        """The scene without the user's changes: the bookmark's, or as last opened or saved."""
        return self.state.bookmark.scene if self.state.bookmark else self.document.opened

    def reset(self) -> None:
        self.change(**afresh(self.opened))

    def press(self, key: str) -> None:
        with self.lock, self.reporting():
            if key in self.keys and (key == "Escape" or not self.dialog):
                self.keys[key]()

    def earlier(self, path: str) -> Iterator[Any]:
        """The values that a parameter has had, from the present one backward."""
        with suppress(SceneError):
            yield from (each.scene.get(path) for each in [self.state, *reversed(self.history.past)])

    def pick(self, x: int, y: int) -> None:
        """Pin a pixel, and select the object and the material that it shows."""
        with self.lock, self.reporting():
            side, scene = self.state.side_at((x, y)), self.state.scene
            hit = self.tree_at(side, (x, y)).root.hit
            pinned = {"pin": (x, y), "ray": None, "stepping": False}
            if hit and side.scene.objects == scene.objects:
                self.select(hit.object, **pinned)
            else:
                self.change(**pinned)

    def unpin(self) -> None:
        self.change(pin=None, kept_pin=None)

    def select(self, index: int, **changes: Any) -> None:
        """Show the controls of an object in `scene.placed`, and of its material."""
        self.change(object=index, material=self.state.scene.placed[index].material, **changes)

    def tree(self, state: State) -> RayTree | None:
        """The pinned pixel's rays, on whichever side of the wipe it lies."""
        return self.tree_at(state.side_at(state.pin), state.pin) if state.pin else None

    def tree_at(self, state: State, pixel: Pixel) -> RayTree:
        """The same tree is handed out until its rays change, so panels can tell by `is`."""
        sample = min(state.sample, state.drawn.sampling.samples - 1)
        with self._trees_lock:
            for known, tree in self._trees:
                if known.same_rays(state) and (tree.x, tree.y, tree.sample) == (*pixel, sample):
                    return tree
            tree = inspect(state.drawn, *pixel, sample=sample)
            self._trees = [(state, tree), *self._trees[:2]]
            return tree

    def take(self, picture: Pass) -> None:
        """Hear of a picture that went to the screen. Those of a drag are of no use to panels."""
        if picture.exact or not (picture.is_rough and self.latest):
            with self.lock:
                self.latest = picture
                self.finished = picture if picture.exact else self.finished
                self.refresh()

    def _escape(self) -> None:
        if self.dialog:
            self.ask(None)
        elif self.state.enlarged:
            self.change(enlarged=None)
        else:
            self.unpin()

    def _move_wipe(self, by: float) -> None:
        self.change(wipe=min(max(self.state.wipe + by, 0), 1))
