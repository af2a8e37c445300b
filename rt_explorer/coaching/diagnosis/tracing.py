"""Parts of a picture: chosen pixels, places between them, and the object in each."""

import numpy as np
from numpy.typing import NDArray

from rt_explorer.coaching.edits import tuned
from rt_explorer.rendering.books import record
from rt_explorer.rendering.projection import image_plane
from rt_explorer.rendering.render import prepared, trace_pixels
from rt_explorer.rendering.workers import Canvas
from rt_explorer.scene.scene import Scene
from rt_explorer.tracer.lanes import WIDTH

PIXELS_A_LOG = 2**14
Places = NDArray[np.intp]


def colors_at(scene: Scene, x: Places, y: Places) -> NDArray[np.float32]:
    return trace_pixels(scene, x, y)[0]


def bytes_at(scene: Scene, x: Places, y: Places) -> NDArray[np.uint8]:
    return trace_pixels(scene, x, y)[1]


def colors_around(
    scene: Scene, x: Places, y: Places, radius: float, side: int
) -> NDArray[np.float32]:
    """(pixels, side, side, 3): a grid of rays that reaches `radius` pixels each way.

    They are the pixels of a picture that is finer by a whole factor.
    """
    finer = round((side - 1) / (2 * radius))
    # A pixel's ray passes x + ½ − middle pixels from straight ahead.
    start = 0.5 - np.array(image_plane(scene).middle)
    shift = scene.tuning.pixel_shift + finer * (start - radius) - start
    scale = np.divide(scene.tuning.image_scale, finer)
    fine = tuned(pixel_shift=shift.tolist(), image_scale=scale.tolist())(scene)
    steps = np.arange(side)
    across, down = np.broadcast_arrays(
        finer * x[:, None, None] + steps, finer * y[:, None, None] + steps[:, None]
    )
    return colors_at(fine, across.ravel(), down.ravel()).reshape(*across.shape, 3)


def objects_seen(scene: Scene) -> NDArray[np.int32]:
    """(height, width): places in `scene.placed`, and −1 for the background."""
    packed = prepared(scene.replace(lights=(), max_depth=0))
    seen = np.empty(scene.width * scene.height, np.int32)
    for start in range(0, len(seen), PIXELS_A_LOG):
        y, x = np.divmod(np.arange(start, min(start + PIXELS_A_LOG, len(seen))), scene.width)
        rows = (len(x) // WIDTH + 1, 0, 0, 0)
        log = record(packed, Canvas.of_pixels(x, y), expected_rows=rows)
        seen[start : start + len(x)] = log.bounces["hit"]["shape"].ravel()[: len(x)]
    numbers = np.append(packed.geometry.shapes["object"], -1)
    return np.asarray(numbers[seen].reshape(scene.height, scene.width), np.int32)
