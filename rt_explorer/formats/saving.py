"""Writing a scene in any format, chosen by its name or by the file's ending."""

from collections.abc import Callable, Container, Iterable
from itertools import islice
from typing import NamedTuple

from rt_explorer.files import FilePath, output_path, user_path
from rt_explorer.formats.loading import SceneLike, as_scene
from rt_explorer.formats.writers import (
    brown,
    challenge,
    cse167,
    mit,
    plain_json,
    toml,
    toronto,
    uiuc,
)
from rt_explorer.formats.writers.destination import Destination
from rt_explorer.formats.writers.vocabulary import NO_SUBSTITUTE, Obstacle
from rt_explorer.scene.errors import SceneError, unknown, warn
from rt_explorer.scene.mistake_parameters import MistakeParameters
from rt_explorer.scene.scene import Scene
from rt_explorer.writing import replacing, write_text

MOST_OBSTACLES_NAMED = 8


class Format(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    write: Callable[[Scene, Destination], str]
    obstacles: Callable[[Scene], Iterable[Obstacle]] = lambda _: ()
    """What the format cannot say of a scene. `write` is given only scenes that have none."""


# A course's format has the name of its preset.
FORMATS = {
    "toml": Format("TOML", (".toml",), toml.write),
    "json": Format("plain JSON", (".json",), plain_json.write),
    "cse167": Format("CSE 167", (".test",), cse167.write, cse167.obstacles),
    "toronto": Format("Toronto", (".json",), toronto.write, toronto.obstacles),
    "brown": Format("Brown", (".json",), brown.write, brown.obstacles),
    "uiuc": Format("UIUC", (".txt",), uiuc.write, uiuc.obstacles),
    "mit": Format("MIT", (".txt",), mit.write, mit.obstacles),
    "challenge": Format("The Challenge", (".yaml", ".yml"), challenge.write, challenge.obstacles),
}
WRITABLE_SUFFIXES = tuple(dict.fromkeys(s for each in FORMATS.values() for s in each.suffixes))


def save(scene: SceneLike, path: FilePath, format: str | None = None) -> None:
    """Write a scene to a file.

    If the format cannot express the scene, this raises `SceneError`. Use `adapt` to get the nearest
    scene that it can express. Saving over a TOML file keeps its comments and its layout.

    Args:
        format: "toml", "json", "cse167", "toronto", "brown", "uiuc", "mit" or "challenge". By
            default, the file extension chooses. Where formats share an extension, the scene's
            conventions choose.
    """
    scene = as_scene(scene)
    chosen = _named(format_for(scene, path) if format is None else format)
    destination = Destination(target := output_path(path, chosen.suffixes))
    text = _text(scene, chosen, destination)
    for name, content in destination.companions.items():
        (companion := target.parent / name).parent.mkdir(exist_ok=True)
        with replacing(companion) as draft:
            draft.write_bytes(content)
    write_text(target, text)


def to_text(scene: SceneLike, format: str) -> str:
    """Return the text that `save` would write, with any meshes inside that text."""
    return _text(as_scene(scene), _named(format), Destination())


def adapt(scene: SceneLike, format: str) -> Scene:
    """Return the nearest scene that a format can express. `format` is as for `save`.

    The new scene follows that course's rules, so look at its picture before you hand it out. A
    shape that the format does not have raises `SceneError`.
    """
    scene, chosen = as_scene(scene), _named(format)
    while found := list(chosen.obstacles(scene)):  # A substitute may need adapting in its turn.
        _refuse(chosen, [each for each in found if each.substitute is NO_SUBSTITUTE])
        changes = {each.path: each.substitute for each in reversed(found)}
        scene = scene.update(
            {path: new for path, new in changes.items() if not _is_within(path, changes)}
        )
    return scene


def _is_within(path: str, others: Container[str]) -> bool:
    return any(path[:end] in others for end, letter in enumerate(path) if letter == ".")


def obstacles(scene: Scene, format: str) -> list[Obstacle]:
    """Everything in the scene that the format cannot say."""
    return list(_named(format).obstacles(scene))


def format_for(scene: Scene, path: FilePath) -> str:
    """Where courses share an ending, the scene's conventions say which course is meant."""
    suffix = user_path(path).suffix.lower()
    names = [name for name, each in FORMATS.items() if suffix in each.suffixes]
    if not names:
        raise SceneError(unknown("format", suffix, WRITABLE_SUFFIXES), str(path))
    if (course := scene.conventions.name.partition("-")[0]) in names:  # As in "brown-intersect".
        return course
    if len(names) > 1 and "json" not in names:
        raise SceneError(
            f"several formats use this extension; choose the format {' or '.join(names)}", str(path)
        )
    return names[0]


def _named(format: str) -> Format:
    if str(format).lower() not in FORMATS:
        raise SceneError(unknown("format", format, FORMATS))
    return FORMATS[format.lower()]


def _text(scene: Scene, format: Format, destination: Destination) -> str:
    _refuse(format, list(islice(format.obstacles(scene), MOST_OBSTACLES_NAMED + 1)))
    if scene.mistake_parameters != MistakeParameters():
        where = f"{destination.path}: " if destination.path else ""
        warn(f"{where}a file cannot store all of this scene's mistakes; save it without them")
    return format.write(scene, destination)


def _refuse(format: Format, found: list[Obstacle]) -> None:
    if not found:
        return
    named = [f"{each.path}: {format.title} {each.problem}" for each in found]
    if len(named) > MOST_OBSTACLES_NAMED:
        named[MOST_OBSTACLES_NAMED:] = ["and more"]
    advice = ""
    if all(each.substitute is not NO_SUBSTITUTE for each in found):
        name = next(name for name, each in FORMATS.items() if each is format)
        advice = f'. To get the nearest scene that fits, use rt.adapt(scene, "{name}") or --adapt'
    raise SceneError("; ".join(named) + advice)
