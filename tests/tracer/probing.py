"""Ways to put one ray, or a few, through the real tracer."""

import math

import numpy as np

import rt_explorer as rt

WHITE = rt.Material(diffuse=1)
GLOWING = rt.Material(diffuse=0, emission=1)


def clear(ior):
    return rt.Material(diffuse=0, transmit=1, ior=ior)


def camera_along(origin, direction, **fields):
    up = (0, 1, 0) if abs(direction[1]) < 0.9 * np.linalg.norm(direction) else (1, 0, 0)
    return rt.Camera(position=origin, look_at=np.add(origin, direction), up=up, **fields)


def shoot(origin, direction, *objects, **fields):
    """The eye ray from `origin` along `direction`, with its children."""
    scene = rt.Scene(camera=camera_along(origin, direction), objects=objects, **fields)
    return rt.inspect(scene, 0, 0, width=1, height=1).root


def child(ray, kind):
    return next((each for each in ray.children if each.kind == kind), None)


def degrees_between(a, b):
    return math.degrees(math.atan2(np.linalg.norm(np.cross(a, b)), np.dot(a, b)))


def cube(**fields):
    corners = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
    quads = (0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)
    faces = [face for a, b, c, d in quads for face in ((a, b, c), (a, c, d))]
    return rt.Mesh(vertices=corners, faces=faces, **fields)


def solids(**fields):
    """One of every closed shape, each reaching exactly 1 from the origin along z."""
    return [
        rt.Sphere(**fields),
        rt.Ellipsoid(radii=(2, 3, 1), **fields),
        rt.Superellipsoid(north_south=0.5, east_west=1.5, **fields),
        rt.Box(size=2, **fields),
        rt.Cylinder(base=(0, -1, 0), top=(0, 1, 0), **fields),
        rt.Cone(base=(0, -1, 0), top=(0, 1, 0), base_radius=1.5, top_radius=0.5, **fields),
        cube(**fields),
    ]
