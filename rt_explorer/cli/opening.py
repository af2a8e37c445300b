"""The scene or the bookmarks that a command's arguments come to."""

import re
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rt_explorer.cli.terminal import complain
from rt_explorer.files import user_path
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

    try:
        return load(source)
    except SceneError:
        from rt_explorer.lecture.bookmark_file import is_bookmarks

        if not is_bookmarks(source):
            raise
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
    from rt_explorer.lecture.bookmark_file import is_bookmarks, load_bookmarks
    from rt_explorer.lecture.bookmarks import Bookmark, Bookmarks

    if shaders is not None:
        run_python(shaders)
    changed = partial(open_scene, settings=settings, conventions=conventions, size=size)
    if is_bookmarks(source):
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
            complain(f"warning: {idle} has nothing to act on in this scene")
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
    except SyntaxError as error:
        where = f"{error.filename or file}, line {error.lineno or 1}"
        raise SceneError(f"is not valid Python: {error.msg}", where) from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(file)]
        where = str(file) + "".join(lines[-1:])
        raise SceneError(f"{type(error).__name__}: {error}", where) from None
