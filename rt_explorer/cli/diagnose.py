"""`rt-explorer diagnose`: what is wrong with pictures of a scene."""

import json
from pathlib import Path
from typing import Annotated

import typer

from rt_explorer.cli import options
from rt_explorer.cli.opening import open_scene
from rt_explorer.cli.terminal import BAD_INPUT, complain, load_tracer
from rt_explorer.files import output_path
from rt_explorer.scene.errors import SceneError


def diagnose(
    source: options.SceneArgument,
    pictures: Annotated[
        list[Path], typer.Argument(metavar="PICTURE", help="The pictures that your tracer drew.")
    ],
    as_json: options.JsonOption = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write an HTML page with the pictures.")
    ] = None,
    upto: options.StageOption = None,
    max_pixels: options.MaxPixelsOption = None,
    levels: options.LevelsOption = 2,
    mask: options.MaskOption = None,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
    shaders: options.ShadersOption = None,
) -> None:
    """Say whether your picture is right, and if not, why."""
    from rt_explorer.coaching.given_pictures import PICTURE_ENDINGS, read_student_picture
    from rt_explorer.coaching.stages import stage_named

    if Path(source).suffix.lower() in PICTURE_ENDINGS:
        raise SceneError("is a picture; give the scene first, and then the picture", source)
    scene = open_scene(source, settings, conventions, shaders=shaders)
    stage = None if upto is None else stage_named(upto)
    mask_pixels = None if mask is None else read_student_picture(mask).rgb
    html = html and output_path(html, [".html", ".htm"])
    load_tracer(scene)

    from rt_explorer.coaching.diagnosis.diagnose import diagnose as diagnose_picture
    from rt_explorer.figures.html.markup import fill, write_page

    sections, failed = {}, False
    for picture in pictures:
        try:
            found = diagnose_picture(
                scene, picture, upto=stage, max_pixels=max_pixels, levels=levels, mask=mask_pixels
            )
        except SceneError as error:  # The other pictures are still worth judging.
            complain(error if str(picture) in str(error) else f"{picture}: {error}")
            failed = True
            continue
        as_data = {"picture": str(picture), **found.to_dict()}
        print(json.dumps(as_data) if as_json else f"{picture}: {found}", flush=True)
        if html:
            sections[str(picture)] = found.to_html()
    if html and sections:
        write_page(html, "Diagnosis", fill("diagnoses", sections=sections))
    if failed:
        raise typer.Exit(BAD_INPUT)
