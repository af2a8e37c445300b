"""`rt-explorer numbers`, `divergence` and `check`: for a student with a tracer of her own."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from rt_explorer.cli import options
from rt_explorer.cli.opening import as_a_student, open_scene, run_python
from rt_explorer.cli.terminal import load_tracer
from rt_explorer.scene.errors import SceneError, unknown


def numbers(
    source: options.SceneArgument,
    size: options.SizeOption = None,
    shaders: options.ShadersOption = None,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
) -> None:
    """Print a scene as plain numbers, to type into any tracer."""
    from rt_explorer.coaching.plain_numbers import as_numbers

    print(as_numbers(open_scene(source, settings, conventions, size=size, shaders=shaders)))


def divergence(
    source: options.SceneArgument,
    x: options.ColumnArgument,
    y: options.RowArgument,
    rays: Annotated[
        Path, typer.Argument(metavar="RAYS", help="Your rays as CSV or JSON lines; - for stdin.")
    ],
    as_json: options.JsonOption = False,
    size: options.SizeOption = None,
    upto: options.StageOption = None,
    shaders: options.ShadersOption = None,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
) -> None:
    """Name where your rays for one pixel first depart from ours."""
    scene = open_scene(source, settings, conventions, size=size, shaders=shaders)
    given = sys.stdin.buffer.read() if rays == Path("-") else rays
    load_tracer(scene)

    from rt_explorer.coaching.divergence.finding import first_divergence

    found = first_divergence(as_a_student(scene, None, upto), x, y, given)
    print(json.dumps(found.to_dict()) if as_json else found)


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE.py", help="It is run, as by an import.")],
    kinds: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[KIND[=FUNCTION]]...",
            help="camera_ray, sphere, triangle, reflect, refract or phong, and your function's "
            "name if it is another. Left out, all that the file has under those names.",
        ),
    ] = None,
    as_json: options.JsonOption = False,
    fov_axis: Annotated[
        str, typer.Option(metavar="horizontal|vertical", help="Which angle the camera is given.")
    ] = "horizontal",
    unit_directions: Annotated[
        bool, typer.Option("--unit-directions", help="Try only directions of length 1.")
    ] = False,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
) -> None:
    """Try your Python functions against the tracer."""
    from rt_explorer.coaching.checks import trying
    from rt_explorer.scene.scene import Scene

    course = open_scene(Scene(), settings, conventions or "default").conventions
    with redirect_stdout(sys.stderr):
        defined = run_python(file)
    rules: dict[str, Any] = {"fov_axis": fov_axis, "unit_directions": unit_directions}
    if not (asked := kinds or [kind for kind in trying.SUBJECTS if kind in defined]):
        raise SceneError(f"defines none of {', '.join(trying.SUBJECTS)}", str(file))
    load_tracer()
    for each in asked:
        kind, _, name = each.partition("=")
        if (name := name or kind) not in defined:
            own = (key for key, value in defined.items() if callable(value))
            raise SceneError(unknown("function", name, own), str(file))
        found = trying.check(kind, defined[name], course, **rules)
        print(json.dumps(found.to_dict()) if as_json else found)
