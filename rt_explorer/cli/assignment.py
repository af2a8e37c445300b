"""`rt-explorer assignment`: all that is handed out, and all that grades it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rt_explorer.cli import options
from rt_explorer.cli.convert import AdaptOption
from rt_explorer.cli.grade import RubricOption, ScenesArgument, open_assignment
from rt_explorer.scene.errors import SceneError

if TYPE_CHECKING:
    from rt_explorer.scene.scene import Scene

CONTENTS = {
    "scenes": "the scenes to hand out",
    "references": "the reference pictures",
    "rubric.toml": "points and deductions",
    "gradescope.zip": "the autograder to upload",
    "github-classroom": "files for the template repository",
}
WITH_VARIANTS = {
    "scenes": "the original scenes, which are not for the students",
    "students": "the scenes to hand out, in a folder for each student",
}


def assignment(
    context: typer.Context,
    scenes: ScenesArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="A new folder.")
    ] = Path("assignment"),
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="toml, json or a course. By default, each scene keeps its format."
        ),
    ] = None,
    adapt: AdaptOption = False,
    students: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A gradebook's export or a list of ids. Each gets a variant."
        ),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="A different seed gives different variants.")
    ] = 0,
    rubric: RubricOption = None,
    build: Annotated[
        str, typer.Option(metavar="COMMAND", help="How the autograders compile a student's code.")
    ] = "",
    size: options.SizeOption = None,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
) -> None:
    """Write an assignment's scenes, rubric and autograders.

    The autograders judge the pictures that are handed in. To have them run each student's
    tracer, end with its command, as in -- ./tracer {scene}
    """
    from rt_explorer.coaching.grading.assignments.variants import read_roster
    from rt_explorer.coaching.grading.assignments.writing import write_assignment
    from rt_explorer.formats import saving

    if adapt and not format:
        raise SceneError("--adapt needs a --format to adapt to")
    ids = read_roster(students) if students else []
    given = open_assignment(scenes, settings, conventions, size)
    own_rules = bool(conventions) or any(each.startswith("conventions") for each in settings or ())
    if adapt and format:
        for name, scene in given.scenes.items():
            for change in saving.obstacles(scene, format):
                if not (own_rules and change.path == "conventions"):
                    print(f"{name}: changed {change.path}: the format {change.problem}")

        def adapted(scene: "Scene") -> "Scene":
            nearest = saving.adapt(scene, format)
            return nearest.replace(conventions=scene.conventions) if own_rules else nearest

        given = given.changed(adapted)
    write_assignment(
        given,
        output,
        format=format,
        own_rules=own_rules,
        students=ids,
        seed=seed,
        rubric=rubric,
        build=build,
        command=context.obj,
    )
    for name, purpose in (CONTENTS | (WITH_VARIANTS if ids else {})).items():
        if (output / name).exists():
            print(f"{output / name}: {purpose}")
    print(f"To grade it: rt-explorer grade {output} DOWNLOAD.zip -o {output}-grades")
