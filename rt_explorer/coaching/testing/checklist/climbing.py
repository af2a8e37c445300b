"""Runs the ladder's rungs side by side, each as soon as those that it needs have passed."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

from rt_explorer.coaching.edits import each_shape, scaled, with_steps
from rt_explorer.coaching.stages import STAGES
from rt_explorer.coaching.testing.checklist.basics import written
from rt_explorer.coaching.testing.checklist.checks import Check, checked, waiting
from rt_explorer.coaching.testing.checklist.ladder import ladder
from rt_explorer.coaching.testing.checklist.rungs import Rung
from rt_explorer.coaching.testing.comparison import compare
from rt_explorer.coaching.testing.runner import Program
from rt_explorer.coaching.testing.trials import SceneFile, Setup, Trial
from rt_explorer.rendering.threads import thread_count
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.scene import Scene

MOST_AT_ONCE = 8


def chosen_rungs(upto: str | None, skip: Collection[str]) -> dict[Rung, str]:
    """Each rung and its stage, without those that are skipped or that need one that is."""
    stages = {rung: stage for stage, rungs in ladder().items() for rung in rungs}
    names = {rung.name.lower(): rung.name for rung in stages}
    for name in skip:
        if name.lower() not in names:
            raise SceneError(unknown("check", name, names.values()))
    skipped = {names[name.lower()] for name in skip}
    for rung, stage in stages.items():
        is_later = upto is not None and STAGES.index(stage) > STAGES.index(upto)
        if is_later or skipped.intersection(rung.needs):
            skipped.add(rung.name)
    return {rung: stage for rung, stage in stages.items() if rung.name not in skipped}


def climb(
    setup: Setup,
    rungs: dict[Rung, str],
    blocks: tuple[str, ...],
    homework: Scene | None,
    progress: Callable[[float], None],
) -> tuple[list[Check], list[str]]:
    """The checks, which all wait for `blocks`; and notes on those that were left out."""
    checks: dict[str, Check] = {}
    blocked: dict[str, tuple[str, ...]] = {}
    unbuilt: set[str] = set()

    def step(rung: Rung) -> Check | None:
        waits = dict.fromkeys([*blocks, *(each for need in rung.needs for each in blocked[need])])
        blocked[rung.name] = tuple(waits)
        if unbuilt.intersection(rung.needs):
            unbuilt.add(rung.name)
            return None
        if (file := _said(setup, rung)) is None:
            return None
        if waits:
            return waiting(rung.name, tuple(waits), rungs[rung])
        # A fault in a later stage, such as shadows, belongs to that stage's rungs.
        trial = replace(setup, tolerance=replace(setup.tolerance, stage=rungs[rung])).run(file)
        is_optional = rung.name in setup.course.optional and not (
            homework and rung.feature(homework)
        )
        if is_optional and not trial.passed and _is_unbuilt(trial):
            unbuilt.add(rung.name)
            return None
        return checked(rung.name, trial, rungs[rung])

    left = list(rungs)
    with _mapping(setup) as run_all:
        while ready := [rung for rung in left if blocked.keys() >= set(rung.needs)]:
            for rung, check in zip(ready, run_all(step, ready), strict=True):
                if check:
                    checks[rung.name], blocked[rung.name] = check, check.blocks
                left.remove(rung)
                progress(1 - len(left) / len(rungs))
    ordered = [checks[rung.name] for rung in rungs if rung.name in checks]
    left_out = (name for name in setup.course.optional if name in unbuilt)
    return ordered, [
        f'Your tracer does not have "{it}". That is optional in your course.' for it in left_out
    ]


@contextmanager
def _mapping(setup: Setup) -> Iterator[Callable[..., Iterator[Check | None]]]:
    """Programs run side by side. A function may keep its state in globals, so it does not."""
    if not isinstance(setup.tracer, Program):
        yield map
        return
    pool = ThreadPoolExecutor(min(thread_count(None), MOST_AT_ONCE))
    try:
        yield pool.map
    except BaseException:
        setup.cancel.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _said(setup: Setup, rung: Rung) -> SceneFile | None:
    """Its file, unless the format cannot say what the rung is about."""
    if setup.size and rung.scene.width != rung.scene.height:
        return None
    try:
        file = written(setup, rung.scene)
    except SceneError:
        return None
    return file if rung.feature(file.scene) else None


def _is_unbuilt(trial: Trial) -> bool:
    """Whether the tracer refuses the feature or ignores it, as against getting it wrong."""
    if trial.picture is None:
        return True
    scene, flat = (
        trial.file.scene,
        each_shape(lambda it, steps: with_steps(it, steps, smooth=False)),
    )
    without = scene.replace(objects=[]), scaled(0, "transmit")(scene), flat(scene)
    return any(compare(each, trial.picture, trial.setup.tolerance).passed for each in without)
