"""The student's reflected ray, and the student's refracted ray."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rt_explorer.coaching.checks.returned import read_direction
from rt_explorer.coaching.checks.subject import (
    BROKEN,
    Answer,
    Case,
    Subject,
    Suspect,
    off_lanes,
    on_lanes,
    point,
    random_direction,
    slanted,
    vector_on_lanes,
)
from rt_explorer.figures.drawing.sketch import Sketch
from rt_explorer.figures.wording import vector
from rt_explorer.scene.fields import Array, unit
from rt_explorer.tracer.reflection import reflect
from rt_explorer.tracer.refraction import refract

UP, DOWN = point(0, 1, 0), point(0, -1, 0)
FALLING, RISING = point(0.6, -0.8, 0), point(0.6, 0.8, 0)


def mirrored(direction: Array, normal: Array) -> Array:
    return off_lanes(*reflect(vector_on_lanes(direction), vector_on_lanes(normal)))


def _bent(direction: Array, facing: Array, ratio: float) -> Answer:
    bent, _, passes = refract(vector_on_lanes(direction), vector_on_lanes(facing), on_lanes(ratio))
    return unit(off_lanes(*bent)) if off_lanes(passes)[0] else None


class Direction(Subject):
    """A function that returns one."""

    def read(self, returned: Any, arguments: tuple[Any, ...], notes: set[str]) -> Answer:
        return read_direction(returned, notes)

    def spell(self, answer: Answer) -> str:
        return "no ray" if answer is None else vector(answer)


class Bounce(Direction):
    def sketch(self, arguments: tuple[Any, ...], ours: Answer, theirs: Answer) -> Sketch:
        direction, normal, *ior = arguments
        sketch = Sketch.of_surface(normal, direction, f"ior {ior[0]:g}" if ior else "")
        sketch.arrow(-direction, direction, "direction", label_at_tail=True)
        sketch.answers(point(0, 0, 0), ours, theirs)
        return sketch


class ReflectSubject(Bounce):
    name = "reflect"
    parameters = "direction", "normal"
    returns = "a direction"

    def chosen_cases(self) -> Iterator[Case]:
        yield Case("onto a floor", (FALLING, UP))
        yield Case("straight down onto a floor", (DOWN, UP))
        yield Case("onto a slope", (point(0, 0, -1), point(0, 0.6, 0.8)))
        yield Case("from behind the surface, as inside glass", (RISING, UP))
        yield Case("almost parallel to the floor", (slanted(91), UP))

    def random_arguments(self, random: np.random.Generator) -> tuple[Any, ...]:
        return random_direction(random), random_direction(random)

    def answer(self, arguments: tuple[Any, ...], nudge: float = 0) -> Answer:
        return mirrored(*arguments)

    def suspects(self) -> list[Suspect]:
        return [
            Suspect(
                "reflection-sign",
                "Your ray points exactly backward. The formula 2(N·L)N − L needs an L that points "
                "away from the surface. For a direction d that points at the surface, use R = d − "
                "2(N·d)N.",
                lambda ours, d, n: -ours,
            ),
            Suspect(
                "reflection-sign",
                "You add 2(N·d)N, but it must be subtracted: R = d − 2(N·d)N.",
                lambda _, d, n: unit(d + 2 * (n @ d) * n),
            ),
            Suspect(
                "reflection-not-doubled",
                "You subtract (N·d)N only once, which gives a ray along the surface. Use R = d − "
                "2(N·d)N.",
                lambda _, d, n: unit(along) if (along := d - (n @ d) * n).any() else None,
            ),
            Suspect(
                "unflipped-normal",
                "You assume that N·d is negative. If you keep its sign, R = d − 2(N·d)N works on "
                "both sides of the surface.",
                lambda _, d, n: unit(d + 2 * abs(n @ d) * n),
            ),
        ]


class RefractSubject(Bounce):
    name = "refract"
    parameters = "direction", "normal", "ior"
    returns = "a direction, or None at total internal reflection"

    def chosen_cases(self) -> Iterator[Case]:
        yield Case("from air into glass", (FALLING, UP, 1.5))
        yield Case("straight into glass", (DOWN, UP, 1.5))
        yield Case("into a solid with an index of 1", (FALLING, UP, 1.0))
        yield Case("from glass out into air", (RISING, UP, 1.5))
        yield Case("straight out of glass", (UP, UP, 1.5))
        yield Case("out of glass, past the critical angle", (point(0.8, 0.6, 0), UP, 1.5))
        yield Case("out of glass, just short of the critical angle", (slanted(41), UP, 1.5))
        yield Case("out of glass, just past the critical angle", (slanted(43), UP, 1.5))
        yield Case("almost parallel to the surface of water", (slanted(91), UP, 1.33))

    def random_arguments(self, random: np.random.Generator) -> tuple[Any, ...]:
        return random_direction(random), random_direction(random), random.integers(11, 20) / 10

    def is_fair(self, arguments: tuple[Any, ...]) -> bool:
        return bool(abs(arguments[0] @ arguments[1]) > 0.01)

    def answer(self, arguments: tuple[Any, ...], nudge: float = 0) -> Answer:
        direction, normal, ior = arguments
        if direction @ normal < 0:
            return _bent(direction, normal, (1 + nudge) / ior)
        return _bent(direction, -normal, (1 + nudge) * ior)

    def also_right(self, arguments: tuple[Any, ...], ours: Answer) -> list[Answer]:
        return [mirrored(*arguments[:2])] if ours is None else []

    def suspects(self) -> list[Suspect]:
        def unflipped(_: Answer, d: Array, n: Array, ior: float) -> Answer:
            return _bent(d, n, 1 / ior if d @ n < 0 else ior)

        def with_root(square: Any) -> Any:
            def answer(ours: Answer, d: Array, n: Array, ior: float) -> Answer:
                if ours is not None:
                    return ours
                return unit(ior * (d - (d @ n) * n) + n * square(ior**2 * (1 - (d @ n) ** 2) - 1))

            return answer

        leaving = (
            "When d·N > 0 the ray is leaving the solid. Flip the normal, and use η = ior in place "
            "of 1 / ior."
        )
        total = (
            "When 1 − η²(1 − cos²θ) is negative, there is total internal reflection, and no ray "
            "is refracted. Test for that before the square root, and return None."
        )
        return [
            Suspect(
                "inverted-ior",
                "Your ratio is inverted. η is the index that the ray leaves, divided by the index "
                "that it enters. So it is 1 / ior on the way in, and ior on the way out.",
                lambda _, d, n, ior: self.answer((d, n, 1 / ior)),
            ),
            Suspect("unflipped-normal", leaving, unflipped),
            Suspect("unflipped-normal", leaving, lambda _, d, n, ior: _bent(d, n, 1 / ior)),
            Suspect(
                "inverted-ior",
                "On the way out, the indices change places: η is ior, not 1 / ior.",
                lambda ours, d, n, ior: ours if d @ n < 0 else _bent(d, -n, 1 / ior),
            ),
            Suspect("black-tir", total, lambda ours, *_: BROKEN if ours is None else ours),
            Suspect("black-tir", total, with_root(np.sqrt)),
            Suspect("black-tir", total, with_root(np.zeros_like)),
        ]
