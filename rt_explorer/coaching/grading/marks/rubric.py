"""What scenes are worth and what mistakes cost, as a file that the lecturer edits."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import tomlkit
from pydantic import Field

from rt_explorer.coaching.grading.intake.scenes import RUBRIC
from rt_explorer.coaching.mistakes import MISTAKES
from rt_explorer.files import FilePath, user_path
from rt_explorer.formats.conventions_file import FORMAT_VERSION, without_version
from rt_explorer.formats.reading import parse_toml, read_text, reading
from rt_explorer.scene.errors import SceneError, unknown, warn
from rt_explorer.scene.fields import NonNegative, Positive
from rt_explorer.scene.value import Table, Value

Percent = Annotated[float, Field(ge=0, le=100)]

SCENE_POINTS = 10
# A slip of one line costs least, and a part of the tracer that was never written costs most.
_SLIPS = {
    *(name for name, each in MISTAKES.items() if each.stage == "output"),
    *("pixel-corner", "fov-axis", "fov-not-halved", "aspect-ignored", "aspect-scales-angle"),
    *("depth-too-shallow", "depth-too-deep", "highlight-model", "unclamped-specular"),
    *("shadow-offset-too-large", "shadow-past-light", "ambient-per-light"),
}
_LEFT_OUT = {"no-shadows", "no-reflections", "transforms-ignored", "shapes-missing"}
USUAL_DEDUCTIONS = {
    name: 5 if name in _SLIPS else 20 if name in _LEFT_OUT else 10 for name in MISTAKES
}

_COMMENTS = {
    "column": "The assignment's name in the gradebook. For Blackboard, its column's whole heading.",
    "out_of": "The maximum score in the gradebook.",
    "partial": (
        "Partial credit. A wrong picture earns up to this percentage of its points, in proportion\n"
        "to the pixels that are right or explained. Deductions never reduce this credit."
    ),
    "other": "The deduction for a finding that is not listed below, such as a missing object.",
    "late": "The percentage of the score that is lost if Canvas says that the work is late.",
}


class Rubric(Value):
    column: str = "Ray tracer"
    out_of: Positive = 100
    partial: Percent = 50
    other: Percent = 10
    late: Percent = 0
    points: dict[str, NonNegative] = Table()
    deductions: dict[str, Percent] = Table()

    def worth(self, scene: str) -> float:
        return self.points.get(scene, SCENE_POINTS)

    def deduction(self, finding: str) -> float:
        return self.deductions.get(finding, USUAL_DEDUCTIONS.get(finding, self.other))


def find_rubric(named: FilePath | None, *folders: Path | None) -> Path | None:
    if named is not None:
        return user_path(named)
    return next((each / RUBRIC for each in folders if each and (each / RUBRIC).exists()), None)


def read_rubric(path: Path | None, scenes: Collection[str]) -> Rubric:
    if path is None:
        return Rubric()
    with reading(path):
        rubric = Rubric(**without_version(parse_toml(read_text(path))))
        for name in rubric.deductions.keys() - MISTAKES.keys():
            raise SceneError(unknown("mistake", name, MISTAKES), "deductions")
        if not any(map(rubric.worth, scenes)):
            raise SceneError("at least one scene must be worth more than 0 points", "points")
    if any(points != SCENE_POINTS for points in rubric.points.values()):
        for name in sorted(rubric.points.keys() - scenes):
            warn(f"{path}: points: {unknown('scene', name, scenes)}")
        for name in sorted(set(scenes) - rubric.points.keys()):
            warn(f"{path}: points: {name} is not listed, and is worth {SCENE_POINTS}")
    return rubric


def usual_rubric_text(scenes: Collection[str]) -> str:
    lines = [
        "# Edit this file, and grade again. The pictures are not judged again, so that is quick."
    ]
    lines.append(f"version = {FORMAT_VERSION}")
    for name, comment in _COMMENTS.items():
        lines += ["", *(f"# {line}" for line in comment.splitlines())]
        lines.append(_entry(name, getattr(Rubric(), name)))
    lines += ["", "# The points for a right picture, or for one that known mistakes fully explain."]
    lines += ["[points]", *(_entry(name, SCENE_POINTS) for name in scenes)]
    lines += [
        "",
        "# In percent of the total points. Each is deducted once, even if several scenes show it.",
        "[deductions]",
        *(f"{_entry(n, cost):<32} # {MISTAKES[n].title}" for n, cost in USUAL_DEDUCTIONS.items()),
    ]
    return "\n".join([*lines, ""])


def _entry(name: str, value: object) -> str:
    return tomlkit.dumps({name: value}).strip()
