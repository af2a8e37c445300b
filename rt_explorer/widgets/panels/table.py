"""Every panel, by the name that `explore(panels=...)` takes. Each is built when first opened."""

from typing import Literal, NamedTuple

# Left of the picture, under it, and to its right: above and below.
Place = Literal["left", "under", "tree", "details"]


class Entry(NamedTuple):
    title: str
    place: Place
    """Panels under the picture all show at once; elsewhere they are tabs."""
    builder: str
    """A `Panel` class in this package, as "module:Class"."""


PANELS = {
    "main": Entry("Main", "left", "main:MainPanel"),
    "camera": Entry("Camera", "left", "settings:CameraPanel"),
    "object": Entry("Object", "left", "settings:ObjectPanel"),
    "scene": Entry("Scene", "left", "settings:ScenePanel"),
    "build": Entry("Build", "left", "build:BuildPanel"),
    "conventions": Entry("Conventions", "left", "settings:ConventionsPanel"),
    "speed": Entry("Speed", "left", "speed:SpeedPanel"),
    "code": Entry("Code", "left", "code:CodePanel"),
    "bookmarks": Entry("Bookmarks", "left", "bookmarks:BookmarksPanel"),
    "mistakes": Entry("Mistakes", "left", "mistakes:MistakesPanel"),
    "quiz": Entry("Quiz", "left", "quiz:QuizPanel"),
    "diagnosis": Entry("Diagnose", "left", "diagnosis:DiagnosisPanel"),
    "caption": Entry("Caption", "under", "bookmarks:CaptionPanel"),
    "pixel": Entry("Pixel", "under", "pixel:PixelPanel"),
    "tree": Entry("Ray tree", "tree", "diagrams:TreePanel"),
    "geometry": Entry("3D", "details", "diagrams:GeometryPanel"),
    "t": Entry("t values", "details", "diagrams:DistancesPanel"),
    "sum": Entry("Sum", "details", "arithmetic:SumPanel"),
    "incidence": Entry("Angles", "details", "diagrams:IncidencePanel"),
    "spaces": Entry("Spaces", "details", "diagrams:SpacesPanel"),
    "search": Entry("Search", "details", "diagrams:SearchPanel"),
    "compare": Entry("A | B", "details", "arithmetic:ComparisonPanel"),
    "plot": Entry("Plot", "details", "plot:PlotPanel"),
}
