"""The student's ray against a sphere, and against a triangle."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rt_explorer.coaching.checks.returned import read_t
from rt_explorer.coaching.checks.subject import (
    BROKEN,
    ONE_PIXEL,
    Answer,
    Case,
    Subject,
    Suspect,
    least_along,
    off_lanes,
    on_lanes,
    point,
    random_direction,
    vector_on_lanes,
)
from rt_explorer.figures.drawing.sketch import Sketch
from rt_explorer.figures.wording import number
from rt_explorer.inspection.tree_builder import inspect
from rt_explorer.scene.camera import Camera
from rt_explorer.scene.fields import Array, unit
from rt_explorer.scene.shapes import Triangle
from rt_explorer.tracer.rays import FAR
from rt_explorer.tracer.shapes.sphere import first_beyond, solve_sphere

ORIGIN, AHEAD = point(0, 0, 0), point(0, 0, -1)
# A tracer may skip hits nearer than some small t, and rays that nearly lie in a triangle's plane.
CLEARANCE = 0.05
BEHIND = "A negative t lies behind the ray's origin. Count only t > 0 as a hit."
ANY_LENGTH = (
    " A direction in object space may have any length. If yours always have length 1, check with "
    "unit_directions."
)


class Intersection(Subject):
    returns = "t, or None for a miss"
    # The student may stop a little short of the surface.
    tolerance = 1e-3

    @abstractmethod
    def roots(self, *arguments: Any) -> Array:
        """Each t at which the whole line meets the sphere, or the triangle's plane."""

    def is_fair(self, arguments: tuple[Any, ...]) -> bool:
        # A root of −1 could not be told from the −1 that means a miss.
        return not (np.abs(self.roots(*arguments)[:, None] - (0, -1)) < CLEARANCE).any()

    def read(self, returned: Any, arguments: tuple[Any, ...], notes: set[str]) -> Answer:
        if (t := read_t(returned)) is None:
            return None
        is_root = any(self.agree(point(t), root) for root in self.roots(*arguments))
        return point(t) if t > 0 or is_root else None

    def spell(self, answer: Answer) -> str:
        return "a miss" if answer is None else f"t = {number(answer[0], 5)}"

    def _normalizes(self) -> Suspect:
        return Suspect(
            "object-space-t",
            "Your t is a distance, as if the direction had been normalized. It should be the t of "
            "origin + t · direction." + ANY_LENGTH,
            lambda ours, _, d, *__: None if ours is None else ours * np.linalg.norm(d),
        )

    def _draw_ray(
        self, sketch: Sketch, origin: Array, direction: Array, ours: Answer, theirs: Answer
    ) -> None:
        ends = [0.0, sketch.reach_from(origin) / float(np.linalg.norm(direction))]
        if ours is not None:
            sketch.dot(origin + ours * direction, f"ours: {self.spell(ours)}", "ours")
        if theirs is not None and np.isfinite(theirs).all():
            sketch.dot(origin + theirs * direction, f"yours: {self.spell(theirs)}", "yours")
            ends.append(theirs[0])
        sketch.line([origin + t * direction for t in (min(ends), max(ends))], "guide")
        sketch.arrow(origin, direction, "direction")
        sketch.dot(origin, "origin")


