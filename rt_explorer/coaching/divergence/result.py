"""Where the student's rays depart from ours, as values and in words."""

from dataclasses import dataclass
from typing import Any

from rt_explorer.coaching.mistakes import MISTAKES
from rt_explorer.figures import wording
from rt_explorer.figures.folding import lineage
from rt_explorer.figures.html.markup import fill
from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.records.rays import Ray

_YES_AND_NO = {
    "hit": ("a hit", "a miss"),
    "blocked": ("blocked", "not blocked"),
    "entering": ("entering", "leaving"),
}
_WHERE_TO_LOOK = {
    "eye": "Look at your camera.",
    "origin": "A ray starts at its parent's hit, or at most about 0.01 from it.",
    "shadow": "A shadow ray runs from the hit toward the light.",
    "reflection": "R = d − 2(N·d)N, with N of length 1.",
    "refraction": "Look at Snell's law: the ratio of the indices, and which way N faces.",
    "hit": "The ray is right, so look at your intersection tests and your search for the nearest.",
    "point": "The hit is origin + t · direction, in world space.",
    "normal": "Look at how you find the normal, and how you move it to world space.",
    "ior": "This should be the index of refraction of the medium that the ray travels in.",
    "entering": "A ray enters when d·N < 0, with N outward.",
    "blocked": "Only a surface between the hit and the light casts a shadow.",
    "local": "The geometry agrees, so look at your lighting.",
    "color": (
        "The geometry agrees, so look at your lighting and at how you add the reflected and "
        "refracted colors."
    ),
    "missing": "Either your tracer does not send it, or you do not print it.",
}


@dataclass(frozen=True, eq=False, repr=False)
class Divergence:
    tree: RayTree
    """Our rays."""
    rays_agreed: int
    values_agreed: int
    notes: tuple[str, ...]
    field: str | None = None
    """The first value that departs; "missing" or "extra" for a whole ray; None if all agree."""
    ray: Ray | None = None
    """The ray of ours that has it. For an extra ray, its parent."""
    line: int | None = None
    yours: Any = None
    ours: Any = None
    mistakes: tuple[str, ...] = ()
    """Those of the catalogue that would give all the values the student printed."""

    @property
    def agrees(self) -> bool:
        return self.field is None

    @property
    def lineage(self) -> list[Ray]:
        """From the eye ray to `ray`."""
        return lineage(self.tree, self.ray) if self.ray else []

    @property
    def headline(self) -> str:
        if self.ray is None:
            counts = (
                wording.counted(self.values_agreed, "value"),
                wording.counted(self.rays_agreed, "ray"),
            )
            return "Your rays agree with ours. The comparison covered {} on {}.".format(*counts)
        ray = f"the {self.ray.kind} ray at depth {self.ray.depth}"
        if self.field == "missing":
            return f"The first difference is that {ray} is missing."
        what = "an extra ray after" if self.field == "extra" else f'"{self.field}" of'
        return f"The first difference is on line {self.line}: {what} {ray}."

    @property
    def rows(self) -> list[tuple[str, str]]:
        scene = self.tree.scene
        path = ", then ".join(f"{r.kind} → {wording.target(scene, r)}" for r in self.lineage)
        if self.field == "extra":
            return [("path", path), ("ours", f"no such ray: {wording.ENDINGS[self.ours]}")]
        values = [("yours", self._spelled(self.yours)), ("ours", self._spelled(self.ours))]
        return [("path", path), *values * (self.field != "missing")] if self.ray else []

    def _spelled(self, value: Any) -> str:
        if isinstance(value, bool):
            return _YES_AND_NO[str(self.field)][not value]
        if isinstance(value, tuple):
            return f"({', '.join(wording.number(round(part, 6), 6) for part in value)})"
        return value if isinstance(value, str) else wording.number(value or 0, 6)

    @property
    def advice(self) -> list[str]:
        if self.ray is None:
            return []
        if self.mistakes:
            named = (MISTAKES[name] for name in self.mistakes)
            fits = [f"Your values fit {each.id}: {each.title}. {each.mend}" for each in named]
            return fits + [
                "To tell these mistakes apart, print more fields or try another pixel."
            ] * (len(fits) > 1)
        at_camera = self.ray.kind == "eye" and self.field == "origin"
        topic = self.ray.kind if self.field == "direction" or at_camera else self.field
        return [_WHERE_TO_LOOK.get(str(topic), _WHERE_TO_LOOK["hit"])] * (topic != "extra")

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON. A value that is not a finite number is given in words."""

        def as_json(value: Any) -> Any:
            if isinstance(value, tuple):
                return [as_json(part) for part in value]
            return str(value) if isinstance(value, float) and value - value != 0 else value

        names = "agrees", "field", "line", "yours", "ours", "mistakes", "notes", "rays_agreed"
        found = {name: as_json(getattr(self, name)) for name in (*names, "values_agreed")}
        ray = self.ray and {name: getattr(self.ray, name) for name in ("number", "kind", "depth")}
        return found | {"ray": ray, "path": [each.kind for each in self.lineage]}

    def __repr__(self) -> str:
        rows = (f"  {name:<6} {text}" for name, text in self.rows)
        return "\n".join([self.headline, *rows, *self.advice, *self.notes])

    def _repr_html_(self) -> str:
        return fill(
            "finding",
            passed=self.agrees,
            headline=self.headline,
            chart=self.tree.figure("tree", self.ray.number if self.ray else None),
            rows=self.rows,
            advice=self.advice,
            notes=self.notes,
        )
