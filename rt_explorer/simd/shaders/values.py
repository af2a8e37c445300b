"""What a shader computes with: the hit, and vectors. They work in plain Python and compiled."""

import math
import operator
from collections import namedtuple
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core.registry import cpu_target
from numba.core.typeconv import Conversion
from numba.extending import (
    lower_cast,
    models,
    overload,
    overload_method,
    register_model,
    typeof_impl,
)

from rt_explorer.simd.vectors import Emitter, Typed, define


def _each(operation: Callable[[float, float], float], swapped: bool = False) -> Any:
    def method(self: "Vector", other: Any) -> "Vector":
        others = other if isinstance(other, tuple) else (other,) * 3
        return Vector(*(map(operation, others, self) if swapped else map(operation, self, others)))

    return method


class _Components(NamedTuple):
    x: float
    y: float
    z: float


class _VectorClass(type):
    """Lets Numba tell a call of `Vector` from that of any other named tuple."""


class Vector(_Components, metaclass=_VectorClass):
    """A point, a direction or a color in a shader: `Vector(x, y, z)`.

    Arithmetic acts on each component, and `@` is the dot product. The other operand can be a
    vector, a tuple of three numbers, or one number.
    """

    __add__ = __radd__ = _each(operator.add)
    __mul__ = __rmul__ = _each(operator.mul)
    __sub__, __rsub__ = _each(operator.sub), _each(operator.sub, swapped=True)
    __truediv__, __rtruediv__ = _each(operator.truediv), _each(operator.truediv, swapped=True)

    def __neg__(self) -> "Vector":
        return Vector(-self.x, -self.y, -self.z)

    def dot(self, other: Any) -> float:
        """Return the dot product."""
        return float(self[0] * other[0] + self[1] * other[1] + self[2] * other[2])

    __matmul__ = __rmatmul__ = dot

    def cross(self, other: Any) -> "Vector":
        """Return the cross product."""
        (a, b, c), (x, y, z) = self, other
        return Vector(b * z - c * y, c * x - a * z, a * y - b * x)

    def length(self) -> float:
        """Return the Euclidean length."""
        return math.sqrt(self @ self)

    def unit(self) -> Any:
        """Return the vector of length 1 that has the same direction."""
        return self * (1 / math.sqrt(self @ self))


class ShaderHit(NamedTuple):
    """Directions are unit vectors, in the world."""

    point: Vector
    normal: Vector
    """The N of the lighting formulas."""
    uv: tuple[float, float]
    view: Vector
    """Toward the viewer."""
    light: Vector
    """Toward the light."""
    diffuse: Vector
    """The material's, with its texture looked up."""
    specular: Vector
    shininess: float


class _VectorType(types.NamedUniTuple):
    """Takes in numbers and triples, so that one branch may give (0, 0, 0) and another a vector."""

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if _is_operand(other) else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if _is_operand(other) else None

    @property
    def key(self) -> str:
        return "Vector"


VECTOR = _VectorType(types.float64, 3, Vector)
VECTOR.name = "Vector"
# Numba keeps the attribute `view` for arrays, so compiled code knows it by another name.
ALIASES = {"view": "toward_viewer"}
HIT = types.NamedTuple(
    [VECTOR, VECTOR, types.UniTuple(types.float64, 2), *[VECTOR] * 4, types.float64],
    namedtuple("Hit", [ALIASES.get(name, name) for name in ShaderHit._fields]),
)
HIT.name = "hit"
register_model(_VectorType)(models.UniTupleModel)


def _is_number(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Float | types.Boolean)


def _is_triple(kind: Any) -> bool:
    return isinstance(kind, types.BaseTuple) and len(kind) == 3 and all(map(_is_number, kind))


def _is_operand(kind: Any) -> bool:
    return _is_number(kind) or _is_triple(kind)


def _involve_a_vector(*kinds: Any) -> bool:
    return VECTOR in kinds and all(map(_is_operand, kinds))


def _components(out: Emitter, operand: Typed) -> list[Any]:
    return [out.cast(out.member(operand, axis), types.float64) for axis in range(3)]


def _as_vector(context: Any, builder: Any, source: Any, _: Any, value: Any) -> Any:
    out = Emitter(context, builder, VECTOR)
    return context.make_tuple(builder, VECTOR, _components(out, Typed(value, source)))


@define(_VectorClass, lambda *kinds: VECTOR if _is_triple(types.Tuple(kinds)) else None)
def _construct(out: Emitter, *parts: Typed) -> Any:
    return out.context.make_tuple(out.builder, VECTOR, [out.cast(x, types.float64) for x in parts])


def _type_of_constructor(*_: Any) -> Any:
    return cpu_target.typing_context._get_global_type(_VectorClass)


def _define_arithmetic(operation: Any, instruction: str) -> None:
    @define(operation, lambda *kinds: VECTOR if _involve_a_vector(*kinds) else None)
    def emit(out: Emitter, left: Typed, right: Typed) -> Any:
        parts = map(
            getattr(out.builder, instruction), *(_components(out, x) for x in (left, right))
        )
        return out.context.make_tuple(out.builder, VECTOR, list(parts))


def _compile_as(register: Any, function: Any) -> None:
    @wraps(function)
    def choose(*kinds: Any) -> Any:
        return function if _involve_a_vector(*kinds) else None

    register(choose)


typeof_impl.register(_VectorClass)(_type_of_constructor)
typeof_impl.register(Vector)(lambda *_: VECTOR)
for _source in types.BaseTuple, types.Number, types.Boolean:
    lower_cast(_source, _VectorType)(_as_vector)
for _name, _instruction in ("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv"):
    _define_arithmetic(getattr(operator, _name), _instruction)
    _define_arithmetic(getattr(operator, f"i{_name}"), _instruction)
for _function, _body in (
    (operator.neg, Vector.__neg__),
    (operator.matmul, Vector.dot),
    (np.dot, Vector.dot),
    (np.cross, Vector.cross),
):
    _compile_as(overload(_function, strict=False), _body)
for _name in "dot", "cross", "length", "unit":
    _compile_as(overload_method(_VectorType, _name, strict=False), getattr(Vector, _name))