class SphereSubject(Intersection):
    name = "sphere"
    parameters = "origin", "direction", "center", "radius"

    def chosen_cases(self) -> Iterator[Case]:
        for story, center, radius in (
            ("straight at the sphere", (0, 0, -5), 1.0),
            ("past the sphere", (3, 0, -5), 1.0),
            ("a radius other than 1", (0, 0, -5), 2.0),
            ("off center", (3, 0, -10), 5.0),
            ("the sphere is behind the ray", (0, 0, 5), 1.0),
            ("the ray starts inside", (0, 0, -1), 3.0),
            ("the ray starts at the center", (0, 0, 0), 2.0),
            ("the ray starts just inside", (0, 0, -0.9), 1.0),
            ("the ray has just left the sphere", (0, 0, 1.1), 1.0),
            ("the ray just touches the sphere", (1, 0, -5), 1.0),
            ("a sphere far away", (0, 0, -200), 2.0),
        ):
            yield Case(story, (ORIGIN, AHEAD, point(*center), radius))
        yield Case("away from (0, 0, 0)", (point(1, 2, 3), point(1, 0, 0), point(6, 2, 3), 2.0))
        if not self.unit_directions:
            yield Case("a direction of length 2", (ORIGIN, 2 * AHEAD, point(0, 0, -5), 1.0))

    def random_arguments(self, random: np.random.Generator) -> tuple[Any, ...]:
        center, radius = random.uniform(-3, 3, 3).round(1), round(random.uniform(0.5, 3), 1)
        origin = (center + random_direction(random) * radius * random.uniform(0.1, 4)).round(1)
        toward = unit(center + random_direction(random) * radius * 1.3 - origin)
        direction = toward * random.choice([1, 1, -1]) * self.random_length(random)
        return origin, direction, center, radius

    def _solve(self, origin: Array, direction: Array, center: Array, radius: float) -> Any:
        ray = vector_on_lanes(origin - center), vector_on_lanes(direction)
        return solve_sphere(*ray, on_lanes(float(direction @ direction)), on_lanes(radius))

    def roots(self, *arguments: Any) -> Array:
        quadratic = self._solve(*arguments)
        roots = off_lanes(quadratic.entering_root, quadratic.leaving_root)
        return np.asarray(roots[np.isfinite(roots)])

    def answer(self, arguments: tuple[Any, ...], nudge: float = 0) -> Answer:
        origin, direction, center, radius = arguments
        quadratic = self._solve(origin, direction, center, radius * (1 + nudge))
        both = self.conventions.sphere_roots == "both"
        second = quadratic.leaving_root if both else on_lanes(FAR)
        t = off_lanes(first_beyond(on_lanes(0), quadratic.entering_root, second))
        return t if t[0] < FAR / 2 else None

    def suspects(self) -> list[Suspect]:
        def choosing(choose: Callable[[float, float], float | None]) -> Callable[..., Answer]:
            def answer(_: Answer, *arguments: Any) -> Answer:
                roots = self.roots(*arguments)
                t = choose(*roots) if len(roots) else None
                return None if t is None else point(t)

            return answer

        def with_a_of_one(_: Answer, o: Array, d: Array, center: Array, radius: float) -> Answer:
            half_b, c = (o - center) @ d, (o - center) @ (o - center) - radius**2
            roots = -half_b + point(-1, 1) * np.sqrt(half_b**2 - c)
            return next((point(t) for t in roots if t > 0), None)

        return [
            Suspect("hit-behind-ray", BEHIND, choosing(lambda near, far: near)),
            Suspect("hit-behind-ray", BEHIND, choosing(lambda n, far: n if n > 0 else far)),
            Suspect("hit-behind-ray", BEHIND, choosing(lambda n, far: n if far > 0 else None)),
            Suspect(
                "far-root-ignored",
                "From inside a sphere the near root is negative, and the far one is the hit. Try "
                "the far root before you report a miss. Rays inside glass need it.",
                choosing(lambda near, far: near if near > 0 else None),
            ),
            Suspect(
                "far-root-chosen",
                "You return the larger root, which is on the back of the sphere. Take the "
                "smallest t > 0.",
                choosing(lambda near, far: far if far > 0 else None),
            ),
            Suspect(
                "unnormalized-ray",
                "Your quadratic assumes that a = d·d is 1." + ANY_LENGTH,
                with_a_of_one,
            ),
            self._normalizes(),
            Suspect(
                "radius-not-squared",
                "Square the radius: the quadratic's last term is |origin − center|² − radius².",
                lambda _, o, d, center, radius: self.answer((o, d, center, radius**0.5)),
            ),
            Suspect(
                "negative-discriminant",
                "A negative discriminant has no square root: the ray misses. Test for it first.",
                lambda ours, *arguments: ours if len(self.roots(*arguments)) else BROKEN,
            ),
        ]

    def sketch(self, arguments: tuple[Any, ...], ours: Answer, theirs: Answer) -> Sketch:
        origin, direction, center, radius = arguments
        sketch = Sketch(direction, center - origin)
        sketch.circle(center, radius)
        sketch.dot(center, "center")
        self._draw_ray(sketch, origin, direction, ours, theirs)
        return sketch


