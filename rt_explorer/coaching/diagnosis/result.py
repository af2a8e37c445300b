"""What a diagnosis found, as values, as words and as plain data."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from rt_explorer.coaching.diagnosis.findings import Finding, Suspects
from rt_explorer.coaching.diagnosis.locating import ANOTHER_SCENE, Rest
from rt_explorer.coaching.diagnosis.page import Comparison, diagnosis_html
from rt_explorer.coaching.mistakes import MISTAKE_STAGES, MISTAKES
from rt_explorer.coaching.pictures.student_picture import WriterFault
from rt_explorer.figures.wording import counted
from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.inspection.tree_builder import inspect
from rt_explorer.scene.scene import Scene

RUN_THE_TEST = (
    'To find the cause, use the command "rt-explorer test". It runs your tracer and finds the '
    "smallest scene that goes wrong."
)
_TERM_WORDS = {
    "background": "the background color",
    "everything": "how colors are written to the file",
    "shadow": "the shadow test",
    "reflection": "the reflections",
    "refraction": "the refractions",
    None: "the shading",
}
_RIGHT_SO_FAR = {
    "shadows": "The outlines seem right.",
    "shading": "The outlines seem right.",
    "mirrors": "The outlines seem right, and so do the surfaces that are not mirrors.",
    "glass": "The outlines seem right, and so do the surfaces that are not glass.",
}


def _described(rest: Rest, count: str) -> Iterator[str]:
    names = list(rest.objects)[:3]
    more = f" and {len(rest.objects) - 3} more" if len(rest.objects) > 3 else ""
    kind = f"{rest.kind}: " if rest.kind else ""
    if rest.stage == "geometry":
        yield f"Something is wrong with the outlines of {kind}{', '.join(names)}{more}."
        yield "Look at the intersection test, and at the transform if there is one."
        return
    if rest.stage == "camera":
        yield "Most outlines are out of place. Look at your camera, and at any transforms."
        return
    where = ", ".join(f"{name} ({rest.objects[name]:,})" for name in names)
    if rest.symptom:
        yield f"The {count} lie on {kind}{where}{more}. They look as if {rest.symptom}."
    else:
        term = _TERM_WORDS.get(rest.term, f"the {rest.term} term")
        yield f"The {count} lie on {kind}{where}{more}. The error seems to be in {term}."
        if not 0.1 <= rest.brighter <= 0.9:
            yield f"The pixels are too {'bright' if rest.brighter > 0.9 else 'dark'}."
    if rest.normals:
        yield f"Other shapes are lit correctly. Look at the normals of {rest.kind} first."


class Criteria(NamedTuple):
    """What a picture is judged by. A `Diagnosis` has the same fields."""

    max_pixels: int
    levels: int
    upto: str | None


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis(Comparison):
    """What `diagnose` found. Print it to read the report. A notebook also shows the pictures."""

    scene: Scene
    """The scene of the reference picture. It has the size and the stage of your picture, and your
    tracer's choices where the conventions leave a choice."""
    mistaken_scene: Scene
    """The same scene, with the findings applied to it."""
    findings: tuple[Finding, ...]
    """The known mistakes, wrong numbers and missing objects that were found, the likeliest first.
    Each has an `id`, a `title` and a `stage`."""
    suspects: Suspects
    choices: dict[str, Any]
    """Conventions that the scene left open and that the tracer has settled."""
    rest: Rest | None
    """Where the unexplained pixels lie, if there are more than the allowance."""
    max_pixels: int
    levels: int
    upto: str | None
    notes: tuple[str, ...]
    writer_faults: tuple[WriterFault, ...]
    """What is wrong with the file, as against the picture in it. They are among the notes too."""

    @property
    def differing_pixels(self) -> int:
        """The number of pixels that differ from the reference by more than `levels`."""
        return int(self.differing.sum())

    @property
    def unexplained_pixels(self) -> int:
        """How many of the differing pixels the findings do not explain."""
        return int(self.unexplained.sum())

    @property
    def matches(self) -> bool:
        """True if the picture is right, which means that at most `max_pixels` pixels differ."""
        return self.differing_pixels <= self.max_pixels

    @property
    def mistakes(self) -> list[str]:
        """The ids of the findings that are in `MISTAKES`."""
        return [each.id for each in self.findings if each.id in MISTAKES]

    @property
    def other_scene(self) -> bool:
        return bool(self.rest and self.rest.other_scene)

    @property
    def stage(self) -> str | None:
        """The first stage at which the picture goes wrong."""
        stages = {each.stage for each in self.findings}
        # A few stray pixels beside a clear finding are too weak to move the stage.
        if self.rest and self.unexplained_pixels > self.differing_pixels / 5:
            stages.add(self.rest.stage or "")
        return next((stage for stage in MISTAKE_STAGES if stage in stages), None)

    @property
    def summary(self) -> str:
        """A few words, the same for pictures with the same findings."""
        if self.matches:
            return "right"
        if self.findings:
            return ", ".join(
                f"fitted {each.id}" if each.values and each.id not in MISTAKES else each.id
                for each in self.findings
            )
        if self.other_scene:
            return "another scene"
        return (
            f"no known mistake; wrong at the {self.stage} stage"
            if self.stage
            else "no known mistake"
        )

    @property
    def verdict(self) -> str:
        """Whether the picture is right and how many pixels differ, in words."""
        differ = "pixel differs" if self.differing_pixels == 1 else "pixels differ"
        levels = counted(self.levels, "level")
        count = f"{self.differing_pixels:,} {differ} from the reference by more than {levels}"
        limit = counted(self.max_pixels, "pixel")
        word = "right" if self.matches else "wrong"
        so_far = f' for a tracer at the stage "{self.upto}"' if self.upto else ""
        return f"The picture is {word}{so_far}. {count}. The limit is {limit}."

    @property
    def remainder(self) -> str:
        """What can be said of the pixels that no finding accounts for."""
        if not (rest := self.rest):
            return ""
        if rest == ANOTHER_SCENE:
            return ""  # A note says which.
        if rest.other_scene:
            return (
                "The outlines and the colors are both wrong, so this may be a picture of another "
                "scene. If the scene is the same, look at your camera and your intersection tests."
            )
        lead = "" if self.findings or self.suspects.ids else "No known mistake fits."
        right = _RIGHT_SO_FAR.get(rest.stage or "", "") if rest.outlines_kept > 0.85 else ""
        count = f"{self.unexplained_pixels:,} {'other ' * bool(self.findings)}wrong pixels"
        sentences = [lead, right, *_described(rest, count), str(self.suspects)]
        return " ".join(filter(None, sentences))

    @property
    def advice(self) -> str:
        if not self.pixel:
            return ""
        x, y = self.pixel
        theirs, ours = (tuple(rgb[y, x].tolist()) for rgb in (self.picture, self.right_picture))
        values = f"it is {theirs} and should be {ours}"
        if theirs == ours:
            values = "it should be transparent only if its ray hits nothing"
        return f"Look at pixel ({x}, {y}): {values}." + f" {RUN_THE_TEST}" * bool(self.rest)

    def inspect(self, mistaken: bool = False) -> RayTree | None:
        """Return the correct ray tree of `pixel`, or None if there is no such pixel.

        With `mistaken=True`, the tree is that of a tracer that makes the mistakes found.
        """
        return self.pixel and inspect(self.mistaken_scene if mistaken else self.scene, *self.pixel)

    def to_dict(self) -> dict[str, Any]:
        """Return the diagnosis as plain values, ready for JSON."""
        return {
            "matches": self.matches,
            "mistakes": self.mistakes,
            "differing_pixels": self.differing_pixels,
            "unexplained_pixels": self.unexplained_pixels,
            "stage": self.stage,
            "findings": [
                {
                    "id": each.id,
                    "stage": each.stage,
                    "title": each.title,
                    "values": list(each.values),
                    "changed_pixels": each.evidence.changed,
                    "confirmed_pixels": each.evidence.confirmed,
                    "explained_pixels": each.evidence.gained,
                    "same_picture": list(each.same_picture),
                    "separating_probe": each.separating_probe,
                }
                for each in self.findings
            ],
            "suspects": list(self.suspects.ids),
            "fits": {each.id: list(each.values) for each in self.findings if each.values},
            "choices": self.choices,
            "rest": asdict(self.rest) if self.rest else None,
            "other_scene": self.other_scene,
            "pixel": list(self.pixel) if self.pixel else None,
            "width": self.scene.width,
            "height": self.scene.height,
            "max_pixels": self.max_pixels,
            "levels": self.levels,
            "upto": self.upto,
            "writer_faults": [each.id for each in self.writer_faults],
            "notes": list(self.notes),
        }

    def to_html(self) -> str:
        """Return the report as a piece of HTML that needs no other file."""
        return diagnosis_html(self, bool(self.findings))

    def __str__(self) -> str:
        lines = [self.verdict, *self.notes]
        for each in self.findings:
            lines += [f"- {each.id}: {each.title}.", f"  {each.proof}"]
            if mistake := MISTAKES.get(each.id):
                lines.append(f"  {mistake.why} {mistake.mend}")
        return "\n".join(filter(None, [*lines, self.remainder, self.advice]))

    def __repr__(self) -> str:
        return f"<Diagnosis: {self.summary}>"

    def _repr_html_(self) -> str:
        return self.to_html()
