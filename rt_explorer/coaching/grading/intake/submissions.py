"""Which of a student's files is the picture of which scene."""

import hashlib
import re
import tempfile
from collections.abc import Collection, Mapping
from pathlib import PurePath, PurePosixPath, PureWindowsPath
from typing import NamedTuple

from rt_explorer.coaching.given_pictures import PICTURE_ENDINGS
from rt_explorer.coaching.grading.intake.archives import File, Unpacker
from rt_explorer.coaching.grading.intake.downloads import Student
from rt_explorer.formats.loading import SCENE_SUFFIXES
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.scene import Scene

# Starter code often comes with the right pictures, and students hand them back with their own.
_GIVEN_FOLDER = re.compile(r"\b(refs?|references?|expected)\b")
_COPY_ENDING = re.compile(r" ?\(\d+\)$")
# Canvas puts this after the name of a file that is handed in again.
_RESUBMISSION_ENDING = re.compile(r"-\d+$")


class Stored(NamedTuple):
    """A picture's place in a `PictureStore`."""

    start: int
    size: int
    digest: str


class PictureStore:
    """Holds a class's pictures, which may not fit in memory. Each archive is then opened only
    once, and no file is left behind even if the process is killed."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (`close` does it)

    def add(self, content: bytes) -> Stored:
        start = self._file.seek(0, 2)
        self._file.write(content)
        return Stored(start, len(content), content_digest(content))

    def read(self, stored: Stored) -> bytes:
        self._file.seek(stored.start)
        return self._file.read(stored.size)

    def close(self) -> None:
        self._file.close()


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Submission(NamedTuple):
    """One student's picture of one scene."""

    file: str = ""
    """Empty if no picture has the scene's name."""
    picture: Stored | None = None
    problem: str = ""
    """Why the file could not be read."""
    passed_over: tuple[str, ...] = ()
    """Other pictures with the scene's name."""


class HandIn(NamedTuple):
    """All that one student handed in."""

    student: Student
    submissions: dict[str, Submission]
    refused: dict[str, str]
    """Archives that were not opened, and why."""
    unmatched: dict[str, str]
    """Pictures that are taken for no scene's, and why."""
    other_files: list[str]


class PictureNames:
    """The names that each scene's picture may have."""

    def __init__(self, scenes: Mapping[str, Scene]) -> None:
        self.scenes = list(scenes)
        own = {name.casefold(): name for name in scenes}
        outputs = _unambiguous(
            [(PureWindowsPath(s.output).stem.casefold(), name) for name, s in scenes.items()]
        )
        self._exact = outputs | own
        self._loose = _unambiguous([(_loose(text), name) for text, name in self._exact.items()])

    def scene_of(self, path: PurePath, resubmitted: bool = False) -> tuple[str | None, bool]:
        """The scene that a picture is named for, and whether it has exactly that name."""
        # scene1.test.png is what a tracer writes that only adds an ending.
        stem = PurePosixPath(path.stem.strip().casefold())
        endings = *SCENE_SUFFIXES, *PICTURE_ENDINGS
        names = [stem.name]
        names += [_COPY_ENDING.sub("", stem.name)]
        names += [_RESUBMISSION_ENDING.sub("", names[-1])] * resubmitted
        for name in names:
            bare = PurePosixPath(name).stem if name.endswith(endings) else name
            if scene := self._exact.get(bare):
                return scene, name == stem.name
        loose = (self._loose.get(_loose(name)) for name in reversed(names))
        return next(filter(None, loose), None), False


def _loose(name: str) -> str:
    """scene_1 is scene1, but scene1-2 is not scene12."""
    return " ".join(re.findall(r"\d+|[^\W\d_]+", name))


def _unambiguous(pairs: list[tuple[str, str]]) -> dict[str, str]:
    return {
        text: scene
        for text, scene in pairs
        if text and all(other == scene for same, other in pairs if same == text)
    }


def collect(
    student: Student,
    names: PictureNames,
    store: PictureStore,
    given: Collection[str] = (),
    canvas: bool = False,
) -> HandIn:
    """`given` are the digests of the reference pictures."""
    candidates: dict[str, list[tuple[tuple[object, ...], File]]] = {n: [] for n in names.scenes}
    refused, unmatched, other_files = {}, {}, []
    unpacker = Unpacker()
    for label, upload in student.uploads:
        for file in unpacker.files_in(upload):
            path = file.path
            if file.is_archive:
                refused[str(path)] = file.problem
            elif not file.is_picture:
                other_files.append(str(path))
            elif _GIVEN_FOLDER.search(str(path.parent).casefold().replace("_", " ")):
                unmatched[str(path)] = "it is in a folder of reference pictures"
            elif (named := names.scene_of(path, canvas and file is upload))[0] is None:
                unmatched[str(path)] = "its name matches no scene"
            else:
                ending = PICTURE_ENDINGS.index(path.suffix.lower())
                rank = -label.attempt, not named[1], len(path.parts), ending, path
                candidates[named[0]].append((rank, file))
    submissions = {
        scene: _chosen([file for _, file in sorted(found, key=lambda each: each[0])], store, given)
        for scene, found in candidates.items()
    }
    return HandIn(student, submissions, refused, unmatched, other_files)


def _chosen(files: list[File], store: PictureStore, given: Collection[str]) -> Submission:
    """The first, unless that is a reference picture and the second is not."""
    if not files:
        return Submission()
    first = _stored(files[0], store)
    if files[1:] and first.picture and first.picture.digest in given:
        second = _stored(files[1], store)
        first = second if second.picture and second.picture.digest not in given else first
    others = (name for each in files if (name := str(each.path)) != first.file)
    return first._replace(passed_over=tuple(dict.fromkeys(others)))


def _stored(file: File, store: PictureStore) -> Submission:
    try:
        return Submission(str(file.path), store.add(file.read()))
    except SceneError as error:
        return Submission(str(file.path), problem=str(error))
