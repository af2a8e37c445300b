"""The scenes and the pictures of a sweep, one after another."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np

from rt_explorer.inspection.pivot import pivot_distance
from rt_explorer.lecture.look import Look, Pixels
from rt_explorer.lecture.sweeps.shader_pickling import Shipment
from rt_explorer.scene.fields import triple
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.transforms import Rotate

ORBIT = "orbit"
"""Varied like a path: the degrees by which the camera has gone around what it looks at."""

# An executor is asked for this many pictures ahead, or fewer if they are large.
MOST_AHEAD = 64
PIXELS_AHEAD = 2**24


@dataclass(frozen=True, eq=False, repr=False)
class Series:
    """Nothing is traced until the pictures are asked for."""

    scene: Scene
    axes: dict[str, tuple[Any, ...]]
    """The values of each path. The first path changes fastest."""
    look: Look
    executor: Executor | None = None

    def __len__(self) -> int:
        return math.prod(map(len, self.axes.values()))

    def settings(self) -> Iterator[dict[str, Any]]:
        """Each picture's values, by path."""
        for values in product(*reversed(self.axes.values())):
            yield dict(zip(self.axes, reversed(values), strict=True))

    def scenes(self) -> Iterator[Scene]:
        for setting in self.settings():
            degrees = setting.pop(ORBIT, 0)
            scene = self.scene.update(setting)
            yield _orbited(scene, self._pivot_distance, degrees) if degrees else scene

    def pictures(self, progress: Callable[[float], None] | None = None) -> Iterator[Pixels]:
        """Yield each picture, as an array like `Frame.rgb`.

        `progress` is called with the number of pictures that are done.
        """

        def tell(done: int, part: float = 0) -> None:
            if progress:
                progress(done + part)

        if self.executor is None:
            for done, scene in enumerate(self.scenes()):
                yield self.look.picture(scene, partial(tell, done))
        else:
            for done, picture in enumerate(self._from_executor(self.executor), 1):
                tell(done)
                yield picture

    @cached_property
    def _pivot_distance(self) -> float:
        return pivot_distance(self.scene)

    def _from_executor(self, executor: Executor) -> Iterator[Pixels]:
        """`Executor.map` would ask for all at once, and keep every picture that came early."""
        ahead = min(max(PIXELS_AHEAD // (self.scene.width * self.scene.height), 2), MOST_AHEAD)
        asked: deque[Future[Pixels]] = deque()
        try:
            for scene in self.scenes():
                asked.append(executor.submit(Shipment.of(self.look, scene).picture, scene))
                if len(asked) == ahead:
                    yield asked.popleft().result()
            while asked:
                yield asked.popleft().result()
        finally:
            for future in asked:
                future.cancel()


def _orbited(scene: Scene, distance: float, degrees: float) -> Scene:
    camera = scene.camera
    pivot = camera.position + camera.forward * distance
    turn = Rotate(angle=degrees, axis=camera.up).matrix()[:3, :3]
    position, look_at = (np.array([camera.position, camera.look_at]) - pivot) @ turn.T + pivot
    return scene.update({"camera.position": triple(position), "camera.look_at": triple(look_at)})
