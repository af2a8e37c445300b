"""The views of a ray tree, by name."""

from rt_explorer.figures.distance_panel import DistancePanel
from rt_explorer.figures.geometry_panel import GeometryPanel
from rt_explorer.figures.incidence_panel import IncidencePanel
from rt_explorer.figures.panel import Panel
from rt_explorer.figures.search_panel import SearchPanel
from rt_explorer.figures.spaces_panel import SpacesPanel
from rt_explorer.figures.tree_panel import TreePanel

PANELS: dict[str, type[Panel]] = {
    "tree": TreePanel,
    "t": DistancePanel,
    "geometry": GeometryPanel,
    "incidence": IncidencePanel,
    "spaces": SpacesPanel,
    "search": SearchPanel,
}
