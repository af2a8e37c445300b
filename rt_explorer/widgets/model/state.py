"""Everything that the explorer shows, as one immutable value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Literal

from rt_explorer.coaching.diagnosis.result import Diagnosis
from rt_explorer.coaching.pictures.student_picture import StudentPicture
from rt_explorer.coaching.quiz import Quiz
from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.inspection.views import view_titles
from rt_explorer.lecture.bookmark import Bookmark
from rt_explorer.lecture.bookmarks import Bookmarks
from rt_explorer.lecture.look import PLAIN_VIEW, Look, Pixels
from rt_explorer.records.section_setup import SectionSetup
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.scene import Scene

Pixel = tuple[int, int]
Tool = Literal["orbit", "pan", "zoom", "move", "focus"]

# What undo takes back. The rest of a state only says what is being looked at.
UNDONE = (
    *("scene", "bookmarks", "step", "adopted"),
    *("view", "mistakes", "upto", "quiz", "compare", "wipe_labels"),
)
NO_BOOKMARKS, PLAIN_SECTION = Bookmarks(), SectionSetup()

Settings = tuple[tuple[str, Any], ...]


@dataclass(frozen=True, eq=False)
class Submission:
    """A picture from the user's own tracer, and the scene to judge it against."""

    name: str
    picture: StudentPicture
    scene: Scene


@dataclass(frozen=True, eq=False)
class Verdict:
    submission: Submission
    diagnosis: Diagnosis
    settings: Settings
    """The picture's size and conventions. They hold while this shows, and change no scene."""
    sides: Mapping[str, "State"]
    """What can be put behind the wipe, by label."""

    def overrules(self, paths: Iterable[str]) -> bool:
        return any(own.startswith(path) for path in paths for own, _ in self.settings)


@dataclass(frozen=True, eq=False)
class State:
    scene: Scene
    bookmarks: Bookmarks = NO_BOOKMARKS
    step: int = 0
    """The current bookmark's place."""
    adopted: Conventions | None = None
    """The conventions last read from a file, to tell whether a rule has changed since."""
    view: str = PLAIN_VIEW
    """The picture itself, or the name of a whole-picture view."""
    mistakes: tuple[str, ...] = ()
    upto: str | None = None
    """The last stage that is drawn; None for all."""
    quiz: Quiz | None = None
    """Its answer is one more mistake, kept out of `mistakes` so that nothing lists it."""
    picture: Pixels | None = None
    """For a state behind the wipe: shown there in place of the scene."""
    compare: "State | Literal['right', 'whitted'] | None" = None
    """What lies to the right of the wipe: another state; or this one without its mistakes, or by
    Whitted's algorithm."""
    wipe: float = 0.5
    """Where the wipe stands, from 0 at the left edge to 1."""
    wipe_labels: tuple[str, str] = ("", "")
    guesses: tuple[tuple[Quiz, str], ...] = ()
    """The first answer to each question of the quiz."""

    submission: Submission | None = None
    verdict: Verdict | None = None
    """None until the submission is diagnosed at the present stage."""
    verdict_side: str = ""
    """Which of the verdict's sides lies behind the wipe."""
    judge_changes: bool = False
    """Whether a picture is judged against the scene on screen, and not the one opened."""

    pin: Pixel | None = None
    kept_pin: Pixel | None = None
    """A second pixel, to compare the pinned one with."""
    sample: int = 0
    ray: int | None = None
    """The selected ray's number."""
    stepping: bool = False
    """Whether the rays traced after the selected one are hidden."""
    turn: tuple[float, float] | None = None
    """Azimuth and elevation of the 3D diagram; None for the angle that shows the rays best."""
    diagram_zoom: float = 1.0
    eye_ray_grid: bool = False
    many_paths: bool = True
    """Whether the 3D diagram shows the pixel's other paths too."""
    section: SectionSetup = PLAIN_SECTION
    rays_on_picture: bool = True
    cell_level: int = 0
    """The level of the accelerator whose cells are drawn over the picture; 0 for none."""
    plotted: str = ""
    """The path that the pixel's color is plotted against."""
    enlarged: str | None = None
    """The panel that shows in the picture's place."""

    # Whose controls are shown.
    light: int = 0
    material: str = ""
    object: int = 0
    """A place in `scene.placed`."""
    tool: Tool = "orbit"

    @property
    def bookmark(self) -> Bookmark | None:
        return self.bookmarks[self.step] if self.bookmarks else None

    @cached_property
    def shown(self) -> Scene:
        """The scene with the values that are in force."""
        return _with(self.scene, self.verdict.settings) if self.verdict else self.scene

    @cached_property
    def drawn(self) -> Scene:
        """The scene that is traced: cut short at `upto`, and with the mistakes made."""
        hidden = (self.quiz.answer,) if self.quiz else ()
        return Look(mistakes=(*self.mistakes, *hidden), upto=self.upto).traced(self.shown)

    @property
    def right(self) -> "State":
        """The same, without any mistake."""
        return replace(self, mistakes=(), quiz=None)

    @cached_property
    def other(self) -> "State | None":
        """The state behind the wipe, in this state's size."""
        if self.verdict:
            return self.verdict.sides.get(self.verdict_side)
        if self.compare is None:
            return None
        if self.compare == "whitted":
            return replace(self, scene=_with(self.scene, _whitted(self.scene)), compare=None)
        other = self.compare if isinstance(self.compare, State) else self.right
        size = ("width", self.scene.width), ("height", self.scene.height)
        scene = other.scene if other.size == self.size else _with(other.scene, size)
        return replace(other, scene=scene, compare=None)

    @property
    def labels(self) -> tuple[str, str]:
        """Of the two sides of the wipe."""
        if not self.verdict:
            return self.wipe_labels
        is_judged = same_scene(self.scene, self.verdict.submission.scene)
        return "reference" if is_judged else "changed", self.verdict_side.lower()

    def side_at(self, pixel: Pixel) -> "State":
        """The state that this pixel of the picture shows. A picture from elsewhere has no rays."""
        is_behind = pixel[0] >= round(self.wipe * self.shown.width)
        return self.other if is_behind and self.other and self.other.picture is None else self

    @property
    def size(self) -> tuple[int, int]:
        return self.shown.width, self.shown.height

    def selection(self, tree: RayTree) -> dict[str, int | None]:
        """The selected ray and how many are shown, as figures take them. A tree can shrink under
        a slider, and lose the ray that was selected."""
        ray = self.ray if self.ray is not None and self.ray < len(tree.rays) else None
        return {"selected": ray, "upto": ray + 1 if self.stepping and ray is not None else None}

    def same_rays(self, other: "State") -> bool:
        # Scenes are compared by identity: looking through a mesh would cost more than tracing it.
        mine, theirs = (
            (each.mistakes, each.upto, each.quiz, each.verdict) for each in (self, other)
        )
        return self.scene is other.scene and mine == theirs

    def same_side(self, other: "State") -> bool:
        """Whether both draw the same, leaving the wipe aside."""
        return self.same_rays(other) and self.view == other.view and self.picture is other.picture

    def same_picture(self, other: "State") -> bool:
        mine, theirs = ((each.compare, each.wipe, each.verdict_side) for each in (self, other))
        return self.same_side(other) and mine == theirs

    def same_step(self, other: "State") -> bool:
        """Whether undo would have nothing to take back between the two."""
        same_work = self.scene is other.scene and self.bookmarks is other.bookmarks
        return same_work and all(getattr(self, name) == getattr(other, name) for name in UNDONE[2:])

    def changed(self, **changes: Any) -> "State":
        """A copy in which pins, choices and the verdict still belong to what is shown."""
        state = replace(self, **changes)
        if state.pin != self.pin and "section" not in changes:
            state = replace(state, section=state.section.without_ray())
        if state.compare == "whitted" and state.scene.integrator == "whitted":
            state = replace(state, compare=None)
        if state.submission or state.verdict:
            state = state._with_true_verdict()
        scene = state.shown

        def inside(pixel: Pixel | None) -> Pixel | None:
            fits = pixel and 0 <= pixel[0] < scene.width and 0 <= pixel[1] < scene.height
            return pixel if fits else None

        material = changes.get("material", self._material_after(scene))
        return replace(
            state,
            step=min(state.step, max(len(state.bookmarks) - 1, 0)),
            view=state.view if state.view in view_titles(scene) else PLAIN_VIEW,
            pin=inside(state.pin),
            kept_pin=inside(state.kept_pin),
            sample=min(state.sample, scene.sampling.samples - 1),
            light=state.light if state.light < len(scene.lights) else 0,
            material=material if material in scene.materials else _most_telling_material(scene),
            object=state.object if state.object < len(scene.placed) else 0,
        )

    def _with_true_verdict(self) -> "State":
        """Mistakes and comparisons need the wipe, and end the diagnosis."""
        submission = None if self.mistakes or self.quiz or self.compare else self.submission
        verdict = self.verdict
        holds = verdict and (verdict.submission, verdict.diagnosis.upto) == (submission, self.upto)
        return replace(self, submission=submission, verdict=verdict if holds else None)

    def _material_after(self, scene: Scene) -> str:
        """The selected material follows the selected object, if that is given another."""
        before, after = self.scene.placed, scene.placed
        if self.object < len(before) == len(after):
            old, new = before[self.object].material, after[self.object].material
            return self.material if old == new else new
        return self.material


