"""`rt-explorer inspect`: the rays behind one pixel."""

import json
from typing import Annotated

import typer

from rt_explorer.cli import options


def inspect(
    source: options.SceneArgument,
    x: Annotated[int, typer.Argument(metavar="X", help="The column, from 0 at the left.")],
    y: Annotated[int, typer.Argument(metavar="Y", help="The row, from 0 at the top.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
    size: options.SizeOption = None,
    samples: options.SamplesOption = None,
    sample: Annotated[int, typer.Option(metavar="N", help="Which sample, from 0.")] = 0,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
    shaders: options.ShadersOption = None,
    mistakes: options.MistakeOption = None,
    stage: options.StageOption = None,
) -> None:
    """Print the tree of rays behind one pixel."""
    scene = options.open_scene(
        source, settings, conventions, size=size, samples=samples, shaders=shaders
    )
    scene = options.as_a_student(scene, mistakes, stage)
    options.load_tracer()

    from rt_explorer.rendering.inspection import inspect as inspect_pixel

    tree = inspect_pixel(scene, x, y, sample=sample)
    print(json.dumps(tree.to_dict()) if as_json else tree)
