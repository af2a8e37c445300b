"""How numbers, colors, rays and objects are written, the same in every figure."""

import math
from collections.abc import Iterable

from rt_explorer.records.hits import Candidate, Cell
from rt_explorer.records.rays import Ray
from rt_explorer.scene.scene import Scene

ENDINGS = {
    "miss": "it hits nothing, and returns the background color",
    "light": "it hits a visible light, and returns that light's color",
    "matte": "the surface is neither a mirror nor transparent",
    "depth": "the depth limit allows no more bounces",
    "weight": "another ray would add too little to the pixel",
    "total internal reflection": (
        "there is total internal reflection, and these conventions drop that light"
    ),
    "roulette": "Russian roulette ends this path, and gives more weight to the paths that survive",
    "absorbed": "the surface passes no light on",
}
_SHORT_ENDINGS = {"depth": "depth limit", "weight": "too faint"}


def number(value: float, digits: int = 4) -> str:
    """To so many significant digits, with no exponent between a ten-thousandth and a million."""
    whole = math.isfinite(value) and 10**digits - 0.5 <= abs(value) < 1e6
    text = f"{value:.0f}" if whole else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−").replace("inf", "∞")


def vector(values: Iterable[float]) -> str:
    """A point, direction or color. Rounding noise beside a larger part is written as 0."""
    parts = list(values)
    noise = 1e-5 * max(map(abs, parts))
    return f"({', '.join(number(0 if abs(part) < noise else part) for part in parts)})"


def channels(values: Iterable[float]) -> str:
    """A color, far finer than a picture's levels. One number if it is gray."""
    parts = [round(part, 5) for part in values]
    return number(parts[0]) if len(set(map(number, parts))) == 1 else vector(parts)


def columns(color: Iterable[float]) -> str:
    """A color that lines up with those above and below it."""
    return " ".join(f"{round(part, 4) + 0.0:7.4f}" for part in color)


def degrees(angle: float) -> str:
    return f"{angle:.1f}°"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def one_line(name: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in name)


def object_name(scene: Scene, index: int, triangle: int | None = None) -> str:
    name = one_line(scene.placed[index].label)
    return name if triangle is None else f"{name}, triangle {triangle}"


def light_name(scene: Scene, index: int) -> str:
    if index < 0:
        return "a glowing shape"
    return one_line(scene.lights[index].name) or f"light {index}"


def step_name(scene: Scene, step: Candidate | Cell) -> str:
    if isinstance(step, Cell):
        return f"{'bounding sphere' if step.round else 'cell'}, level {step.level}"
    return object_name(scene, step.object, step.triangle)


def search_cost(ray: Ray) -> str:
    tests = f"{counted(ray.box_tests, 'cell test')}, {counted(ray.shape_tests, 'shape test')}"
    kept = sum(isinstance(step, Candidate) for step in ray.search)
    return f"{tests}; {kept:,} recorded" if kept < ray.shape_tests else tests


def ray_name(ray: Ray) -> str:
    return f"{ray.number} {ray.kind}"


def short_ending(ending: str) -> str:
    return _SHORT_ENDINGS.get(ending, ending)


def target(scene: Scene, ray: Ray) -> str:
    """What a ray meets, in a few words."""
    if ray.lighting:
        return f"{light_name(scene, ray.lighting.light)}: {ray.ending}"
    if ray.seen_light is not None:
        return f"sees {light_name(scene, ray.seen_light)}"
    return object_name(scene, ray.hit.object) if ray.hit else "miss"


def backdrop(scene: Scene, ray: Ray) -> str:
    """What gives its color to a ray that hits no object."""
    return "background" if ray.seen_light is None else light_name(scene, ray.seen_light)


def shadow_story(scene: Scene, ray: Ray) -> str:
    """What stood in a shadow ray's way."""
    names = [object_name(scene, each.object) for each in ray.crossings]
    if not names:
        return str(ray.ending)
    if ray.blocked:
        return f"blocked by {names[-1]}"
    return f"tinted by {', '.join(dict.fromkeys(names))}"
