"""The base of everything in a scene: immutable, validated, compared by content."""

from collections.abc import Mapping
from functools import cache
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self, TypeVar, get_args

import numpy as np
from pydantic import BaseModel, ConfigDict, PlainValidator, TypeAdapter, ValidationError

from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.limits import MAGNITUDE

Item = TypeVar("Item")


class Value(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        allow_inf_nan=False,
        arbitrary_types_allowed=True,
        defer_build=True,
        use_attribute_docstrings=True,
    )

    # What files write as `type`, where a field can hold one of several classes.
    type_name: ClassVar[str] = ""
    # Properties that are set like fields, each through a method `with_<name>`.
    derived: ClassVar[tuple[str, ...]] = ()
    # Those of them that say the same as a field, and that field. Only one of the two may be given.
    synonyms: ClassVar[Mapping[str, str]] = {}
    # Fields that only say where the content came from, and so do not count in comparisons.
    provenance: ClassVar[tuple[str, ...]] = ()

    if not TYPE_CHECKING:  # Type checkers work out each class's signature from its fields.

        def __init__(self, /, *unnamed, **fields):
            known = type(self).__pydantic_fields__
            if unnamed:
                call = f"{type(self).__name__}({', '.join(f'{name}=...' for name in known)})"
                raise SceneError(f"give each value with its name, as in {call}")
            derived = {}
            if not fields.keys() <= known.keys():
                derived = {name: fields.pop(name) for name in list(fields) if name not in known}
                if strangers := [name for name in derived if name not in self.derived]:
                    raise SceneError(unknown("field", strangers[0], [*known, *self.derived]))
                for name, field in self.synonyms.items():
                    if name in derived and field in fields:
                        raise SceneError(f"give {name} or {field}, not both; each sets the other")
            if bool in map(type, fields.values()):
                _refuse_switches(type(self), fields)
            try:
                super().__init__(**fields)
            except ValidationError as error:
                raise _first_problem(error) from None
            for name, value in derived.items():
                if (
                    type(value) is bool
                    or not isinstance(value, Real)
                    or not abs(value) <= MAGNITUDE
                ):
                    raise SceneError(f"should be a number, not {value!r:.60}", name)
                self.__dict__.update(getattr(self, f"with_{name}")(value).__dict__)

        def __setattr__(self, name, _):
            advice = f"make a new one with .replace({name}=...), or with scene.set(path, value)"
            raise SceneError(f"a {type(self).__name__} cannot be changed; {advice}")

    def replace(self, /, **changes: Any) -> Self:
        """Return a copy with some fields changed, as in `scene.replace(width=320)`."""
        fields = dict(self.__dict__)
        for name in self.synonyms.keys() & changes:
            del fields[self.synonyms[name]]
        return type(self)(**fields | changes)

    def stated_fields(self) -> dict[str, Any]:
        """The fields that differ from their defaults."""
        return {
            name: value
            for name, field in type(self).__pydantic_fields__.items()
            if not same(value := getattr(self, name), field.default)
        }

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            same(value, other.__dict__[name]) or name in self.provenance
            for name, value in self.__dict__.items()
        )

    def __hash__(self) -> int:
        content = [value for name, value in self.__dict__.items() if name not in self.provenance]
        return hash(tuple([getattr(value, "shape", value) for value in content]))

    def __repr_args__(self) -> list[tuple[str | None, Any]]:
        return list(self.stated_fields().items())


def _refuse_switches(owner: type[Value], fields: Mapping[str, Any]) -> None:
    """pydantic would take true for the number 1."""
    for name, value in fields.items():
        kind = type(value) is bool and owner.__pydantic_fields__[name].annotation
        if kind and bool not in (kind, *get_args(kind)):
            raise SceneError(f"cannot be {str(value).lower()}; it is not an on/off field", name)


class Table(dict[str, Item]):
    """A dict that cannot change."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a scene cannot be changed; make a new one with scene.set(path, value)")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (dict(self),)


def build_one_of(given: Any, classes: tuple[type[Value], ...], what: str) -> Any:
    """An instance of one of `classes`, from itself or from a table that names its `type`."""
    if isinstance(given, classes):
        return given
    by_name = {each.type_name.lower(): each for each in classes}
    if not isinstance(given, Mapping) or "type" not in given:
        raise SceneError(f"expected a {what}, whose type is one of {', '.join(by_name)}")
    fields = dict(given)
    name = str(fields.pop("type")).lower()
    if name not in by_name:
        raise SceneError(unknown(f"{what} type", name, by_name))
    return by_name[name](**fields)


def one_of(what: str, *classes: type[Value]) -> PlainValidator:
    return PlainValidator(lambda given: build_one_of(given, classes, what))


def validated(kind: Any, given: Any) -> Any:
    """One value, checked as a field of this type would be."""
    try:
        return _adapter(kind).validate_python(given)
    except ValidationError as error:
        raise _first_problem(error) from None


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind, config=ConfigDict(allow_inf_nan=False))


def same(left: Any, right: Any) -> bool:
    if left is right:
        return True
    if isinstance(left, np.ndarray) or isinstance(right, np.ndarray):
        return np.array_equal(left, right)
    return bool(left == right)


# By the first word of pydantic's error type. Its own messages use Python's terms.
_PLAIN_TYPES = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "text",
    "tuple": "a list",
    "model": "a table of fields",
}


def _first_problem(error: ValidationError) -> SceneError:
    first = error.errors(include_url=False)[0]
    cause = first.get("ctx", {}).get("error")
    if isinstance(cause, SceneError):
        problem = cause
    elif first["type"] == "missing":
        problem = SceneError("is missing")
    else:
        rule = first["msg"].removeprefix("Value error, ").removeprefix("Input ")
        if plain := _PLAIN_TYPES.get(first["type"].partition("_")[0]):
            rule = f"should be {plain}"
        problem = SceneError(f"{rule}, not {first['input']!r:.60}")
    return problem.inside(*first["loc"])
