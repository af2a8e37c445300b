"""The check of the student's own scene, as large as the tracer can draw it in a moment."""

import re
from dataclasses import replace

from rt_explorer.coaching.testing.checklist.checks import HOMEWORK, Check, checked, waiting
from rt_explorer.coaching.testing.comparison import EXACT, has_noise
from rt_explorer.coaching.testing.trials import SceneFile, Setup, Trial

WIDTHS = 20, 40, 80, 160, 320
# A fault is shrunk at this width, unless it needs more or the tracer is too slow for it.
CLEAR_WIDTH = 80
# No larger picture is asked for that would take longer than this.
SECONDS = 1.5
TINY_WIDTH = 4
# Homework is judged as a grader would, on the picture alone. CSE 167's allows 1,000 pixels.
GRADERS_SHARE = 1000 / (640 * 480)


def check_homework(
    name: str, setup: Setup, file: SceneFile, blocks: tuple[str, ...]
) -> Check | str:
    """The check, or a note that says why there can be none."""
    if {"picture", "picture size"} & set(blocks):
        return waiting(name, blocks, HOMEWORK)
    if has_noise(file.scene):
        return f"{name} was not checked, because its picture depends on random numbers."
    is_half_built = setup.tolerance.stage is not None
    graded = replace(setup.tolerance, forgives_choices=is_half_built, stray_share=GRADERS_SHARE)
    setup = replace(setup, tolerance=graded)
    trial = _largest_trial(setup, file)
    if trial.outcome.timed_out and _is_only_slow(trial):
        return f"{name} was not checked, because it took too long. Raise --time-limit."
    check = checked(name, trial, HOMEWORK)
    if trial.passed and (setup.corrections or setup.tolerance.reach > 1):
        plain = replace(setup, corrections=(), tolerance=replace(setup.tolerance, reach=EXACT))
        if not plain.judge(trial.file, trial.outcome).passed:
            return Check(
                name,
                "fail",
                "The picture is right, apart from the failures listed under Output.",
                HOMEWORK,
            )
    return check


def _largest_trial(setup: Setup, file: SceneFile) -> Trial:
    """Each is twice as wide as the last, until one fails or the next would take too long."""
    if setup.size:
        return setup.run(_resized(setup, file, *setup.size))
    first, *others = *(it for it in WIDTHS if 1.5 * it <= file.scene.width), file.scene.width
    trial, before = setup.run(_resized(setup, file, first)), None
    for width in others:
        seconds, drawn = trial.outcome.seconds, trial.file.scene.width
        # Part of the time goes on starting and on reading the file, and does not grow.
        drawing = seconds / 4 if before is None else min(seconds, 4 / 3 * (seconds - before))
        if seconds + ((width / drawn) ** 2 - 1) * drawing > SECONDS:
            break
        if trial.outcome.timed_out or (not trial.passed and drawn >= CLEAR_WIDTH):
            break
        larger = setup.run(_resized(setup, file, width))
        if larger.outcome.timed_out and larger.outcome.seconds < 10 * SECONDS:
            break  # The limit is too short to tell a busy computer from an endless loop.
        trial, before = larger, seconds
    return trial


def _is_only_slow(trial: Trial) -> bool:
    """Whether a run that was ended might have finished, judging by one of a few pixels."""
    setup, file = trial.setup, trial.file
    if setup.size or file.scene.width >= WIDTHS[1]:  # That one followed a quick run.
        return bool(setup.size)
    tiny = setup.run(_resized(setup, file, TINY_WIDTH)).outcome
    expected = tiny.seconds * (file.scene.width / TINY_WIDTH) ** 2
    return not tiny.timed_out and 2 * expected > trial.outcome.seconds


def _resized(setup: Setup, file: SceneFile, width: int, height: int | None = None) -> SceneFile:
    """With the student's own text wherever possible, since the fault may be in the parser."""
    scene = file.scene
    height = height or max(round(scene.height * width / scene.width), 2)
    if (width, height) == (scene.width, scene.height):
        return file
    scene = scene.replace(width=width, height=height)
    resized = replace(file, scene=scene, source=file.source.replace(width=width, height=height))
    if setup.course.size:
        return resized
    if word := setup.course.size_line:
        line = re.compile(rf"^([ \t]*{word}[ \t]+)\S+[ \t]+\S+", re.MULTILINE | re.IGNORECASE)
        text, count = line.subn(rf"\g<1>{width} {height}", file.text)
        if count:
            return setup.rewrite(resized, text, is_known=True)
    return setup.write(resized.source)
