"""The mistakes that have names. `catalogue.toml` describes them, and `variants/` draws them."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

from rt_explorer.scene.value import Table


@dataclass(frozen=True)
class Mistake:
    id: str
    stage: str
    title: str
    looks: str
    """What it looks like."""
    why: str
    """Why it happens."""
    mend: str
    """How to fix it."""
    rare: bool = False
    """Seldom made, so that a common one is named where both draw the same picture."""
    symptom: bool = False
    """Its name says only what is missing from the picture, and so is true whatever the cause."""

    def __str__(self) -> str:
        return f"{self.id}: {self.title}. {self.looks} {self.why} {self.mend}"


_ENTRIES = tomllib.loads((files("rt_explorer.coaching") / "catalogue.toml").read_text("utf-8"))
MISTAKES = Table({name: Mistake(name, **entry) for name, entry in _ENTRIES.items()})
