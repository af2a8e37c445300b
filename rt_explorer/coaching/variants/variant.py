"""One way in which a tracer can differ from ours."""

from dataclasses import dataclass, field
from typing import Any, Literal

from rt_explorer.coaching.edits import Edit

# What an explanation pays for each mistake that it names, as a share of the pixels tried.
DOUBT = 0.002
# For one that is seldom made, so that a common one wins where both draw the same picture.
RARE = 1.6 * DOUBT


@dataclass(frozen=True)
class Variant:
    id: str
    edit: Edit = field(compare=False)
    how: str = ""
    """What sets it apart from the others with this id."""
    role: Literal["mistake", "choice", "fit"] = "mistake"
    doubt: float = field(default=DOUBT, compare=False)
    values: tuple[Any, ...] = ()
    """The numbers that were fitted, or the value that was chosen."""
    reshapes: bool = False
    """Whether the geometry has to be packed again."""
    by_chance: bool = False
    """Whether an offset is 0, so that rounding decides on which side of a surface a ray starts."""
    only_hides: bool = False
    """Whether things merely vanish or show through, as they do for many other reasons."""
