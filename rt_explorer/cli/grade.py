"""`rt-explorer grade`: every student's picture of every scene."""

import os
import signal
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rt_explorer.cli import options
from rt_explorer.cli.opening import open_scene
from rt_explorer.cli.terminal import complain, load_tracer, printable

if TYPE_CHECKING:
    from rt_explorer.coaching.grading.intake.scenes import Assignment

# Each holds its own copy of the tracer, and draws on several threads.
MOST_WORKERS = 8
INTERRUPTED = 130

ScenesArgument = Annotated[
    list[Path],
    typer.Argument(metavar="SCENES", help="A folder of scenes, or the scenes themselves."),
]
ReferencesOption = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Your own pictures, to use as the reference pictures."),
]
RubricOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Points and deductions, as in rubric.toml.")
]


def grade(
    scenes: ScenesArgument,
    students: Annotated[
        Path,
        typer.Argument(
            metavar="STUDENTS",
            help="A download from Canvas, Moodle or Blackboard, or a folder for each student "
            "inside one folder; zipped or not.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where the reports go.")
    ] = Path("grades"),
    references: ReferencesOption = None,
    rubric: RubricOption = None,
    max_pixels: options.MaxPixelsOption = None,
    levels: options.LevelsOption = 2,
    mask: options.MaskOption = None,
    upto: options.StageOption = None,
    size: options.SizeOption = None,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
    workers: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="How many processes to use. By default, one for each processor, up to 8.",
        ),
    ] = None,
) -> None:
    """Grade a class's pictures, and write feedback for each student.

    Run it again to resume after an interruption, to take in late pictures, or after you have
    edited the rubric or the overrides.
    """
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    from rt_explorer.coaching.grading.run import grade as grade_class
    from rt_explorer.rendering.threads import thread_count

    assignment = open_assignment(scenes, settings, conventions, size)
    count = workers or min(thread_count(None), MOST_WORKERS)
    with ProcessPoolExecutor(count, get_context("spawn"), _start_worker) as pool:
        try:
            grades = grade_class(
                assignment,
                students,
                output,
                references=references,
                rubric=rubric,
                max_pixels=max_pixels,
                levels=levels,
                mask=mask,
                upto=upto,
                executor=pool if count > 1 else None,
            )
        except (KeyboardInterrupt, BrokenExecutor) as error:
            # The pool would wait for the judgments under way, which nobody will keep.
            pool.shutdown(wait=False, cancel_futures=True)
            for worker in active_children():
                worker.terminate()
            why = "A worker died" if isinstance(error, BrokenExecutor) else "Stopped"
            complain(f"{why}. Run the same command again to continue.")
            raise typer.Exit(INTERRUPTED) from None
    print(printable(grades))


def open_assignment(
    scenes: list[Path], settings: list[str] | None, conventions: str | None, size: str | None
) -> "Assignment":
    """The scenes, with the changes that the options ask for."""
    from rt_explorer.coaching.grading.intake.scenes import read_scenes

    found = read_scenes(scenes).changed(lambda s: open_scene(s, settings, conventions, size=size))
    load_tracer(*found.scenes.values())
    return found


def _start_worker() -> None:
    """It leaves Ctrl+C to the command, and ends when the command does, even by being killed."""
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
