"""The one error and the one warning for bad input, and the wording that their messages share."""

import difflib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Characters. The middle of a path through hundreds of groups tells nobody anything.
LONGEST_PLACE = 200


class SceneError(ValueError):
    """Raised for any bad input. It is a `ValueError`, and its message says what is wrong.

    Its attribute `where` is the dotted path of the wrong field, if there is one.
    """

    def __init__(self, problem: str, where: str = "") -> None:
        super().__init__(problem, where)
        self.problem, self.where = problem, where

    def __str__(self) -> str:
        where = self.where
        if len(where) > LONGEST_PLACE:
            where = f"{where[: LONGEST_PLACE // 2]}…{where[-LONGEST_PLACE // 2 :]}"
        return f"{where}: {self.problem}" if where else self.problem

    def inside(self, *parents: object) -> "SceneError":
        """The same error, seen from further out."""
        steps = [str(step) for step in (*parents, self.where) if step != ""]
        return SceneError(self.problem, ".".join(steps))


@contextmanager
def inside(*parents: object) -> Iterator[None]:
    """Puts the start of a dotted path on any error."""
    try:
        yield
    except SceneError as error:
        raise error.inside(*parents) from None


class SceneWarning(UserWarning):
    """Warns that the work went on in spite of a problem, such as a missing texture file."""


_collected: ContextVar[list[str]] = ContextVar("collected warnings")


def warn(message: str) -> None:
    if (collected := _collected.get(None)) is None:
        warnings.warn(message, SceneWarning, stacklevel=2)
    else:
        collected.append(message)


@contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    """Keeps back this thread's alone. `warnings.catch_warnings` would act on every thread."""
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


def unknown(what: str, word: object, choices: Iterable[str]) -> str:
    """The message for a misspelt name: the nearest right one, or else all of them."""
    known, text = {choice.lower(): choice for choice in choices}, str(word)[:LONGEST_PLACE]
    if close := difflib.get_close_matches(text.lower(), known, n=1):
        advice = f'did you mean "{known[close[0]]}"?'
    else:
        advice = f"choose from {', '.join(known.values())}" if known else "none is defined"
    return f'unknown {what} "{text}"; {advice}'
