"""The folder of results belongs to one assignment, since its overrides and its rubric do."""

import json
from pathlib import Path

from rt_explorer.coaching.grading.intake.archives import folder_files
from rt_explorer.coaching.grading.intake.scenes import Assignment
from rt_explorer.coaching.grading.intake.submissions import content_digest
from rt_explorer.coaching.grading.verdicts.ledger import LEDGER
from rt_explorer.scene.errors import SceneError
from rt_explorer.writing import write_text

SCENES = Path(LEDGER, "scenes")


def check_folder(folder: Path, students: Path, assignment: Assignment) -> None:
    if folder.is_file() or folder.resolve() == students.resolve():
        raise SceneError("the reports need a folder of their own", str(folder))
    among_students = folder.resolve().parent == students.resolve()
    if among_students and any(each.is_picture for each in folder_files(folder)):
        raise SceneError("is a student's folder; the reports need one of their own", str(folder))
    if (folder / SCENES).is_file():
        before = (folder / SCENES).read_text(encoding="utf-8").splitlines()
        if not set(before) & set(_marks_of(assignment)):
            problem = "holds the grades of another assignment; choose a new folder (-o FOLDER)"
            raise SceneError(problem, str(folder))


def claim_folder(folder: Path, assignment: Assignment) -> None:
    write_text(folder / SCENES, "\n".join(_marks_of(assignment)))


def _marks_of(assignment: Assignment) -> list[str]:
    """A scene that was edited is known by its place, and one that was moved by its content."""
    marks: list[list[str]] = []
    for name in assignment.scenes:
        if file := assignment.files.get(name):
            marks += [[name, str(file.resolve())], [name, content_digest(file.read_bytes())]]
        else:
            marks.append([name])
    return [content_digest(json.dumps(each).encode()) for each in marks]
