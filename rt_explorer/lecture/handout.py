"""Bookmarks as one HTML file that needs no Python, no server and no network."""

from collections.abc import Callable
from concurrent.futures import Executor
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from rt_explorer.coaching.mistakes import mistake
from rt_explorer.figures.false_color import paint
from rt_explorer.figures.html.markup import encoded_address, templates_of
from rt_explorer.figures.html.overlay_svg import ray_paths
from rt_explorer.figures.html.worked_sum import worked_html
from rt_explorer.figures.panels.geometry import GeometryPanel
from rt_explorer.figures.panels.panel import Diagram
from rt_explorer.figures.panels.section import SectionPanel
from rt_explorer.figures.panels.table import PANELS
from rt_explorer.figures.tree_text import headline, tree_text
from rt_explorer.figures.view_figure import legend_html
from rt_explorer.files import FilePath, output_path
from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.inspection.tree_builder import inspect
from rt_explorer.inspection.views import view
from rt_explorer.lecture.bookmark_file import BookmarksLike, as_bookmarks
from rt_explorer.lecture.bookmarks import Bookmark
from rt_explorer.lecture.captions import markdown_html
from rt_explorer.lecture.look import PLAIN_VIEW, Pixels
from rt_explorer.lecture.slider_stops import own_stop, slider_stops
from rt_explorer.lecture.sweeps.labels import label
from rt_explorer.lecture.sweeps.sweep import Sweep, sweep
from rt_explorer.progress import progress_bar
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.scene import Scene
from rt_explorer.writing import replacing

# Pictures this narrow are kept exact, and show their pixels as squares.
SMALL_PICTURE = 320
FIGURE_SIZE = 460, 330
PAGE = "handout.html"

_templates = templates_of(__package__)
_templates.globals.update(markdown_html=markdown_html, mistake=mistake)


class Rays(NamedTuple):
    """One pixel at one stop."""

    headline: str
    figure: str
    size: tuple[int, int]
    paths: str
    text: str
    worked: str


class Stop(NamedTuple):
    """One place of a slider."""

    label: str
    picture: str
    is_small: bool
    legend: str
    rays: list[Rays]


class Section(NamedTuple):
    step: Bookmark
    path: str
    stops: list[Stop]
    start: int
    """The stop that is the bookmark's own scene, or else the nearest to it."""


def handout(
    bookmarks: BookmarksLike,
    path: FilePath,
    *,
    executor: Executor | None = None,
    progress: bool = True,
) -> None:
    """Write bookmarks as one HTML page that needs no Python and no network.

    Each bookmark has its picture, its caption, a slider, and the rays of its chosen pixels.

    Args:
        bookmarks: As for `present`.
        path: The .html file to write.
        executor: As for `sweep`.
        progress: Whether to show a progress bar.
    """
    bookmarks, target = as_bookmarks(bookmarks), output_path(path, [".html", ".htm"])
    if not bookmarks:
        raise SceneError("there are no bookmarks to hand out")
    sweeps = [
        sweep(each.scene, dict([slider_stops(each)]), executor=executor, **each.look)
        for each in bookmarks
    ]
    with progress_bar(sum(map(len, sweeps)), progress) as advance_to, replacing(target) as draft:
        done = count(1)
        # The page is written as it is made, so only one section is in memory at a time.
        sections = (
            _section(step, swept, lambda: advance_to(next(done)))
            for step, swept in zip(bookmarks, sweeps, strict=True)
        )
        page = _templates.get_template(PAGE)
        with draft.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(page.generate(bookmarks=bookmarks, sections=sections))


def is_handout(file: Path) -> bool:
    """Whether it begins as every handout does, and so can be made again."""
    opening = (files(__package__) / "templates" / PAGE).read_text("utf-8").partition("<title>")[0]
    return file.is_file() and file.read_text("utf-8", "replace").startswith(opening)


def _section(step: Bookmark, swept: Sweep, advance: Callable[[], None]) -> Section:
    panel = PANELS[step.figure](size=FIGURE_SIZE, theme="light")
    if isinstance(panel, GeometryPanel):
        azimuth, elevation = step.viewpoint or (None, None)
        panel.turn(azimuth, elevation, step.zoom)
    elif isinstance(panel, SectionPanel):
        panel.setup = step.section
    stops: list[Stop] = []
    for setting, scene, rgb in zip(swept.settings(), swept.scenes(), swept.pictures(), strict=True):
        traced = step.traced(scene)
        rays = []
        for pixel in step.chosen_pixels:
            tree = inspect(traced, *step.pixel_in(scene, pixel))
            rays.append(_rays(tree, panel, step.ray if pixel == step.pin else None))
        picture, legend = _picture_address(rgb), _legend(traced, step.view)
        stops.append(Stop(label(setting), picture, scene.width <= SMALL_PICTURE, legend, rays))
        advance()
    ((path, values),) = swept.axes.items()
    return Section(step, path, stops, own_stop(step.scene, path, list(values)))


def _rays(tree: RayTree, panel: Diagram, selected: int | None) -> Rays:
    figure = Image.fromarray(panel.draw(tree, selected).pixels()).convert("RGB")
    # This palette keeps the colors of thin lines. One round of k-means keeps large areas untinted.
    small = figure.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=figure.width * figure.height)
    return Rays(
        headline(tree),
        encoded_address(small, "png"),
        (tree.scene.width, tree.scene.height),
        "".join(ray_paths(tree)),
        tree_text(tree),
        worked_html(tree, selected, code=False),
    )


def _legend(traced: Scene, name: str) -> str:
    """A view's scale is fitted to each picture, so every stop has its own."""
    return "" if name == PLAIN_VIEW else legend_html(paint(view(traced, name)).legend)


def _picture_address(rgb: Pixels) -> str:
    """Color at full resolution, so that jagged edges and acne stay as they were drawn."""
    if rgb.shape[1] <= SMALL_PICTURE:
        return encoded_address(Image.fromarray(rgb), "png")
    return encoded_address(Image.fromarray(rgb), "jpeg", quality=90, subsampling=0)
