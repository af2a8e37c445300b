"""A picture before the tracer is compiled.

The kernels are also NumPy functions. On wide packets they draw a small scene in a few seconds, and
give the same bytes. The width is fixed at import, so that happens in a process of its own, while
another one compiles the tracer into the cache.
"""

import pickle
import subprocess
import threading
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from rt_explorer.rendering.frame import Frame
from rt_explorer.rendering.processes import start_compiler, start_python
from rt_explorer.rendering.threads import POLL_SECONDS, Cancelled
from rt_explorer.scene.scene import Scene
from rt_explorer.simd.target import COMPILED, NUMPY_WIDTH

# NumPy tests every shape for every ray. Past this many shapes times rays, compiling is quicker.
MOST_TESTS = 50_000_000

_DRAW = """
import pickle, sys, pathlib, rt_explorer
file = pathlib.Path(sys.argv[1])
file.write_bytes(pickle.dumps(rt_explorer.render(pickle.loads(file.read_bytes()), threads=1)))
"""


@cache
def background_compiler() -> subprocess.Popen[bytes]:
    """It may outlive a short script, whose next run then finds the cache full."""
    return start_compiler()


def suits_numpy(scene: Scene) -> bool:
    """Only one picture is drawn this way. For more, it pays to wait for the compiler."""
    shadow_rays = sum(getattr(light, "samples", 1) for light in scene.lights)
    rays = scene.width * scene.height * scene.sampling.samples * (1 + shadow_rays)
    is_costly = any(each.shader or each.displacement for each in scene.materials.values())
    is_small = rays * (scene.objects.shape_count + 8) <= MOST_TESTS
    is_first = not background_compiler.cache_info().currsize
    return COMPILED and is_first and is_small and scene.integrator == "whitted" and not is_costly


def drawn_by_numpy(scene: Scene, cancel: threading.Event | None = None) -> Frame | None:
    """None if the compiler finishes first, or if NumPy fails: the compiled tracer then says why."""
    compiler = background_compiler()
    with TemporaryDirectory() as folder:
        file = Path(folder, "scene.pickle")
        file.write_bytes(pickle.dumps(scene.replace(accelerator="none")))
        lanes = str(NUMPY_WIDTH)
        with start_python(_DRAW, file, NUMBA_DISABLE_JIT="1", RT_EXPLORER_LANES=lanes) as drawing:
            try:
                while drawing.poll() is None and compiler.poll() != 0:
                    if (cancel or threading.Event()).wait(POLL_SECONDS):
                        raise Cancelled
            finally:
                drawing.kill()
        frame: Frame | None = pickle.loads(file.read_bytes()) if drawing.returncode == 0 else None
    return frame
