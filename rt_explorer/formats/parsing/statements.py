"""Files of one statement a line, such as `v 1 2 3`, read in bulk.

Python sees a run of lines with the same keyword only once; NumPy reads the numbers in them.
"""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rt_explorer.formats.reading import LineError
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.fields import Array, Integers
from rt_explorer.scene.limits import MAGNITUDE, not_huge

COMMENT = re.compile(r"#.*")
_RUN = re.compile(r"\n([^\S\n]*+([^\s#]++)).*+(?:\n\1[ \t].*+)*+")
# Small enough to stay in the processor's cache, and to keep memory flat.
_CHUNK_CHARACTERS = 2**18
_SPACE, _NEWLINE = b" \n"


class Run(NamedTuple):
    """Consecutive lines with one keyword. In `text`, a newline takes each keyword's place."""

    keyword: str
    text: str
    line: int
    length: int

    def statements(self) -> Iterator[tuple[int, str]]:
        """Each line's number, and what follows its keyword."""
        return enumerate(self.text.split("\n")[1:], self.line)


def runs(text: str) -> Iterator[Run]:
    """Keywords come in lower case. Blank lines and comment lines are passed over."""
    text = "\n" + text
    line, position = 1, 0
    for match in _RUN.finditer(text):
        line += text.count("\n", position, match.start())
        body = match[0].replace("\n" + match[1], "\n")
        length = body.count("\n")
        yield Run(match[2].lower(), body, line, length)
        line, position = line + length, match.end()


def text_of(rest: str) -> str:
    """A name without the comment after it. "Material #25" is a name, as 3ds Max writes them."""
    return re.split(r"\s#(?!\d)", rest, maxsplit=1)[0].strip()


def plain_numbers(text: str) -> str:
    """Without comments, and without the signs and spaces that come with text copied from slides."""
    return COMMENT.sub("", text).replace("−", "-").replace("\xa0", " ")


def number(word: str) -> float:
    try:
        value = float(word)
    except ValueError:
        value = math.nan
    if not math.isfinite(value) or "_" in word or not word.isascii():
        raise SceneError(f'"{word:.40}" is not a number')
    return not_huge(value)


def numbers(keyword: str, text: str, *counts: int) -> list[float]:
    """The numbers of one statement, which must have one of so many."""
    values = [number(word) for word in plain_numbers(text).split()]
    if len(values) not in counts:
        raise SceneError(wrong_count(keyword, len(values), counts))
    return values


def wrong_count(keyword: str, found: int, counts: Iterable[int]) -> str:
    wanted = " or ".join(map(str, counts))
    return f'"{keyword}" takes {wanted} number{"s" * (wanted != "1")}, not {found}'


class Chunk(NamedTuple):
    """The numbers on some whole lines."""

    values: NDArray[Any]
    counts: Integers
    """How many are on each line."""
    characters: NDArray[np.uint8]
    starts: Integers
    """Where in `characters` each number starts."""


class Rows:
    """All the lines with one keyword.

    A row that cannot be read is an error. With `skipped`, it is noted there instead, and counts as
    a row with no numbers.
    """

    def __init__(self, keyword: str, skipped: list[LineError] | None = None) -> None:
        self.keyword, self.skipped = keyword, skipped
        self.count = 0
        self._texts: list[str] = []
        self._first_lines: list[int] = []
        self._lengths: list[int] = []

    def add(self, run: Run) -> None:
        self._texts.append(run.text)
        self._first_lines.append(run.line)
        self._lengths.append(run.length)
        self.count += run.length

    @cached_property
    def lines(self) -> Integers:
        """Each row's line in the file."""
        lengths = np.array(self._lengths, np.int64)
        shifts = np.array(self._first_lines, np.int64) - (np.cumsum(lengths) - lengths)
        return np.asarray(np.repeat(shifts, lengths) + np.arange(self.count))

    def error(self, row: Any, problem: object) -> LineError:
        return LineError(problem, int(self.lines[row]))

    def skip(self, row: Any, problem: object) -> None:
        if self.skipped is None:
            raise self.error(row, problem)
        self.skipped.append(self.error(row, problem))

    def table(self, columns: int, counts: tuple[int, ...] = ()) -> Array:
        """The first so many numbers of each row. With `counts`, rows may be longer or shorter.
        A skipped row is all NaN."""
        table = np.zeros((self.count, columns))
        row = 0
        for values, found, _, _ in self.chunks(np.float64):
            firsts = np.cumsum(found) - found
            for column in range(columns):
                given = found > column
                table[row : row + len(found), column][given] = values[firsts[given] + column]
            for wrong in np.flatnonzero(~np.isin(found, counts or columns)):
                self.skip(row + wrong, wrong_count(self.keyword, found[wrong], counts or [columns]))
                table[row + wrong] = np.nan
            row += len(found)
        return table

    def chunks(self, dtype: type, separator: str = " ") -> Iterator[Chunk]:
        """Reads the rows, once. `separator` parts numbers just as a space does."""
        text, self._texts = "".join(self._texts), []
        start = row = 0
        while start < len(text):
            end = text.find("\n", start + _CHUNK_CHARACTERS) % (len(text) + 1)
            piece = plain_numbers(text[start:end])
            try:
                chunk = _parse(piece, dtype, separator)
            except ValueError:
                rows = enumerate(piece.split("\n")[1:], row)
                kept = [
                    line if self._is_sound(line, at, dtype, separator) else "" for at, line in rows
                ]
                chunk = _parse("\n".join(["", *kept]), dtype, separator)
            yield chunk
            start, row = end, row + len(chunk.counts)

    def _is_sound(self, line: str, row: int, dtype: type, separator: str) -> bool:
        try:
            for word in re.findall(r"[^\0- ]+", line.replace(separator, " ")):
                number(word)
                if dtype is np.int64 and not re.fullmatch(r"[+-]?\d+", word):
                    raise SceneError(f'"{word:.40}" is not a whole number')
            if not line.replace("\t", " ").isprintable():
                raise SceneError("there is a control character among the numbers")
        except SceneError as error:
            self.skip(row, error)
            return False
        return True


def _parse(piece: str, dtype: type, separator: str) -> Chunk:
    characters = np.frombuffer(piece.encode("ascii"), np.uint8)
    # NumPy before 2.3 would round "4.5" or "45e-1" down to a whole number.
    if dtype is np.int64 and any(mark in piece for mark in ".eE"):
        raise ValueError
    gaps = (characters <= _SPACE) | (characters == ord(separator))
    starts = np.flatnonzero(gaps[:-1] & ~gaps[1:]) + 1
    firsts = np.searchsorted(starts, np.flatnonzero(characters == _NEWLINE))
    one_line = piece.replace("\n", " ").replace(separator, " ")
    values: NDArray[Any] = (
        np.loadtxt([one_line], dtype, ndmin=1) if len(starts) else np.zeros(0, dtype)
    )
    if len(values) != len(starts) or not (np.abs(values, dtype=float) <= MAGNITUDE).all():
        raise ValueError
    return Chunk(values, np.diff(firsts, append=len(starts)), characters, starts)
