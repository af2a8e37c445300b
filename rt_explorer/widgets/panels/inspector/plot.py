"""The pinned pixel's color against any parameter."""

import threading

import ipywidgets as ipw

from rt_explorer.figures.importing import IMPORTING
from rt_explorer.inspection.color_curve import color_curve
from rt_explorer.widgets.model.diagrams import MATPLOTLIB, themed_svg
from rt_explorer.widgets.model.editing.controls import controls_of, numeric_paths, selected_controls
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.panels.inspector.diagrams import DETAILS_SIZE
from rt_explorer.widgets.panels.panel import QuietPanel
from rt_explorer.widgets.parts import column, html, make, offer, on_change, put, row, set_visible

MENU_HEIGHT = 34
# In the menu, beside the paths of parameters.
CONVERGENCE = "the samples so far"


class PlotPanel(QuietPanel):
    def __init__(self, session: Session, size: tuple[int, int] = DETAILS_SIZE) -> None:
        super().__init__(session)
        self._size = size
        self._inputs: object = None
        self._menu = make(ipw.Dropdown, "rt-field", description="color against")
        on_change(self._menu, lambda path: session.change(plotted=path))
        self._empty = html("Click a pixel of the picture to plot its color.", "rt-empty")
        self._image = html()
        self._figure = column(self._image, classes="rt-figure rt-hidden")
        self.widget = column(
            row(self._menu, tooltip="The parameter along the x axis"), self._empty, self._figure
        )

    def draw(self, state: State, cancel: threading.Event) -> None:
        with IMPORTING:
            from rt_explorer.figures.panels.convergence import ConvergencePanel
            from rt_explorer.figures.panels.curve import CurvePanel

        paths = [CONVERGENCE] * (state.scene.integrator == "path") + _plottable(state)
        path = state.plotted if state.plotted in paths else paths[0]
        offer(self._menu, paths, path)
        tree = self.session.tree(state)
        if tree and (tree, path) != self._inputs:
            curve = None if path == CONVERGENCE else color_curve(tree, path, cancel=cancel)
            size = self._size[0], self._size[1] - MENU_HEIGHT
            with MATPLOTLIB:
                plot = CurvePanel(size).draw(curve) if curve else ConvergencePanel(size).draw(tree)
                put(self._image, value=themed_svg(plot))
            self._inputs = tree, path
        set_visible(self._figure, tree)
        set_visible(self._empty, not tree)


def _plottable(state: State) -> list[str]:
    """The numbers of the selected material, light and object, then the camera's and the rest."""
    scene = state.scene
    shape = [scene.placed[state.object].path] if scene.placed else []
    controls = selected_controls(
        scene, state.material, state.light, *shape, "camera", "conventions"
    )
    paths = numeric_paths(controls + controls_of(scene, "", ["max_depth", "background"]))
    glass = state.material and scene.materials[state.material].transmits
    return sorted(paths, key=lambda path: not path.endswith(".ior" if glass else ".azimuth"))
