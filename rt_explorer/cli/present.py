"""`rt-explorer present FILE`: bookmarks on a projector, with no code in sight."""

from typing import Annotated

import typer

from rt_explorer.cli import options
from rt_explorer.cli.opening import open_bookmarks
from rt_explorer.cli.terminal import load_tracer


def present(
    source: options.BookmarksArgument,
    size: options.SizeOption = None,
    dark: Annotated[bool, typer.Option("--dark", help="Show light text on a dark page.")] = False,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
    shaders: options.ShadersOption = None,
    port: options.PortOption = None,
    browser: options.BrowserOption = True,
) -> None:
    """Show bookmarks as slides, through Voila. PageDown and PageUp step through them."""
    bookmarks = open_bookmarks(source, settings, conventions, shaders, size)
    load_tracer(*(each.scene for each in bookmarks))

    from rt_explorer.cli.voila_server import serve

    serve(bookmarks, shaders, dark, port, browser)
