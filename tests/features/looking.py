"""Small scenes that put one known ray, or one known surface, before the tracer."""

import numpy as np

import rt_explorer as rt


def aimed(origin, target, *objects, **fields):
    """A picture of one pixel, whose ray runs from `origin` through `target`."""
    along_y = np.allclose(np.subtract(target, origin)[::2], 0)
    camera = rt.Camera(position=origin, look_at=target, up=(0, 0, -1) if along_y else (0, 1, 0))
    return rt.Scene(width=1, height=1, camera=camera, objects=objects, **fields)


def ray(origin, target, *objects, **fields):
    return rt.inspect(aimed(origin, target, *objects, **fields), 0, 0).root


def glowing(paint, **fields):
    return rt.Material(diffuse=0, emission=paint, **fields)


def clear(ior, **fields):
    return rt.Material(diffuse=0, transmit=1, ior=ior, **fields)


def eye_directions(scene):
    """(height, width, 3), from the camera's definition."""
    y, x = np.mgrid[: scene.height, : scene.width] + 0.5
    right, up, forward = scene.camera.axes()
    across, above = (x - scene.width / 2) / scene.width, (scene.height / 2 - y) / scene.width
    ways = across[..., None] * right + above[..., None] * up + scene.camera.focal_length * forward
    return ways / np.linalg.norm(ways, axis=2, keepdims=True)


def hit_points(scene):
    """NaN where the eye ray misses."""
    return scene.camera.position + eye_directions(scene) * rt.view(scene, "t").values[..., None]
