"""Reading the rays that a student's tracer printed, as CSV or as JSON lines."""

import csv
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from os import PathLike
from typing import Any

from rt_explorer.coaching.divergence.fields import (
    COLUMNS,
    KINDS,
    VECTORS,
    PrintedRay,
    plain,
    printed_ray,
)
from rt_explorer.coaching.pictures.netpbm import MICROSOFT_NAN
from rt_explorer.files import FilePath, user_path
from rt_explorer.formats.reading import LineError, decode, read_text, reading
from rt_explorer.scene import limits
from rt_explorer.scene.errors import SceneError

# A file, its text or its bytes, or a record for each ray.
RaysLike = FilePath | bytes | Mapping[str, Any] | Iterable[Mapping[str, Any]]
Record = tuple[int, list[tuple[str, Any]]]

MOST_RAYS = 2_000
DELIMITERS = ",;\t| "
NO_HEADER = (
    "found no rays; print a line of names, such as kind,depth,t, and then a line for each ray, "
    'or a JSON object for each, such as {"kind": "eye", "t": 4.2}'
)
# What printf and Python's print write where JSON has another word.
_JSON_WORDS = {"inf": "Infinity", "nan": "NaN", "-nan": "NaN", "none": "null"}
_NOT_JSON = re.compile(r'"[^"]*"|-?\bnan\b|\b(?:inf|none|true|false)\b', re.IGNORECASE)
_IN_BRACKETS = re.compile(r"[(\[<{](?:[^()\[\]<>{}]|\([^()]*\))*[)\]>}]")


@dataclass(frozen=True)
class Printout:
    rays: list[PrintedRay]
    ignored: list[str]
    """Names of fields that mean nothing to us."""
    decimals: int
    digits: int
    """The most that any number has, after the point and in all."""

    def rounding(self, size: float) -> float:
        """How far printing may have moved a vector of this size."""
        return max(10.0**-self.decimals, size * 10.0 ** (1 - self.digits))


def read_printout(given: RaysLike, pixel: tuple[int, int]) -> Printout:
    """The rays of one pixel. Where they say which pixel they belong to, others are left out."""
    if isinstance(given, bytes):  # What a pipe gives.
        return _printout(_records(decode(given)), pixel)
    if isinstance(given, str) and re.search(r"\n|^\s*(\[?\{|$)", given):
        return _printout(_records(given.removeprefix("\ufeff")), pixel)
    if isinstance(given, str | PathLike):
        with reading(file := user_path(given)):
            return _printout(_records(read_text(file)), pixel)
    listed = given if isinstance(given, Iterable) and not isinstance(given, Mapping) else [given]
    return _printout((r for n, each in enumerate(listed, 1) for r in _nested(each, n)), pixel)


def _printout(records: Iterable[Record], pixel: tuple[int, int]) -> Printout:
    rays, names, elsewhere = [], dict[str, None](), 0
    for line, cells in records:
        try:
            ray = printed_ray(cells, line)
        except SceneError as error:
            raise LineError(error, line) from None
        names |= dict.fromkeys(name for name, _ in cells)
        if ray.x in (None, pixel[0]) and ray.y in (None, pixel[1]):
            rays.append(ray)
            limits.refuse_past(MOST_RAYS, len(rays), "rays in one pixel")
        else:
            elsewhere += 1
    if not rays:
        raise SceneError(f"no ray has the x and y of pixel {pixel}" if elsewhere else NO_HEADER)
    numbers = [ray.t for ray in rays]
    numbers += [part for ray in rays for name in VECTORS for part in getattr(ray, name) or ()]
    written = [Decimal(repr(n)).normalize().as_tuple() for n in numbers if n and math.isfinite(n)]
    # Round numbers do not show that few digits were printed, so a few are always trusted.
    return Printout(
        rays,
        ignored=[name for name in names if name and plain(name) not in COLUMNS],
        decimals=max([2, *(-int(each.exponent) for each in written)]),
        digits=max([3, *(len(each.digits) for each in written)]),
    )


def _records(text: str) -> Iterator[Record]:
    text = MICROSOFT_NAN.sub("nan", text)
    start = re.search(r"^[ \t]*(\[\s*)?\{\s*[\"']", text, re.MULTILINE)
    return _json_records(text) if start else _csv_records(text.splitlines())


def _json_records(text: str) -> Iterator[Record]:
    """Lines that do not begin an object are whatever else the student's program prints."""

    def as_json(word: re.Match[str]) -> str:
        return word[0] if word[0][0] == '"' else _JSON_WORDS.get(word[0].lower(), word[0].lower())

    lines = (each if '"' in each else each.replace("'", '"') for each in text.splitlines())
    text = "\n".join(_NOT_JSON.sub(as_json, each) for each in lines)
    starts, decoder = re.compile(r"(?:^|(?<=\}))[ \t,\[]*(?=\{)", re.MULTILINE), json.JSONDecoder()
    at, counted, line = 0, 0, 1
    while start := starts.search(text, at):
        line, counted = line + text.count("\n", counted, start.end()), start.end()
        try:
            record, at = decoder.raw_decode(text, start.end())
        except json.JSONDecodeError as error:
            raise LineError(f"not JSON: {error.msg.lower()}", error.lineno) from None
        yield from _nested(record, line)


def _nested(record: Any, line: int) -> Iterator[Record]:
    if not isinstance(record, Mapping):
        raise LineError(f"a ray is a record of names and values, not {record!r:.60}", line)
    yield line, [(str(name), value) for name, value in record.items() if name != "children"]
    children = record.get("children")
    for child in children if isinstance(children, list | tuple) else ():
        yield from _nested(child, line)


def _cells(line: str, delimiter: str) -> list[str]:
    # A vector in brackets is one cell, quoted or not.
    line = _IN_BRACKETS.sub(lambda vector: re.sub(r"[,;\s]", "\xa0", vector[0]), line)
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def _header(line: str) -> tuple[list[str], str] | None:
    """The names and the delimiter, if half of the words on this line are names of fields."""
    options = [(_cells(line.lstrip("# "), delimiter), delimiter) for delimiter in DELIMITERS]
    names, delimiter = max(options, key=lambda option: _known(option[0]))
    enough = 2 * _known(names) >= sum(map(bool, names)) and not any(map(_is_number, names))
    return (names, delimiter) if _known(names) and enough else None


def _known(names: list[str]) -> int:
    return sum(plain(name) in COLUMNS for name in names)


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+−]?(\d*[.,]?\d+|\d+\.)(e[-+]?\d+)?", cell, re.IGNORECASE))


def _csv_records(lines: list[str]) -> Iterator[Record]:
    names, delimiter = list[str](), ","
    for number, line in enumerate(lines, 1):
        cells = _cells(line, delimiter)
        has_values = any(
            _is_number(cell) or plain(cell) in KINDS or "\xa0" in cell for cell in cells
        )
        if not (names and has_values):
            # A later header has to be a fuller one: other output may hold a word like "hit".
            if (header := _header(line)) and _known(header[0]) > _known(names):
                names, delimiter = header
            if len(cells) != len(names) or not any(c.lower() in ("inf", "nan") for c in cells):
                continue
        if line.lstrip().startswith("#") or (len(cells) == 1 < len(names)):
            continue
        if any(cells[len(names) :]):
            raise LineError(f"{len(cells)} values under {len(names)} names", number)
        if delimiter != ",":
            cells = [cell.replace(",", ".") if _is_number(cell) else cell for cell in cells]
        yield number, list(zip(names, cells + [""] * len(names), strict=False))
