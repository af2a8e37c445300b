"""The scene or the bookmarks that a command's arguments come to."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rt_explorer.cli.python_files import run_python
from rt_explorer.cli.terminal import complain
from rt_explorer.lecture.bookmark_names import names_bookmarks
from rt_explorer.scene.errors import SceneError

if TYPE_CHECKING:
    from rt_explorer.lecture.bookmarks import Bookmarks
    from rt_explorer.scene.scene import Scene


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
    from rt_explorer.formats.settings import parse_setting

    changes: dict[str, Any] = {}
    if size is not None:
        changes["width"], changes["height"] = parse_size(size)
    if samples is not None:
        changes["sampling.samples"] = samples
    if conventions is not None:
        changes["conventions"] = load_conventions(conventions)
    scene = _loaded(source) if isinstance(source, str) else source
    if shaders is not None:
        run_python(shaders)
    return scene.update(dict(parse_setting(scene, each) for each in settings or ()) | changes)


def _loaded(source: str) -> "Scene":
    from rt_explorer.formats.loading import load

    if not names_bookmarks(source):
        return load(source)
    advice = 'names bookmarks, and this command takes one scene; "present" and "handout" take them'
    raise SceneError(advice, source)


def open_bookmarks(
    source: str,
    settings: list[str] | None,
    conventions: str | None,
    shaders: Path | None,
    size: str | None = None,
) -> "Bookmarks":
    """With the options' changes made to every bookmark. A scene counts as one bookmark."""
    from rt_explorer.lecture.bookmark_file import load_bookmarks
    from rt_explorer.lecture.bookmarks import Bookmark, Bookmarks

    if shaders is not None:
        run_python(shaders)
    changed = partial(open_scene, settings=settings, conventions=conventions, size=size)
    if names_bookmarks(source):
        opened = load_bookmarks(source)
        return Bookmarks((step.carried_to(changed(step.scene)) for step in opened), opened.title)
    scene = changed(source)
    title = scene.title.strip() or Path(source).stem
    return Bookmarks([Bookmark(name=title, scene=scene)], title)


def as_a_student(scene: "Scene", mistakes: list[str] | None, stage: str | None) -> "Scene":
    if stage is not None:
        from rt_explorer.coaching.stages import upto

        scene = upto(scene, stage)
    if mistakes:
        from rt_explorer.coaching.mistakes import applicable_mistakes, mistake, with_mistakes

        for idle in sorted({mistake(name).id for name in mistakes} - {*applicable_mistakes(scene)}):
            complain(f"warning: {idle} has no effect in this scene")
        scene = with_mistakes(scene, mistakes)
    return scene


def parse_size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)):
        raise SceneError(f'write a width and a height, as in 640x480, not "{text}"', "--size")
    return int(match[1]), int(match[2])
