"""From a scene to a picture."""

import threading
import time
from collections import Counter
from contextlib import ExitStack, suppress
from types import SimpleNamespace
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from rt_explorer.formats.loading import SceneLike, as_scene
from rt_explorer.rendering.accelerators.instances import LEAST_TRIANGLES
from rt_explorer.rendering.alpha import mattes
from rt_explorer.rendering.first_picture import drawn_by_numpy, suits_numpy
from rt_explorer.rendering.frame import Frame
from rt_explorer.rendering.geometry_cache import cached_geometry
from rt_explorer.rendering.packing.mistake_parameters import pack_mistakes
from rt_explorer.rendering.threads import (
    ENTRY_POINTS,
    Canvas,
    Progress,
    new_job,
    new_workspace,
    run,
    run_here,
    thread_count,
)
from rt_explorer.rendering.world import Finish, Packed, pack, pack_rules
from rt_explorer.scene.scene import Integrator, Scene
from rt_explorer.scene.shapes import Mesh
from rt_explorer.simd.caching import cache_folder, is_cached
from rt_explorer.simd.front_end import without_garbage_collection
from rt_explorer.simd.target import COMPILED
from rt_explorer.tracer import rays
from rt_explorer.tracer.lanes import WIDTH, Vec3
from rt_explorer.tracer.output import to_levels
from rt_explorer.tracer.picture import TILE_HEIGHT

# So few rays are traced before anyone could want to interrupt them, and need no thread for that.
BRIEF_RAYS = 200_000

RAY_KINDS = {
    "eye": rays.EYE,
    "shadow": rays.SHADOW,
    "reflection": rays.REFLECTION,
    "refraction": rays.REFRACTION,
}
PATH_RAY_KINDS = RAY_KINDS | {"diffuse": rays.DIFFUSE}

_loaded: set[Integrator] = set()


def render(
    scene: SceneLike,
    width: int | None = None,
    height: int | None = None,
    samples: int | None = None,
    threads: int | None = None,
    *,
    progress: Progress | None = None,
    cancel: threading.Event | None = None,
) -> Frame:
    """Trace a scene, and return its picture as a `Frame`.

    Args:
        scene: A scene, the path of a scene file, or the name of a built-in scene.
        width: The width in pixels. By default, the scene's own.
        height: The height in pixels. If you give only one side, the picture keeps the scene's
            proportions.
        samples: The number of eye rays for each pixel. By default, the scene's own.
        threads: The number of threads. By default, one for each processor core.
        progress: A function that is called with the fraction that is done, from 0 to 1.
        cancel: A `threading.Event`. If it is set, the render stops with an exception.
    """
    scene = sized(scene, width, height, samples)
    if frame := first_picture(scene, cancel):
        if progress:
            progress(1.0)
        return frame
    exposure = Exposure(scene, threads)
    exposure.add_samples(scene.sampling.samples, progress, cancel)
    return exposure.frame()


def sized(
    scene: SceneLike,
    width: int | None = None,
    height: int | None = None,
    samples: int | None = None,
) -> Scene:
    scene = as_scene(scene)
    asked = {"width": width, "height": height, "sampling.samples": samples}
    changes = {path: value for path, value in asked.items() if value is not None}
    resized = scene.update(changes) if changes else scene
    if (width is None) == (height is None):
        return resized
    if height is None:
        return resized.replace(height=max(round(scene.height * resized.width / scene.width), 1))
    return resized.replace(width=max(round(scene.width * resized.height / scene.height), 1))


