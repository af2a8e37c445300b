"""A student's functions, in float64 from the textbook formulas. `bug` plants a mistake."""

import math

import numpy as np


def unit(a):
    return a / math.sqrt(a @ a)


def camera_ray(x, y, width, height, eye, look_at, up, fov, bug=""):
    w = unit(eye - look_at)
    u = unit(np.cross(w, up) if bug == "left-handed" else np.cross(up, w))
    v = unit(up - (up @ w) * w)
    angle = {"radians": fov / 2, "whole angle": math.radians(fov)}.get(bug, math.radians(fov) / 2)
    across = down = math.tan(angle)
    if bug == "vertical":
        across *= width / height
    elif bug != "square":
        down *= height / width
    half = 0 if bug == "corner" else 0.5
    a, b = across * (2 * (x + half) / width - 1), down * (1 - 2 * (y + half) / height)
    if bug == "unturned":
        return unit(np.array([a, b, -1]))
    return unit(a * u + (-b if bug == "y up" else b) * v - w)


def sphere(origin, direction, center, radius, bug=""):
    if bug == "normalizes":
        direction = unit(direction)
    to = origin - center
    a = 1 if bug == "a is 1" else direction @ direction
    b, c = 2 * to @ direction, to @ to - (radius if bug == "radius" else radius**2)
    if b * b < 4 * a * c and bug != "no test":
        return None
    root = math.sqrt(b * b - 4 * a * c)
    near, far = (-b - root) / (2 * a), (-b + root) / (2 * a)
    if bug == "behind":
        return near
    roots = {"near only": [near], "far first": [far, near]}.get(bug, [near, far])
    return next((t for t in roots if t > 1e-4), None)


def triangle(origin, direction, a, b, c, bug=""):
    p, q = np.cross(direction, c - a), np.cross(origin - a, b - a)
    determinant = float((b - a) @ p)
    if bug != "no test" and (determinant if bug == "culls" else abs(determinant)) < 1e-6:
        return None
    scale = 1 / determinant
    u, v, t = (origin - a) @ p * scale, direction @ q * scale, (c - a) @ q * scale
    third = {"square": max(u, v), "wedge": 0}.get(bug, u + v)
    inside = min(u, v) > 0 and third < 1 if bug == "open" else min(u, v) >= 0 and third <= 1
    return t if inside and (t > 0 or bug == "behind") else None


def reflect(direction, normal, bug=""):
    factor = {"plus": -2, "once": 1}.get(bug, 2)
    mirrored = direction - factor * (direction @ normal) * normal
    return -mirrored if bug == "backward" else mirrored


def refract(direction, normal, ior, bug=""):
    ratio = ior if bug == "inverted" else 1 / ior
    if direction @ normal > 0 and bug != "never leaves":
        normal = normal if bug == "unflipped" else -normal
        ratio = ratio if bug == "same ratio" else 1 / ratio
    cosine = -direction @ normal
    k = 1 - ratio**2 * (1 - cosine**2)
    if k < 0 and bug not in ("raises", "nan", "abs"):
        return None
    root = np.sqrt(k) if bug == "nan" else math.sqrt(abs(k) if bug == "abs" else k)
    return ratio * direction + (ratio * cosine - root) * normal


def phong(normal, to_light, to_eye, light, diffuse, specular, shininess, bug=""):
    to_light = to_light if bug == "long light" else unit(to_light)
    to_eye = to_eye if bug == "long eye" else unit(to_eye)
    facing = normal @ to_light
    if facing <= 0 and bug not in ("negative", "leaks"):
        return (0, 0, 0)
    cosine = (2 * facing * normal - to_light) @ to_eye * (-1 if bug == "backward" else 1)
    if bug == "blinn":
        cosine = normal @ unit(to_light + to_eye)
    shine = 0 if bug == "matte" else (cosine if bug == "unclamped" else max(cosine, 0)) ** shininess
    color = diffuse * (max(facing, 0) if bug == "leaks" else facing) + specular * shine
    return color if bug == "white" else color * light
