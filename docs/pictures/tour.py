"""The README's animation: a drag and a click in the real explorer.

It is recorded one frame at a time, so that it does not depend on the machine's speed.
"""

import numpy as np
from PIL import Image, ImageDraw

from docs.pictures.browser import at_rest
from docs.pictures.files import IMAGES

WIDTH = 960
MILLISECONDS = 70
ARROW = np.array([(0, 0), (0, 26), (6, 20), (11, 31), (16, 29), (11, 18), (19, 18)])
GLASS = 356, 318


class Recording:
    """Moves the real mouse. A screenshot has no pointer, so one is drawn where the mouse is."""

    def __init__(self, lab, start):
        self.lab, self.place, self.is_pressed = lab, np.array(start), False
        self.frames, self.durations = [], []
        self.screen = at_rest(lab)

    def hold(self, milliseconds):
        frame = self.screen.convert("RGB")
        pen, corner = ImageDraw.Draw(frame), self.lab.explorer().bounding_box()
        tip = self.place - (corner["x"], corner["y"])
        if self.is_pressed:
            pen.circle(tuple(tip), 15, outline="#e69f00", width=5)
        pen.polygon([*(tip + ARROW).flat], fill="black", outline="white", width=2)
        size = WIDTH, round(frame.height * WIDTH / frame.width)
        self.frames.append(frame.resize(size, Image.Resampling.LANCZOS))
        self.durations.append(milliseconds)

    def move(self, end, steps):
        for self.place in np.linspace(self.place, end, steps + 1)[1:]:  # noqa: B020
            self.lab.page.mouse.move(*self.place)
            if self.is_pressed:
                self.screen = at_rest(self.lab, 400)
            self.hold(MILLISECONDS)

    def press(self):
        self.lab.page.mouse.down()
        self.is_pressed = True
        self.hold(250)

    def release(self, milliseconds):
        self.lab.page.mouse.up()
        self.is_pressed = False
        self.screen = at_rest(self.lab)
        self.hold(milliseconds)

    def save(self, path):
        first, *rest = self.frames
        first.save(
            path, append_images=rest, duration=self.durations, quality=75, minimize_size=True
        )


def record_tour(lab):
    slider = lab.slider("refraction index")
    handle, track = (slider.locator(part).bounding_box() for part in (".noUi-handle", ".noUi-base"))
    x, y = handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2

    tour = Recording(lab, start=(x + 90, y + 60))
    tour.hold(600)
    tour.move((x, y), steps=6)
    tour.press()
    tour.move((track["x"], y), steps=10)
    tour.hold(400)
    tour.move((x, y), steps=10)
    tour.release(400)
    tour.move(lab.place_of(*GLASS), steps=10)
    tour.press()
    tour.release(3500)
    tour.save(IMAGES / "tour.webp")
