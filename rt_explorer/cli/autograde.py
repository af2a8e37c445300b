"""`rt-explorer autograde`: one student's pictures or program."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from rt_explorer.cli import options
from rt_explorer.cli.grade import ReferencesOption, RubricOption, open_assignment
from rt_explorer.cli.terminal import printable
from rt_explorer.scene.errors import SceneError


def autograde(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="SCENES... FOLDER [-- COMMAND...]",
            help="The scenes, and the student's folder or archive. With a command such as "
            "-- ./tracer {scene}, it is run on each scene, and the folder may be left out.",
        ),
    ],
    gradescope: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write Gradescope's results.json.")
    ] = None,
    github: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Add GitHub Classroom's result to $GITHUB_OUTPUT."),
    ] = None,
    student: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Whose variant of the scenes the pictures should show."),
    ] = None,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="For the command, on each scene.")
    ] = 120,
    references: ReferencesOption = None,
    rubric: RubricOption = None,
    max_pixels: options.MaxPixelsOption = None,
    levels: options.LevelsOption = 2,
    mask: options.MaskOption = None,
    upto: options.StageOption = None,
    size: options.SizeOption = None,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
) -> None:
    """Grade one student, for Gradescope or GitHub Classroom.

    The exit status is 1 if any picture is wrong.
    """
    from rt_explorer.coaching.grading.assignments import autograde as autograder
    from rt_explorer.coaching.grading.marks.rubric import find_rubric, read_rubric
    from rt_explorer.coaching.grading.verdicts.comparison import Settings
    from rt_explorer.coaching.grading.verdicts.standards import set_standards
    from rt_explorer.coaching.testing.runner import Program
    from rt_explorer.writing import write_text

    command, (*scenes, folder) = context.obj, paths
    if command and not (scenes and folder.is_dir()):
        scenes, folder = paths, Path()
    elif not scenes:
        raise SceneError("after the scenes, give the student's folder, or -- and a command")
    program = Program(command, time_limit, home=folder.resolve()) if command else None
    assignment = open_assignment(scenes, settings, conventions, size)
    rules = read_rubric(find_rubric(rubric, assignment.folder), assignment.scenes)
    checked = Settings.checked(upto, max_pixels, levels, mask)
    standards = set_standards(assignment, checked, references)
    if program:
        program = replace(program, copies_home=program.can_copy_home())
        result = autograder.grade_program(assignment, standards, rules, program)
    else:
        result = autograder.grade_pictures(assignment, standards, rules, folder, student or ())
    if gradescope:
        gradescope.parent.mkdir(parents=True, exist_ok=True)
        write_text(gradescope, autograder.gradescope_results(result))
    if github:
        with github.open("a", encoding="utf-8") as file:
            file.write(autograder.classroom_output(result))
    print(printable(autograder.report(result)))
    raise typer.Exit(0 if autograder.is_all_right(result) else 1)
