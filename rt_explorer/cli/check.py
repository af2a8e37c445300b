"""`rt-explorer check`: a student's Python functions against the tracer."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from rt_explorer.cli import options
from rt_explorer.cli.opening import open_scene
from rt_explorer.cli.python_files import run_python
from rt_explorer.cli.terminal import BAD_INPUT, complain, load_tracer
from rt_explorer.scene.errors import SceneError, unknown


def check(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE.py", help="Your Python file. It is run, as if it were imported."
        ),
    ],
    kinds: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[KIND[=FUNCTION]]...",
            help=(
                "camera_ray, sphere, triangle, reflect, refract or phong, with your function's "
                "name if that is different. By default, every function that has one of these "
                "names is checked."
            ),
        ),
    ] = None,
    as_json: options.JsonOption = False,
    fov_axis: Annotated[
        str,
        typer.Option(
            metavar="horizontal|vertical",
            help="Whether fov is the horizontal or the vertical angle.",
        ),
    ] = "horizontal",
    unit_directions: Annotated[
        bool, typer.Option("--unit-directions", help="Try only directions of length 1.")
    ] = False,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
) -> None:
    """Check single Python functions of your tracer."""
    from rt_explorer.coaching.checks import trying
    from rt_explorer.scene.scene import Scene

    course = open_scene(Scene(), settings, conventions or "default").conventions
    with redirect_stdout(sys.stderr):
        defined = {name: each for name, each in run_python(file).items() if callable(each)}
    rules: dict[str, Any] = {"fov_axis": fov_axis, "unit_directions": unit_directions}
    if not (asked := kinds or [kind for kind in trying.SUBJECTS if kind in defined]):
        raise SceneError(f"defines none of the functions {', '.join(trying.SUBJECTS)}", str(file))
    load_tracer()
    failed = False
    for each in asked:
        kind, _, name = each.partition("=")
        try:
            if (name := name or kind) not in defined:
                raise SceneError(unknown("function", name, defined), str(file))
            found = trying.check(kind, defined[name], course, **rules)
        except SceneError as error:  # The other functions are still worth trying.
            complain(error)
            failed = True
            continue
        print(json.dumps(found.to_dict()) if as_json else found)
    if failed:
        raise typer.Exit(BAD_INPUT)
