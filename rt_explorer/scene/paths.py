"""Dotted paths: `camera.focal_length`, `materials.glass.ior`, `lights.0.color.r`."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, TypeVar

from rt_explorer.scene.errors import SceneError, inside, unknown
from rt_explorer.scene.value import Value

Root = TypeVar("Root", bound=Value)

COMPONENTS = {"x": 0, "y": 1, "z": 2, "r": 0, "g": 1, "b": 2}


def value_at(root: Value, path: str) -> Any:
    holder: Any = root
    rest: str | None = path
    try:
        while rest is not None:
            key, rest = _first_step(holder, rest)
            holder = _child(holder, key)
    except SceneError as error:
        raise SceneError(error.problem, str(path)) from None
    return holder


def with_values(root: Root, changes: Mapping[str, Any]) -> Root:
    """Each value on the way is rebuilt once, so changes need only be valid together."""
    if not isinstance(changes, Mapping):
        raise SceneError(f"expected a dict of values by path, not {changes!r:.60}")
    rebuilt: Root = _rebuilt(root, changes)
    return rebuilt


def _first_step(holder: Any, path: str) -> tuple[Any, str | None]:
    """The key in `holder` that `path` starts with, and the rest of the path."""
    if not isinstance(path, str):
        raise SceneError(f'a path is text, such as "camera.focal_length", not {path!r:.60}')
    head, dot, rest = path.partition(".")
    key: Any = head
    if isinstance(holder, Value):
        names = [*type(holder).model_fields, *holder.derived]
        if head not in names:
            raise SceneError(unknown("parameter", head, names))
    elif isinstance(holder, Mapping):
        # Names may have dots of their own, as in "Material.001".
        fitting = [name for name in holder if f"{path}.".startswith(f"{name}.")]
        if not fitting:
            raise SceneError(unknown("name", head, holder))
        key = max(fitting, key=len)
        dot, rest = path[len(key) : len(key) + 1], path[len(key) + 1 :]
    elif isinstance(holder, tuple):
        has_components = bool(holder) and isinstance(holder[0], Real)
        key = int(head) if head.isdecimal() else COMPONENTS.get(head) if has_components else None
        if key is None or key >= len(holder):
            raise SceneError(f'no item "{head}"; there are {len(holder)}, numbered from 0')
    else:
        raise SceneError(f'{holder!r:.40} is a single value, and has no field "{head}"')
    return key, rest if dot else None


def _child(holder: Any, key: Any) -> Any:
    return getattr(holder, key) if isinstance(holder, Value) else holder[key]


def _rebuilt(holder: Any, changes: Mapping[str, Any]) -> Any:
    own: dict[Any, Any] = {}
    deeper: dict[Any, dict[str, Any]] = {}
    for path, value in changes.items():
        key, rest = _first_step(holder, path)
        if rest is not None:
            deeper.setdefault(key, {})[rest] = value
        else:
            own[key] = value
    for key, inner in deeper.items():
        with inside(key):
            start = _child(_with_children(holder, {key: own[key]}) if key in own else holder, key)
            own[key] = _rebuilt(start, inner)
    return _with_children(holder, own)


def _with_children(holder: Any, children: dict[Any, Any]) -> Any:
    if isinstance(holder, Value):
        return holder.replace(**children)
    if isinstance(holder, Mapping):
        return {**holder, **children}
    return tuple(children.get(index, item) for index, item in enumerate(holder))