def afresh(scene: Scene) -> dict[str, Any]:
    """The changes that show a scene plainly, with nothing laid over it or made wrong."""
    plain = State(scene)
    names = "scene", "view", "mistakes", "upto", "quiz", "compare", "submission", "cell_level"
    return {name: getattr(plain, name) for name in (*names, "turn", "diagram_zoom", "section")}


def at_bookmark(bookmarks: Bookmarks, index: int) -> dict[str, Any]:
    """The changes that show one of these bookmarks; the last, if there are too few."""
    step = bookmarks[index := min(index, len(bookmarks) - 1)]
    pins = {"pin": step.pin, "kept_pin": None, "ray": step.ray, "stepping": False}
    figure = {"turn": step.viewpoint, "diagram_zoom": step.zoom, "section": step.section}
    place = {"bookmarks": bookmarks, "step": index % len(bookmarks)}
    return afresh(step.scene) | step.look | pins | figure | place


def same_scene(one: Scene, other: Scene) -> bool:
    """Quick enough for every step of a drag: it never looks through the objects."""
    return one.objects is other.objects and one == other


@lru_cache(maxsize=2)
def _with(scene: Scene, settings: Settings) -> Scene:
    """Asked again, it gives the very same scene, whose picture is then known to be drawn."""
    return scene.update(dict(settings))


def _whitted(scene: Scene) -> Settings:
    """It needs samples only for smooth edges."""
    return ("integrator", "whitted"), ("sampling.samples", min(scene.sampling.samples, 16))


def _most_telling_material(scene: Scene) -> str:
    """Glass if an object has it, since every control has an effect on it."""
    used, materials = {each.material for each in scene.placed}, scene.materials
    return max(materials, key=lambda name: (name in used, materials[name].transmits), default="")
