"""One student's points, and the sum that leads to them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rt_explorer.coaching.grading.marks.overrides import Overrides
from rt_explorer.coaching.grading.marks.rubric import Rubric
from rt_explorer.coaching.grading.verdicts.judging import Judgment
from rt_explorer.coaching.mistakes import MISTAKES


class Line(NamedTuple):
    item: str
    points: float
    reason: str


@dataclass
class Mark:
    possible: dict[str, float]
    """By scene."""
    scenes: dict[str, float] = field(default_factory=dict)
    """Each scene's points, after its part of every deduction."""
    lines: list[Line] = field(default_factory=list)
    """They add up to the points."""

    @property
    def points(self) -> float:
        return max(sum(line.points for line in self.lines), 0)

    @property
    def out_of(self) -> float:
        return sum(self.possible.values())

    @property
    def score(self) -> float:
        """From 0 to 100."""
        return self.scaled_to(100)

    def scaled_to(self, full_marks: float) -> float:
        return round(full_marks * self.points / self.out_of, 2)

    @property
    def total(self) -> str:
        return f"{figure(self.points)} of {figure(self.out_of)} points ({figure(self.score)}%)"

    def __str__(self) -> str:
        lines = (f"{each.item}: {figure(each.points)}. {each.reason}" for each in self.lines)
        return "\n".join([*lines, f"Total: {self.total}."])


def figure(points: float) -> str:
    return f"{round(points, 2) + 0.0:g}".replace("-", "−")


def mark(
    judgments: Mapping[str, Judgment],
    rubric: Rubric,
    late: bool = False,
    overrides: Overrides | None = None,
) -> Mark:
    result = Mark({scene: rubric.worth(scene) for scene in judgments})
    mistakes = _fewest_mistakes(judgments, rubric)
    # A picture that shows little counts in full if its mistakes also show in one that shows more.
    doubtful = {
        scene
        for scenes in mistakes.values()
        if all(judgments[each].shows_little for each in scenes)
        for scene in scenes
    }
    floors = {}
    for scene, judgment in judgments.items():
        part, least, reason = _earned(judgment, rubric, scene in doubtful)
        result.scenes[scene], floors[scene] = (result.possible[scene] * p for p in (part, least))
        result.lines.append(Line(scene, result.scenes[scene], reason))
    titles = {name: title for each in judgments.values() for name, title in each.findings.items()}
    for name, scenes in mistakes.items():
        title = MISTAKES[name].title if name in MISTAKES else titles[name]
        _deduct(result, name, title, rubric.deduction(name), {s: floors[s] for s in scenes})
    overrides = overrides or {}
    for scene in (each for each in judgments if each in overrides):
        score, comment = overrides[scene]
        change = score / 100 * result.possible[scene] - result.scenes[scene]
        result.scenes[scene] += change
        result.lines.append(Line(scene, change, f"Set to {score:g}% by hand. {comment}".strip()))
    if late and rubric.late:
        reason = f"Late work loses {rubric.late:g}% of its score."
        result.lines.append(Line("late", -result.points * rubric.late / 100, reason))
    if "" in overrides:
        score, comment = overrides[""]
        change = score / 100 * result.out_of - result.points
        result.lines.append(Line("mark", change, f"Set to {score:g}% by hand. {comment}".strip()))
    return result


def _earned(judgment: Judgment, rubric: Rubric, doubtful: bool) -> tuple[float, float, str]:
    """The part of a scene's points that its picture earns, and the part that no deduction takes:
    a mistake never costs more for having a name."""
    if judgment.verdict == "right":
        return 1, 1, "The picture is right."
    if not judgment.diagnosis:
        return 0, 0, judgment.summary
    if judgment.shows_little and not judgment.share:
        return 0, 0, "The picture shows nothing of the scene."
    least = rubric.partial / 100 * judgment.share
    if doubtful:
        reason = (
            f"The picture shows too little for the rest of the tracer to be checked, so it earns "
            f"at most {rubric.partial / 2:g}%."
        )
        return least / 2, least / 2, reason
    if judgment.explained:
        return 1, least, f"The picture is right except for {', '.join(judgment.findings)}."
    accounted = "right or explained" if judgment.findings else "right"
    reason = (
        f"Known mistakes do not explain all of the errors, so the picture earns at most "
        f"{rubric.partial:g}%. Of the pixels that count, {judgment.share:.1%} are {accounted}."
    )
    return least, least, reason


def _fewest_mistakes(judgments: Mapping[str, Judgment], rubric: Rubric) -> dict[str, list[str]]:
    """The scenes that each mistake shows in. A scene may not tell two mistakes apart, so a finding
    goes to whichever of them the other scenes show too."""
    findings = [
        (scene, [each["id"], *each["same_picture"]])
        for scene, judgment in judgments.items()
        if judgment.verdict == "wrong"
        for each in judgment.diagnosis.get("findings", ())
    ]
    found = {}
    while findings:
        counts = Counter(name for _, names in findings for name in names)
        named = {names[0] for _, names in findings}
        best = max(counts, key=lambda name: (counts[name], name in named, -rubric.deduction(name)))
        found[best] = list(dict.fromkeys(scene for scene, names in findings if best in names))
        findings = [each for each in findings if best not in each[1]]
    return found


def _deduct(result: Mark, name: str, title: str, percent: float, floors: dict[str, float]) -> None:
    """`floors` has the scenes that show the mistake, and the points that each keeps."""
    spare = {scene: result.scenes[scene] - floor for scene, floor in floors.items()}
    cost, most = percent / 100 * result.out_of, sum(spare.values())
    reason = f"{title}. It appears in {', '.join(floors)}, and costs {percent:g}% once."
    if cost > most:
        cost = most
        reason += (
            f" {'Less' if most else 'Nothing'} is deducted, so that the partial credit is kept."
        )
    for scene, points in spare.items():
        result.scenes[scene] -= cost * points / most if most else 0
    result.lines.append(Line(name, -cost, reason))
