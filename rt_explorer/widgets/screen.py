"""The canvas, and how passes get onto it.

A moving picture goes as a JPEG, which the browser enlarges. The last pass goes as a PNG, so the
canvas then holds exactly what was rendered. Each batch of commands ends on a second, hidden canvas:
that makes the next batch name its canvas, without which a reloaded page stays blank, and the
browser reports that canvas back, which tells how far behind it is.
"""

import io
import threading

import ipywidgets as ipw
from ipycanvas import Canvas
from ipycanvas.canvas import _CanvasManager
from PIL import Image

from rt_explorer.rendering.frame import png_bytes
from rt_explorer.widgets.model.passes import Pass
from rt_explorer.widgets.parts import close_all, make, put

# Browsers queue pictures and never drop one, so sending waits when this many have no receipt.
MOST_IN_FLIGHT = 10
PICTURES_A_RECEIPT = 4
# No receipt comes while a cell runs or the page is closed.
RECEIPT_SECONDS = 0.25


class Screen:
    def __init__(self, width: int, height: int) -> None:
        # ipycanvas batches through one manager for the whole kernel, which is not thread-safe.
        self._manager = _CanvasManager(caching=True)
        own = {"_canvas_manager": self._manager}
        self.canvas = make(Canvas, "rt-picture", width=width, height=height, **own)
        self._receipt = make(Canvas, width=1, height=1, sync_image_data=True, **own)
        self._exact = make(ipw.Image)
        self._shown: Pass | None = None
        self._sent = self._received = 0
        self._turn = threading.Condition()
        self._receipt.observe(self._read_receipt, "image_data")
        self.canvas.on_client_ready(self._redraw)

    def show(self, picture: Pass) -> None:
        png = png_bytes(picture.rgb) if picture.exact else None
        with self._turn:
            if not self._turn.wait_for(self._has_room, RECEIPT_SECONDS):
                self._received = self._sent
            self._shown = picture
            put(self.canvas, width=picture.state.scene.width, height=picture.state.scene.height)
            if png:
                self._exact.value = png
            self._draw(picture)

    def close(self) -> None:
        for widget in (self.canvas, self._receipt, self._exact, self._manager):
            close_all(widget)

    def _has_room(self) -> bool:
        return self._sent - self._received < MOST_IN_FLIGHT

    def _draw(self, picture: Pass) -> None:
        canvas = self.canvas
        canvas.image_smoothing_enabled = False
        canvas.set_transform(picture.block, 0, 0, picture.block, 0, 0)
        if picture.exact:
            canvas.draw_image(self._exact)
        else:
            canvas.put_image_data(picture.rgb)
        self._sent += 1
        self._receipt.fill_style = f"#{self._sent // PICTURES_A_RECEIPT % 2**24:06x}"
        self._receipt.fill_rect(0, 0, 1, 1)
        canvas.flush()

    def _redraw(self) -> None:
        with self._turn:
            self._received = self._sent
            if self._shown:
                self._draw(self._shown)

    def _read_receipt(self, change: dict[str, bytes]) -> None:
        color = Image.open(io.BytesIO(change["new"])).convert("RGB").tobytes()
        with self._turn:
            number = int.from_bytes(color) * PICTURES_A_RECEIPT
            # A browser that guards against fingerprinting reports some other color.
            self._received = max(self._received, min(number, self._sent))
            self._turn.notify_all()
