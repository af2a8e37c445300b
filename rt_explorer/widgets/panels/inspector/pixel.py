"""Under the picture: the magnifier, the exact choice of pixel and sample, and the ray stepper."""

import threading
from functools import partial
from html import escape

import ipywidgets as ipw
import numpy as np

from rt_explorer.figures.false_color import value_at
from rt_explorer.figures.html.markup import image_address
from rt_explorer.figures.wording import counted
from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.lecture.look import Pixels
from rt_explorer.rendering.frame import png_bytes
from rt_explorer.widgets.controls.number_box import NumberBox
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import Pixel, State
from rt_explorer.widgets.panels.panel import QuietPanel
from rt_explorer.widgets.parts import (
    button,
    column,
    html,
    make,
    offer,
    on_change,
    put,
    row,
    set_class,
    set_visible,
    switch,
)

# The magnifier shows this many pixels on each side of the pinned one.
REACH = 5
SECONDS_A_RAY = 0.8
ALL_RAYS = -1
HOW_TO_PIN = "Click the picture to pin a pixel, or type its x and y. Drag the pin to move it."
HOW_TO_COMPARE = "Now click another pixel. The A | B panel compares the two."


class PixelPanel(QuietPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._player = session.workers.add("rt-explorer player")
        self._is_playing = False
        self._magnifier = html(classes="rt-magnifier")
        self._x, self._y = (
            NumberBox(session, partial(self._pin_at, axis), name, whole=True)
            for axis, name in enumerate("xy")
        )
        self._sample = NumberBox(session, self._choose_sample, "sample", whole=True)
        self._keep = button("Keep as A", self._toggle_kept, "Keep this pixel, to compare another")
        self._unpin = button("Unpin", session.unpin, "Remove the pin (Escape)")
        self._color = html(HOW_TO_PIN, "rt-hint rt-pixel-color")
        self._play = button("Play", self._toggle_play, "Show the rays in the order traced")
        self._rays = make(ipw.Dropdown, "rt-field", tooltip="The selected ray")
        on_change(self._rays, self._choose_ray)
        self._over = switch("on picture", lambda on: session.change(rays_on_picture=on))
        self._stepper = row(
            button("‹", partial(self._step, -1), "The previous ray"),
            self._play,
            button("›", partial(self._step, 1), "The next ray"),
            self._rays,
            row(self._over, tooltip="Draw the rays over the picture"),
        )
        place = row(
            row(self._x.widget, self._y.widget, tooltip="The pixel, counted from the top left"),
            row(self._sample.widget, tooltip="Which of the pixel's samples to follow, from 0"),
            self._keep,
            self._unpin,
        )
        self.widget = row(
            self._magnifier, column(place, self._color, self._stepper), classes="rt-pixel"
        )

    def show(self, state: State) -> None:
        for axis, box in enumerate((self._x, self._y)):
            box.show(state.pin[axis] if state.pin else None)
        self._sample.show(state.sample)
        set_visible(self._sample.widget, state.shown.sampling.samples > 1)
        put(self._keep, description="Forget A" if state.kept_pin else "Keep as A")
        put(self._over, value=state.rays_on_picture)
        for widget in (self._keep, self._unpin, self._stepper):
            set_class(widget, "rt-unseen", not state.pin)
        super().show(state)

    def draw(self, state: State, cancel: threading.Event) -> None:
        tree, picture = self.session.tree(state), self.session.latest
        if not (tree and picture):
            put(self._magnifier, value="")
            put(self._color, value=HOW_TO_PIN)
            return
        from rt_explorer.figures.tree_text import ray_choices

        line = _color_line(tree)
        if picture.block == 1 and picture.state.same_picture(state):
            put(self._magnifier, value=_magnified(picture.rgb, (tree.x, tree.y)))
            if picture.view and state.side_at((tree.x, tree.y)) is state:
                value = value_at(picture.view, tree.x, tree.y)
                line = f"{escape(picture.view.title)} <b>{escape(value)}</b>"
        put(self._color, value=HOW_TO_COMPARE if state.pin == state.kept_pin else line)
        ray = state.selection(tree)["selected"]
        choices = [
            (f"Whole tree ({counted(len(tree.rays), 'ray')})", ALL_RAYS),
            *ray_choices(tree, ray),
        ]
        offer(self._rays, choices, ALL_RAYS if ray is None else ray)

    def _choose_ray(self, ray: int) -> None:
        self.session.change(ray=None if ray == ALL_RAYS else ray, stepping=False)

    def _pin_at(self, axis: int, place: float) -> None:
        """With no pin, the other coordinate starts in the middle."""
        state = self.session.state
        x, y = state.pin or (state.size[0] // 2, state.size[1] // 2)
        self.session.pick(*((x, int(place)) if axis else (int(place), y)))

    def _choose_sample(self, sample: float) -> None:
        self.session.change(sample=max(int(sample), 0), ray=None)

    def _toggle_kept(self) -> None:
        state = self.session.state
        self.session.change(kept_pin=None if state.kept_pin else state.pin)

    def _step(self, by: int) -> bool:
        """Stepping past either end shows the whole tree again. Says whether a ray is selected."""
        state = self.session.state
        if not (tree := self.session.tree(state)):
            return False
        count, selected = len(tree.rays), state.selection(tree)["selected"]
        ray = ((count if selected is None else selected) + by) % (count + 1)
        self.session.change(ray=ray if ray < count else None, stepping=ray < count)
        return ray < count

    def _toggle_play(self) -> None:
        if self._is_playing:
            self._player.cancel()
        else:
            self._player.submit(self._play_on)

    def _play_on(self, cancel: threading.Event) -> None:
        self._set_playing(True)
        try:
            while self._step(1) and not cancel.wait(SECONDS_A_RAY):
                if not self.session.state.stepping:
                    break
        finally:
            self._set_playing(False)

    def _set_playing(self, is_playing: bool) -> None:
        self._is_playing = is_playing
        put(self._play, description="Pause" if is_playing else "Play")


def _magnified(rgb: Pixels, pixel: Pixel) -> str:
    """Past the picture's edge, the magnifier is clear."""
    columns, rows = (np.arange(at - REACH, at + REACH + 1) for at in pixel)
    patch = rgb.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip")
    inside = np.outer((rows >= 0) & (rows < len(rgb)), (columns >= 0) & (columns < rgb.shape[1]))
    png = png_bytes(np.dstack([patch, 255 * inside]).astype(np.uint8))
    return f'<img alt="Magnifier" src="{image_address(png)}"><i></i>'


def _color_line(tree: RayTree) -> str:
    what = "color" if tree.scene.sampling.samples == 1 else "this sample's color"
    color = ", ".join(f"{channel:.3f}" for channel in tree.color)
    swatch = f'<i class="rt-chip" style="background:rgb{tree.rgb}"></i>'
    return f"{swatch}{what} <b>({color})</b>, written as <b>{tree.rgb}</b>"
