"""The ray tree as users hold it: the record, with the ways to explain, draw and save it.

Only drawing loads matplotlib, which takes longer than tracing does.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from rt_explorer.figures.drawing.style import FIGURE_SUFFIXES
from rt_explorer.figures.explanation import WorkedSum
from rt_explorer.figures.html.comparison import comparison_html, comparison_text
from rt_explorer.figures.html.markup import fill, image_address, write_page
from rt_explorer.figures.html.page import Page
from rt_explorer.figures.html.worked_sum import worked_html
from rt_explorer.figures.importing import IMPORTING
from rt_explorer.figures.tree_text import headline, tree_text
from rt_explorer.figures.worked.board import worked_text
from rt_explorer.files import FilePath, output_path
from rt_explorer.inspection.color_curve import color_curve
from rt_explorer.records.convergence import Convergence, convergence_of
from rt_explorer.records.rays import TreeRecord
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.limits import whole_number
from rt_explorer.writing import write_text

if TYPE_CHECKING:
    from rt_explorer.figures.panels.curve import CurvePanel
    from rt_explorer.figures.panels.panel import Diagram

TREE_SUFFIXES = ".json", ".txt", ".html", ".tex", ".md", *FIGURE_SUFFIXES
MOST_GRID_COLUMNS = 32
MOST_PATHS = 256


class RayTree(TreeRecord):
    """All the rays of one pixel, from `inspect`, or of one ray of your own, from `trace`.

    Print it to see the rays as text. A notebook shows its figures and its worked sum.
    """

    def explain(self, ray: int = 0) -> WorkedSum:
        """Work out the color of the ray with this number, one formula at a time.

        You can print the result, or call its `to_latex()` or `to_markdown()`.
        """
        self._check(ray)
        return WorkedSum(self, ray)

    def figure(
        self,
        name: str = "tree",
        ray: int | None = None,
        *,
        upto: int | None = None,
        azimuth: float | None = None,
        elevation: float | None = None,
        zoom: float = 1,
        grid: int = 0,
        paths: int = 0,
        theme: str = "light",
        **look: Any,
    ) -> "Diagram":
        """Draw a figure. A notebook shows the result, and its `save(path)` writes it to a file.

        Args:
            name: "tree", "t", "geometry", "incidence", "spaces", "search", "section" or
                "convergence".
            ray: The number of the ray to highlight.
            upto: Show only this many rays, in the order in which they were traced.
            azimuth: For "geometry": the angle around the scene to look from, in degrees.
            elevation: For "geometry": the angle above the scene to look from, in degrees.
            zoom: For "geometry": how much to magnify the end of the highlighted ray.
            grid: For "geometry": add a grid of eye rays with this many columns.
            paths: For "geometry": show this many of the pixel's samples at once.
            theme: "light", "dark", or "auto" for a transparent background.
            **look: `size` in screen pixels, the `scale` of a PNG, a `title`, and `labels`, which
                is a dict from a label to the text that replaces it.
        """
        with IMPORTING:
            from rt_explorer.figures.panels.geometry import GeometryPanel
            from rt_explorer.figures.panels.table import PANELS

        if name not in PANELS:
            raise SceneError(unknown("figure", name, PANELS))
        self._check(ray)
        panel = PANELS[name](theme=theme, **look)
        if isinstance(panel, GeometryPanel):
            panel.turn(azimuth, elevation, zoom)
            panel.grid = whole_number(grid, "grid", 0, MOST_GRID_COLUMNS)
            panel.paths = whole_number(paths, "paths", 0, MOST_PATHS)
        elif (azimuth, elevation, zoom, grid, paths) != (None, None, 1, 0, 0):
            raise SceneError(
                f'only the "geometry" figure turns, zooms and has a grid or paths, not "{name}"'
            )
        return panel.draw(self, ray, upto)

    def convergence(self) -> Convergence:
        """Return the `colors` of this pixel's samples, their running `means`, and the
        `standard_errors` of those means."""
        return convergence_of(self)

    def compare(self, other: "RayTree") -> Page:
        """Show this tree beside another, and name the first pair of rays that differ."""
        if not isinstance(other, RayTree):
            raise SceneError(f"expected another pixel's tree, from rt.inspect, not {other!r:.60}")
        return Page(comparison_text(self, other), comparison_html(self, other))

    def plot(
        self, path: str, values: Iterable[Any] | None = None, theme: str = "light", **look: Any
    ) -> "CurvePanel":
        """Plot this pixel's color against the parameter at `path`, such as "max_depth".

        By default, the `values` cover the parameter's slider. The rest is as for `figure`.
        """
        with IMPORTING:
            from rt_explorer.figures.panels.curve import CurvePanel

        return CurvePanel(theme=theme, **look).draw(color_curve(self, path, values))

    def save(
        self, path: FilePath, figure: str = "tree", ray: int | None = None, **options: Any
    ) -> None:
        """Write the tree to a file. The file extension chooses what is written.

        An .svg, .pdf or .png file holds one `figure`, drawn with the `options`. A .tex or .md file
        holds the worked sum of `ray`. A .txt or .html file holds both the tree and the worked sum.
        A .json file holds `to_dict()`.
        """
        self._check(ray)
        path = output_path(path, TREE_SUFFIXES)
        match path.suffix.lower():
            case ".json":
                write_text(path, self.to_json() + "\n")
            case ".txt":
                write_text(path, f"{tree_text(self, rays=None)}\n\n{worked_text(self, ray)}\n")
            case ".html":
                write_page(path, "Ray tree", self._html(ray))
            case ".tex":
                write_text(path, WorkedSum(self, ray).to_latex())
            case ".md":
                write_text(path, WorkedSum(self, ray).to_markdown())
            case _:
                self.figure(figure, ray, **options).save(path)

    def __repr__(self) -> str:
        return f"<RayTree of {self.source}: {len(self.rays)} rays>"

    def __str__(self) -> str:
        return tree_text(self)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": str(self), "text/html": self._html()}

    def _html(self, ray: int | None = None) -> str:
        names = ["tree", "geometry", "t", *["incidence"] * bool(self.root.hit)]
        pictures = [
            (theme, panel := self.figure(name, ray, theme=theme), image_address(panel.png()))
            for name in names
            for theme in ("light", "dark")
        ]
        top = fill("tree", tree=self, headline=headline(self), pictures=pictures, text=str(self))
        return top + worked_html(self, ray)

    def _check(self, ray: int | None) -> None:
        if ray is not None and ray not in range(len(self.rays)):
            raise SceneError(f"no ray {ray!r}; this tree's run from 0 to {len(self.rays) - 1}")
