"""`rt-explorer divergence`: where a student's rays depart from ours."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from rt_explorer.cli import options
from rt_explorer.cli.opening import as_a_student, open_scene
from rt_explorer.cli.terminal import load_tracer


def divergence(
    source: options.SceneArgument,
    x: options.ColumnArgument,
    y: options.RowArgument,
    rays: Annotated[
        Path,
        typer.Argument(
            metavar="RAYS", help="A file with your rays, as CSV or JSON lines. Use - for stdin."
        ),
    ],
    as_json: options.JsonOption = False,
    size: options.SizeOption = None,
    upto: options.StageOption = None,
    shaders: options.ShadersOption = None,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
) -> None:
    """Find the first wrong value in your rays for one pixel."""
    scene = open_scene(source, settings, conventions, size=size, shaders=shaders)
    given = sys.stdin.buffer.read() if rays == Path("-") else rays
    load_tracer(scene)

    from rt_explorer.coaching.divergence.finding import first_divergence

    found = first_divergence(as_a_student(scene, None, upto), x, y, given)
    print(json.dumps(found.to_dict()) if as_json else found)
