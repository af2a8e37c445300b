"""The arguments that commands share, and the scene that they come to."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rt_explorer.files import user_path
from rt_explorer.scene.errors import SceneError

if TYPE_CHECKING:
    from rt_explorer.scene.scene import Scene

BAD_INPUT = 2

SceneArgument = Annotated[
    str, typer.Argument(metavar="SCENE", help="A scene or mesh file, or a shipped scene's name.")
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
    typer.Option("--size", metavar="WxH", help="The picture's size, if not the scene's own."),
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
        help="Trace as a student with this mistake would. May be repeated.",
    ),
]
ColumnArgument = Annotated[int, typer.Argument(metavar="X", help="The column, from 0 at the left.")]
RowArgument = Annotated[int, typer.Argument(metavar="Y", help="The row, from 0 at the top.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
StageOption = Annotated[
    str | None,
    typer.Option(
        "--upto",
        metavar="STAGE",
        help="The last stage built: silhouettes, diffuse, specular, shadows, mirrors or glass.",
    ),
]


def open_scene(
    source: "str | Scene",
    settings: list[str] | None = None,
    conventions: str | None = None,
    *,
    size: str | None = None,
    samples: int | None = None,
    shaders: Path | None = None,
) -> "Scene":
    """The scene, with the changes that the options ask for."""
    from rt_explorer.formats.conventions_file import load_conventions
    from rt_explorer.formats.loading import as_scene
    from rt_explorer.formats.settings import parse_setting

    changes: dict[str, Any] = {}
    if size is not None:
        changes["width"], changes["height"] = parse_size(size)
    if samples is not None:
        changes["sampling.samples"] = samples
    if conventions is not None:
        changes["conventions"] = load_conventions(conventions)
    scene = as_scene(source)
    if shaders is not None:
        run_python(shaders)
    return scene.update(dict(parse_setting(scene, each) for each in settings or ()) | changes)


def as_a_student(scene: "Scene", mistakes: list[str] | None, stage: str | None) -> "Scene":
    if stage is not None:
        from rt_explorer.coaching.stages import upto

        scene = upto(scene, stage)
    if mistakes:
        from rt_explorer.coaching.mistakes import with_mistakes

        scene = with_mistakes(scene, mistakes)
    return scene


def refuse_own_texture(scene: "Scene", target: Path) -> None:
    """earth.toml is drawn into earth.png, which may well be the picture on its sphere."""
    from rt_explorer.scene.textures import picture_files

    textures = picture_files(scene.background, *scene.materials.values())
    if user_path(target).exists() and any(map(user_path(target).samefile, textures)):
        raise SceneError("is one of the scene's textures; name another file with -o", str(target))


def parse_size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)):
        raise SceneError(f'write a width and a height, as in 640x480, not "{text}"', "--size")
    return int(match[1]), int(match[2])


def run_python(file: Path) -> dict[str, Any]:
    """What a file defines. As when Python runs it, it can import the files beside it."""
    import runpy
    import traceback

    if not file.is_file():
        raise SceneError("no such file", str(file))
    sys.path.append(str(file.parent))
    try:
        return runpy.run_path(str(file))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(file)]
        where = str(file) + "".join(lines[-1:])
        raise SceneError(f"{type(error).__name__}: {error}", where) from None


def complain(message: object) -> None:
    """A message may quote a file, whose control characters must not reach the terminal."""
    shown = (c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in str(message))
    print("".join(shown), file=sys.stderr)


def load_tracer() -> None:
    """The first run compiles for a while, and says so."""
    from rt_explorer.rendering.render import tracer_is_cached, warm_up

    if not tracer_is_cached():
        print("Compiling the tracer for this machine. This happens only once.", file=sys.stderr)
    warm_up()