class Exposure:
    """A picture that gathers samples. With `block` above 1, each of its pixels stands for many."""

    def __init__(
        self, scene: Scene, threads: int | None = None, block: int = 1, finish: Finish = "final"
    ) -> None:
        self.scene, self.block = scene, block
        self.canvas = Canvas.of_size(-(-scene.width // block), -(-scene.height // block))
        self.threads = min(thread_count(threads), -(-self.canvas.height // TILE_HEIGHT))
        self.packed = prepared(scene, finish)
        self.samples, self.seconds = 0, 0.0
        self.ray_counts: Counter[str] = Counter()
        has_alpha = scene.conventions.alpha and finish == "final"
        self.mattes = (
            [Exposure(each, threads, block) for each in mattes(scene)] if has_alpha else []
        )

    def add_samples(
        self, count: int, progress: Progress | None = None, cancel: threading.Event | None = None
    ) -> None:
        start = time.perf_counter()
        job = new_job(
            self.canvas, range(self.samples, self.samples + count), self.samples, self.block
        )
        workspaces = [new_workspace(self.packed, self.canvas, job) for _ in range(self.threads)]
        run(self.packed, self.canvas, workspaces, progress, cancel)
        kinds = PATH_RAY_KINDS if self.scene.integrator == "path" else RAY_KINDS
        for work in workspaces:
            by_kind = work.tally["rays"].tolist()
            self.ray_counts.update({name: by_kind[kind] for name, kind in kinds.items()})
            self.ray_counts.update(eye_hits=work.tally["eye_hits"].item())
        for matte in self.mattes:
            matte.add_samples(count, cancel=cancel)
        self.samples += count
        self.seconds += time.perf_counter() - start
        if progress:
            progress(1.0)

    def frame(self) -> Frame:
        """The picture so far. It stays as it is if more samples are to come."""
        inside = np.s_[: self.canvas.height, : self.canvas.width]
        copy = True if self.samples < self.scene.sampling.samples else None
        linear, rgb = (
            np.array(in_channel_order(self.scene, picture[inside]), order="C", copy=copy)
            for picture in (self.canvas.linear, self.canvas.rgb)
        )
        alpha = None
        if self.mattes:
            coverage, *backgrounds = (matte.frame().linear for matte in self.mattes)
            alpha = (255 * coverage[..., 0] + 0.5).astype(np.uint8)
            # At an edge, the color is the mean of only those eye rays that hit.
            edge = (alpha > 0) & (coverage[..., 0] < 1)
            linear[edge] = (linear[edge] - sum(each[edge] for each in backgrounds)) / coverage[edge]
            rgb[edge] = to_bytes(self.scene, linear[edge])
        return Frame(rgb, linear, dict(self.ray_counts), self.samples, self.seconds, alpha)


def trace_pixels(scene: Scene, x: Any, y: Any) -> tuple[NDArray[np.float32], NDArray[np.uint8]]:
    """`frame.linear[y, x]` and `frame.rgb[y, x]` without the rest, on one thread."""
    packed, canvas = prepared(scene, "draft"), Canvas.of_pixels(x, y)
    job = new_job(canvas, range(scene.sampling.samples))
    work = new_workspace(packed, canvas, job)
    if scene.accelerator == "bvh" and len(x) * _most_rays_in_a_pixel(scene) <= BRIEF_RAYS:
        run_here(packed, canvas, work)
    else:
        run(packed, canvas, [work])
    linear, rgb = (in_channel_order(scene, each.reshape(-1, 3)[: len(x)]) for each in canvas[:2])
    return linear, rgb


def _most_rays_in_a_pixel(scene: Scene) -> int:
    forks = any(material.transmits for material in scene.materials.values())
    bounces = 2 << scene.max_depth if forks else scene.max_depth + 1
    shadow_rays = sum(getattr(light, "samples", 1) for light in scene.lights)
    return scene.sampling.samples * bounces * (1 + shadow_rays)


def to_bytes(scene: Scene, linear: Any) -> NDArray[np.uint8]:
    """Colors, along the last axis, as the tracer would write them to the picture."""
    values: Any = np.asarray(linear, np.float32)
    count = values.size // 3
    channels = np.pad(values.reshape(-1, 3), ((0, -count % WIDTH), (0, 0))).T
    packets: Any = np.ascontiguousarray(channels).reshape(3, -1, WIDTH)
    rules: Any = SimpleNamespace(
        settings=pack_rules(scene)[0], mistakes=pack_mistakes(scene.mistake_parameters)
    )
    with np.errstate(all="ignore"):
        levels = np.asarray(to_levels(rules, Vec3(*packets)))
    return levels.reshape(3, -1).T[:count].reshape(values.shape).astype(np.uint8)


def in_channel_order(scene: Scene, colors: NDArray[Any]) -> NDArray[Any]:
    order = scene.mistake_parameters.channel_order
    return colors if order == (0, 1, 2) else colors[..., order]


def prepared(scene: Scene, finish: Finish = "final") -> Packed:
    """The scene packed, and the tracer ready for it."""
    if scene.integrator not in _loaded:
        cached_geometry(scene)  # What is past a limit is refused now, and not after a compile.
        if COMPILED:
            warm_up(scene.integrator)
    return pack(scene, finish)


def first_picture(scene: Scene, cancel: threading.Event | None = None) -> Frame | None:
    """On a machine where the tracer was never compiled, a small scene need not wait for that."""
    if _loaded or tracer_is_cached() or not suits_numpy(scene):
        return None
    return drawn_by_numpy(scene, cancel)


def tracer_is_cached(integrator: Integrator = "whitted") -> bool:
    """Whether `warm_up` will take a moment, and not a compile."""
    return is_cached(ENTRY_POINTS[integrator])


def warm_up(integrator: Integrator = "whitted") -> None:
    """Compiles the tracer or loads it. If another process is compiling it, waits for that."""
    with ExitStack() as stack:
        if not tracer_is_cached(integrator):
            stack.enter_context(without_garbage_collection())
            with suppress(OSError):  # With nowhere to keep a cache, there is nothing to wait for.
                stack.enter_context(FileLock(cache_folder() / "compiling.lock"))
        # Two copies of a mesh need all of the code that packs a scene.
        mesh = Mesh(vertices=np.eye(3), faces=np.tile(np.arange(3), (LEAST_TRIANGLES, 1)))
        packed = pack(Scene().replace(objects=[mesh, mesh], integrator=integrator))
        canvas = Canvas.of_size(1, 1)
        run_here(packed, canvas, new_workspace(packed, canvas, new_job(canvas, range(1))))
    _loaded.add(integrator)
