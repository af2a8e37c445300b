"""What a test of a tracer found, as text, as HTML and as data."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from rt_explorer.coaching.pixels import Bytes, Mask
from rt_explorer.coaching.testing.checklist.checks import Check
from rt_explorer.figures.html.markup import fill, write_page
from rt_explorer.figures.wording import counted
from rt_explorer.figures.worked.board import board
from rt_explorer.figures.worked.steps import Step
from rt_explorer.files import FilePath, output_path
from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.inspection.tree_builder import inspect
from rt_explorer.rendering.frame import png_bytes
from rt_explorer.rendering.render import render
from rt_explorer.scene.scene import Scene

LINE_WIDTH, MOST_LINES = 100, 60
WRONG_COLOR = 255, 140, 0


@dataclass(frozen=True, eq=False, repr=False)
class Smallest:
    """The smallest scene that was found to show a fault."""

    check: str
    """The name of the check whose scene was shrunk."""
    scene: Scene
    name: str
    """The name of its file."""
    text: str
    companions: Mapping[str, bytes]
    """The meshes and pictures that the file names."""
    detail: str
    picture: Bytes | None
    """The tracer's, with any flip or order of channels that a check reported undone."""
    wrong: Mask | None
    pixel: tuple[int, int] | None
    passes: tuple[str, ...]
    """Changes to the scene that make it pass."""

    @property
    def headline(self) -> str:
        shapes = counted(self.scene.objects.shape_count, "shape")
        lights = counted(len(self.scene.lights), "light") if self.scene.lights else "no light"
        return f'The smallest scene that fails the check "{self.check}" has {shapes} and {lights}.'

    @property
    def contrasts(self) -> list[str]:
        return [f"The scene passes {each}." for each in self.passes]

    @property
    def shown_text(self) -> str:
        lines = [line for line in self.text.splitlines() if line.strip()]
        if len(lines) > MOST_LINES:
            lines[MOST_LINES:] = [f"… and {counted(len(lines) - MOST_LINES, 'more line')}"]
        return "\n".join(lines)

    @cached_property
    def tree(self) -> RayTree | None:
        """The rays of one wrong pixel, as they should be."""
        return inspect(self.scene.set("accelerator", "none"), *self.pixel) if self.pixel else None

    @property
    def pixel_story(self) -> str:
        if self.tree is None or self.picture is None:
            return ""
        x, y = self.tree.x, self.tree.y
        return (
            f"Pixel ({x}, {y}), counted from the top left, is "
            f"{tuple(self.picture[y, x].tolist())} and should be {self.tree.rgb}. Print your own "
            "values for this pixel, from the ray's o and d on, and find the first one that differs."
        )

    def pictures(self) -> dict[str, Bytes]:
        ours = render(self.scene).rgb
        if self.picture is None or self.wrong is None:
            return {"Reference": ours}
        marked = np.where(self.wrong[..., np.newaxis], WRONG_COLOR, ours // 3).astype(np.uint8)
        return {"Yours": self.picture, "Reference": ours, "Wrong pixels, in orange": marked}

    def __repr__(self) -> str:
        return f"<Smallest: {self.headline}>"


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """What `test` returns. It shows itself in a notebook."""

    format: str
    checks: tuple[Check, ...]
    notes: tuple[str, ...]
    smallest: Smallest | None

    @property
    def passed(self) -> bool:
        return all(each.result == "pass" for each in self.checks)

    @property
    def verdict(self) -> str:
        if self.passed:
            return f"All {len(self.checks)} checks pass."
        passing, failing, waiting = (
            sum(each.result == result for each in self.checks)
            for result in ("pass", "fail", "waiting")
        )
        rest = f", and {waiting} {'waits' if waiting == 1 else 'wait'} for a fix" if waiting else ""
        failures = f"{failing} {'fails' if failing == 1 else 'fail'}"
        return f"{passing} of {len(self.checks)} checks pass. {failures}{rest}."

    def stages(self) -> dict[str, list[Check]]:
        return {stage: list(own) for stage, own in groupby(self.checks, lambda each: each.stage)}

    def to_dict(self) -> dict[str, Any]:
        smallest = self.smallest
        return {
            "passed": self.passed,
            "format": self.format,
            "checks": [
                {"name": it.name, "result": it.result, "stage": it.stage, "detail": it.detail}
                for it in self.checks
            ],
            "notes": list(self.notes),
            "smallest": smallest and smallest.text,
            "shrunk_from": smallest and smallest.check,
            "passes": list(smallest.passes) if smallest else [],
            "pixel": smallest and smallest.pixel,
        }

    def to_html(self) -> str:
        pictures = self.smallest.pictures() if self.smallest else {}
        encoded = {caption: png_bytes(np.ascontiguousarray(it)) for caption, it in pictures.items()}
        return fill("test_report", report=self, pictures=encoded)

    def save(self, path: FilePath) -> None:
        """Write it as one HTML page."""
        write_page(output_path(path, [".html", ".htm"]), "Test of your tracer", self.to_html())

    def __str__(self) -> str:
        blocks = ["\n".join(self._checklist()), *map(_wrapped, self.notes)]
        if smallest := self.smallest:
            text = textwrap.indent(smallest.shown_text, "    ")
            blocks += [
                smallest.headline,
                text,
                "\n".join([_wrapped(smallest.detail), *smallest.contrasts]),
            ]
            if smallest.tree:
                worked = textwrap.indent("\n".join(_worked_briefly(smallest.tree)), "    ")
                blocks += [_wrapped(smallest.pixel_story), worked]
        failed = ", ".join(each.name for each in self.checks if each.result == "fail")
        return "\n\n".join(
            [*blocks, _wrapped(self.verdict + f"\nFailed: {failed}." * bool(failed))]
        )

    def _checklist(self) -> Iterator[str]:
        for stage, checks in self.stages().items():
            yield stage.capitalize()
            if names := [each.name for each in checks if each.result == "pass"]:
                yield _wrapped(", ".join(names), "  pass     ")
            for each in checks:
                if each.result == "fail":
                    yield _wrapped(f"{each.name}: {each.detail}", "  FAIL     ")
            waiting = [each for each in checks if each.result == "waiting"]
            for detail in dict.fromkeys(each.detail for each in waiting):
                names = [each.name for each in waiting if each.detail == detail]
                yield _wrapped(f"{', '.join(names)} ({detail})", "  waiting  ")

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.to_html()


def _worked_briefly(tree: RayTree) -> Iterator[str]:
    """Each step's formula and result. The page and the explorer have the numbers in between."""
    for section in board(tree):
        if steps := [each for each in section.lines if isinstance(each, Step)]:
            yield section.title
        for step in steps:
            yield "  " + " = ".join(filter(None, [step.name, step.formula, step.result]))
    if len(tree.rays) > 1:
        yield f"\n{tree}"


def _wrapped(text: str, label: str = "") -> str:
    lines = [
        part
        for line in text.splitlines()
        for part in textwrap.wrap(line, LINE_WIDTH - len(label), break_on_hyphens=False)
    ]
    return label + f"\n{' ' * len(label)}".join(lines)
