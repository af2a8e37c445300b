"""What a handout's slider varies for a bookmark, and the values at which it stops."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from rt_explorer.inspection.color_curve import usual_values
from rt_explorer.inspection.pivot import pivot_distance
from rt_explorer.lecture.bookmarks import Bookmark
from rt_explorer.lecture.sweeps.series import ORBIT
from rt_explorer.scene.errors import SceneError, warn
from rt_explorer.scene.fields import Triple, triple
from rt_explorer.scene.parameters import parameter_at, parameters
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.value import Value

# A control's range is cut into this many stops, besides the bookmark's own value.
STOPS = 11
# A point moves each way by about this share of the distance to what the camera looks at.
REACH = 0.25
# A size is multiplied by these.
FACTORS = 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2


def slider_stops(step: Bookmark) -> tuple[str, list[Any]]:
    """A path and its values: its own sweep, or else the first range among its controls."""
    for path, given in step.sweep.items():
        return path, list(given)
    for control in step.controls:
        for path, values in _ranges(step.scene, control):
            if len(taken := [each for each in values if _takes(step.scene, path, each)]) > 1:
                return path, taken
    if step.controls:
        warn(f"{step.name}: the handout cannot make a slider from its controls; give it a sweep")
    return ORBIT, [0]


def own_stop(scene: Scene, path: str, values: list[Any]) -> int:
    """The place of the scene's own value, or else of the nearest one."""
    own = 0 if path == ORBIT else scene.get(path)
    if own in values:
        return values.index(own)
    with suppress(TypeError, ValueError):  # Words and textures have no distance.
        return int(np.argmin([np.linalg.norm(np.subtract(each, own)) for each in values]))
    return 0


def _ranges(scene: Scene, path: str) -> Iterator[tuple[str, list[Any]]]:
    """A control's own range; or those of its parts, if it is a texture, a transform or the like."""
    now = scene.get(path)
    if isinstance(now, Value):
        for name in parameters(type(now)):
            yield from _ranges(scene, f"{path}.{name}")
    elif isinstance(now, tuple) and now and isinstance(now[0], Value):
        for index in range(len(now)):
            yield from _ranges(scene, f"{path}.{index}")
    elif isinstance(now, tuple) and now:
        yield _range_of_three(scene, path, now)
    else:
        with suppress(SceneError):
            yield path, [None] * (now is None) + usual_values(scene, path, STOPS)


def _range_of_three(scene: Scene, path: str, now: Triple) -> tuple[str, list[Any]]:
    """A color keeps its hue and a size its proportions. A point moves across the picture."""
    parameter = parameter_at(scene, path)
    if parameter.kind == "color":
        brightest = max(now)
        hue = np.divide(now, brightest) if brightest else np.ones(3)
        top = max(parameter.slider.high if parameter.slider else 1, brightest)
        levels = [each for each in np.linspace(0, top, STOPS) if not np.isclose(each, brightest)]
        return path, sorted([now, *(triple(hue * level) for level in levels)], key=max)
    if parameter.kind == "numbers":
        return path, list(dict.fromkeys(triple(np.multiply(now, factor)) for factor in FACTORS))
    axis = int(np.argmax(np.abs(scene.camera.axes()[0])))
    is_point = parameter.kind == "point"
    reach = REACH * pivot_distance(scene) if is_point else float(np.linalg.norm(now))
    stride = float(f"{reach / (STOPS // 2):.1g}")
    steps = range(-(STOPS // 2), STOPS // 2 + 1)
    return f"{path}.{'xyz'[axis]}", [now[axis] + stride * each for each in steps]


def _takes(scene: Scene, path: str, value: Any) -> bool:
    with suppress(SceneError):
        return bool(scene.set(path, value))
    return False
