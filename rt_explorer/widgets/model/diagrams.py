"""The figures of a ray tree, drawn as the state asks. matplotlib loads with the first of them."""

import threading
from typing import Any

from rt_explorer.figures.importing import IMPORTING
from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.widgets.model.state import State

# matplotlib is not thread-safe, even across figures.
MATPLOTLIB = threading.Lock()
GRID_COLUMNS = 8
PATHS = 48


def new_diagram(name: str, size: tuple[int, int], theme: Any = "auto") -> Any:
    with IMPORTING:
        from rt_explorer.figures.panels.table import PANELS

    return PANELS[name](size=size, theme=theme)


def draw_diagram(diagram: Any, tree: RayTree, state: State) -> Any:
    if hasattr(diagram, "azimuth"):
        diagram.azimuth, diagram.elevation = state.turn or (None, None)
        diagram.zoom, diagram.grid = state.diagram_zoom, GRID_COLUMNS * state.eye_ray_grid
        diagram.paths = PATHS * (state.many_paths and tree.scene.integrator == "path")
    if hasattr(diagram, "setup"):
        diagram.setup = state.section
    return diagram.draw(tree, **state.selection(tree))


def themed_svg(chart: Any) -> str:
    """Markup that takes the page's text colors, since a kernel cannot know the theme."""
    return str(chart.svg({chart.theme.ink: "var(--rt-text)", chart.theme.faint: "var(--rt-soft)"}))
