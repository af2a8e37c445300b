"""From a pixel to its eye ray, for each kind of camera."""

import math
from typing import NamedTuple

from rt_explorer.figures.wording import number, vector
from rt_explorer.figures.worked.geometry import FINE
from rt_explorer.figures.worked.steps import Lines, Statement, Step, term
from rt_explorer.records.rays import TreeRecord
from rt_explorer.rendering.projection import image_plane, panorama_turns
from rt_explorer.scene.fields import unit
from rt_explorer.scene.scene import Scene

AXES_NOTES = {
    "up-as-given": (
        "These conventions use up as it is given, even if it is not perpendicular to forward."
    ),
    "unnormalized": "These conventions do not normalize right and up, which widens a tilted view.",
}


class _Sum(NamedTuple):
    formula: str
    numbers: str


def eye_ray(tree: TreeRecord) -> Lines:
    scene, ray = tree.scene, tree.root
    camera, conventions = scene.camera, scene.conventions
    if not tree.image_point:
        yield Step("o", ray.origin, note="as given")
        yield Step("d", ray.direction, note="as given, but of length 1")
        return
    (x, y), (middle_x, middle_y) = tree.image_point, image_plane(scene).middle
    yield Statement(
        "It crosses the picture at {}. Straight ahead is {}.",
        f"(x, y) = ({number(x, FINE)}, {number(y, FINE)})",
        f"(x₀, y₀) = ({number(middle_x, FINE)}, {number(middle_y, FINE)})",
    )
    names, per, (across, down), sign = _scales(scene)
    u, v = (x - middle_x) * across, (middle_y - y) * down
    numbers = f"({number(x, FINE)} − {term(middle_x, FINE)}) / {term(1 / across)}"
    yield Step(names[0], u, f"(x − x₀) / pixels per {per}", numbers, unit=sign)
    numbers = f"({number(middle_y, FINE)} − {term(y, FINE)}) / {term(1 / down)}"
    yield Step(names[1], v, f"(y₀ − y) / pixels per {per}", numbers, unit=sign)
    if conventions.handedness == "left":
        yield Statement("The coordinates are left-handed, so {}.", "right = up × forward")
    if conventions.camera_axes in AXES_NOTES:
        yield AXES_NOTES[conventions.camera_axes]
    if camera.projection == "fisheye" and 4 * (u * u + v * v) > 1:
        yield "That lies outside the fisheye's circle, so no ray is sent and the pixel is black."
        return

    start, way = _start(scene, u, v), _way(scene, u, v)
    if camera.aperture:
        yield Step("o", ray.origin, note="a point on the lens")
        way = _through_lens(scene, start, way, vector(ray.origin))
    elif camera.projection == "orthographic":
        yield Step("o", ray.origin, *start, note="the distance from the eye to look_at")
    else:
        yield Step("o", ray.origin, note="the eye")
    yield Step("d", ray.direction, f"normalize({way.formula})", f"normalize({way.numbers})")


def _scales(scene: Scene) -> tuple[str, str, list[float], str]:
    """The names of the two coordinates, their unit, a pixel's size in it, and the unit's sign."""
    if scene.camera.projection == "panorama":
        return "αβ", "degree", [360 * turns for turns in panorama_turns(scene)], "°"
    # On the image plane, which lies the focal length f from the eye.
    plane, f = image_plane(scene), scene.camera.focal_length
    return "uv", "unit", [f * math.hypot(*step) for step in (plane.right, plane.down)], ""


def _axes(scene: Scene) -> list[str]:
    plane = image_plane(scene)
    return [vector(unit(axis)) for axis in (plane.right, -plane.down, plane.forward)]


def _sideways(scene: Scene, u: float, v: float) -> _Sum:
    right, up, _ = _axes(scene)
    return _Sum("u × right + v × up", f"{term(u)} × {right} + {term(v)} × {up}")


def _start(scene: Scene, u: float, v: float) -> _Sum:
    camera, side = scene.camera, _sideways(scene, u, v)
    if camera.projection != "orthographic":
        return _Sum("eye", vector(camera.position))
    ratio = f"{term(camera.subject_distance)} / {term(camera.focal_length)}"
    return _Sum(
        f"eye + distance / f × ({side.formula})",
        f"{vector(camera.position)} + {ratio} × ({side.numbers})",
    )


def _way(scene: Scene, u: float, v: float) -> _Sum:
    """The direction, before it is normalized. For a panorama, u and v are its two angles."""
    right, up, forward = _axes(scene)
    f, side = term(scene.camera.focal_length), _sideways(scene, u, v)
    match scene.camera.projection:
        case "orthographic":
            return _Sum("forward", forward)
        case "fisheye":
            depth = f"√(1 − 4 × {term(u)}² − 4 × {term(v)}²)"
            return _Sum(
                f"{side.formula} + f × √(1 − 4u² − 4v²) × forward",
                f"{side.numbers} + {f} × {depth} × {forward}",
            )
        case "panorama":
            a, b = f"({number(u)}°)", f"({number(v)}°)"
            return _Sum(
                "cos β × (sin α × right + cos α × forward) + sin β × up",
                f"cos{b} × (sin{a} × {right} + cos{a} × {forward}) + sin{b} × {up}",
            )
    return _Sum(f"{side.formula} + f × forward", f"{side.numbers} + {f} × {forward}")


def _through_lens(scene: Scene, start: _Sum, way: _Sum, on_lens: str) -> _Sum:
    camera = scene.camera
    formula, numbers = "focus × normalize", f"{term(camera.sharp_distance)} × normalize"
    if camera.projection == "perspective" and scene.conventions.focus_surface == "plane":
        formula = "focus / f × "
        numbers = f"{term(camera.sharp_distance)} / {term(camera.focal_length)} × "
    return _Sum(
        f"{start.formula} + {formula}({way.formula}) − o",
        f"{start.numbers} + {numbers}({way.numbers}) − {on_lens}",
    )
