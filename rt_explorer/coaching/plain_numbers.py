"""A scene as plain numbers, to type into any tracer."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rt_explorer.formats.loading import SceneLike, as_scene
from rt_explorer.rendering.projection import image_plane_corners
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.groups import Placed
from rt_explorer.scene.lights import PointLight
from rt_explorer.scene.mesh_math import shading_normals, unit_rows
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Mesh
from rt_explorer.scene.textures import Checker, Gradient, Texture
from rt_explorer.scene.transforms import Step
from rt_explorer.scene.value import Value

MOST_SHAPES = 1_000
# The numbers that every course's material has are printed even when they are 0.
ALWAYS = {
    "ambient", "diffuse", "specular", "shininess", "mirror", "transmit", "ior",
    "center", "radius", "radii", "size", "point", "normal", "base", "top", "base_radius",
    "top_radius", "color", "toward",
}  # fmt: skip
TOLD_ELSEWHERE = {"name", "material", "transform"}
PLACEMENT = {"mapping", "transform"}
RULES = {
    Gradient: "with d the ray's unit direction, it is\n"
    "    horizon + |d.y| · (top − horizon), with bottom for top where d.y < 0",
    Checker: "with x, y and z along the shape's own axes, from its center, it is\n"
    "    second where floor(x / size) + floor(y / size) + floor(z / size) is odd, and else first;\n"
    "    a coordinate that is the same all over a flat face counts as 0",
}


class Text(str):
    """A notebook shows it as it prints."""

    def __repr__(self) -> str:
        return str(self)


def as_numbers(scene: SceneLike) -> Text:
    """Return the scene as readable text, so that you can type its numbers into any tracer."""
    scene = as_scene(scene)
    if (count := scene.objects.shape_count) > MOST_SHAPES:
        raise SceneError(f"{count:,} shapes are too many to type; the limit is {MOST_SHAPES:,}")
    return Text("\n".join(_lines(scene)))


def _line(name: str, value: Any) -> str:
    if isinstance(value, str | bool):
        text = str(value).lower()
    else:
        text = " ".join(f"{round(part, 9) + 0:.7g}" for part in np.ravel(value).tolist())
    return f"  {name.replace('_', ' '):<23} {text}"


def _field(name: str, value: Any, where: str) -> Iterator[str]:
    if not isinstance(value, Value):
        yield _line(name, value)
    elif type(value) in RULES and not value.stated_fields().keys() & PLACEMENT:
        yield f"  {name} is a {value.type_name}: {RULES[type(value)]}"
        yield from (_line(f"  {part}", own) for part, own in value if part not in PLACEMENT)
    else:
        plain = 0.5 if isinstance(value, Texture) else "none"
        advice = (
            f"change it, as with --set {where}={plain}, or use a probe scene such as "
            '"probe-6-glass"'
        )
        raise SceneError(f"cannot be given in plain numbers; {advice}", where)


def _fields(value: Value, where: str) -> Iterator[str]:
    for name, field in type(value).model_fields.items():
        own = getattr(value, name)
        if name not in TOLD_ELSEWHERE and (name in ALWAYS or own != field.default):
            yield from _field(name, own, f"{where}.{name}")


def _lines(scene: Scene) -> Iterator[str]:
    camera = scene.camera
    yield from (scene.title or "Scene", "", "picture")
    yield from (_line("width", scene.width), _line("height", scene.height))
    yield from _field("background", scene.background, "background")
    yield _line("bounces", scene.max_depth)
    yield from (
        "",
        f"camera ({scene.conventions.handedness}-handed)",
        _line("eye", camera.position),
    )
    yield from (_line(name, getattr(camera, name)) for name in ("look_at", "up"))
    first, second, _, last = image_plane_corners(scene)
    for way, edge in ("across", second - first), ("down", last - first):
        half = np.arctan2(np.linalg.norm(edge) / 2, camera.focal_length)
        yield _line(f"degrees {way}", np.degrees(2 * half))
    if camera.projection != "perspective":
        raise SceneError("only a perspective camera can be given in plain numbers", "camera")
    for name in sorted(camera.stated_fields().keys() & {"exposure", "tone_mapping"}):
        yield _line(name, getattr(camera, name))
    if camera.aperture:
        yield from (_line("aperture", camera.aperture), _line("focus", camera.sharp_distance))
    if scene.conventions != Conventions():
        yield from ("", f"conventions {scene.conventions.name}")
        yield from _fields(scene.conventions, "conventions")
    for index, light in enumerate(scene.lights):
        yield from ("", f"{light.type_name} light", *_fields(light, f"lights.{index}"))
        falloff = isinstance(light, PointLight) and (light.falloff or scene.conventions.falloff)
        if falloff == (1, 0, 0):
            yield "  it does not fade with distance"
    for name, material in scene.materials.items():
        yield from ("", f"material {name}", *_fields(material, f"materials.{name}"))
    for placed in scene.placed:
        yield from _shape(scene, placed)


def _shape(scene: Scene, placed: Placed) -> Iterator[str]:
    shape = placed.shape
    yield from ("", f"{shape.type_name}, of material {placed.material}")
    if isinstance(shape, Mesh):
        normals = shading_normals(shape)
        for face in shape.faces:
            yield _line("triangle", shape.vertices[face])
            if normals is not None:
                yield _line("its normals", unit_rows(normals[face]))
    else:
        yield from _fields(shape, placed.path)
    steps: list[Step] = []
    path = placed.path
    while path:
        steps, path = [*scene.get(path).transform, *steps], path.rpartition(".objects.")[0]
    for step in reversed(steps):
        letter, numbers = str(step).split(" ", 1)
        verb = {"T": "move by", "S": "scale by", "R": "rotate (°, axis)", "M": "matrix rows"}[
            letter
        ]
        yield _line(f"then {verb}", numbers)
    for row in placed.steps_matrix[:3] if steps else ():
        yield _line("or as a matrix", row)
