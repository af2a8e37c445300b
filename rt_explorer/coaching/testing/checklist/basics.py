"""The first checks: that the tracer runs, and writes its picture the right way round.

A fault here would fail every other check. So where we can name it, we report it and then undo it.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations

import numpy as np

from rt_explorer.coaching.pixels import Bytes
from rt_explorer.coaching.testing.checklist import ladder
from rt_explorer.coaching.testing.checklist.checks import OUTPUT, Check, checked, waiting
from rt_explorer.coaching.testing.checklist.rungs import SIDE
from rt_explorer.coaching.testing.comparison import AVERAGED, EXACT, SHIFTED
from rt_explorer.coaching.testing.courses import restated
from rt_explorer.coaching.testing.runner import Program
from rt_explorer.coaching.testing.trials import SceneFile, Setup, Trial
from rt_explorer.scene.conventions import PRESETS
from rt_explorer.scene.scene import Scene

FULL_SIZE = 640, 480
# As a share of the largest folder that is ever copied.
SMALL_FOLDER = 0.1
# A pixel whose center is inside an outline is at least half covered, less some noise.
AVERAGED_LEVELS = 170
FLIPS = {
    "Your picture is upside down. Write the top row first.": (0,),
    "Your picture is mirrored from left to right.": (1,),
    "Your picture is both upside down and mirrored from left to right.": (0, 1),
}
FIXED_PATH = "If it always reads the same file, give that file's path with --scene-as."
Step = tuple[Check, Setup]


def basics(setup: Setup) -> tuple[list[Check], Setup]:
    """The checks, and the setup that suits the tracer."""
    steps: dict[str, Callable[[str, Setup], Step]] = {
        "picture": _picture,
        "picture size": _picture_size,
        "sphere": _sphere,
        "orientation": partial(_corrected, ladder.ORIENTATION, _flips),
        "gray": partial(_corrected, ladder.GRAY, lambda _: iter(())),
        "color order": partial(_corrected, ladder.COLORED, _channel_orders),
        "pixel centers": _pixel_centers,
    }
    checks: list[Check] = []
    setup = _reaching(setup, SHIFTED)
    for name, step in steps.items():
        if checks and checks[-1].blocks:
            checks.append(waiting(name, checks[-1].blocks, OUTPUT))
        else:
            check, setup = step(name, setup)
            checks.append(check)
    return checks, setup


def written(setup: Setup, scene: Scene) -> SceneFile:
    """One of the ladder's scenes, under the course's rules, at a size that the tracer draws."""
    course = setup.course
    width, height = setup.size or (scene.width, scene.height)
    scene = scene.replace(
        conventions=setup.conventions or PRESETS.get(setup.format, scene.conventions),
        camera=scene.camera.replace(measured_in=course.measured_in),
        width=width,
        height=width if course.is_square and not setup.size else height,
        max_depth=scene.max_depth if setup.tolerance.knows_depth else course.depth,
    )
    return setup.write(restated(scene, setup.format))


def _try(setup: Setup, scene: Scene = ladder.SPHERE) -> Trial:
    return setup.run(written(setup, scene))


def _reaching(setup: Setup, reach: float) -> Setup:
    return replace(setup, tolerance=replace(setup.tolerance, reach=reach))


def _undone(name: str, message: str, trial: Trial) -> Check:
    return Check(name, "fail", message, OUTPUT, trial=trial)


def _picture(name: str, setup: Setup) -> Step:
    usual, *others = _ways_to_run(setup)
    trial = first = _try(usual)
    for other in others:
        if trial.outcome.picture or trial.outcome.timed_out:
            break
        trial = _try(other)
    if (picture := trial.outcome.picture) is None or trial.outcome.timed_out:
        check = checked(name, first, OUTPUT)
        if first.outcome.timed_out:
            check = replace(
                check, detail=f"{check.detail}\nIf it is only slow, raise --time-limit."
            )
        elif _may_read_another_file(first):
            check = replace(check, detail=f"{check.detail}\n{FIXED_PATH}")
        return check, setup
    faults = [each for each in picture.faults if each.id not in setup.reported_faults]
    problems = [each.message for each in faults]
    if trial.setup.size != setup.size:
        sizes = f"{FULL_SIZE[0]} × {FULL_SIZE[1]}, but not at {SIDE} × {SIDE}"
        problems.append(f"You get a picture at {sizes}. {first.detail}")
    reported = setup.reported_faults | {each.id for each in faults}
    setup = replace(trial.setup, reported_faults=reported)
    if problems:
        return _undone(name, " ".join(problems), trial if faults else first), setup
    return Check(name, "pass", stage=OUTPUT), setup


def _may_read_another_file(trial: Trial) -> bool:
    """A program that does not even parse has not looked for any."""
    program, printed = trial.setup.tracer, trial.outcome.printed
    return isinstance(program, Program) and not program.scene_as and "SyntaxError" not in printed


def _ways_to_run(setup: Setup) -> list[Setup]:
    """A program may need the files around it, or only work at the homework's size."""
    ways = [setup]
    if isinstance(program := setup.tracer, Program) and program.can_copy_home():
        ways.append(replace(setup, tracer=replace(program, copies_home=True)))
        if program.scripts() and program.can_copy_home(SMALL_FOLDER):
            del ways[0]  # Many scripts write beside themselves, over the student's own picture.
    return [*ways, *([] if setup.size else [replace(ways[0], size=FULL_SIZE)])]


