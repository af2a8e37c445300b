"""Transforms, kept as the steps that were written: `T 1 2.5 3`, `R 45 0 1 0`, `S 1 2 2`."""

import math
import re
from collections.abc import Iterable
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, PlainValidator, field_validator

from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.fields import (
    Array,
    Direction,
    Factors,
    Number,
    Point,
    Slider,
    Triple,
    shortest,
    triple,
    unit,
)
from rt_explorer.scene.value import Value, build_one_of

Row = tuple[Number, Number, Number, Number]

MOST_STEPS = 32
IDENTITY = np.eye(4)
IDENTITY.flags.writeable = False


def affine(linear: Any, translation: Any = (0, 0, 0)) -> Array:
    matrix = IDENTITY.copy()
    matrix[:3, :3], matrix[:3, 3] = linear, translation
    return matrix


def transformed(points: Array, matrix: Array) -> Array:
    """Rows of points, each moved by the matrix."""
    return np.asarray(points @ matrix[:3, :3].T + matrix[:3, 3])


class Step(Value):
    def matrix(self) -> Array:
        raise NotImplementedError

    def __str__(self) -> str:
        numbers = np.concatenate(list(self.__dict__.values()), axis=None).tolist()
        return " ".join([self.type_name, *map(shortest, numbers)])


class Translate(Step):
    """Moves an object. In a transform's text, it is `T x y z`."""

    type_name = "T"

    by: Point
    """How far to move."""

    def matrix(self) -> Array:
        return affine(np.eye(3), self.by)


class Rotate(Step):
    """Rotates an object. In a transform's text, it is `R degrees x y z`."""

    type_name = "R"

    angle: Annotated[Number, Slider(-180, 180)]
    """Degrees, counterclockwise when the axis points at you."""
    axis: Direction
    """The line through the origin to turn about."""

    def matrix(self) -> Array:
        """Rodrigues: R = cos θ · I + sin θ · [a]× + (1 − cos θ) · a aᵀ"""
        x, y, z = axis = unit(self.axis)
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        if self.angle % 90 == 0:  # Keep walls exactly upright.
            cos, sin = round(cos), round(sin)
        crossing = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
        return affine(cos * np.eye(3) + sin * crossing + (1 - cos) * np.outer(axis, axis))


class Scale(Step):
    """Stretches an object. In a transform's text, it is `S x y z` or `S factor`."""

    type_name = "S"

    by: Annotated[Factors, Slider(0.1, 5)]
    """The factor along each axis."""

    @field_validator("by")
    @classmethod
    def _can_be_undone(cls, by: Triple) -> Triple:
        if not all(by):
            raise SceneError("a scale of 0 flattens the object and cannot be inverted")
        return by

    def matrix(self) -> Array:
        return affine(np.diag(self.by))


class Matrix(Step):
    """Any affine transform. In a transform's text, it is `M` and 12 or 16 numbers, row by row."""

    type_name = "M"

    rows: tuple[Row, Row, Row]
    """Its first three rows. The fourth, which may be given too, is 0 0 0 1."""

    @field_validator("rows", mode="before")
    @classmethod
    def _three_rows(cls, given: Any) -> Any:
        try:
            rows = np.array(given, np.float64).reshape(-1, 4).tolist()
        except (TypeError, ValueError, OverflowError):
            rows = []
        if len(rows) not in (3, 4):
            raise ValueError("should be three or four rows of four numbers")
        if rows[3:] not in ([], [[0, 0, 0, 1]]):
            raise SceneError("the fourth row of a matrix should be 0 0 0 1")
        return rows[:3]

    @field_validator("rows")
    @classmethod
    def _can_be_undone(cls, rows: Any) -> Any:
        if not np.linalg.det(np.array(rows)[:, :3]):
            raise SceneError("this matrix flattens the object and cannot be inverted")
        return rows

    @classmethod
    def of(cls, rows: Any) -> "Matrix":
        """From an array, or anything else with 12 or 16 numbers."""
        return cls(rows=rows)

    def matrix(self) -> Array:
        return np.array([*self.rows, (0, 0, 0, 1)], np.float64)


def parse_step(given: Any) -> Step:
    if isinstance(given, Step):
        return given
    if isinstance(given, dict):  # As plain JSON has it, so that students need not split text.
        step: Step = build_one_of(given, (Translate, Rotate, Scale, Matrix), "step")
        return step
    letter, *words = str(given).replace(",", " ").replace("−", "-").split() or [""]
    fields: dict[str, Any]
    match letter.upper(), words:
        case "T", [_, _, _]:
            fields = {"by": words}
            return Translate(**fields)
        case "R", [angle, _, _, _]:
            fields = {"angle": angle, "axis": words[1:]}
            return Rotate(**fields)
        case "S", [_] | [_, _, _]:
            fields = {"by": (words * 3)[:3]}
            return Scale(**fields)
        case "M", _ if len(words) in (12, 16):
            return Matrix.of(words)
    forms = '"T x y z", "R degrees x y z", "S x y z", or "M" and 12 or 16 numbers'
    raise SceneError(f'"{given}" is not a transform step; write {forms}')


def _split(given: Any) -> Any:
    if isinstance(given, str):
        return [step for step in re.split(r"[;\n]", given) if step.strip()]
    return given


Transform = Annotated[
    tuple[Annotated[Step, PlainValidator(parse_step)], ...], BeforeValidator(_split)
]


def compose(steps: Iterable[Step], start: Array = IDENTITY) -> Array:
    """Each step multiplies on the right, so the last one listed acts first."""
    with np.errstate(all="ignore"):  # What overflows is refused when it is packed.
        for step in steps:
            start = start @ step.matrix()
    return start


def shortened(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """A file that moves on and on would otherwise give its n objects n² steps."""
    if len(steps) <= MOST_STEPS:
        return steps
    with np.errstate(all="ignore"):  # What overflows is refused.
        return steps_for(compose(steps))


def steps_for(matrix: Array) -> tuple[Step, ...]:
    """Four steps that multiply to `matrix`: its singular value decomposition, and a move."""
    if not np.isfinite(matrix).all():
        raise SceneError("the transforms multiply to a number that is too large")
    after, factors, before = np.linalg.svd(matrix[:3, :3])
    # Each of the two may be a rotation times −1. That sign belongs with the factors.
    signs = np.sign([np.linalg.det(after), np.linalg.det(before)])
    scale = Scale(by=triple(factors * signs.prod()))
    move = Translate(by=triple(matrix[:3, 3]))
    return move, rotation_for(after * signs[0]), scale, rotation_for(before * signs[1])


def rotation_for(matrix: Array) -> Rotate:
    axis = np.linalg.svd(matrix - np.eye(3)).Vh[-1]  # The direction that it leaves alone.
    skew = (matrix - matrix.T)[[2, 0, 1], [1, 2, 0]]
    angle = math.atan2(axis @ skew, np.trace(matrix) - 1)
    return Rotate(angle=math.degrees(angle), axis=triple(axis))
