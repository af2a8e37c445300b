"""The verdicts and marks of a class."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from rt_explorer.coaching.grading.intake.downloads import Student
from rt_explorer.coaching.grading.intake.submissions import HandIn, Submission
from rt_explorer.coaching.grading.marks.mark import Mark, figure
from rt_explorer.coaching.grading.markup import fill
from rt_explorer.coaching.grading.verdicts.judging import Judgment, Verdict
from rt_explorer.figures.wording import counted

MOST_NAMED = 10
_OTHER_GROUPS = {
    "unexplained": "No known mistake explains the picture",
    "other scene": "The picture seems to show another scene",
    "other variant": "The picture shows a variant that is not this student's",
    "wrong size": "The picture has the wrong size",
    "unreadable": "The picture cannot be read",
    "missing": "No picture was found",
    "not judged": "The diagnosis failed; look at these yourself",
}
_SETTING_LABELS = {
    "max pixels": "Wrong pixels allowed",
    "levels": "Difference allowed, in levels of 255",
    "mask": "Mask",
    "conventions": "Conventions",
    "up to": "Last stage",
}


class Row(NamedTuple):
    """One student's picture of one scene."""

    student: str
    scene: str
    file: str
    """Among the student's files."""
    verdict: Verdict
    summary: str
    findings: dict[str, str]
    diagnosis: dict[str, Any]
    """`Diagnosis.to_dict()`; empty unless the picture was compared with the right one."""
    groups: dict[str, str]
    """The id and title of each part of the overview that lists it."""


class Group(NamedTuple):
    id: str
    title: str
    scenes_by_student: dict[str, list[str]]


class Identical(NamedTuple):
    """Files that are the same byte for byte. Right tracers can agree, so this proves nothing."""

    scene: str
    students: list[str]
    reference: str
    """The reference picture's name, if that is one of them."""


@dataclass(frozen=True)
class Result:
    """All that is known of one student."""

    hand_in: HandIn
    judgments: dict[str, Judgment]
    mark: Mark
    unknown_variant: bool = False
    overridden: bool = False

    @property
    def student(self) -> Student:
        return self.hand_in.student

    @cached_property
    def rows(self) -> list[Row]:
        rows = []
        for scene, found in self.judgments.items():
            file, _, _, others = self.hand_in.submissions[scene]
            summary = found.summary + f" Not judged: {', '.join(others)}." * bool(others)
            verdict = found.verdict, summary, found.findings, found.diagnosis
            rows.append(Row(self.student.name, scene, file, *verdict, _groups(found)))
        return rows

    @property
    def unused_files(self) -> list[str]:
        """Sentences for the student, on files that may be the pictures that are missing."""
        notes = [f"{name} was not opened: {why}." for name, why in self.hand_in.refused.items()]
        notes += [f"{each.file} was not opened: {each.problem}." for each in self._unopened]
        if self._has("missing"):
            unmatched = [f"{n} was not judged: {why}." for n, why in self.hand_in.unmatched.items()]
            notes += unmatched[:MOST_NAMED]
            if more := len(unmatched[MOST_NAMED:]):
                notes.append(f"The same is true of {counted(more, 'other picture')}.")
        return notes

    @property
    def is_held(self) -> bool:
        """Whether the mark stays out of the gradebook, since we could not see all of the work."""
        unseen = self._unopened or (self.hand_in.refused and self._has("missing"))
        return (
            bool(unseen or self._has("not judged") or self.unknown_variant) and not self.overridden
        )

    @property
    def concerns(self) -> list[str]:
        """Sentences for the lecturer."""
        notes = self.unused_files
        if self.unknown_variant:
            notes.append("No variant has this student's id, so the shared scenes were used.")
        for scene, found in self.judgments.items():
            if found.drawn_for is not None:
                whose = (
                    f"the variant for {found.drawn_for}" if found.drawn_for else "the shared scene"
                )
                notes.append(f"The picture of {scene} matches {whose}, and not this student's own.")
            elif found.verdict == "not judged":
                notes.append(f"{scene}: {found.summary}")
        held = "The score is left out of the gradebook files until you override it."
        return notes + [held] * self.is_held

    @property
    def _unopened(self) -> list[Submission]:
        return [each for each in self.hand_in.submissions.values() if each.problem]

    def _has(self, verdict: Verdict) -> bool:
        return any(each.verdict == verdict for each in self.judgments.values())


