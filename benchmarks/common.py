"""What several benchmarks need: a clock, a gauge of memory, and a mesh of any size."""

import resource
import time

import numpy as np


def seconds(work, clock=time.perf_counter):
    start = clock()
    work()
    return clock() - start


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024e-6


def hills(side, reach=1, waves=(9, 7)):
    """The vertices and faces of 2 · side² triangles, from −reach to reach in x and z."""
    x, z = np.meshgrid(*[np.linspace(-reach, reach, side + 1)] * 2)
    y = 0.1 * np.sin(waves[0] * x) * np.cos(waves[1] * z)
    corners = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    faces = corners + np.array([0, side + 1, 1, 1, side + 1, side + 2])
    return np.stack([x, y, z], axis=-1).reshape(-1, 3), faces.reshape(-1, 3)


def write_obj(path, vertices, faces):
    with path.open("w") as file:
        np.savetxt(file, vertices, "v %.6f %.6f %.6f")
        np.savetxt(file, faces + 1, "f %d %d %d")
