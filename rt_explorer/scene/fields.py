"""The kinds of number that scenes are made of, each with its checks."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Set
from dataclasses import dataclass
from numbers import Real
from typing import Annotated, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    ValidationInfo,
    WrapValidator,
)

from rt_explorer.scene.colors import LEAST_LEVEL, HexColor, mistaken_levels
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.limits import MAGNITUDE, not_huge

Triple = tuple[float, float, float]
Array = NDArray[np.float64]
Integers = NDArray[np.int64]
_NOT_ROWS = str, bytes, Mapping, Set


@dataclass(frozen=True)
class Slider:
    """The range worth dragging through. A typed value may lie outside it."""

    low: float
    high: float
    log: bool = False


@dataclass(frozen=True)
class Meaning:
    """What three numbers stand for: "color", "point", "direction" or "numbers". Two are a
    "pair"."""

    kind: str


def _three(given: Any) -> Any:
    if type(given) is tuple and len(given) == 3:  # Nearly always, and large scenes ask often.
        return given
    given = given.tolist() if isinstance(given, np.ndarray) else given
    is_row = isinstance(given, Collection) and not isinstance(given, _NOT_ROWS)
    if not is_row or len(given) != 3 or bool in map(type, given):
        raise ValueError("should be three numbers")
    return tuple(given)


def _one_or_three(given: Any) -> Any:
    return (given,) * 3 if isinstance(given, Real) else _three(given)


def _one_or_two(given: Any) -> Any:
    pair = (given,) * 2 if isinstance(given, Real) else given
    if isinstance(pair, _NOT_ROWS) or not isinstance(pair, Collection) or len(pair) != 2:
        raise ValueError("should be one number or two")
    return tuple(pair)


def _color(given: Any, as_numbers: Callable[[Any], Triple], info: ValidationInfo) -> Triple:
    if isinstance(given, str) and re.fullmatch(r"#[0-9a-fA-F]{6}", given):
        return HexColor(given)
    if isinstance(given, HexColor):
        return given
    if isinstance(given, str):
        raise ValueError('should be three numbers, one number for a gray, or "#rrggbb"')
    color = as_numbers(_one_or_three(given))
    if max(color) >= LEAST_LEVEL and (problem := mistaken_levels(info.field_name, given)):
        raise SceneError(problem)
    return color


def _not_zero(vector: Triple) -> Triple:
    if not np.linalg.norm(vector):
        raise SceneError("a direction cannot be (0, 0, 0)")
    return vector


Number = Annotated[float, AfterValidator(not_huge)]
Positive = Annotated[float, Field(gt=0), AfterValidator(not_huge)]
NonNegative = Annotated[float, Field(ge=0), AfterValidator(not_huge)]

Point = Annotated[tuple[Number, Number, Number], BeforeValidator(_three), Meaning("point")]
Direction = Annotated[Point, AfterValidator(_not_zero), Meaning("direction")]
Factors = Annotated[
    tuple[Number, Number, Number], BeforeValidator(_one_or_three), Meaning("numbers")
]
Extent = Annotated[
    tuple[Positive, Positive, Positive], BeforeValidator(_one_or_three), Meaning("numbers")
]
# Red, green and blue; one number is a gray, and "#rrggbb" works too.
Color = Annotated[
    tuple[NonNegative, NonNegative, NonNegative], WrapValidator(_color), Meaning("color")
]
SignedColor = Annotated[tuple[Number, Number, Number], WrapValidator(_color), Meaning("color")]
Pair = Annotated[tuple[Number, Number], BeforeValidator(_one_or_two), Meaning("pair")]

BLACK: Triple = (0.0, 0.0, 0.0)
WHITE: Triple = (1.0, 1.0, 1.0)
ORIGIN: Triple = (0.0, 0.0, 0.0)


def rows_of(columns: int, dtype: DTypeLike) -> PlainValidator:
    """Validates a read-only array with so many columns."""

    def validate(given: Any) -> NDArray[Any]:
        try:
            array = np.asarray(given)
        except ValueError:
            array = np.empty(0)
        if array.ndim != 2 or array.shape[1] != columns or array.dtype.kind not in "iuf":
            raise SceneError(f"should be rows of {columns} numbers")
        if array.size and not max(array.max(), -float(array.min())) <= MAGNITUDE:
            raise SceneError(f"every number should be finite and within ±{MAGNITUDE:g}")
        if array.dtype == dtype and array.flags.owndata and not array.flags.writeable:
            return array
        with np.errstate(invalid="ignore"):  # What does not fit is refused just below.
            copy = array.astype(dtype, order="C")
        if copy.dtype.kind == "i" and not np.array_equal(copy, array):
            raise SceneError("should be whole numbers below 2³¹")
        copy.flags.writeable = False
        return copy

    return PlainValidator(validate)


def unit(vector: Any) -> Array:
    array = np.asarray(vector, np.float64)
    return array / np.sqrt(array @ array)


def cross(a: Any, b: Any) -> Array:
    """Of two single vectors, for which `np.cross` takes many times as long."""
    (ax, ay, az), (bx, by, bz) = np.asarray(a).tolist(), np.asarray(b).tolist()
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def coincide(a: Triple, b: Triple) -> bool:
    """Whether no direction leads from one point to the other. Normalizing squares the distance."""
    return not (math.dist(a, b) ** 2)


def shortest(number: float) -> str:
    """The fewest digits that read back as exactly this number."""
    return repr(number).removesuffix(".0")


def scaled(color: Triple, factor: float | Triple) -> Triple:
    return triple(np.multiply(color, factor))


def triple(vector: Any) -> Triple:
    x, y, z = map(float, vector)
    return x, y, z
