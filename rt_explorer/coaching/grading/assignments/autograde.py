"""One student's mark, in the forms that Gradescope and GitHub Classroom read."""

import base64
import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from rt_explorer.coaching.grading.grades import Result
from rt_explorer.coaching.grading.intake.downloads import Student, one_student
from rt_explorer.coaching.grading.intake.scenes import Assignment
from rt_explorer.coaching.grading.intake.submissions import (
    HandIn,
    PictureNames,
    PictureStore,
    Submission,
    collect,
)
from rt_explorer.coaching.grading.marks.mark import figure, mark
from rt_explorer.coaching.grading.marks.rubric import Rubric
from rt_explorer.coaching.grading.verdicts.judging import Judgment, judge, without_picture
from rt_explorer.coaching.grading.verdicts.standards import Standard, Standards
from rt_explorer.coaching.mistakes import MISTAKES
from rt_explorer.coaching.testing.runner import Program
from rt_explorer.scene.errors import SceneError


def grade_pictures(
    assignment: Assignment, standards: Standards, rubric: Rubric, folder: Path, ids: Sequence[str]
) -> Result:
    """`ids` are what the student may be called in the list of variants."""
    if not (variant := assignment.variant_for(*ids)) and assignment.has_variants:
        problem = f"none is for {' or '.join(ids)}" if ids else "--student is not given"
        raise SceneError(f"each student has a variant of the scenes, and {problem}")
    with closing(PictureStore()) as store:
        names = PictureNames(assignment.scenes)
        hand_in = collect(one_student(folder), names, store, standards.given)
        judgments = {
            scene: judge(standards.by_scene[scene], store.read(each.picture), variant)
            if each.picture
            else without_picture(each, scene)
            for scene, each in hand_in.submissions.items()
        }
    return Result(hand_in, judgments, mark(judgments, rubric))


def grade_program(
    assignment: Assignment, standards: Standards, rubric: Rubric, program: Program
) -> Result:
    """It runs on the shared scenes, since the pictures are drawn afresh."""

    def judgment(file: Path, standard: Standard) -> Judgment:
        outcome = program.run(file, standard.scene)
        if outcome.picture is None:
            return Judgment("missing", outcome.report)
        found = judge(standard, outcome.picture)
        return replace(found, summary=f"{found.summary}\n{outcome.report}".strip())

    judgments = {
        name: judgment(assignment.files[name], each) for name, each in standards.by_scene.items()
    }
    hand_in = HandIn(Student(""), dict.fromkeys(judgments, Submission()), {}, {}, [])
    return Result(hand_in, judgments, mark(judgments, rubric))


def is_all_right(result: Result) -> bool:
    return all(row.verdict == "right" for row in result.rows)


def report(result: Result) -> str:
    sections = [
        f"{scene}: {result.judgments[scene].verdict}, {figure(points)} of "
        f"{figure(result.mark.possible[scene])} points\n{_feedback(result, scene)}"
        for scene, points in result.mark.scenes.items()
    ]
    return "\n\n".join([*sections, _overall(result)])


def _feedback(result: Result, scene: str) -> str:
    found = result.judgments[scene]
    lines = [next(row.summary for row in result.rows if row.scene == scene)]
    for each in found.diagnosis.get("findings", ()):
        lines.append(f"- {each['id']}: {each['title']}.")
        if mistake := MISTAKES.get(each["id"]):
            lines.append(f"  {mistake.why} {mistake.mend}")
    return "\n".join(filter(None, [*lines, found.advice]))


def _overall(result: Result) -> str:
    return "\n".join([*result.unused_files, "How your score was calculated:", str(result.mark)])


def _tests(result: Result, passed: str, failed: str, text: str) -> list[dict[str, Any]]:
    """The two systems differ only in their words."""
    return [
        {
            "name": row.scene,
            "status": passed if row.verdict == "right" else failed,
            "score": round(result.mark.scenes[row.scene], 2),
            "max_score": result.mark.possible[row.scene],
            text: _feedback(result, row.scene),
        }
        for row in result.rows
    ]


def gradescope_results(result: Result) -> str:
    """The text of results.json."""
    tests = _tests(result, "passed", "failed", "output")
    results = {"score": round(result.mark.points, 2), "output": _overall(result), "tests": tests}
    return json.dumps(results, indent=1)


def classroom_output(result: Result) -> str:
    """The line that gives a workflow's step the output that Classroom's reporter takes."""
    results = {
        "version": 1,
        "status": "pass" if is_all_right(result) else "fail",
        "max_score": result.mark.out_of,
        "tests": _tests(result, "pass", "fail", "message"),
    }
    return f"result={base64.b64encode(json.dumps(results).encode()).decode()}\n"
