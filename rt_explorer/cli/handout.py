"""`rt-explorer handout`: bookmarks as one HTML file."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rt_explorer.cli import options

if TYPE_CHECKING:
    from rt_explorer.lecture.bookmarks import Bookmarks

BookmarksArgument = Annotated[
    str,
    typer.Argument(
        metavar="FILE", help='A .bookmarks file, a scene, or the example "spheres-to-glass".'
    ),
]


def handout(
    source: BookmarksArgument,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE.html", help="Left out, FILE's name, in this folder."
        ),
    ] = None,
    size: options.SizeOption = None,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
    shaders: options.ShadersOption = None,
) -> None:
    """Make one HTML page of bookmarks, which needs no Python and no network."""
    from rt_explorer.lecture.handout import handout as write_handout

    bookmarks = open_bookmarks(source, settings, conventions, shaders, size)
    target = output or Path(f"{Path(source).stem}.html")
    options.load_tracer()
    write_handout(bookmarks, target)
    print(f"{target}: {target.stat().st_size / 1e6:.1f} MB")


def open_bookmarks(
    source: str,
    settings: list[str] | None,
    conventions: str | None,
    shaders: Path | None,
    size: str | None = None,
) -> "Bookmarks":
    """With the options' changes made to every bookmark. A scene counts as one bookmark."""
    from rt_explorer.lecture.bookmark_file import is_bookmarks, load_bookmarks
    from rt_explorer.lecture.bookmarks import Bookmark, Bookmarks

    changed = partial(options.open_scene, settings=settings, conventions=conventions, size=size)
    if not is_bookmarks(source):
        scene = changed(source, shaders=shaders)
        title = scene.title.strip() or Path(source).stem
        return Bookmarks([Bookmark(name=title, scene=scene)], title)
    opened = load_bookmarks(source)
    steps = (
        step.carried_to(changed(step.scene, shaders=shaders if step is opened[0] else None))
        for step in opened
    )
    return Bookmarks(steps, opened.title)