def _picture_size(name: str, setup: Setup) -> Step:
    trial = _try(setup)
    if trial.symptom != "size" or (picture := trial.outcome.picture) is None:
        return Check(name, "pass", stage=OUTPUT), setup
    fixed = replace(setup, size=(picture.width, picture.height))
    if _try(fixed).symptom == "size":
        return checked(name, trial, OUTPUT), setup
    if setup.course.size and setup.size:  # The file does not say, so any size is right.
        return Check(name, "pass", stage=OUTPUT), fixed
    return _undone(name, f"{trial.detail} Take the size from the scene.", trial), fixed


def _sphere(name: str, setup: Setup) -> Step:
    check = checked(name, trial := _try(setup), OUTPUT)
    if not trial.passed and trial.picture is not None and trial.picture.std(axis=(0, 1)).any():
        other = _try(setup, ladder.ORIENTATION).picture
        if other is not None and np.array_equal(other, trial.picture):
            check = replace(check, detail=f"Your picture is the same for any scene. {FIXED_PATH}")
    return check, setup


Corrections = Iterator[tuple[str, Callable[[Bytes], Bytes]]]


def _flips(setup: Setup) -> Corrections:
    yield from ((message, partial(np.flip, axis=axes)) for message, axes in FLIPS.items())


def _channel_orders(setup: Setup) -> Corrections:
    for order in permutations(range(3)):
        names = ", ".join(("red", "green", "blue")[each] for each in np.argsort(order))
        message = f"Your picture's channels are in the order {names}, not red, green, blue."
        yield message, partial(np.take, indices=order, axis=2)


def _corrected(
    scene: Scene, corrections: Callable[[Setup], Corrections], name: str, setup: Setup
) -> Step:
    trial = _try(setup, scene)
    if not trial.passed:
        for message, correction in corrections(setup):
            mended = replace(setup, corrections=(*setup.corrections, correction))
            if mended.judge(trial.file, trial.outcome).passed:
                return _undone(name, message, trial), mended
    return checked(name, trial, OUTPUT), setup


def _pixel_centers(name: str, setup: Setup) -> Step:
    trial = _try(exact := _reaching(setup, EXACT))
    if trial.passed:
        return checked(name, trial, OUTPUT), exact
    blurred = replace(exact, tolerance=replace(exact.tolerance, levels=AVERAGED_LEVELS))
    if blurred.judge(trial.file, trial.outcome).passed:
        note = "Your tracer smooths its edges, so they were compared less strictly."
        return Check(name, "pass", stage=OUTPUT, notes=(note,)), _reaching(setup, AVERAGED)
    place = "center, at (x + ½, y + ½)"
    if trial.file.scene.conventions.pixel_position == "corner":
        place = "corner, at (x, y)"
    message = (
        f"Your outlines are off by up to a pixel. An eye ray goes through its pixel's {place}."
    )
    return _undone(name, message, trial), setup
