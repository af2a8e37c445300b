"""`rt-explorer [SCENE]`: JupyterLab, open on a running explorer."""

from pathlib import Path
from typing import Annotated

import typer

from rt_explorer.cli import options
from rt_explorer.cli.lessons import lesson_copy, lessons
from rt_explorer.cli.notebooks import explorer_notebook, own_copy, users_notebook
from rt_explorer.rendering.processes import start_compiler
from rt_explorer.scene.errors import SceneError


def launch(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SCENE",
            help="A scene, mesh or bookmarks file, a built-in scene's name, or a notebook.",
        ),
    ] = "default",
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
    shaders: options.ShadersOption = None,
    lesson: Annotated[
        str | None,
        typer.Option(metavar="NAME", help='Open a lesson instead; "list" shows their names.'),
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start the lesson in a new copy, and keep your old one.")
    ] = False,
    port: options.PortOption = None,
    browser: options.BrowserOption = True,
) -> None:
    """Open the explorer in JupyterLab. This is what runs when no command is named."""
    if lesson == "list":
        print("\n".join(lessons()))
        return
    if fresh and lesson is None:
        raise SceneError("starts a lesson again; name one with --lesson", "--fresh")
    # The user's own notebook may be anyone's code, so it is opened and not run.
    is_ours = Path(source).suffix.lower() != ".ipynb"
    if not is_ours:
        if lesson or settings or conventions or shaders:
            raise SceneError("a notebook opens as it is; leave out the options", source)
        notebook = users_notebook(source)
        print("To run it, choose Run All Cells in the Run menu.")
    elif lesson is None:
        notebook = own_copy(*explorer_notebook(source, settings or [], conventions, shaders))
    elif source != "default" or settings or conventions or shaders:
        raise SceneError("has scenes of its own; leave out yours and its options", "--lesson")
    else:
        notebook = lesson_copy(lesson, fresh)

    compiler = start_compiler()
    try:
        from rt_explorer.cli.lab_server import serve

        serve(notebook, port, browser, run=is_ours)
    finally:
        compiler.kill()
        compiler.wait()
