"""A whole test of a tracer: the first checks, the ladder, the homework, and then the shrinker."""

import os
import shlex
import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rt_explorer.coaching.stages import stage_named
from rt_explorer.coaching.testing.checklist.basics import basics
from rt_explorer.coaching.testing.checklist.checks import HOMEWORK, OUTPUT, Check
from rt_explorer.coaching.testing.checklist.climbing import chosen_rungs, climb
from rt_explorer.coaching.testing.checklist.homework import check_homework
from rt_explorer.coaching.testing.comparison import Tolerance
from rt_explorer.coaching.testing.function import Function
from rt_explorer.coaching.testing.report import Report, Smallest
from rt_explorer.coaching.testing.runner import TIME_LIMIT, Program
from rt_explorer.coaching.testing.scratch import layout
from rt_explorer.coaching.testing.shrinking.shrinker import FEW_SHAPES, Shrunk, shrink, unshrunk
from rt_explorer.coaching.testing.trials import SceneFile, Setup
from rt_explorer.files import FilePath
from rt_explorer.formats.conventions_file import load_conventions
from rt_explorer.formats.loading import SceneLike, as_scene, scene_file
from rt_explorer.formats.reading import read_text
from rt_explorer.formats.saving import FORMATS, WRITABLE_SUFFIXES, adapt, format_for
from rt_explorer.formats.toml.reader import is_plain_json
from rt_explorer.progress import progress_bar
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.scene import Scene

Tracer = Callable[[Any], Any] | str | Sequence[FilePath]

# Unless a time limit is given, a rung may take so many times as long as the first checks did, and
# at least so many seconds.
PATIENCE, LEAST_PATIENCE = 100, 5
# So many failed checks are shrunk, at most, in search of a scene with few shapes.
MOST_SHRUNK = 3
# Seconds. In shrinking a scene that hangs, it waits this long, or 10 times the slowest good run.
SHORTEST_HANG = 0.5


def test(
    tracer: Tracer,
    scene: SceneLike | None = None,
    *,
    format: str | None = None,
    upto: str | None = None,
    skip: Collection[str] = (),
    conventions: FilePath | Conventions | None = None,
    time_limit: float | None = None,
    scene_as: str | None = None,
    progress: Callable[[float], None] | None = None,
    cancel: threading.Event | None = None,
) -> Report:
    """Run your tracer on many tiny scenes, and find the smallest scene that it gets wrong.

    Args:
        tracer: A command, such as "./tracer {scene}", or a function that returns a picture. The
            function is given a `Scene`. If you name a `format`, it is given a file name instead.
        scene: Your homework, which is checked too.
        format: The scene format that your tracer reads, as for `save`. By default, a command gets
            the format of `scene`, or else "cse167".
        upto: The last of the `STAGES` that your tracer has.
        skip: The names of checks to leave out.
        conventions: The rules to judge by, if they are not those of the format's course.
        time_limit: How many seconds one run of a command may take. By default it is 5 to 20,
            depending on how fast your tracer starts.
        scene_as: The path to put each scene at, if your program always reads the same file.
        progress: As for `render`.
        cancel: As for `render`.

    Returns:
        A report that you can print, or `save` as HTML. `passed` is true if all of its `checks`
        pass. `smallest` is None, or it has the smallest failing `scene` and that scene's `text`.
    """
    if callable(tracer):
        runner: Program | Function = Function(tracer, takes_file=format is not None)
    else:
        runner = Program(
            command_words(tracer), TIME_LIMIT if time_limit is None else time_limit, scene_as
        )
    stage = None if upto is None else stage_named(upto)
    rungs = chosen_rungs(stage, [skip] if isinstance(skip, str) else skip)
    rules = None if conventions is None else load_conventions(conventions)
    homework = None if scene is None else as_scene(scene)
    path = None if scene is None or isinstance(scene, Scene) else scene_file(scene)
    format = _format(format, runner, homework, path)
    if homework and format in ("toml", "json"):
        rules = rules or homework.conventions

    with ExitStack() as stack:
        show = progress or stack.enter_context(progress_bar())
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="rt-explorer-")))
        setup = Setup(runner, format, folder, rules, cancel=cancel or threading.Event())
        setup = _with_course_settings(setup, stage)
        file = homework and _homework_file(setup, homework, path)

        checks, setup = basics(setup)
        blocks, simplest = checks[-1].blocks, max(each.seconds for each in checks)
        hurried = setup if time_limit else setup.hurried(max(LEAST_PATIENCE, PATIENCE * simplest))
        climbed, notes = climb(hurried, rungs, blocks, homework, lambda done: show(0.6 * done))
        checks += climbed
        if file:
            own = check_homework(path.name if path else "your scene", setup, file, blocks)
            if isinstance(own, Check):
                checks.append(own)
            else:
                notes.append(own)
        notes += dict.fromkeys(note for each in checks for note in each.notes)
        smallest = _smallest(checks, bool(blocks), lambda done: show(0.7 + 0.3 * done))
        return Report(format, tuple(replace(it, trial=None) for it in checks), (*notes,), smallest)


