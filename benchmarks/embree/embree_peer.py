"""Render an NFF scene with the Embree peer, on one thread, in its fastest mode.

micromamba create -y -p "$EMBREE" -c conda-forge embree
pip install numpy mapbox-earcut
export EMBREE=... LD_LIBRARY_PATH="$EMBREE/lib"    # Embree needs its own newer libstdc++
python embree_peer.py SCENE.nff [SIZE]
"""

import ctypes
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import nff
import numpy as np

MAX_DEPTH = 5
# (rays in a packet, deepest rays flagged as coherent)
MODES = [(1, 0)] + [(packet, depth) for packet in (8, 16) for depth in (0, 1, MAX_DEPTH)]


class _World(ctypes.Structure):
    _fields_ = [
        ("arrays", ctypes.c_void_p * 5),
        ("counts", ctypes.c_int * 5),
        ("numbers", ctypes.c_float * 5),
        ("scene", ctypes.c_void_p),
        ("rays", ctypes.c_long),
    ]


@cache
def _library() -> ctypes.CDLL:
    prefix = Path(os.environ["EMBREE"])
    with tempfile.TemporaryDirectory() as folder:
        built = f"{folder}/peer.so"
        flags = ["-std=c++17", "-O3", "-march=native", "-fno-math-errno", "-shared", "-fPIC"]
        paths = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
        source = Path(__file__).with_name("embree_whitted.cpp")
        subprocess.run(["g++", *flags, source, *paths, "-lembree4", "-o", built], check=True)
        return ctypes.CDLL(built)


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


class Peer:
    def __init__(self, scene: nff.Nff, size: int) -> None:
        if size % 4:
            raise ValueError("size must be a multiple of 4")
        arrays = scene.spheres, scene.cones, scene.triangles, scene.materials, scene.lights
        counts = len(scene.spheres), len(scene.cones), len(scene.triangles), len(scene.lights)
        self._scene, self._camera = scene, scene.camera(size)
        self._world = _World(
            tuple(array.ctypes.data for array in arrays),
            (*counts, MAX_DEPTH),
            (scene.brightness, scene.epsilon, *scene.background),
        )
        self.image = np.empty((size, size, 3), np.float32)
        _library().build(ctypes.byref(self._world))
        self.mode = min(MODES, key=lambda mode: cpu_seconds(partial(self._render, mode)))

    def _render(self, mode: tuple[int, int]) -> int:
        camera, image = self._camera.ctypes, self.image.ctypes
        _library().render(ctypes.byref(self._world), camera, len(self.image), *mode, image)
        return int(self._world.rays)

    def render(self) -> int:
        """Fill `image`; return the number of rays traced."""
        return self._render(self.mode)


if __name__ == "__main__":
    peer = Peer(nff.read(Path(sys.argv[1])), int(sys.argv[2]) if sys.argv[2:] else 1024)
    best = min(cpu_seconds(peer.render) for _ in range(5))
    print(f"{peer.render()} rays, {1e3 * best:.0f} ms, mode {peer.mode}")
