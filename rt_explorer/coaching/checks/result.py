"""What a check found, and how it shows itself."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rt_explorer.figures.drawing.sketch import Sketch
from rt_explorer.figures.html.markup import fill
from rt_explorer.scene.errors import SceneError

if TYPE_CHECKING:
    from rt_explorer.figures.panels.sketch_chart import SketchChart


@dataclass(frozen=True)
class Failure:
    """The simplest input that the student's function gets wrong."""

    story: str
    arguments: dict[str, Any]
    expected: str
    got: str
    place: str
    """The file, number and text of the student's line, if it raised an exception."""
    printed: str
    sketch: Sketch

    @property
    def rows(self) -> list[tuple[str, str]]:
        rows = [(name, _as_typed(value)) for name, value in self.arguments.items()]
        rest = {"ours": self.expected, "yours": self.got, "at": self.place, "printed": self.printed}
        return rows + [(name, text) for name, text in rest.items() if text]


def _as_typed(value: Any) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(_as_typed, value))})"
    return f"{value + 0:.7g}"


@dataclass(frozen=True, repr=False)
class Check:
    kind: str
    tried: int
    failed: int
    notes: tuple[str, ...]
    """Differences that did not count."""
    failure: Failure | None = None
    mistake: str | None = None
    """The id of the known mistake that gives the student's answers, if one does."""
    hint: str = ""

    @property
    def passed(self) -> bool:
        return not self.failed

    def __bool__(self) -> bool:
        return self.passed

    @property
    def headline(self) -> str:
        if self.failure is None:
            return f"{self.kind}: correct on all {self.tried} inputs."
        counts = f"wrong on {self.failed} of {self.tried} inputs"
        return f"{self.kind}: {counts}. The simplest case: {self.failure.story}."

    def figure(self, **look: Any) -> "SketchChart":
        """The failing input as a diagram. Options: `size`, `theme`, `scale`."""
        from rt_explorer.figures.panels.sketch_chart import SketchChart

        if self.failure is None:
            raise SceneError("the function passed, so there is no failing input to draw")
        failure = self.failure
        return SketchChart(**look).draw(failure.sketch, failure.story)

    def to_dict(self) -> dict[str, Any]:
        names = "kind", "passed", "tried", "failed", "mistake", "hint"
        found = {name: getattr(self, name) for name in names} | {"notes": list(self.notes)}
        shown = "story", "arguments", "expected", "got", "place"
        failure = self.failure and {name: getattr(self.failure, name) for name in shown}
        return found | {"failure": failure}

    def __repr__(self) -> str:
        rows = [f"  {name:<10} {text}" for name, text in self.failure.rows] if self.failure else []
        return "\n".join(filter(None, [self.headline, *rows, self.hint, *self.notes]))

    def _repr_html_(self) -> str:
        return fill(
            "finding",
            passed=self.passed,
            headline=self.headline,
            chart=self.failure and self.figure(),
            rows=self.failure and self.failure.rows,
            advice=[self.hint],
            notes=self.notes,
        )
