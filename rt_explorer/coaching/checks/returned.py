"""Reading what a student's function returns, in the many forms that mean the same."""

from collections.abc import Mapping, Sequence
from numbers import Complex, Real
from typing import Any

import numpy as np

from rt_explorer.coaching.checks.subject import BROKEN, Answer
from rt_explorer.scene.fields import Array

# No input has a hit this far away, so a larger t can only mean a miss.
FARTHEST = 9_000
NOT_UNIT = (
    "Your directions are not of length 1. That is harmless only if they are normalized before "
    "t is used as a distance or a dot product as a cosine."
)


class Unreadable(Exception):
    """It is not the kind of value that was asked for."""


def _field(returned: Any, *names: str) -> Any:
    for name in names:
        if isinstance(returned, Mapping) and name in returned:
            return returned[name]
        if hasattr(returned, name):
            return getattr(returned, name)
    return None


def _is_flag(value: Any) -> bool:
    return isinstance(value, bool | np.bool_)


def _without_flag(returned: Any) -> Any:
    """None for any way of saying no; and (True, value) is the value."""
    if isinstance(returned, np.ndarray):
        returned = returned.squeeze().tolist()
    for each in (returned, _field(returned, "hit")):
        if _is_flag(each) and not each:
            return None
    if type(returned) not in (tuple, list):
        return returned
    rest = [each for each in returned if not _is_flag(each)]
    if all(each is None for each in rest) or not all(filter(_is_flag, returned)):
        return None
    return _without_flag(rest[0]) if len(rest) == 1 else rest


def read_t(returned: Any) -> float | None:
    """A number, the first number of a tuple, or a record's `t`."""
    value = _without_flag(returned)
    if isinstance(value, Mapping) or hasattr(value, "t") or hasattr(value, "distance"):
        value = _field(value, "t", "distance")
    elif isinstance(value, Sequence):
        value = next((each for each in value if each is None or isinstance(each, Real)), value)
    if value is None:
        return None
    if _is_flag(value) or not isinstance(value, Real):
        raise Unreadable
    return float(value) if abs(float(value)) < FARTHEST else None


def read_vector(returned: Any) -> Array | None:
    """Three numbers, a record of x, y, z or r, g, b, or a ray's direction."""
    value = _without_flag(returned)
    if value is None:
        return None
    if (direction := _field(value, "direction", "dir", "d")) is not None:
        return read_vector(direction)
    for names in ("xyz", "rgb"):
        if all(_field(value, name) is not None for name in names):
            value = [_field(value, name) for name in names]
    try:
        parts = list(value)
    except TypeError:
        raise Unreadable from None
    if len(parts) == 2:  # An origin and a direction.
        return read_vector(parts[1])
    if len(parts) not in (3, 4) or not all(isinstance(part, Complex) for part in parts):
        raise Unreadable
    if any(part.imag for part in parts):  # Python's power of a negative number
        return BROKEN
    return np.array([part.real for part in parts[:3]], dtype=float)


def read_direction(returned: Any, notes: set[str]) -> Answer:
    """Of length 1. As in GLSL, the zero vector says that there is no ray."""
    vector = read_vector(returned)
    if vector is None or not vector.any():
        return None
    length = np.linalg.norm(vector)
    if not np.isfinite(length):
        return BROKEN
    if abs(length - 1) > 1e-3:
        notes.add(NOT_UNIT)
    return np.asarray(vector / length)
