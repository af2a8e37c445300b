"""Which pictures are yet to be judged, and what is known of the others."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from rt_explorer.coaching.grading.grades import Row
from rt_explorer.coaching.grading.judging import Judgment, Standard, digest
from rt_explorer.coaching.grading.ledger import Ledger
from rt_explorer.coaching.grading.roster import (
    Submission,
)
from rt_explorer.scene import limits
from rt_explorer.scene.errors import SceneError

Task = tuple[str, Standard, bytes]


class Marking:
    """Keeps judgments in memory without their pictures, which stay in the ledger."""

    def __init__(self, ledger: Ledger, advance_to: Callable[[float], None]) -> None:
        self.ledger, self.advance_to = ledger, advance_to
        self.judged = self._done = 0
        self._keys: dict[tuple[str, str], str] = {}
        self._known: dict[str, Judgment] = {}
        self._waiting: dict[str, int] = defaultdict(int)

    def tasks(
        self, submissions: list[Submission], standards: dict[str, Standard]
    ) -> Iterator[Task]:
        for each in submissions:
            standard, picture = standards[each.scene], _picture(each)
            if isinstance(picture, Judgment):
                key = f"{each.student}/{each.scene}"
                self._known[key] = picture
            else:
                key = digest(standard.fingerprint.encode(), picture)
                if key not in self._known and (before := self.ledger.get(key)):
                    self._known[key] = replace(before, html="")
            self._keys[each.student, each.scene] = key
            if key in self._known:
                self._advance(1)
            elif isinstance(picture, bytes):
                self._waiting[key] += 1
                if self._waiting[key] == 1:
                    yield key, standard, picture

    def record(self, key: str, judgment: Judgment) -> None:
        if judgment.verdict != "not judged":
            self.ledger.put(key, judgment)
        self._known[key] = replace(judgment, html="")
        self.judged += 1
        self._advance(self._waiting.pop(key))

    def _advance(self, pictures: int) -> None:
        self._done += pictures
        self.advance_to(self._done)

    def row(self, submission: Submission) -> Row:
        student, scene, folder, files = submission
        found = self._known[self._keys[student, scene]]
        name, *others = [file.relative_to(folder).as_posix() for file in files] or [""]
        summary = found.summary + f" Not judged: {', '.join(others)}." * bool(others)
        return Row(student, scene, name, found.verdict, summary, found.findings, found.diagnosis)

    def pictures_of(self, row: Row) -> str:
        kept = row.verdict == "wrong" and self.ledger.get(self._keys[row.student, row.scene])
        return kept.html if kept else ""


def _picture(submission: Submission) -> bytes | Judgment:
    """The file's content, or why there is none."""
    if not submission.files:
        return Judgment("missing", f"No picture has a name like {submission.scene}.png.")
    file = submission.files[0]
    try:
        if not file.is_file():
            raise SceneError("it is not a file")
        # It could be the reference picture, or put a classmate's on her page.
        if not file.resolve().is_relative_to(submission.folder.resolve()):
            raise SceneError("it is a link that leads out of the folder")
        limits.refuse_past(limits.FILE_BYTES, file.stat().st_size, "bytes")
        return file.read_bytes()
    except (SceneError, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        return Judgment("unreadable", f"The picture cannot be read: {reason}.")
