"""`rt-explorer sweep`: a contact sheet or a movie in which one or two parameters change."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rt_explorer.cli import options
from rt_explorer.cli.opening import open_scene
from rt_explorer.cli.outputs import refuse_own_texture
from rt_explorer.cli.terminal import load_tracer
from rt_explorer.scene.errors import SceneError

if TYPE_CHECKING:
    from rt_explorer.scene.scene import Scene

# A comma with no closing bracket ahead of it, unless an opening one comes first.
BETWEEN_VALUES = re.compile(r",(?![^\[(]*[\])])")
HOW_TO_VARY = "write PATH=FROM:TO:COUNT or PATH=A,B,C, as in materials.glass.ior=1:2:30"


def sweep(
    source: options.SceneArgument,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A movie (.mp4, .gif) or a sheet (.png, .jpg)."
        ),
    ],
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH=VALUES", help="FROM:TO:COUNT, or A,B,C. May be given twice."),
    ] = None,
    orbit: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Move the camera around the scene in N steps."),
    ] = None,
    fps: Annotated[float, typer.Option(metavar="N", help="The movie's frames per second.")] = 20,
    columns: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="How many pictures each row of the sheet has."),
    ] = None,
    labels: Annotated[bool, typer.Option(help="Whether each picture shows its values.")] = True,
    view: Annotated[
        str, typer.Option(metavar="NAME", help='A whole-picture view, such as "depth".')
    ] = "picture",
    mistakes: options.MistakeOption = None,
    stage: options.StageOption = None,
    size: options.SizeOption = None,
    samples: options.SamplesOption = None,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
    shaders: options.ShadersOption = None,
) -> None:
    """Vary parameters, and save a contact sheet, a GIF or an MP4."""
    from rt_explorer.figures.wording import counted
    from rt_explorer.lecture.sweeps.series import ORBIT
    from rt_explorer.lecture.sweeps.sweep import full_turn
    from rt_explorer.lecture.sweeps.sweep import sweep as make_sweep

    scene = open_scene(source, settings, conventions, size=size, samples=samples, shaders=shaders)
    refuse_own_texture(scene, output)
    axes: list[tuple[str, Any]] = [(ORBIT, full_turn(orbit))] if orbit else []
    axes += [parse_axis(scene, each) for each in vary or ()]
    if len(axes) not in (1, 2) or len(dict(axes)) < len(axes):
        raise SceneError("vary one or two different things, with --vary or --orbit")
    swept = make_sweep(scene, dict(axes), view=view, mistakes=mistakes or (), upto=stage)
    load_tracer(scene)
    swept.save(output, fps=fps, columns=columns, labels=labels)
    print(f"{output}: {counted(len(swept), 'picture')}")


def parse_axis(scene: "Scene", text: str) -> tuple[str, list[Any]]:
    """A color or a point goes in brackets, as in background=[0,0,0]:[0,0,1]:5."""
    from rt_explorer.formats.settings import parse_setting
    from rt_explorer.lecture.sweeps.series import ORBIT

    path, equals, values = (part.strip() for part in text.partition("="))
    if not (equals and values):
        raise SceneError(f'{HOW_TO_VARY}, not "{text}"', "--vary")
    # Degrees are spelled like any other number.
    spelled_like = "camera.aperture" if path == ORBIT else path

    def parsed(words: list[str]) -> list[Any]:
        return [parse_setting(scene, f"{spelled_like}={word}")[1] for word in words]

    if ":" not in values:
        return path, parsed(BETWEEN_VALUES.split(values))
    return path, _spread(parsed(values.split(":")), text)


def _spread(numbers: list[Any], text: str) -> list[Any]:
    import numpy as np

    from rt_explorer.lecture.sweeps.sweep import check_length

    match numbers:
        case [start, stop, int(count)] if count > 0:
            check_length(count)
            try:
                ends = np.array(np.broadcast_arrays(start, stop), float)
            except (TypeError, ValueError):
                raise SceneError(f'a range runs between numbers, not "{text}"', "--vary") from None
            return list(np.linspace(ends[0], ends[1], count))
    raise SceneError(f'{HOW_TO_VARY}, not "{text}"', "--vary")
