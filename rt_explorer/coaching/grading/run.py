"""From a class's download to its grades."""

from concurrent.futures import Executor
from contextlib import closing
from os import PathLike
from pathlib import Path

from rt_explorer.coaching.diagnosis.diagnose import USUAL_ALLOWANCE
from rt_explorer.coaching.given_pictures import PictureLike
from rt_explorer.coaching.grading.grades import Grades, Result
from rt_explorer.coaching.grading.intake.downloads import open_download
from rt_explorer.coaching.grading.intake.scenes import RUBRIC, Assignment, ScenesLike, read_scenes
from rt_explorer.coaching.grading.intake.submissions import (
    HandIn,
    PictureNames,
    PictureStore,
    collect,
)
from rt_explorer.coaching.grading.marks.mark import mark
from rt_explorer.coaching.grading.marks.overrides import (
    OVERRIDES,
    adopt_edited_scores,
    read_overrides,
    start_overrides,
)
from rt_explorer.coaching.grading.marks.rubric import find_rubric, read_rubric, usual_rubric_text
from rt_explorer.coaching.grading.reports.folder import check_folder, claim_folder
from rt_explorer.coaching.grading.reports.gradebooks import write_gradebook
from rt_explorer.coaching.grading.reports.pages import write_pages
from rt_explorer.coaching.grading.reports.sheets import GRADES, as_written, write_sheets
from rt_explorer.coaching.grading.verdicts.batch import Batch, Case
from rt_explorer.coaching.grading.verdicts.comparison import Settings
from rt_explorer.coaching.grading.verdicts.judging import without_picture
from rt_explorer.coaching.grading.verdicts.ledger import LEDGER, Ledger
from rt_explorer.coaching.grading.verdicts.standards import Standards, set_standards
from rt_explorer.executors import check_executor
from rt_explorer.files import FilePath, user_path
from rt_explorer.progress import progress_bar
from rt_explorer.scene.conventions import Conventions
from rt_explorer.writing import write_text


def grade(
    scenes: ScenesLike,
    students: FilePath,
    output: FilePath,
    *,
    references: FilePath | None = None,
    rubric: FilePath | None = None,
    max_pixels: int | None = None,
    levels: int = 2,
    mask: PictureLike | None = None,
    upto: str | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> Grades:
    """Grade every student's picture of every scene, and write the reports into a folder.

    If you run it again, it checks only the pictures, scenes and settings that have changed.
    `max_pixels`, `levels`, `mask` and `upto` are as for `diagnose`.

    Args:
        scenes: A folder of scenes, an assignment's folder, a list of files, or a dict by name.
        students: A download from Canvas, Moodle or Blackboard, or a folder that has a folder for
            each student. It can be a ZIP file.
        output: The folder for the reports.
        references: A folder of your own reference pictures. By default, rt-explorer draws them.
        rubric: A TOML file that says how to score. By default, the one in the assignment's folder
            or in `output`, where the first run writes one.
        executor: A `concurrent.futures.Executor` that checks the pictures, such as a process pool.
        progress: Whether to show a progress bar.

    Returns:
        A summary that you can print. Its `rows` have one entry for each student and scene, and its
        `marks` have each student's `score`, by name.
    """
    assignment, source, folder = read_scenes(scenes), user_path(students), user_path(output)
    settings = Settings.checked(upto, max_pixels, levels, mask)
    check_executor(executor)
    check_folder(folder, source, assignment)
    rubric_file = find_rubric(rubric, assignment.folder, folder)
    rules = read_rubric(rubric_file, assignment.scenes)
    truth = None if references is None else user_path(references)
    ours = filter(None, [folder, truth, rubric_file, *assignment.sources])

    with open_download(source, list(ours)) as download, closing(PictureStore()) as store:
        standards = set_standards(assignment, settings, truth)
        adopt_edited_scores(folder / GRADES, as_written(folder / GRADES), folder / OVERRIDES)
        overrides = read_overrides(folder / OVERRIDES, download.students, assignment.scenes)
        names, canvas = PictureNames(assignment.scenes), download.system == "canvas"
        hand_ins = [collect(s, names, store, standards.given, canvas) for s in download.students]
        cases = {each.student.name: _cases(each, assignment) for each in hand_ins}
        every_case = [case for own in cases.values() for case in own.values()]
        batch = Batch(standards.by_scene, Ledger(folder / LEDGER))
        with progress_bar(len(every_case), progress) as advance_to:
            batch.run(every_case, store, executor, advance_to)

    def result_of(hand_in: HandIn) -> Result:
        student = hand_in.student
        own, by_hand = cases[student.name], overrides.get(student.name, {})
        judgments = {
            scene: batch[own[scene]] if scene in own else without_picture(submission, scene)
            for scene, submission in hand_in.submissions.items()
        }
        unlisted = assignment.has_variants and not assignment.variant_for(student.id, student.name)
        marked = mark(judgments, rules, student.late, by_hand)
        return Result(hand_in, judgments, marked, unlisted, bool(by_hand))

    def pictures_of(result: Result, scene: str) -> dict[str, str]:
        case = cases[result.student.name].get(scene)
        return batch.pictures_of(case) if case else {}

    grades = Grades(
        results=tuple(map(result_of, hand_ins)),
        settings=_in_words(standards, settings, mask),
        folder=folder,
        left_out=tuple(download.left_out),
        judged=batch.judged,
        notes=tuple(standards.notes),
        references=standards.given,
    )
    claim_folder(folder, assignment)
    if rubric_file is None:
        write_text(folder / RUBRIC, usual_rubric_text(assignment.scenes))
    start_overrides(folder / OVERRIDES)
    write_pages(grades, pictures_of)
    write_sheets(grades)
    write_gradebook(grades, download.system, rules)
    return grades


def _cases(hand_in: HandIn, assignment: Assignment) -> dict[str, Case]:
    variant = assignment.variant_for(hand_in.student.id, hand_in.student.name)
    return {
        scene: Case(scene, each.picture, variant)
        for scene, each in hand_in.submissions.items()
        if each.picture
    }


def _in_words(standards: Standards, settings: Settings, mask: PictureLike | None) -> dict[str, str]:
    mask_name = Path(mask).name if isinstance(mask, str | PathLike) else "an array"
    rules = dict.fromkeys(
        "those of the reference pictures" if each.reference else _named(each.scene.conventions)
        for each in standards.by_scene.values()
    )
    return {
        "max pixels": USUAL_ALLOWANCE if settings.max_pixels is None else str(settings.max_pixels),
        "levels": str(settings.levels),
        "mask": "none" if mask is None else mask_name,
        "conventions": ", ".join(rules),
        **({"up to": settings.upto} if settings.upto else {}),
    }


def _named(rules: Conventions) -> str:
    if rules == Conventions():
        return "not stated, so each student's own are accepted"
    return rules.name or "unnamed"
