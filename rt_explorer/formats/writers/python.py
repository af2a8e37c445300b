"""A scene as the Python that builds it."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rt_explorer.formats.embedding import MOST_READABLE_ROWS, embed
from rt_explorer.formats.loading import SceneLike, as_scene
from rt_explorer.formats.scene_data import fields_to_write
from rt_explorer.scene import limits
from rt_explorer.scene.conventions import PRESETS, Conventions
from rt_explorer.scene.fields import Array, shortest
from rt_explorer.scene.shapes import Mesh
from rt_explorer.scene.transforms import Step
from rt_explorer.scene.value import Value

LINE_WIDTH = 88
# Python reads at most 200 nested brackets, and each group opens two.
DEEPEST_GROUPS = 90
INDENT = "    "


class _Brackets(NamedTuple):
    opening: str
    items: list[tuple[str, Any]]
    """What comes before each value, such as `radius=`, and the value."""
    closing: str


def to_python(scene: SceneLike) -> str:
    """Return Python code that builds this scene, and leaves it in the variable `scene`."""
    scene = as_scene(scene)
    limits.refuse_past(DEEPEST_GROUPS, scene.objects.nesting, "nested groups in Python code")
    # Copies of a mesh share their arrays, which are then written once.
    uses = Counter(map(id, arrays := list(_large_arrays(scene))))
    shared = {id(each): each for each in arrays if uses[id(each)] > 1}
    names = {key: f"array_{number}" for number, key in enumerate(shared, start=1)}
    lines = [f"{names[key]} = {_code(each, '', 0, {})}\n" for key, each in shared.items()]
    code = "".join(lines) + "scene = " + _code(scene, "", len("scene = "), names)
    is_encoded = re.search(r"= ?extract\(", code)
    extra = "from rt_explorer.formats.embedding import extract\n" if is_encoded else ""
    return f"import rt_explorer as rt\n{extra}\n{code}\n"


def _large_arrays(value: Any) -> Iterator[Array]:
    if isinstance(value, np.ndarray):
        yield from [value] * (value.size > 3 * MOST_READABLE_ROWS)
    elif isinstance(value, Value | Mapping | tuple) and isinstance(form := _form(value), _Brackets):
        for _, each in form.items:
            yield from _large_arrays(each)


def _code(value: Any, indent: str, used: int, names: Mapping[int, str]) -> str:
    """On one line if it fits after `used` characters; else an item a line."""
    form = names.get(id(value)) or _form(value)
    if isinstance(form, str):
        return form
    inner = indent + INDENT
    items = [start + _code(each, inner, len(inner + start), names) for start, each in form.items]
    line = form.opening + ", ".join(items) + form.closing
    if "\n" not in line and used + len(line) < LINE_WIDTH:
        return line
    lines = [f"{inner}{item}," for item in items]
    return "\n".join([form.opening, *lines, indent + form.closing])


def _form(value: Any) -> str | _Brackets:
    if isinstance(value, float):
        return shortest(value)
    if isinstance(value, Conventions) and PRESETS.get(value.name) == value:
        return _form(value.name)
    if isinstance(value, str | Path | Step):
        text = str(value)
        return json.dumps(text, ensure_ascii=False) if text.isprintable() else repr(text)
    if isinstance(value, Value):
        fields = fields_to_write(value, name_files=True)
        if isinstance(value, Mesh) and "file" in fields:
            return _Brackets("rt.load_mesh(", [("", fields.pop("file")), *_named(fields)], ")")
        return _Brackets(f"rt.{type(value).__name__}(", _named(fields), ")")
    if isinstance(value, Mapping):
        return _Brackets("{", [(f"{_form(name)}: ", each) for name, each in value.items()], "}")
    if isinstance(value, np.ndarray):
        data = embed(value)
        return _form(data) if isinstance(data, list) else _Brackets("extract(", [("", data)], ")")
    if isinstance(value, tuple | list):
        opening, closing = "()" if value and isinstance(value[0], float | int) else "[]"
        return _Brackets(opening, [("", each) for each in value], closing)
    return repr(value)


def _named(fields: dict[str, Any]) -> list[tuple[str, Any]]:
    return [(f"{name}=", value) for name, value in fields.items()]
