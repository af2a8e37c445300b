"""`rt-explorer handout`: bookmarks as one HTML file."""

from pathlib import Path
from typing import Annotated

import typer

from rt_explorer.cli import options
from rt_explorer.cli.opening import open_bookmarks
from rt_explorer.cli.terminal import load_tracer
from rt_explorer.files import free_name, user_path


def handout(
    source: options.BookmarksArgument,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE.html",
            help="The page to write. By default, it has FILE's name and goes in this folder.",
        ),
    ] = None,
    size: options.SizeOption = None,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
    shaders: options.ShadersOption = None,
) -> None:
    """Make one HTML page of bookmarks, to read offline."""
    from rt_explorer.lecture.handout import handout as write_handout
    from rt_explorer.lecture.handout import is_handout

    bookmarks = open_bookmarks(source, settings, conventions, shaders, size)
    target = user_path(output or free_name(Path(f"{Path(source).stem}.html"), is_handout))
    load_tracer(*(each.scene for each in bookmarks))
    write_handout(bookmarks, target)
    print(f"{target}: {target.stat().st_size / 1e6:.2f} MB")
