"""One trial: a scene is written in the course's format, drawn by the tracer, and judged."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import mkdtemp

import numpy as np

from rt_explorer.coaching.pixels import Bytes
from rt_explorer.coaching.testing.comparison import Comparison, Tolerance, compare
from rt_explorer.coaching.testing.courses import COURSES, Course
from rt_explorer.coaching.testing.function import Function
from rt_explorer.coaching.testing.runner import Outcome, Program
from rt_explorer.coaching.testing.scratch import copy_all, layout
from rt_explorer.figures.wording import counted
from rt_explorer.formats.loading import load
from rt_explorer.formats.outside_files import embedding_outside
from rt_explorer.formats.saving import FORMATS, save
from rt_explorer.rendering.threads import Cancelled
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.errors import collecting_warnings
from rt_explorer.scene.scene import Scene
from rt_explorer.writing import write_text

# NaN is read as black, so the pixels themselves tell whether there is too much of it.
JUDGED_BY_PIXELS = frozenset({"nan"})


@dataclass(frozen=True, eq=False)
class SceneFile:
    path: Path
    text: str
    scene: Scene
    """As it was read back, which is what the tracer must draw."""
    source: Scene
    """As it was written, with any groups that reading does not keep."""


@dataclass(frozen=True, eq=False)
class Setup:
    """How trials are run and judged. The first checks adjust it to the tracer's habits."""

    tracer: Program | Function
    format: str
    folder: Path
    """Where scene files are written."""
    conventions: Conventions | None = None
    """In place of those that a file is read with."""
    tolerance: Tolerance = field(default_factory=Tolerance)
    size: tuple[int, int] | None = None
    """The only size at which the tracer draws, if it has one."""
    corrections: tuple[Callable[[Bytes], Bytes], ...] = ()
    """They undo faults that were already reported, such as a picture that is upside down."""
    reported_faults: frozenset[str] = JUDGED_BY_PIXELS
    cancel: threading.Event = field(default_factory=threading.Event)

    @property
    def course(self) -> Course:
        return COURSES.get(self.format, Course())

    def hurried(self, seconds: float) -> "Setup":
        """With a time limit no longer than this."""
        if not isinstance(tracer := self.tracer, Program):
            return self
        return replace(self, tracer=replace(tracer, time_limit=min(tracer.time_limit, seconds)))

    def write(self, scene: Scene) -> SceneFile:
        """Raises SceneError if the format cannot say the scene."""
        path = self._new_folder() / "scenes" / f"trial{FORMATS[self.format].suffixes[0]}"
        path.parent.mkdir()
        with collecting_warnings():  # They are about settings that `Course` takes care of.
            # With its own output name, drawing this scene would overwrite the homework's picture.
            save(embedding_outside(scene.replace(output="")), path, self.format)
        return SceneFile(path, path.read_text(encoding="utf-8"), self._read(path, scene), scene)

    def rewrite(self, file: SceneFile, text: str, is_known: bool = False) -> SceneFile:
        """The file with other text, beside copies of the files that it names. If `file.scene` is
        known to be what the text says, a large one need not be read again."""
        folder, copies = layout(file.path, file.scene, self._new_folder())
        folder.mkdir(parents=True, exist_ok=True)
        copy_all(copies)
        write_text(path := folder / file.path.name, text)
        scene = file.scene if is_known and not copies else self._read(path, file.scene)
        return SceneFile(path, text, scene, scene)

    def run(self, file: SceneFile) -> "Trial":
        outcome = self.tracer.run(file.path, file.scene, self.cancel)
        if self.cancel.is_set():
            raise Cancelled
        return self.judge(file, outcome)

    def judge(self, file: SceneFile, outcome: Outcome) -> "Trial":
        scene, found = file.scene, outcome.picture
        if found is None or outcome.timed_out:
            return Trial(self, file, outcome, outcome.problem, outcome.report)
        if (found.width, found.height) != (scene.width, scene.height):
            sizes = f"{found.width} × {found.height}, not {scene.width} × {scene.height}"
            return Trial(self, file, outcome, "size", f"Your picture is {sizes}.")
        picture = found.rgb
        if scene.conventions.alpha and found.alpha is not None:
            picture = picture * (found.alpha > 0)[..., np.newaxis]
        for correct in self.corrections:
            picture = correct(picture)
        comparison = compare(scene, picture, self.tolerance)
        new = [each for each in found.faults if each.id not in self.reported_faults]
        said = [each.message for each in found.faults if each in new or each.id in JUDGED_BY_PIXELS]
        if not comparison.passed:
            wrong = counted(comparison.count * comparison.stride**2, "pixel")
            said.insert(0, f"{'About ' * (comparison.stride > 1)}{wrong} are wrong.")
        symptom = new[0].id if new and comparison.passed else ""
        detail = " ".join(filter(None, [*said, outcome.report]))
        return Trial(self, file, outcome, symptom, detail, picture, comparison)

    def _new_folder(self) -> Path:
        return Path(mkdtemp(dir=self.folder))

    def _read(self, path: Path, settings: Scene) -> Scene:
        with collecting_warnings():
            scene = load(path)
        unsaid = {"width": settings.width, "height": settings.height}
        if self.course.depth is not None:
            unsaid["max_depth"] = settings.max_depth
        return scene.replace(conventions=self.conventions or scene.conventions, **unsaid)


@dataclass(frozen=True, eq=False)
class Trial:
    setup: Setup
    file: SceneFile
    outcome: Outcome
    symptom: str
    """Names what went wrong if that is not in the pixels, such as a crash."""
    detail: str
    picture: Bytes | None = None
    """After the setup's corrections."""
    comparison: Comparison | None = None

    @property
    def passed(self) -> bool:
        return not self.symptom and self.comparison is not None and self.comparison.passed

    @property
    def notes(self) -> list[str]:
        """What is worth knowing about a trial that passed."""
        if not (self.passed and self.comparison):
            return []
        ending = [f"{self.outcome.problem} Its picture was still checked."]
        return [*self.comparison.notes, *ending * bool(self.outcome.problem)]
