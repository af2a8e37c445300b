"""What a diagnosis names, and what it only suspects."""

from dataclasses import dataclass

from rt_explorer.coaching.catalogue import MISTAKES
from rt_explorer.coaching.diagnosis.evidence import Evidence


@dataclass(frozen=True)
class Finding:
    """A mistake from the catalogue, a number that was fitted, or an object that is missing."""

    id: str
    stage: str
    how: str
    values: tuple[float, ...]
    evidence: Evidence
    same_picture: tuple[str, ...]
    """Other mistakes that this scene cannot tell from it."""
    separating_probe: str | None
    """A probe that can."""

    @property
    def title(self) -> str:
        if self.id not in MISTAKES:
            return self.how[0].upper() + self.how[1:]
        return MISTAKES[self.id].title + (f" ({self.how})" if self.how else "")

    @property
    def proof(self) -> str:
        found = self.evidence
        words = f"This explains {found.gained:,} wrong pixels."
        if found.confirmed < found.changed:
            words += (
                f" It changes {found.changed:,} pixels of the reference, and {found.confirmed:,} "
                "of those then match your picture."
            )
        if self.same_picture:
            others = _listed(self.same_picture, self.separating_probe)
            words += f" In this scene, another mistake would look the same. {others}"
        return words


@dataclass(frozen=True)
class Suspects:
    """Mistakes that would draw the picture, where many other bugs would draw it too."""

    ids: tuple[str, ...]
    probe: str | None
    """A probe that tells them apart."""

    def __str__(self) -> str:
        if not self.ids:
            return ""
        these = "These mistakes" if len(self.ids) > 1 else "This mistake"
        lead = f"{these} would explain some of the wrong pixels, but so would many other bugs."
        return f"{lead} {_listed(self.ids, self.probe)}"


def _listed(ids: tuple[str, ...], probe: str | None) -> str:
    mends = [f"{MISTAKES[name].title} ({name}): {MISTAKES[name].mend}" for name in ids]
    return " ".join(
        [*mends, f"To tell them apart, render the scene {probe} with your tracer."]
        if probe
        else mends
    )
