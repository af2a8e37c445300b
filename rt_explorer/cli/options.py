"""The arguments and options that commands share."""

from pathlib import Path
from typing import Annotated

import typer

SceneArgument = Annotated[
    str, typer.Argument(metavar="SCENE", help="A scene or mesh file, or a built-in scene's name.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="PATH=VALUE",
        help="Change a parameter, as in materials.glass.ior=1.33. May be repeated.",
    ),
]
ConventionsOption = Annotated[
    str | None,
    typer.Option(
        "--conventions", metavar="NAME|FILE", help="A course's rules: a preset, or a TOML file."
    ),
]
SizeOption = Annotated[
    str | None,
    typer.Option(
        "--size", metavar="WxH", help="The picture's size. By default, the scene decides."
    ),
]
SamplesOption = Annotated[
    int | None, typer.Option("--samples", metavar="N", help="Eye rays for each pixel.")
]
ShadersOption = Annotated[
    Path | None,
    typer.Option(
        "--shaders", metavar="FILE.py", help="Run this file, which defines the scene's shaders."
    ),
]
MistakeOption = Annotated[
    list[str] | None,
    typer.Option(
        "--mistake",
        metavar="ID",
        help="Make this mistake on purpose. May be repeated.",
    ),
]
ColumnArgument = Annotated[int, typer.Argument(metavar="X", help="The column, from 0 at the left.")]
RowArgument = Annotated[int, typer.Argument(metavar="Y", help="The row, from 0 at the top.")]
JsonOption = Annotated[
    bool, typer.Option("--json", help="Print JSON, with one object on each line.")
]
StageOption = Annotated[
    str | None,
    typer.Option(
        "--upto",
        metavar="STAGE",
        help=(
            "The last stage that the tracer has: silhouettes, diffuse, specular, shadows, mirrors "
            "or glass."
        ),
    ),
]
BookmarksArgument = Annotated[
    str,
    typer.Argument(
        metavar="FILE", help='A .bookmarks file, a scene, or the example "spheres-to-glass".'
    ),
]
MaxPixelsOption = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=0,
        help=(
            "How many pixels may differ. By default, 100 at 640x480, and in proportion at other "
            "sizes."
        ),
    ),
]
LevelsOption = Annotated[
    int, typer.Option(metavar="N", min=0, help="How much a color channel may differ, out of 255.")
]
MaskOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A picture whose black pixels mark the pixels to ignore."),
]
PortOption = Annotated[int | None, typer.Option(min=0, max=65535, help="The port to try first.")]
BrowserOption = Annotated[bool, typer.Option(help="Whether to open a browser.")]
