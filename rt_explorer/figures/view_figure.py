"""A view with its legend, as HTML and as a file."""

from pathlib import Path

import numpy as np

from rt_explorer.figures import wording
from rt_explorer.figures.false_color import Legend, Painting, paint
from rt_explorer.figures.html.markup import fill, image_address
from rt_explorer.figures.importing import IMPORTING
from rt_explorer.files import FilePath, output_path
from rt_explorer.records.views import ViewRecord
from rt_explorer.rendering.frame import PICTURE_SUFFIXES, png_bytes, save_picture
from rt_explorer.writing import buffered

WITH_LEGEND = ".svg", ".pdf"
VIEW_SUFFIXES = *PICTURE_SUFFIXES, *WITH_LEGEND, ".npy"
FIGURE_INCHES = 6.4


def legend_html(legend: Legend) -> str:
    return fill("legend", legend=legend)


def view_html(view: ViewRecord) -> str:
    rgb, legend = paint(view)
    return fill("view", legend=legend, picture=image_address(png_bytes(rgb)), width=rgb.shape[1])


def save_view(view: ViewRecord, path: FilePath, title: str | None = None) -> None:
    path = output_path(path, VIEW_SUFFIXES)
    suffix = path.suffix.lower()
    if suffix == ".npy":
        with buffered(path) as file:
            np.save(file, view.values)
    elif suffix in WITH_LEGEND:
        _save_with_legend(paint(view), path, title)
    else:
        save_picture(paint(view).rgb, path)


def _save_with_legend(painting: Painting, path: Path, title: str | None) -> None:
    with IMPORTING:
        from matplotlib.cm import ScalarMappable
        from matplotlib.figure import Figure
        from matplotlib.patches import Patch

        from rt_explorer.figures.drawing.as_matplotlib import save_figure

    rgb, legend = painting
    figure = Figure((FIGURE_INCHES, FIGURE_INCHES * rgb.shape[0] / rgb.shape[1]))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.imshow(rgb, interpolation="none")
    axes.set_axis_off()
    heading = f"{legend.title}: {legend.meaning}" if title is None else title
    axes.set_title(heading, loc="left", size=10, parse_math=False)
    if scale := legend.scale:
        beside = axes.inset_axes((1.02, 0, 0.03, 1))
        bar = figure.colorbar(ScalarMappable(cmap=scale.colormap), cax=beside)
        ticks = scale.ticks()
        bar.set_ticks(list(map(scale.place, ticks)), labels=list(map(wording.number, ticks)))
    if legend.swatches:
        colors, labels = zip(*legend.swatches, strict=True)
        patches = [Patch(color=color) for color in colors]
        beneath = axes.legend(
            patches, labels, loc="upper left", bbox_to_anchor=(0, 0), ncols=4, frameon=False
        )
        for text in beneath.get_texts():
            text.set_parse_math(False)
    save_figure(figure, path, bbox_inches="tight")