def _groups(found: Judgment) -> dict[str, str]:
    others = []
    if found.drawn_for is not None:
        others = ["other variant"]
    elif not found.diagnosis:
        others = [str(found.verdict)]
    elif found.verdict == "wrong" and not found.explained:
        others = ["other scene" if found.diagnosis.get("other_scene") else "unexplained"]
    return found.findings | {name: _OTHER_GROUPS[name] for name in others}


@dataclass(frozen=True, repr=False)
class Grades:
    results: tuple[Result, ...]
    settings: dict[str, str]
    """What set the verdict, in words."""
    folder: Path
    left_out: tuple[str, ...]
    """Files that belong to no student."""
    judged: int
    """How many pictures this run judged. The others were known from before, or were copies."""
    notes: tuple[str, ...] = ()
    """Where the lecturer's reference pictures disagree with ours."""
    references: dict[str, Path] = field(default_factory=dict)
    """Their files, by the digests of their content."""

    @property
    def rows(self) -> tuple[Row, ...]:
        """By student, and then by scene."""
        return tuple(row for each in self.results for row in each.rows)

    @property
    def by_student(self) -> dict[str, list[Row]]:
        return {each.student.name: each.rows for each in self.results}

    @property
    def marks(self) -> dict[str, Mark]:
        return {each.student.name: each.mark for each in self.results}

    @property
    def by_scene(self) -> dict[str, Counter[str]]:
        """How many pictures have each verdict."""
        found: dict[str, Counter[str]] = defaultdict(Counter)
        for row in self.rows:
            found[row.scene][row.verdict] += 1
        return dict(found)

    @property
    def by_finding(self) -> list[Group]:
        """What most students have comes first, and what is no finding last."""
        found: dict[str, Group] = {}
        for row in self.rows:
            for name, title in row.groups.items():
                group = found.setdefault(name, Group(name, title, {}))
                group.scenes_by_student.setdefault(row.student, []).append(row.scene)
        return sorted(
            found.values(), key=lambda g: (g.id in _OTHER_GROUPS, -len(g.scenes_by_student), g.id)
        )

    @cached_property
    def identical(self) -> list[Identical]:
        sharing = defaultdict(list)
        for each in self.results:
            for scene, submission in each.hand_in.submissions.items():
                if submission.picture and submission.picture.size:
                    sharing[scene, submission.picture.digest].append(each.student.name)
        found = [
            Identical(
                scene, names, self.references[digest].name if digest in self.references else ""
            )
            for (scene, digest), names in sharing.items()
        ]
        found.sort(key=lambda each: (not each.reference, each.scene))
        return [each for each in found if each.reference or each.students[1:]]

    @property
    def labeled_settings(self) -> dict[str, str]:
        return {_SETTING_LABELS[name]: text for name, text in self.settings.items()}

    @property
    def headline(self) -> str:
        counts = Counter(row.verdict for row in self.rows).most_common()
        size = f"{counted(len(self.results), 'student')}, {counted(len(self.by_scene), 'scene')}"
        middle = figure(median(each.mark.score for each in self.results))
        verdicts = ", ".join(f"{count:,} {verdict}" for verdict, count in counts)
        return f"{size}: {verdicts}. The median score is {middle}."

    def __repr__(self) -> str:
        lines = [self.headline]
        for group in self.by_finding:
            lines.append(f"  {group.id}: {counted(len(group.scenes_by_student), 'student')}")
        lines.append("The pictures were judged with these settings.")
        lines += [f"  {label}: {text}" for label, text in self.labeled_settings.items()]
        if overridden := sum(each.overridden for each in self.results):
            lines.append(f"overrides.csv sets a score for {counted(overridden, 'student')}.")
        if self.left_out:
            lines.append(f"These files belong to no student: {', '.join(map(repr, self.left_out))}")
        if same := {name for each in self.identical for name in each.students}:
            students = counted(len(same), "student")
            lines.append(
                f"For {students}, a file is identical to a reference picture or to a classmate's. "
                "That alone costs no points."
            )
        for each in self.results:
            if each.concerns:
                lines.append(f"Check {each.student.name}: {' '.join(each.concerns)}")
        lines.append(f"The overview is {self.folder / 'overview.html'}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return fill("summary", grades=self, linked=False)
