"""`rt-explorer render`: a scene to a picture file."""

from pathlib import Path, PureWindowsPath
from typing import Annotated

import typer

from rt_explorer.cli import options
from rt_explorer.scene.errors import SceneError

OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="The picture to write. Left out, it is named by the scene, in this folder.",
    ),
]
ThreadsOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Left out, one for each processor.")
]


def render(
    source: options.SceneArgument,
    output: OutputOption = None,
    size: options.SizeOption = None,
    samples: options.SamplesOption = None,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
    shaders: options.ShadersOption = None,
    threads: ThreadsOption = None,
) -> None:
    """Draw a scene into a picture file."""
    scene = options.open_scene(
        source, settings, conventions, size=size, samples=samples, shaders=shaders
    )
    target = output or _name_in_this_folder(scene.output, source)
    _check_writable(target)
    options.load_tracer()

    from tqdm import tqdm

    from rt_explorer.rendering.render import render as render_frame

    layout = "{percentage:3.0f}% |{bar}| {elapsed}, {remaining} to go"
    with tqdm(total=1, bar_format=layout, leave=False, disable=None) as bar:
        frame = render_frame(scene, threads=threads, progress=lambda done: bar.update(done - bar.n))
    frame.save(target)
    print(f"{target}: {frame.width}x{frame.height} in {frame.seconds:.2f} s")


def _name_in_this_folder(asked: str, source: str) -> Path:
    """A scene may come from anyone, so it chooses a picture's name but never its folder."""
    from rt_explorer.rendering.frame import PICTURE_SUFFIXES

    name = PureWindowsPath(asked).name  # This parts at both kinds of slash, and at a drive.
    target = Path(name if name.strip(".") and name.isprintable() else f"{Path(source).stem}.png")
    if target.suffix.lower() not in PICTURE_SUFFIXES:
        target = Path(f"{target}.png")
    if target.is_symlink():
        raise SceneError("is a link, which may lead out of this folder; use -o", str(target))
    return target


def _check_writable(target: Path) -> None:
    """Before the render, not after it."""
    from rt_explorer.rendering.frame import check_picture_name

    check_picture_name(target)
    if not target.parent.is_dir():
        raise SceneError("no such folder", str(target.parent))
    if target.is_dir():
        raise SceneError("is a folder", str(target))
