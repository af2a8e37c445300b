"""The largest jobs accepted. Past these, input is refused before any work is done."""

import math
from numbers import Integral

from rt_explorer.scene.errors import SceneError

PIXELS_A_SIDE = 8192
SAMPLES = 4096
DEPTH = 64
RAYS_IN_A_TREE = 1_000_000
SHAPES = 10_000_000
LIGHTS = 256
FILE_BYTES = 2**30
NESTED_TRANSFORMS = 256
NESTED_MEDIA = 16
# The tracer squares coordinates in float32, which ends near 10³⁸.
MAGNITUDE = 1e15


def whole_number(given: object, name: str, least: int = 1, most: float = math.inf) -> int:
    """An argument that counts something."""
    if isinstance(given, Integral) and least <= int(given) <= most:
        return int(given)
    end = "up" if most == math.inf else f"to {most}"
    raise SceneError(f"should be a whole number from {least} {end}, not {given!r:.60}", name)


def not_huge(number: float) -> float:
    if abs(number) > MAGNITUDE:
        raise SceneError(f"{number:g} is past the limit of {MAGNITUDE:g}")
    return number


def refuse_past(limit: int, amount: int, what: str) -> None:
    if amount > limit:
        raise SceneError(f"{amount:,} {what} is past the limit of {limit:,}")
