"""The picture, with what lies over it and the status line under it."""

import time
from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as ipw

from rt_explorer.rendering.shaders.registry import unknown_shaders
from rt_explorer.widgets.model.messages import Notice
from rt_explorer.widgets.model.pointer import Pointer
from rt_explorer.widgets.model.rendering.passes import Pass
from rt_explorer.widgets.model.rendering.render_loop import RenderLoop
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.parts import (
    Widget,
    button,
    column,
    hint,
    html,
    make,
    put,
    row,
    set_class,
    set_visible,
)
from rt_explorer.widgets.picture.canvas import PictureCanvas
from rt_explorer.widgets.picture.notices import Notices
from rt_explorer.widgets.picture.overlay import Overlay

# Seconds between moves of the progress bar, and before it first shows.
PROGRESS_EVERY = 0.15
# Pictures narrower than this are enlarged enough to show their pixels as squares.
SMALL_PICTURE = 320
WHAT_TO_TRY = "Try it: move a slider, drag the picture, or click a pixel."
NO_SUCH_SHADER = (
    "Unknown shader: {}. Phong shading is used until a cell defines it with @rt.shader."
)


class Viewport:
    """Implements the render loop's `Display`."""

    def __init__(self, session: Session, *beside: Widget) -> None:
        """`beside` is what can show in the picture's place."""
        self._session = session
        self._requested: State | None = None
        self._progress_due = 0.0
        self.loop = RenderLoop(self, self._failed)
        self._canvas = PictureCanvas(*session.state.size)
        self._overlay = Overlay(session)
        self._message = html("Starting…", "rt-message")
        layers = self._canvas.canvas, self._overlay.widget, self._message
        self._frame = make(ipw.Box, "rt-frame", children=layers, layout=ipw.Layout())
        self._fit(*session.state.size)
        self._status = html(classes="rt-status")
        self._bar = make(ipw.FloatProgress, "rt-progress", max=1)
        self._busy = row(
            self._bar,
            button("Stop", self.loop.stop, "Stop drawing this picture"),
            classes="rt-busy rt-hidden",
        )
        self._notices = Notices(session)
        self._tip = hint(WHAT_TO_TRY)
        self._legend = html(classes="rt-text")
        status = row(self._status, self._tip, self._busy)
        self.widget = column(
            self._frame, *beside, status, self._legend, self._notices.widget, classes="rt-viewport"
        )
        self._listen(Pointer(session))

    def show(self, state: State) -> None:
        if not (self._requested and state.same_picture(self._requested)):
            self._requested = state
            self._progress_due = time.monotonic() + PROGRESS_EVERY
            put(self._status, value=_status(state))
            self.loop.request(state)
        for tool in ("move", "focus"):
            set_class(self._frame, f"rt-tool-{tool}", state.tool == tool)
        self._overlay.show(state)
        set_visible(self._frame, not state.enlarged)
        set_visible(self._tip, not state.pin)
        notices = [*self._session.lasting.values(), self._session.notice]
        if missing := unknown_shaders(state.scene):
            notices.append(Notice(NO_SUCH_SHADER.format(", ".join(missing)), "warning"))
        self._notices.show([each for each in notices if each.text])

    def close(self) -> None:
        self.loop.stop()
        self.loop.wait()
        self._canvas.close()

    def waiting(self, message: str) -> None:
        put(self._message, value=escape(message))
        put(self._status, value=escape(message))  # A first picture may have replaced the message.

    def picture(self, shown: Pass) -> None:
        self._canvas.show(shown)
        self._fit(*shown.state.size)
        set_visible(self._message, False)
        put(self._status, value=_status(shown.state, shown))
        if shown.exact or not (shown.legend and self._legend.value):
            put(self._legend, value=_legend_html(shown))
        if shown.exact:
            set_visible(self._busy, False)
        self._session.take(shown)

    def progress(self, fraction: float) -> None:
        if time.monotonic() >= self._progress_due:
            self._progress_due = time.monotonic() + PROGRESS_EVERY
            put(self._bar, value=fraction)
            set_visible(self._busy, True)

    def stopped(self) -> None:
        self._end("Stopped before the picture was finished. Any change starts it again.")

    def _failed(self, error: Exception) -> None:
        self.waiting("There is no picture yet.")
        self._end("This scene cannot be drawn, so you see the last good picture.")
        self._session.report(error)

    def _end(self, status: str) -> None:
        set_visible(self._busy, False)
        put(self._status, value=status)

    def _fit(self, width: int, height: int) -> None:
        """As large as there is room for; but its own size, which is sharpest, if that is near."""
        room = f"min(100%, var(--rt-picture-height) * {width / height:.5f})"
        put(self._frame.layout, width=f"min({room}, max({width}px, {room} - 48px))")
        set_class(self._frame, "rt-pixelated", width < SMALL_PICTURE)

    def _listen(self, pointer: Pointer) -> None:
        def guarded(handler: Callable[..., None]) -> Callable[..., None]:
            def handle(*event: Any) -> None:
                # Before the first picture the tracer may be compiling, and would block the kernel.
                if self.loop.shown:
                    with self._session.reporting():
                        handler(*event)

            return handle

        canvas = self._canvas.canvas
        canvas.on_mouse_down(guarded(pointer.press))
        canvas.on_mouse_move(guarded(pointer.move))
        canvas.on_mouse_up(guarded(lambda x, y: pointer.release()))
        canvas.on_mouse_out(guarded(lambda x, y: pointer.leave()))
        canvas.on_mouse_wheel(guarded(pointer.wheel))
        canvas.on_touch_start(guarded(lambda fingers: pointer.press(*fingers[0])))
        canvas.on_touch_move(guarded(lambda fingers: pointer.move(*fingers[0])))
        canvas.on_touch_end(guarded(lambda fingers: pointer.release()))
        canvas.on_touch_cancel(guarded(lambda fingers: pointer.leave()))


def _legend_html(shown: Pass) -> str:
    if not shown.legend:
        return ""
    from rt_explorer.figures.view_figure import legend_html

    return legend_html(shown.legend)


def _status(state: State, shown: Pass | None = None) -> str:
    scene, frame = state.shown, shown and shown.frame
    parts = [f"{scene.width} × {scene.height}"]
    if frame and scene.sampling.samples > 1:
        parts.append(f"{frame.samples} of {scene.sampling.samples} samples")
    if not (shown and shown.exact):
        parts.append("refining…")
    elif frame:
        rays = sum(count for kind, count in frame.ray_counts.items() if kind != "eye_hits")
        parts += [f"{rays:,} rays", f"{frame.seconds * 1000:,.0f} ms"]
    elif shown.view:
        parts.append(f"{shown.view.seconds * 1000:,.0f} ms")
    return " · ".join(parts)
