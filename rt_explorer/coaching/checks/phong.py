"""The student's diffuse and specular terms, for one light."""

from collections.abc import Iterator
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from rt_explorer.coaching.checks.bounces import mirrored
from rt_explorer.coaching.checks.returned import Unreadable, read_vector
from rt_explorer.coaching.checks.subject import (
    ONE_PIXEL,
    Answer,
    Case,
    Subject,
    Suspect,
    least_along,
    point,
    random_direction,
)
from rt_explorer.figures.drawing.sketch import Sketch
from rt_explorer.figures.wording import vector
from rt_explorer.inspection.tree_builder import inspect
from rt_explorer.scene.camera import Camera
from rt_explorer.scene.fields import Array, unit
from rt_explorer.scene.lights import DirectionalLight
from rt_explorer.scene.materials import Material
from rt_explorer.scene.shapes import Plane

ANY_LENGTH = " If yours are always of length 1, check with unit_directions."
HINTS = {
    "highlight-model": "You use Blinn's highlight, (N·H)ⁿ, where these conventions have Phong's, "
    "(L·R)ⁿ, or the reverse. If your course agrees with you, check under its conventions.",
    "no-highlights": "Your color has no specular term.",
    "unclamped-diffuse": "N·L is negative when the light is behind the surface, and you let it "
    "subtract light. Such a light adds nothing.",
    "unclamped-specular": "The highlight's cosine is negative here. Clamp it to 0 before you "
    "raise it to a power.",
    "highlight-from-behind": "A light behind the surface still gives your highlight. When "
    "N·L ≤ 0, leave out both terms.",
    "reflection-sign": (
        "Your reflected direction points backward. Since to_light points away from the surface, "
        "it should be 2(N·L)N − L."
    ),
    "unnormalized-light": "A dot product is a cosine only between vectors of length 1. Normalize "
    "to_light." + ANY_LENGTH,
    "unnormalized-ray": "A dot product is a cosine only between vectors of length 1. Normalize "
    "to_eye." + ANY_LENGTH,
    "light-color-ignored": "Multiply both the diffuse and the specular term by the light's color.",
}


class PhongSubject(Subject):
    name = "phong"
    parameters = "normal", "to_light", "to_eye", "light", "diffuse", "specular", "shininess"
    returns = "a color"

    # No color here passes 1, so that it makes no difference whether the student clamps.
    def chosen_cases(self) -> Iterator[Case]:
        up, left, right = point(0, 1, 0), point(-0.6, 0.8, 0), point(0.6, 0.8, 0)
        low, below = point(0.8, 0.6, 0), point(-0.96, -0.28, 0)
        black, gray, white = point(0, 0, 0), point(0.5, 0.5, 0.5), point(1, 1, 1)
        yield Case("a matte surface, lit at an angle", (up, left, up, white, gray, black, 2.0))
        yield Case("the middle of the highlight", (up, left, right, white, black, gray, 2.0))
        yield Case(
            "beside the highlight", (up, left, point(0.96, 0.28, 0), white, black, gray, 2.0)
        )
        yield Case("the light is behind the surface", (up, -left, up, white, gray, black, 2.0))
        yield Case("far from the highlight", (up, low, low, white, black, gray, 2.0))
        yield Case("a shiny surface, lit from behind", (up, below, low, white, black, gray, 2.0))
        yield Case("a colored light", (up, left, right, point(1, 0.5, 0), gray, gray, 2.0))
        if not self.unit_directions:
            yield Case("to_light has length 5", (up, 5 * left, up, white, gray / 5, black, 2.0))
            yield Case("to_eye has length 2", (up, left, 2 * up, white, black, gray / 2, 2.0))

    def random_arguments(self, random: np.random.Generator) -> tuple[Any, ...]:
        normal = random_direction(random)
        to_light = unit(0.4 * normal + random_direction(random)) * self.random_length(random)
        to_eye = unit(1.02 * normal + random_direction(random)) * self.random_length(random)
        diffuse, specular = random.uniform(0.1, 0.5, (2, 3)).round(1)
        light, shininess = random.uniform(0.3, 1, 3).round(1), float(random.choice([2, 2, 4, 5]))
        return normal, to_light, to_eye, light, diffuse, specular, shininess

    def is_fair(self, arguments: tuple[Any, ...]) -> bool:
        return bool(abs(arguments[0] @ unit(arguments[1])) > 0.01)

    def answer(self, arguments: tuple[Any, ...], nudge: float = 0) -> Answer:
        normal, to_light, to_eye, light, diffuse, specular, shininess = arguments
        material = Material(diffuse=diffuse, specular=specular, shininess=shininess)
        scene = ONE_PIXEL.replace(
            conventions=self.conventions.replace(
                shadows="off", pixel_position="center", pixel_offset=0, view_spans="edges"
            ),
            camera=Camera(position=to_eye, look_at=(0, 0, 0), up=least_along(to_eye)),
            lights=[DirectionalLight(toward=to_light, color=light)],
            objects=[Plane(normal=normal, material=material)],
        )
        return point(*inspect(scene, 0, 0).color)

    def read(self, returned: Any, arguments: tuple[Any, ...], notes: set[str]) -> Answer:
        color = read_vector([returned] * 3 if isinstance(returned, Real) else returned)
        if color is None:
            raise Unreadable
        return color

    def spell(self, answer: Answer) -> str:
        return vector(() if answer is None else answer)

    def suspects(self) -> list[Suspect]:
        # The second kind clamps each cosine, but never asks which side the light is on.
        return [
            Suspect(name, hint, partial(self._mistaken, {name, *also}))
            for also in ((), ("highlight-from-behind",))
            for name, hint in HINTS.items()
            if name not in also
        ]

    def _mistaken(self, mistakes: set[str], _: Answer, *arguments: Any) -> Array:
        normal, to_light, to_eye, light, diffuse, specular, shininess = arguments
        rules = self.conventions
        if "unnormalized-light" not in mistakes:
            to_light = unit(to_light)
        if "unnormalized-ray" not in mistakes:
            to_eye = unit(to_eye)
        if (rules.highlight == "blinn") != ("highlight-model" in mistakes):
            cosine = normal @ unit(to_light + to_eye)
        else:
            cosine = to_light @ mirrored(-to_eye, normal)
        if "reflection-sign" in mistakes:
            cosine = -cosine
        if rules.clamp_specular and "unclamped-specular" not in mistakes:
            cosine = max(cosine, 0)
        facing = normal @ to_light
        if facing < 0 and rules.clamp_diffuse:
            facing *= "unclamped-diffuse" in mistakes
            cosine *= "highlight-from-behind" in mistakes
        color = diffuse * facing + specular * cosine**shininess * ("no-highlights" not in mistakes)
        return np.asarray(color if "light-color-ignored" in mistakes else color * light)

    def sketch(self, arguments: tuple[Any, ...], ours: Answer, theirs: Answer) -> Sketch:
        normal, to_light, to_eye = arguments[:3]
        sketch, here = Sketch.of_surface(normal, -to_light), point(0, 0, 0)
        sketch.arrow(here, unit(to_light), "to_light", "light")
        sketch.arrow(here, 0.8 * unit(to_eye), "to_eye")
        sketch.arrow(here, mirrored(-unit(to_eye), normal), "R", "guide")
        sketch.colors = {"ours": ours, "yours": theirs}
        return sketch
