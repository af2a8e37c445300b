"""Runs a student's program on one scene file, in a scratch folder, and finds its picture."""

import os
import re
import shutil
import signal
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from rt_explorer.coaching.given_pictures import PICTURE_ENDINGS, read_student_picture
from rt_explorer.coaching.pictures.student_picture import StudentPicture
from rt_explorer.coaching.testing.processes import MOST_PRINTED_BYTES, Stop, run_to_end
from rt_explorer.coaching.testing.scratch import (
    copy_all,
    layout,
    stays_in_scratch,
    visible_files,
    visible_folders,
    write_times,
)
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.scene import Scene

TIME_LIMIT = 20.0
OUTPUT_NAME = "picture.png"
# Matplotlib then opens no window, and Python leaves no __pycache__ in the student's folder.
ENVIRONMENT = {"MPLBACKEND": "agg", "PYTHONDONTWRITEBYTECODE": "1"}
QUOTED_LINES, QUOTED_WIDTH = 6, 200
# Bytes. Any other output that is larger is a log, and is not worth reading.
LARGEST_UNNAMED_PICTURE = 32 * 2**20
# A folder larger than this is not copied for every run.
MOST_COPIED_FILES, MOST_COPIED_BYTES = 1000, 50 * 2**20
SOURCE_FILE = re.compile(r"\.(py|m?js|ts|jl|rb|lua|sh|m|java|class|jar|c|cpp|h|hpp|rs|go|cs)")
CLASS_PATH = "-cp", "-classpath", "--class-path"
CRASHES = {
    "SIGSEGV": "a segmentation fault: a bad pointer or index, or a recursion that never ends",
    "SIGABRT": "an abort: a failed assertion, or an exception that nothing caught",
    "SIGFPE": "a division of whole numbers by zero",
    "0xC0000005": "an access violation: a bad pointer or index",
    "0xC00000FD": "a stack overflow: a recursion that never ends",
    "0xC0000094": "a division of whole numbers by zero",
}
# Windows reports a crash as an exit status from this one up.
WINDOWS_ERRORS = 0xC0000000


@dataclass(frozen=True, eq=False)
class Outcome:
    """What came of one run."""

    picture: StudentPicture | None
    """None if there is none that can be read."""
    problem: str = ""
    """What went wrong, in a sentence. A program that crashes may still leave a picture."""
    printed: str = ""
    """The last lines that it printed."""
    seconds: float = 0.0
    timed_out: bool = False

    @property
    def report(self) -> str:
        """The problem, and the last lines printed."""
        if not (self.problem and self.printed):
            return self.problem
        quoted = [f"  | {line}" for line in self.printed.splitlines()]
        return "\n".join([f"{self.problem} Its last output was:", *quoted])


