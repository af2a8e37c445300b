"""One scene, drawn again and again while one or two of its parameters change."""

import math
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from rt_explorer.executors import check_executor
from rt_explorer.files import FilePath
from rt_explorer.formats.loading import SceneLike
from rt_explorer.lecture.look import Look
from rt_explorer.lecture.sweeps.series import ORBIT, Series
from rt_explorer.rendering.frame import png_bytes
from rt_explorer.rendering.render import sized
from rt_explorer.scene import limits
from rt_explorer.scene.errors import SceneError

MOST_PICTURES = 100_000
NOTEBOOK_SHEET_SIDE = 1000


class Sweep(Series):
    """A series of pictures, from `sweep` or `orbit`. They are traced only when they are needed."""

    def save(
        self,
        path: FilePath,
        *,
        fps: float = 20,
        columns: int | None = None,
        labels: bool = True,
        progress: bool = True,
    ) -> None:
        """Write a movie (.mp4 or .gif), or a grid of all the pictures (such as .png or .jpg).

        Args:
            path: The file to write.
            fps: A movie's frames per second.
            columns: The number of columns in a grid.
            labels: Whether to label each picture with its values.
            progress: Whether to show a progress bar.
        """
        # Pillow and the fonts load only when they are needed.
        from rt_explorer.lecture.sweeps.saving import save_sweep

        save_sweep(self, path, fps, columns, labels, progress)

    def __repr__(self) -> str:
        return f"<Sweep of {' and '.join(self.axes)}: {len(self)} pictures>"

    def _repr_png_(self) -> bytes:
        from rt_explorer.lecture.sweeps.contact_sheet import contact_sheet

        return png_bytes(contact_sheet(self, self.pictures(), longest_side=NOTEBOOK_SHEET_SIDE))


def sweep(
    scene: SceneLike,
    vary: Mapping[str, Iterable[Any]],
    *,
    width: int | None = None,
    height: int | None = None,
    samples: int | None = None,
    executor: Executor | None = None,
    **look: Any,
) -> Sweep:
    """Vary one or two parameters, and return the series of pictures as a `Sweep`.

    `width`, `height` and `samples` are as for `render`.

    Args:
        vary: The values of each parameter, as in `{"materials.glass.ior": [1, 1.5]}`. The special
            path "orbit" moves the camera around the scene, by degrees.
        executor: A `concurrent.futures.Executor` that does the tracing, such as a process pool.
        **look: `view`, `mistakes` and `upto`, as in a `Bookmark`.
    """
    if not isinstance(vary, Mapping) or len(vary) not in (1, 2):
        raise SceneError('give one or two paths with their values, as in {"max_depth": [0, 1, 2]}')
    check_executor(executor)
    axes = {str(path): _values(path, values) for path, values in vary.items()}
    made = Sweep(sized(scene, width, height, samples), axes, Look(**look), executor)
    check_length(len(made))
    made.look.check(made.scene)
    # A value that the scene cannot take is found now, and not after minutes of tracing.
    for _ in replace(made, axes={path: axes[path] for path in axes if path != ORBIT}).scenes():
        pass
    return made


def orbit(scene: SceneLike, frames: int = 60, **options: Any) -> Sweep:
    """Return a `Sweep` in which the camera goes once around the scene, in this many `frames`.

    As a movie, it loops without a jump. The `options` are those of `sweep`.
    """
    return sweep(scene, {ORBIT: full_turn(frames)}, **options)


def check_length(pictures: int) -> None:
    limits.refuse_past(MOST_PICTURES, pictures, "pictures in a sweep")


def full_turn(frames: int) -> Iterator[float]:
    frames = limits.whole_number(frames, "frames")
    return (360 * step / frames for step in range(frames))


def _values(path: str, given: Iterable[Any]) -> tuple[Any, ...]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise SceneError(f"should be a list of values, not {given!r:.60}", path)
    values = tuple(
        each.tolist() if isinstance(each, np.ndarray | np.generic) else each
        for each in islice(given, MOST_PICTURES + 1)
    )
    if not values:
        raise SceneError("has no values", path)
    if path == ORBIT and not all(isinstance(each, Real) and math.isfinite(each) for each in values):
        raise SceneError("should be angles in degrees", path)
    return values
