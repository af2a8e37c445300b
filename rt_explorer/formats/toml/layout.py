"""Plain data as TOML, laid out as a person would write a scene.

tomlkit takes seconds over a few thousand objects, so it is kept for editing existing files.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from rt_explorer.scene.fields import shortest

LINE_WIDTH = 100
# These get headings; tables deeper down, such as textures, stay on their key's line.
SECTIONS = "conventions", "camera", "sampling", "assets"
LISTS = "lights", "objects"
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def scene_text(data: dict[str, Any]) -> str:
    return "\n".join(table_lines(data)) + "\n"


def table_lines(table: dict[str, Any], prefix: str = "") -> Iterator[str]:
    """`prefix` starts each heading, for a scene that lies inside another table."""
    headed = {name: value for name, value in table.items() if has_heading(name, value)}
    for name, value in table.items():
        if name not in headed:
            yield f"{_key(name)} = {value_text(value)}"
    for name, value in headed.items():
        if name in LISTS:
            sections = [(f"[[{prefix}{name}]]", each) for each in value]
        elif name in SECTIONS:
            sections = [(f"[{prefix}{name}]", value)]
        else:
            sections = [(f"[{prefix}{name}.{_key(key)}]", each) for key, each in value.items()]
        for heading, each in sections:
            yield f"\n{heading}"
            yield from table_lines(each, f"{prefix}{name}.")


def has_heading(name: str, value: Any) -> bool:
    return name in (*SECTIONS, *LISTS, "materials") and not isinstance(value, str) and bool(value)


def value_text(value: Any) -> str:
    if isinstance(value, float):
        return shortest(value)
    if isinstance(value, list):
        items = [value_text(each) for each in value]
        if len(line := f"[{', '.join(items)}]") <= LINE_WIDTH:
            return line
        return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(name)} = {value_text(each)}" for name, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    text = json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    # Python reads a long string much faster between single quotes, where nothing is escaped.
    is_long_and_plain = len(text) > LINE_WIDTH and "\\" not in text and "'" not in text
    return f"'{value}'" if is_long_and_plain else text


def _key(name: str) -> str:
    return name if _BARE_KEY.fullmatch(name) else value_text(name)
