"""The canvas, and how passes get onto it.

A moving picture goes as a JPEG, which the browser enlarges. The last pass goes as a PNG, so the
canvas then holds exactly what was rendered. Both go as data addresses: of anything else, ipycanvas
makes a blob that it never frees.

A browser queues pictures and never drops one. So now and then a number is painted on a hidden
canvas, which the browser reports back, and pictures wait while that receipt is late.
"""

import threading
import time

import ipywidgets as ipw
from ipycanvas import Canvas
from ipycanvas.canvas import _CanvasManager
from PIL import Image

from rt_explorer.figures.html.markup import encoded_address, image_address
from rt_explorer.rendering.frame import png_bytes
from rt_explorer.widgets.model.rendering.passes import Pass
from rt_explorer.widgets.parts import close_all, make, put

# Seconds after asking for a receipt: when it is late, and when it is given up on. None comes while
# a cell runs or the page is closed.
LATE, LOST = 0.12, 0.4


class PictureCanvas:
    def __init__(self, width: int, height: int) -> None:
        # ipycanvas batches through one manager for the whole kernel, which is not thread-safe.
        self._manager = _CanvasManager(caching=True)
        own = {"_canvas_manager": self._manager}
        self.canvas = make(Canvas, "rt-picture", width=width, height=height, **own)
        self._receipt = make(Canvas, width=1, height=1, sync_image_data=True, **own)
        self._image = make(ipw.Image, format="url")
        self._shown: Pass | None = None
        self._asked = self._received = 0
        self._asked_at = 0.0
        self._turn = threading.Condition()
        self._receipt.observe(self._read_receipt, "image_data")
        self.canvas.on_client_ready(self._redraw)

    def show(self, picture: Pass) -> None:
        address = _address(picture).encode()
        with self._turn:
            if (waited := time.monotonic() - self._asked_at) > LATE:
                self._turn.wait_for(lambda: self._received == self._asked, LOST - waited)
            self._shown = picture
            put(self.canvas, width=picture.state.size[0], height=picture.state.size[1])
            self._image.value = address
            self._draw(picture)

    def close(self) -> None:
        for widget in (self.canvas, self._receipt, self._image):
            close_all(widget)

    def _draw(self, picture: Pass) -> None:
        canvas = self.canvas
        canvas.image_smoothing_enabled = False
        height, width, _ = picture.rgb.shape
        canvas.draw_image(self._image, 0, 0, width * picture.block, height * picture.block)
        if time.monotonic() - self._asked_at > LATE:
            self._asked, self._asked_at = (self._asked + 1) % 2**24, time.monotonic()
            self._receipt.fill_style = f"#{self._asked:06x}"
            self._receipt.fill_rect(0, 0, 1, 1)
        canvas.flush()

    def _redraw(self) -> None:
        with self._turn:
            # Otherwise ipycanvas takes the new page to know which canvas is meant.
            self._manager._current_canvas = None
            if self._shown:
                self._draw(self._shown)

    def _read_receipt(self, change: object) -> None:
        """Only one is awaited at a time, so the number on it serves just to make it a change."""
        with self._turn:
            self._received = self._asked
            self._turn.notify_all()


def _address(picture: Pass) -> str:
    if picture.exact:
        return image_address(png_bytes(picture.rgb))
    return encoded_address(Image.fromarray(picture.rgb), "jpeg")