@dataclass(frozen=True)
class Program:
    """A command, in which {scene}, {output}, {width}, {height} and {depth} are filled in. With no
    {scene} and no `scene_as`, the scene's name is added at the end."""

    command: Sequence[str]
    time_limit: float = TIME_LIMIT
    scene_as: str | None = None
    """The path, from the scratch folder, of the scene for a program that always reads one file."""
    home: Path = field(default_factory=Path.cwd)
    """The folder in which the command was typed."""
    copies_home: bool = False
    """Whether it runs in a copy of `home`, as `make run` must, and not in an empty folder."""

    def __post_init__(self) -> None:
        if not self.command:
            raise SceneError("give the command that runs your tracer, as in -- ./tracer")
        if {"-encodedCommand", "-inputFormat"} <= set(self.command):
            raise SceneError(
                'PowerShell replaced a word in braces; put it in quotes, like "{scene}"'
            )
        if not self.time_limit > 0:
            raise SceneError(f"the time limit must be above 0 seconds, not {self.time_limit:g}")
        if self.scene_as is not None and not stays_in_scratch(self.scene_as):
            raise SceneError(f'"{self.scene_as}" should be a short relative path, like scene.test')
        self._executable()
        self._refuse_missing_script()

    def run(self, file: Path, scene: Scene, cancel: threading.Event | None = None) -> Outcome:
        """Runs it on a copy of `file`, from which `scene` was loaded, and of the files it names."""
        with TemporaryDirectory(prefix="rt-explorer-", ignore_cleanup_errors=True) as name:
            scratch = Path(name).resolve()
            logs = scratch / "stdout", scratch / "stderr"
            # The depth keeps "../../picture.png" inside the scratch folder too.
            folder, scene_name = self._furnish(scratch / "a" / "b", file, scene)
            before = write_times(scratch / "a")

            def written() -> list[Path]:
                """New files; those named like a picture first, and then the newest."""
                new = dict(write_times(scratch / "a").items() - before.items())
                return sorted(new, key=lambda path: (not _is_picture(path), -new[path]))

            start = time.perf_counter()
            try:
                ending = run_to_end(
                    self._words(folder, scene_name, scene),
                    folder,
                    logs,
                    ENVIRONMENT,
                    self.time_limit,
                    lambda: any(_is_picture(each) and each.stat().st_size for each in written()),
                    cancel,
                )
            except OSError as error:
                return Outcome(None, f"Your program could not be started: {error.strerror}.")
            seconds = time.perf_counter() - start
            picture, unreadable = _find_picture([*written(), logs[0]], scene)
            problem = self._ending_in_words(ending)
            if picture is None and not problem:
                problem = unreadable or "Your program ended normally, but it wrote no picture."
            printed = _last_lines(logs[1]) or ("" if picture is not None else _last_lines(logs[0]))
            return Outcome(picture, problem, printed, seconds, ending == "timeout")

    def own_files(self) -> list[Path]:
        """The files whose change may change the picture. If the command starts an interpreter,
        those are the scripts that it names and any source files in `home`."""
        with suppress(SceneError):  # A compiler deletes the old program first.
            executable = Path(self._executable())
            files = [executable, *self.scripts().values()]
            if len(files) > 1 or not executable.is_relative_to(self.home):
                near = islice(visible_files(self.home), MOST_COPIED_FILES)
                files += [each for each in near if SOURCE_FILE.fullmatch(each.suffix)]
            return files
        return []

    def can_copy_home(self, share: float = 1) -> bool:
        """Whether it is within this share of the limits."""
        size = 0
        for count, path in enumerate(visible_files(self.home), start=1):
            size += path.stat().st_size
            if count > share * MOST_COPIED_FILES or size > share * MOST_COPIED_BYTES:
                return False
        return True

    def _executable(self) -> str:
        word = str(Path(self.command[0]).expanduser())
        has_folder = Path(word).name != self.command[0]
        found = None if has_folder else shutil.which(word)
        if found := found or shutil.which(self.home / word):
            return str(Path(found).absolute())
        if (self.home / word).is_file():
            advice = "name its interpreter first, as in python tracer.py"
            raise SceneError(f"is not an executable program; {advice}", word)
        advice = "; leave out the quotes around the command" if " " in word else ""
        raise SceneError(f"no such program{advice}", self.command[0])

    def _refuse_missing_script(self) -> None:
        """As in `python tracr.py`. A bare name after a program of one's own may be anything."""
        interpreter, script, *_ = *self.command, ""
        is_script = re.fullmatch(rf"\w[\w./\\-]*{SOURCE_FILE.pattern}", script)
        if is_script and Path(interpreter).name == interpreter and 1 not in self.scripts():
            raise SceneError("no such file", script)

    def scripts(self) -> dict[int, Path]:
        """The words that name code for an interpreter, by their place. Other names of files are
        left relative, so that what is written to them lands in the scratch folder."""
        is_installed = Path(self.command[0]).name == self.command[0]
        found = {}
        for index, (before, word) in enumerate(pairwise(self.command), start=1):
            is_first = index == 1 and is_installed and not _is_picture(Path(word))
            is_code = is_first or before in CLASS_PATH or SOURCE_FILE.fullmatch(Path(word).suffix)
            if is_code and os.path.exists(self.home / word):  # noqa: PTH110 (Path's may raise)
                found[index] = self.home / word
        return found

    def _words(self, folder: Path, scene_name: str, scene: Scene) -> list[str]:
        words = [self._executable(), *self.command[1:]]
        for index, path in self.scripts().items():
            copy = folder / path.relative_to(self.home) if path.is_relative_to(self.home) else path
            words[index] = str(copy if self.copies_home and copy.exists() else path)
        if self.scene_as is None and not any("{scene}" in word for word in words):
            words.append("{scene}")
        values = {"scene": scene_name, "output": OUTPUT_NAME, "depth": scene.max_depth}
        for name, value in {**values, "width": scene.width, "height": scene.height}.items():
            words = [word.replace(f"{{{name}}}", str(value)) for word in words]
        return words

    def _furnish(self, root: Path, file: Path, scene: Scene) -> tuple[Path, str]:
        """The folder to run in, and the scene's name from there."""
        folder, copies = layout(file, scene, root)
        if self.copies_home:
            for each in visible_files(self.home):
                copies.setdefault(folder / each.relative_to(self.home), each)
            for inner in visible_folders(self.home):
                (folder / inner.relative_to(self.home)).mkdir(parents=True, exist_ok=True)
        name = self.scene_as or file.name
        folder.mkdir(parents=True, exist_ok=True)
        copy_all(copies | {folder / name: file})
        return folder, name

    def _ending_in_words(self, ending: int | Stop) -> str:
        match ending:
            case 0:
                return ""
            case "timeout":
                return (
                    f"Your program was still running after {self.time_limit:g} s, so it was "
                    "stopped."
                )
            case "flood":
                return (
                    f"Your program printed over {MOST_PRINTED_BYTES >> 20} MB, so it was stopped."
                )
            case "idle":
                return "Your program wrote a picture but did not exit, so it was stopped."
            case "cancelled":
                return "The run was cancelled."
        if 0 < ending < WINDOWS_ERRORS:
            return f"Your program ended with the exit status {ending}."
        signals = {-each.value: each.name for each in signal.Signals}
        code = signals.get(ending, f"0x{ending:X}")
        return f"Your program crashed with {CRASHES.get(code, code)}."


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_ENDINGS


def _find_picture(candidates: list[Path], scene: Scene) -> tuple[StudentPicture | None, str]:
    """The first picture of the scene's size, or else the first; or why none could be read."""
    first, unreadable = None, ""
    for path in candidates:
        try:
            if not _is_picture(path) and path.stat().st_size > LARGEST_UNNAMED_PICTURE:
                continue
            picture = read_student_picture(path)
        except SceneError as error:
            if _is_picture(path) and not unreadable:
                reason = str(error).rpartition(f"{path}: ")[2]
                unreadable = f"Your program wrote {path.name}, but it cannot be read: {reason}."
            continue
        if (picture.width, picture.height) == (scene.width, scene.height):
            return picture, ""
        first = picture if first is None else first
    return first, unreadable


def _last_lines(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(log.stat().st_size - 4 * QUOTED_LINES * QUOTED_WIDTH, 0))
        text = re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", file.read().decode(errors="replace"))
    lines = [line.expandtabs(4).rstrip() for line in text.splitlines() if line.strip()]
    shown = (line[:QUOTED_WIDTH] for line in lines[-QUOTED_LINES:])
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in shown)
