"""`rt-explorer exercises`: a question sheet and its answer sheet."""

from pathlib import Path
from typing import Annotated

import typer

from rt_explorer.cli import options
from rt_explorer.cli.terminal import load_tracer
from rt_explorer.files import free_name, output_path

DEFAULT_NAME = Path("exercises.html")


def exercises(
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help=(
                "The questions, as .html, .md or .tex. The answers go in a second file, whose "
                'name ends in "-answers".'
            ),
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="The same seed gives the same questions. By default, it is random."
        ),
    ] = None,
    topics: Annotated[
        list[str] | None,
        typer.Option(
            "--topic",
            metavar="NAME",
            help="camera, sphere, triangle, phong, reflection or snell. May be repeated.",
        ),
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", help="Questions on each topic.")] = 1,
    conventions: options.ConventionsOption = None,
) -> None:
    """Write questions to solve by hand, with an answer sheet."""
    from rt_explorer.lecture.exercises import sheet

    asked = output_path(output or free_name(DEFAULT_NAME), sheet.SUFFIXES)
    answered = asked.with_stem(f"{asked.stem}-answers")
    answered = output_path(answered if output else free_name(answered), sheet.SUFFIXES)
    load_tracer()
    listed = ",".join(topics) if topics else None
    made = sheet.exercises(seed, listed, count, conventions=conventions or "default")
    made.save(asked)
    made.save(answered, answers=True)
    print(f"{asked}: the questions of seed {made.seed}\n{answered}: their answers")
