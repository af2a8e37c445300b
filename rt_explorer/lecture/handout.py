"""Bookmarks as one HTML file that needs no Python, no server and no network."""

import base64
import io
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from rt_explorer.coaching.mistakes import mistake
from rt_explorer.figures.curve import usual_values
from rt_explorer.figures.false_color import paint
from rt_explorer.figures.overlay import Stroke, picture_strokes
from rt_explorer.figures.panels import PANELS
from rt_explorer.figures.tree_text import headline, tree_text
from rt_explorer.figures.view_figure import legend_html
from rt_explorer.figures.worked_html import worked_html
from rt_explorer.files import FilePath, replacing
from rt_explorer.lecture.bookmark_file import BookmarksLike, as_bookmarks
from rt_explorer.lecture.bookmarks import Bookmark
from rt_explorer.lecture.labels import label
from rt_explorer.lecture.look import PLAIN_VIEW, Pixels
from rt_explorer.lecture.output import output_path, progress_bar
from rt_explorer.lecture.sweeps import ORBIT, Sweep, sweep
from rt_explorer.rendering.inspection import inspect
from rt_explorer.rendering.views import view
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.scene import Scene

# A control's range is cut into this many stops, besides the bookmark's own value.
STOPS = 11
# Pictures this narrow are kept exact, and show their pixels as squares.
SMALL_PICTURE = 320
FIGURE_SIZE = 460, 330

_templates = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


class Rays(NamedTuple):
    """One pixel at one stop."""

    headline: str
    figure: str
    size: tuple[int, int]
    strokes: list[Stroke]
    text: str
    worked: str


class Stop(NamedTuple):
    """One place of a slider."""

    label: str
    picture: str
    is_small: bool
    legend: str
    rays: list[Rays]


def handout(
    bookmarks: BookmarksLike,
    path: FilePath,
    *,
    executor: Executor | None = None,
    progress: bool = True,
) -> None:
    """Write a page with each bookmark's picture and caption, a slider through its sweep, and the
    rays of its chosen pixels at every stop of that slider."""
    bookmarks, target = as_bookmarks(bookmarks), output_path(path, [".html", ".htm"])
    if not bookmarks:
        raise SceneError("there are no bookmarks to hand out")
    sweeps = [
        sweep(step.scene, _varied(step), executor=executor, **step.look) for step in bookmarks
    ]
    panel = cache(lambda name: PANELS[name](size=FIGURE_SIZE, theme="light"))

    def rays(step: Bookmark, scene: Scene) -> Iterator[Rays]:
        for pixel in step.chosen_pixels:
            tree = inspect(step.traced(scene), *step.pixel_in(scene, pixel))
            figure = _figure_address(panel(step.figure).draw(tree).sheet.pixels())
            size, strokes = (scene.width, scene.height), picture_strokes(tree)
            yield Rays(headline(tree), figure, size, strokes, tree_text(tree), worked_html(tree))

    with progress_bar(sum(map(len, sweeps)), progress) as advance_to:
        done = 0

        def stops(step: Bookmark, swept: Sweep) -> Iterator[Stop]:
            nonlocal done
            columns = swept.settings(), swept.scenes(), swept.pictures()
            for setting, scene, picture in zip(*columns, strict=True):
                address, is_small = _picture_address(picture), scene.width <= SMALL_PICTURE
                yield Stop(
                    label(setting), address, is_small, _legend(step, scene), list(rays(step, scene))
                )
                advance_to(done := done + 1)

        sections = [
            {"step": step, "sweep": swept, "start": _start(swept), "stops": partial(stops, step)}
            for step, swept in zip(bookmarks, sweeps, strict=True)
        ]
        page = _templates.get_template("handout.html")
        with (
            replacing(target) as draft,
            draft.open("w", encoding="utf-8", errors="replace") as file,
        ):
            file.writelines(
                page.generate(title=bookmarks.title, sections=sections, mistake=mistake)
            )


def _varied(step: Bookmark) -> dict[str, Any]:
    """Its own sweep; or the first control's range; or one picture."""
    if step.sweep:
        return dict(step.sweep)
    for path in step.controls:
        with suppress(SceneError):
            values = [
                each for each in usual_values(step.scene, path, STOPS) if _takes(step, path, each)
            ]
            if isinstance(now := step.scene.get(path), tuple):  # A color, swept through its grays.
                values = [now, *values]
            if values:
                return {path: values}
    return {ORBIT: [0]}


def _takes(step: Bookmark, path: str, value: Any) -> bool:
    with suppress(SceneError):
        return bool(step.scene.set(path, value))
    return False


def _start(swept: Sweep) -> int:
    """The stop that is the bookmark's own scene, or else the first."""
    return next((index for index, each in enumerate(swept.scenes()) if each == swept.scene), 0)


def _legend(step: Bookmark, scene: Scene) -> str:
    """A view's scale is fitted to each picture, so every stop has its own."""
    if step.view == PLAIN_VIEW:
        return ""
    return legend_html(paint(view(step.traced(scene), step.view)).legend)


def _picture_address(rgb: Pixels) -> str:
    """Color at full resolution, so that jagged edges and acne stay as they were drawn."""
    if rgb.shape[1] <= SMALL_PICTURE:
        return _address(Image.fromarray(rgb), "png")
    return _address(Image.fromarray(rgb), "jpeg", quality=90, subsampling=0)


def _figure_address(pixels: Pixels) -> str:
    return _address(Image.fromarray(pixels).quantize(128, Image.Quantize.FASTOCTREE), "png")


def _address(image: Image.Image, kind: str, **options: Any) -> str:
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return f"data:image/{kind};base64,{base64.b64encode(buffer.getvalue()).decode()}"
