"""`rt-explorer convert`: a scene in another format."""

from pathlib import Path
from typing import Annotated

import typer

from rt_explorer.cli import options
from rt_explorer.cli.opening import open_scene

TargetArgument = Annotated[Path, typer.Argument(metavar="FILE", help="The scene file to write.")]
FormatOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help=(
            "toml, json or a course, such as cse167 or toronto. By default, the file extension "
            "decides."
        ),
    ),
]
AdaptOption = Annotated[
    bool,
    typer.Option(
        "--adapt",
        help=(
            "Replace what the format cannot express with the nearest thing that it can, and list "
            "the changes."
        ),
    ),
]


def convert(
    source: options.SceneArgument,
    target: TargetArgument,
    format: FormatOption = None,
    adapt: AdaptOption = False,
    size: options.SizeOption = None,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
) -> None:
    """Write a scene in a course's format, as plain JSON or as TOML."""
    from rt_explorer.formats import saving

    scene = open_scene(source, settings, conventions, size=size)
    format = format or saving.format_for(scene, target)
    changes = saving.obstacles(scene, format) if adapt else []
    saving.save(saving.adapt(scene, format) if changes else scene, target, format)
    title = saving.FORMATS[format.lower()].title
    for change in changes:
        print(f"changed {change.path}: {title} {change.problem}")
    print(f"{target}: written as {title}")