test.__test__ = False  # type: ignore[attr-defined]  # Or pytest would take it for one of its own.


def command_words(command: str | Sequence[FilePath]) -> list[str]:
    """No shell is involved, but quotes keep a name with spaces together."""
    if isinstance(command, os.PathLike):
        return [os.fspath(command)]
    if not isinstance(command, str | list | tuple):
        raise SceneError(f"a tracer is a command or a function, not {command!r:.60}")
    if not isinstance(command, str):
        return [str(word) for word in command]
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""  # Windows' paths have \
    try:
        return list(words)
    except ValueError:
        raise SceneError("the command has a quotation mark that is not closed") from None


def _format(
    asked: str | None, runner: Program | Function, homework: Scene | None, path: Path | None
) -> str:
    if asked is not None:
        if str(asked).lower() not in FORMATS:
            raise SceneError(unknown("format", asked, FORMATS))
        return asked.lower()
    if homework and path and (own := _format_of(homework, path)):
        return own
    if isinstance(runner, Function):
        return "toml"
    if path:
        advice = f"name one that your tracer reads with --format: {', '.join(FORMATS)}"
        raise SceneError(f"we cannot write scenes in this file's format; {advice}", str(path))
    return (
        homework.conventions.name if homework and homework.conventions.name in FORMATS else "cse167"
    )


def _format_of(scene: Scene, path: Path) -> str | None:
    """The format of the file that the scene was loaded from, if we can write it."""
    if path.suffix.lower() not in WRITABLE_SUFFIXES:
        return None
    is_plain = path.suffix.lower() == ".json" and is_plain_json(read_text(path))
    return "json" if is_plain else format_for(scene, path)


def _with_course_settings(setup: Setup, stage: str | None) -> Setup:
    """A size or a depth that the file cannot hold is the course's, unless the tracer is told it."""
    course, tracer = setup.course, setup.tracer

    def is_told(placeholder: str) -> bool:
        if isinstance(tracer, Function):
            return not tracer.takes_file
        return any(placeholder in word for word in tracer.command)

    tolerance = Tolerance(stage=stage, knows_depth=course.depth is None or is_told("{depth}"))
    return replace(setup, tolerance=tolerance, size=None if is_told("{width}") else course.size)


def _homework_file(setup: Setup, scene: Scene, path: Path | None) -> SceneFile:
    if path and _format_of(scene, path) == setup.format:
        judged = scene.replace(conventions=setup.conventions or scene.conventions)
        return SceneFile(path, read_text(path), judged, scene)
    return setup.write(adapt(scene, setup.format))


def _smallest(
    checks: list[Check], basics_fail: bool, progress: Callable[[float], None]
) -> Smallest | None:
    """The homework's fault comes first, since the first failed rung may not affect it."""
    failed = [(each, each.trial) for each in checks if each.trial]
    failed.sort(key=lambda each: basics_fail or each[0].stage != HOMEWORK)
    slowest = max(each.seconds for each in checks)
    found: list[tuple[str, Shrunk]] = []
    for check, trial in failed[:MOST_SHRUNK]:
        if check.stage == OUTPUT:  # It is one sphere already.
            found.append((check.name, unshrunk(trial)))
        else:
            found.append((check.name, shrink(trial, max(SHORTEST_HANG, 10 * slowest), progress)))
        if _shape_count(found[-1]) <= FEW_SHAPES:
            break
    return _kept(*min(found, key=_shape_count)) if found else None


def _shape_count(found: tuple[str, Shrunk]) -> int:
    return found[1].trial.file.scene.objects.shape_count


def _kept(check: str, shrunk: Shrunk) -> Smallest:
    """With all that it needs read from the scratch folder, which is about to go."""
    trial, wrong = shrunk.trial, None
    file, found = trial.file, trial.comparison
    folder, copies = layout(file.path, file.scene, Path())
    name = (folder if copies else Path()) / f"smallest{file.path.suffix}"
    companions = {target.as_posix(): source.read_bytes() for target, source in copies.items()}
    if found:
        wrong = found.wrong.repeat(found.stride, 0).repeat(found.stride, 1)
        wrong = wrong[: file.scene.height, : file.scene.width]
    return Smallest(
        check=check,
        scene=file.scene,
        name=name.as_posix(),
        text=file.text,
        companions=companions,
        detail=trial.detail,
        picture=trial.picture,
        wrong=wrong,
        pixel=shrunk.pixel,
        passes=shrunk.passes,
    )
