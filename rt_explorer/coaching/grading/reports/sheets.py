"""The tables that a grading leaves."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rt_explorer.coaching.grading.grades import MOST_NAMED, Grades
from rt_explorer.coaching.grading.tables import table_bytes
from rt_explorer.coaching.grading.verdicts.ledger import LEDGER
from rt_explorer.files import free_name
from rt_explorer.scene.errors import warn
from rt_explorer.writing import buffered, move

GRADES = "grades.csv"
COUNTS = "differing_pixels", "unexplained_pixels", "stage", "max_pixels"

Rows = Iterator[list[Any]]


def write_sheets(grades: Grades) -> None:
    sheets = {GRADES: _grades, "pictures.csv": _pictures, "marks.csv": _marks, "files.csv": _files}
    for name, rows in sheets.items():
        write_keeping_edits(grades.folder / name, table_bytes(rows(grades)))


def as_written(path: Path) -> Path:
    """The copy by which a table is known to have been edited."""
    return path.parent / LEDGER / path.name


def write_keeping_edits(path: Path, content: bytes) -> None:
    last = as_written(path)
    if path.is_file() and path.read_bytes() not in (content, last.is_file() and last.read_bytes()):
        kept = free_name(path.with_stem(f"{path.stem}-edited"))
        move(path, kept)
        warn(f"{path} has changed since the last run, so it was renamed to {kept.name}")
    for target in path, last:
        with buffered(target) as file:
            file.write(content)


def _grades(grades: Grades) -> Rows:
    yield ["student", *grades.by_scene, "right", "id", "score"]
    for each in grades.results:
        verdicts, student = [row.verdict for row in each.rows], each.student
        yield [student.name, *verdicts, verdicts.count("right"), student.id, f"{each.mark.score:g}"]


def _pictures(grades: Grades) -> Rows:
    settings = {name: grades.settings[name] for name in ("levels", "mask")}
    yield ["student", "scene", "file", "verdict", "findings", *COUNTS, *settings, "summary"]
    for row in grades.rows:
        yield [
            *(row.student, row.scene, row.file, row.verdict, " ".join(row.findings)),
            *map(row.diagnosis.get, COUNTS),
            *settings.values(),
            row.summary,
        ]


def _marks(grades: Grades) -> Rows:
    yield ["student", "id", "late", "item", "points", "reason"]
    for each in grades.results:
        student = [each.student.name, each.student.id, "late" * each.student.late]
        for item, points, reason in each.mark.lines:
            yield [*student, item, round(points, 2) + 0.0, reason]


def _files(grades: Grades) -> Rows:
    yield ["student", "file", "use", "identical_to"]
    same = {(name, each.scene): each for each in grades.identical for name in each.students}
    for result in grades.results:
        name, hand_in = result.student.name, result.hand_in
        for scene, submission in hand_in.submissions.items():
            if submission.file:
                twins = []
                if found := same.get((name, scene)):
                    twins = [f"the reference {found.reference}"] * bool(found.reference)
                    twins += [each for each in found.students if each != name]
                listed = ", ".join(twins[:MOST_NAMED]) + " and more" * bool(twins[MOST_NAMED:])
                yield [name, submission.file, f"judged as {scene}", listed]
            for file in submission.passed_over:
                yield [name, file, f"not judged: {submission.file} was preferred", ""]
        unused = {file: f"not opened: {why}" for file, why in hand_in.refused.items()}
        unused |= {file: f"not judged: {why}" for file, why in hand_in.unmatched.items()}
        unused |= dict.fromkeys(hand_in.other_files, "not a picture")
        yield from ([name, file, use, ""] for file, use in unused.items())
    yield from (["", file, "left out: it belongs to no student", ""] for file in grades.left_out)
