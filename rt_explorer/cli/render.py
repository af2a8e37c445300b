"""`rt-explorer render`: a scene to a picture file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rt_explorer.cli import options
from rt_explorer.cli.opening import as_a_student, open_scene
from rt_explorer.cli.outputs import picture_name, refuse_own_texture
from rt_explorer.cli.terminal import load_tracer
from rt_explorer.files import output_path
from rt_explorer.progress import progress_bar

if TYPE_CHECKING:
    from rt_explorer.scene.scene import Scene

OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help=(
            "The picture to write. By default, it is a new file in this folder, named after the "
            "scene."
        ),
    ),
]
ViewOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Draw one quantity or term, such as t, normal, shadow or specular. "
        "The output may then be .npy, .svg or .pdf too.",
    ),
]
ThreadsOption = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=1, help="How many threads to use. By default, one for each processor."
    ),
]


def render(
    source: options.SceneArgument,
    output: OutputOption = None,
    size: options.SizeOption = None,
    samples: options.SamplesOption = None,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
    shaders: options.ShadersOption = None,
    mistakes: options.MistakeOption = None,
    stage: options.StageOption = None,
    view: ViewOption = None,
    threads: ThreadsOption = None,
) -> None:
    """Draw a scene into a picture file."""
    scene = open_scene(source, settings, conventions, size=size, samples=samples, shaders=shaders)
    target = output or picture_name(scene.output, source, view)
    refuse_own_texture(scene, target)
    scene = as_a_student(scene, mistakes, stage)
    if view is None:
        _draw_picture(scene, target, threads)
    else:
        _draw_view(scene, view, target, threads)


def _draw_picture(scene: "Scene", target: Path, threads: int | None) -> None:
    from rt_explorer.rendering.frame import PICTURE_SUFFIXES
    from rt_explorer.rendering.render import first_picture
    from rt_explorer.rendering.render import render as render_frame

    target = output_path(target, PICTURE_SUFFIXES)
    if not (frame := first_picture(scene)):
        load_tracer(scene)
        with progress_bar() as progress:
            frame = render_frame(scene, threads=threads, progress=progress)
    frame.save(target)
    print(f"{target}: {frame.width}x{frame.height} in {frame.seconds:.2f} s")


def _draw_view(scene: "Scene", name: str, target: Path, threads: int | None) -> None:
    from rt_explorer.figures.false_color import paint
    from rt_explorer.figures.view_figure import VIEW_SUFFIXES
    from rt_explorer.inspection.views import parse_view, view

    parse_view(scene, name)
    target = output_path(target, VIEW_SUFFIXES)
    load_tracer(scene)
    with progress_bar() as progress:
        drawn = view(scene, name, threads=threads, progress=progress)
    drawn.save(target)
    print(f"{target}: {scene.width}x{scene.height} in {drawn.seconds:.2f} s")
    print(paint(drawn).legend)
