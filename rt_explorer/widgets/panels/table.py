"""Every panel, by the name that `explore(panels=...)` takes. Each is built when first opened."""

from typing import Literal, NamedTuple

# The tabs left of the picture are grouped by what the user came to do.
TASKS = {
    "Explore": "Change the scene, and see what happens",
    "Teach": "Prepare a lecture, and show what can go wrong",
    "Debug": "Find out what is wrong with your own ray tracer",
}

# A task; or under the picture; or to its right, above ("tree") and below ("details").
Place = Literal["Explore", "Teach", "Debug", "under", "tree", "details"]


class Entry(NamedTuple):
    title: str
    place: Place
    """Panels under the picture all show at once; elsewhere they are tabs."""
    builder: str
    """A `Panel` class in this package, as "folder.module:Class"."""
    tooltip: str


PANELS = {
    "main": Entry(
        "Main", "Explore", "explore.main:MainPanel", "The lens, one light and one material"
    ),
    "camera": Entry(
        "Camera",
        "Explore",
        "explore.settings:CameraPanel",
        "The lens, anti-aliasing and the viewpoint",
    ),
    "object": Entry(
        "Object",
        "Explore",
        "explore.settings:ObjectPanel",
        "The selected object's shape and transform",
    ),
    "scene": Entry(
        "Scene", "Explore", "explore.settings:ScenePanel", "The title, the size and the background"
    ),
    "build": Entry(
        "Build", "Explore", "explore.build:BuildPanel", "Add, move and delete objects and lights"
    ),
    "code": Entry(
        "Code", "Explore", "explore.code:CodePanel", "The scene as Python or TOML, to copy"
    ),
    "bookmarks": Entry(
        "Bookmarks", "Teach", "teach.bookmarks:BookmarksPanel", "Keep the steps of a lecture"
    ),
    "mistakes": Entry(
        "Mistakes",
        "Teach",
        "teach.mistakes:MistakesPanel",
        "See what each common mistake looks like",
    ),
    "quiz": Entry("Quiz", "Teach", "teach.quiz:QuizPanel", "Guess a hidden mistake"),
    "speed": Entry(
        "Speed", "Teach", "teach.speed:SpeedPanel", "How a tracer avoids testing every shape"
    ),
    "diagnosis": Entry(
        "Diagnose",
        "Debug",
        "debug.diagnosis:DiagnosisPanel",
        "Ask what is wrong with your own picture",
    ),
    "test": Entry(
        "Test", "Debug", "debug.testing:TestingPanel", "Run your own tracer on many tiny scenes"
    ),
    "conventions": Entry(
        "Conventions",
        "Debug",
        "debug.conventions:ConventionsPanel",
        "The rules on which courses differ",
    ),
    "caption": Entry("Caption", "under", "teach.bookmarks:CaptionPanel", "The bookmark's caption"),
    "pixel": Entry("Pixel", "under", "inspector.pixel:PixelPanel", "The pinned pixel"),
    "tree": Entry(
        "Ray tree", "tree", "inspector.diagrams:TreePanel", "The rays by recursion depth"
    ),
    "geometry": Entry(
        "3D",
        "details",
        "inspector.diagrams:GeometryPanel",
        "The rays and normals among the objects",
    ),
    "section": Entry(
        "Section",
        "details",
        "inspector.section:SectionPanel",
        "A flat cut through the scene, with rays that you can drag",
    ),
    "t": Entry("t values", "details", "inspector.diagrams:DistancesPanel", "How far each ray goes"),
    "sum": Entry(
        "Sum",
        "details",
        "inspector.arithmetic:SumPanel",
        "The calculation of the selected ray's color",
    ),
    "incidence": Entry(
        "Angles", "details", "inspector.diagrams:IncidencePanel", "The true angles at the surface"
    ),
    "spaces": Entry(
        "Spaces",
        "details",
        "inspector.diagrams:SpacesPanel",
        "The ray in world space and in object space",
    ),
    "search": Entry(
        "Search",
        "details",
        "inspector.diagrams:SearchPanel",
        "The shapes and cells that were tested",
    ),
    "compare": Entry(
        "A | B", "details", "inspector.arithmetic:ComparisonPanel", "Two pixels side by side"
    ),
    "plot": Entry(
        "Plot", "details", "inspector.plot:PlotPanel", "The pixel's color against a parameter"
    ),
}
