"""`PATH=VALUE`, as people type it."""

from contextlib import suppress
from typing import Any

from rt_explorer.formats.reading import parse_toml
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.parameters import parameters
from rt_explorer.scene.scene import Scene


def parse_setting(scene: Scene, setting: str) -> tuple[str, Any]:
    """A value is spelled as in TOML, but text needs no quotes and a list no brackets."""
    path, equals, text = (part.strip() for part in setting.partition("="))
    if not equals:
        raise SceneError(f'write PATH=VALUE, as in max_depth=3, not "{setting}"')
    if (first_step := path.partition(".")[0]) not in parameters(Scene):
        raise SceneError(unknown("parameter", first_step, parameters(Scene)))
    with suppress(SceneError):  # The path may exist only after another setting.
        if isinstance(scene.get(path), str) and not text.startswith(("'", '"')):
            return path, text
    if text.lower() == "none":
        return path, None
    with suppress(SceneError, RecursionError):
        return path, parse_toml(f"value = {text}")["value"]
    with suppress(ValueError):
        first, *others = map(float, text.strip("()[]").replace(",", " ").split())
        return path, [first, *others] if others else first
    return path, text