class TriangleSubject(Intersection):
    name = "triangle"
    parameters = "origin", "direction", "a", "b", "c"

    def chosen_cases(self) -> Iterator[Case]:
        a, b, c = point(0, 0, -5), point(4, 0, -5), point(0, 4, -5)
        for story, origin, direction in (
            ("straight at the triangle", (1, 1, 0), AHEAD),
            ("past the edge from a to b", (1, -1, 0), AHEAD),
            ("past the edge from a to c", (-1, 1, 0), AHEAD),
            ("past the edge from b to c", (3, 3, 0), AHEAD),
            ("near the corner b", (3, 0.5, 0), AHEAD),
            ("near the corner c", (0.5, 3, 0), AHEAD),
            ("the triangle is behind the ray", (1, 1, -8), AHEAD),
            ("at the triangle's back", (1, 1, -8), -AHEAD),
            ("at a slant", (-2, 1, -1), point(0.6, 0, -0.8)),
            ("parallel to the triangle", (-2, 1, -3), point(1, 0, 0)),
            ("exactly through an edge", (2, 2, 0), AHEAD),
            ("exactly through a corner", (0, 0, 0), AHEAD),
        ):
            yield Case(story, (point(*origin), direction, a, b, c))
        yield Case("a small triangle", (point(0.025, 0.025, 2), AHEAD, a / 40, b / 40, c / 40))
        if not self.unit_directions:
            yield Case("a direction of length 2", (point(1, 1, 0), 2 * AHEAD, a, b, c))

    def random_arguments(self, random: np.random.Generator) -> tuple[Any, ...]:
        while True:
            origin, a, b, c = random.uniform(-4, 4, (4, 3)).round(1)
            u, v = random.uniform(-0.15, 0.9, 2)
            toward = unit(a + u * (b - a) + v * (c - a) - origin)
            if abs(np.cross(b - a, c - a) @ toward) > 2:  # Neither thin nor seen edge-on.
                direction = toward * random.choice([1, 1, 1, -1]) * self.random_length(random)
                return origin, direction, a, b, c

    def roots(self, *arguments: Any) -> Array:
        origin, direction, a, b, c = arguments
        normal = np.cross(b - a, c - a)
        slope = normal @ direction
        return point(normal @ (a - origin) / slope) if slope else point()

    def answer(self, arguments: tuple[Any, ...], nudge: float = 0) -> Answer:
        origin, direction, *corners = arguments
        a, b, c = corners + nudge * (corners - np.mean(corners, axis=0))
        camera = Camera(position=origin, look_at=origin + direction, up=least_along(direction))
        scene = ONE_PIXEL.replace(camera=camera, objects=[Triangle(a=a, b=b, c=c)])
        t = inspect(scene, 0, 0).root.t
        return None if t is None else point(t) / np.linalg.norm(direction)

    def suspects(self) -> list[Suspect]:
        def behind(ours: Answer, origin: Array, direction: Array, *corners: Array) -> Answer:
            backward = self.answer((origin, -direction, *corners))
            return ours if backward is None else -backward

        def other_half(ours: Answer, o: Array, d: Array, a: Array, b: Array, c: Array) -> Answer:
            return self.answer((o, d, b + c - a, c, b)) if ours is None else ours

        def wedge(_: Answer, o: Array, d: Array, a: Array, b: Array, c: Array) -> Answer:
            return self.answer((o, d, a, a + 20 * (b - a), a + 20 * (c - a)))

        bounds = (
            "With the hit at a + u (b − a) + v (c − a), it is inside only if u ≥ 0, v ≥ 0 and u + "
            "v ≤ 1. The last of these tests is missing."
        )
        return [
            Suspect("barycentric-bounds", bounds, other_half),
            Suspect("barycentric-bounds", bounds, wedge),
            Suspect("hit-behind-ray", BEHIND, behind),
            Suspect(
                "back-face-culled",
                "Your function misses a triangle from behind, but shadow rays and rays inside "
                "glass hit that side. Test the determinant's absolute value, not its sign.",
                lambda ours, o, d, a, b, c: ours if np.cross(b - a, c - a) @ d < 0 else None,
            ),
            self._normalizes(),
            Suspect(
                "parallel-ray",
                "A ray parallel to the triangle makes the divisor 0. Test for that first, and "
                "return a miss.",
                lambda ours, *arguments: ours if len(self.roots(*arguments)) else BROKEN,
            ),
        ]

    def sketch(self, arguments: tuple[Any, ...], ours: Answer, theirs: Answer) -> Sketch:
        origin, direction, a, b, c = arguments
        sketch = Sketch.from_above(b - a, np.cross(b - a, c - a))
        sketch.polygon([a, b, c])
        self._draw_ray(sketch, origin, direction, ours, theirs)
        for label, corner in zip("abc", (a, b, c), strict=True):
            sketch.dot(corner, label)
        return sketch
