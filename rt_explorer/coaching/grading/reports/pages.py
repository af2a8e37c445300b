"""The overview, and a feedback page for each student."""

from collections.abc import Callable
from pathlib import Path

from rt_explorer.coaching.grading.grades import Grades, Result
from rt_explorer.coaching.grading.markup import fill
from rt_explorer.figures.html.markup import write_page

TITLE = "Feedback for "


def page_of(result: Result, folder: Path) -> Path:
    return folder / "feedback" / f"{result.student.name}.html"


def write_pages(grades: Grades, pictures_of: Callable[[Result, str], dict[str, str]]) -> None:
    """`pictures_of` gives a student's pictures of a scene. A class's would not fit in memory."""
    (feedback := grades.folder / "feedback").mkdir(exist_ok=True)
    current = {page_of(result, grades.folder): result for result in grades.results}
    # First, since a page that differs only in letter case may be the same file as a new one.
    for page in feedback.glob("*.html"):
        if page not in current and _is_ours(page):
            page.unlink()
    for page, result in current.items():
        pictures = {scene: pictures_of(result, scene) for scene in result.judgments}
        body = fill("feedback", result=result, pictures=pictures, settings=grades.labeled_settings)
        write_page(page, TITLE + result.student.name, body)
    write_page(grades.folder / "overview.html", "Overview", fill("overview", grades=grades))


def _is_ours(page: Path) -> bool:
    with page.open("rb") as file:
        return f"<title>{TITLE}".encode() in file.read(1000)
