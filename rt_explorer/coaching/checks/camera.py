"""The student's eye ray."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rt_explorer.coaching.checks.bounces import Direction
from rt_explorer.coaching.checks.subject import Answer, Case, Suspect, point, random_direction
from rt_explorer.figures.drawing.sketch import Sketch
from rt_explorer.inspection.tree_builder import inspect
from rt_explorer.rendering.projection import image_plane_corners
from rt_explorer.scene.camera import Camera
from rt_explorer.scene.fields import Array, unit
from rt_explorer.scene.scene import Scene


class CameraSubject(Direction):
    name = "camera_ray"
    parameters = "x", "y", "width", "height", "eye", "look_at", "up", "fov"
    returns = "a direction"

    def chosen_cases(self) -> Iterator[Case]:
        eye, ahead, up = point(0, 0, 0), point(0, 0, -1), point(0, 1, 0)
        yield Case("the top left pixel of four", (0, 0, 2, 2, eye, ahead, up, 60.0))
        yield Case("the middle pixel", (1, 1, 3, 3, eye, ahead, up, 60.0))
        yield Case("a wide picture", (3, 0, 4, 2, eye, ahead, up, 60.0))
        yield Case("a tall picture", (0, 3, 2, 4, eye, ahead, up, 60.0))
        for story, *camera in (
            ("look_at is far from the eye", eye, 5 * ahead, up),
            ("the eye is not at (0, 0, 0)", point(1, 2, 3), point(1, 2, 2), up),
            ("looking along x", eye, point(1, 0, 0), up),
            ("looking down, so up is not perpendicular to the view", eye, point(0, -0.6, -0.8), up),
            ("up is not of length 1", eye, ahead, 2 * up),
        ):
            yield Case(story, (0, 0, 2, 2, *camera, 60.0))

    def random_arguments(self, random: np.random.Generator) -> tuple[Any, ...]:
        width, height = random.integers(2, 13, 2).tolist()
        x, y = random.integers((width, height)).tolist()
        eye, view = random.uniform(-5, 5, 3).round(1), (4 * random_direction(random)).round(1)
        up = point(0, 1, 0) if abs(view[1]) < 3 else point(0, 0, 1)
        return x, y, width, height, eye, eye + view, up, float(random.integers(20, 85))

    def _scene(self, arguments: tuple[Any, ...]) -> Scene:
        _, _, width, height, eye, look_at, up, fov = arguments
        unit_name: Any = "widths" if self.fov_axis == "horizontal" else "heights"
        camera = Camera(position=eye, look_at=look_at, up=up, measured_in=unit_name)
        return Scene(
            width=width,
            height=height,
            camera=camera.with_field_of_view(fov),
            conventions=self.conventions,
        )

    def answer(self, arguments: tuple[Any, ...], nudge: float = 0) -> Answer:
        return point(*inspect(self._scene(arguments), *arguments[:2]).root.direction)

    def _moved(self, move: Callable[..., Any]) -> Callable[..., Answer]:
        """A mistake, from what it does to a place (right, up) on the plane one unit ahead."""

        def answer(ours: Array, *arguments: Any) -> Answer:
            _, _, width, height, *_, fov = arguments
            axes = np.array(self._scene(arguments).camera_axes())
            seen = axes @ ours
            side = width if self.fov_axis == "horizontal" else height
            place = move(seen[:2] / seen[2], point(width, height) / side, side, fov)
            return unit(point(*place, 1) @ axes)

        return answer

    def suspects(self) -> list[Suspect]:
        def reach(fov: float) -> float:
            return math.tan(math.radians(fov) / 2)

        def in_camera_space(ours: Array, *arguments: Any) -> Answer:
            return np.asarray(self._scene(arguments).camera_axes() @ ours * (1, 1, -1))

        centered = self.conventions.pixel_position == "center"
        to_other = point(-1, 1) if centered else point(1, -1)
        right = "forward × up" if self.conventions.handedness == "right" else "up × forward"
        other_axis = "vertical" if self.fov_axis == "horizontal" else "horizontal"
        moves: list[tuple[str, str, Callable[..., Any]]] = [
            (
                "pixel-corner",
                "You aim at the pixel's corner. Add ½ to x and y, or check under conventions "
                "that aim at corners, such as first-tracer."
                if centered
                else "You aim at the pixel's center, and these conventions aim at its corner.",
                lambda at, shape, side, fov: at + to_other * reach(fov) / side,
            ),
            (
                "flipped-vertically",
                "Your y runs upward. Row 0 is at the top, so a larger y looks further down.",
                lambda at, *_: at * (1, -1),
            ),
            (
                "flipped-horizontally",
                f"Left and right are swapped. The right vector is {right}, in that order.",
                lambda at, *_: at * (-1, 1),
            ),
            (
                "fov-axis",
                f"You take fov as the {other_axis} angle. If your course does too, check with "
                f"fov_axis {other_axis}.",
                lambda at, shape, *_: at / shape.prod(),
            ),
            (
                "aspect-ignored",
                "You use the same field of view for both axes. Scale one of them by the aspect "
                "ratio.",
                lambda at, shape, *_: at / shape,
            ),
            (
                "fov-not-halved",
                "The angle from the middle of the picture to its edge is half of fov. Use tan(fov "
                "/ 2).",
                lambda at, shape, side, fov: at * reach(2 * fov) / reach(fov),
            ),
            (
                "degrees-as-radians",
                "fov is in degrees, and tan takes radians.",
                lambda at, shape, side, fov: at * math.tan(fov / 2) / reach(fov),
            ),
        ]
        return [
            *(Suspect(name, hint, self._moved(move)) for name, hint, move in moves),
            Suspect(
                "camera-space-ray",
                "Your ray is still in camera space. Use the camera's three axes to transform it "
                "to world space.",
                in_camera_space,
            ),
        ]

    def sketch(self, arguments: tuple[Any, ...], ours: Answer, theirs: Answer) -> Sketch:
        x, y, width, height, eye = arguments[:5]
        scene = self._scene(arguments)
        right, up, forward = scene.camera_axes()
        corners = np.asarray(image_plane_corners(scene)) - eye
        first, second, _, last = eye + corners / (corners @ forward)[:, None]
        across, down = (second - first) / width, (last - first) / height
        sketch = Sketch(right + 0.9 * forward, up + 0.15 * forward)
        for column in range(width + 1):
            sketch.line([first + column * across, last + column * across], "guide")
        for row in range(height + 1):
            sketch.line([first + row * down, second + row * down], "guide")
        square = np.add([(0, 0), (1, 0), (1, 1), (0, 1)], (x, y))
        sketch.polygon(first + square @ (across, down))

        def to_picture(direction: Answer) -> Answer:
            if direction is None or not (ahead := (direction * forward).sum()) > 0.3:
                return direction
            return np.asarray(direction / ahead)

        sketch.answers(eye, to_picture(ours), to_picture(theirs))
        sketch.dot(eye, "eye")
        return sketch
