"""What a format can express, and what in a scene goes beyond that.

A format lists what it has. A field or a shape that is added later is therefore refused by name
until its writer learns it, and is never dropped silently.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from rt_explorer.scene.camera import Camera
from rt_explorer.scene.conventions import PRESETS, Conventions
from rt_explorer.scene.errors import warn
from rt_explorer.scene.fields import Triple, triple, unit
from rt_explorer.scene.groups import Group
from rt_explorer.scene.lights import DirectionalLight, PlacedLight, PointLight
from rt_explorer.scene.materials import Material
from rt_explorer.scene.sampling import Sampling
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Box, Ellipsoid, Mesh, Plane, Sphere, Triangle, frame_around
from rt_explorer.scene.textures import (
    CUBE_FACES,
    CubeMap,
    Gradient,
    ImageTexture,
    Pattern,
    Texture,
    brightest,
)
from rt_explorer.scene.value import Value

# For each kind of value that a format has, the fields that it can express, separated by spaces.
Vocabulary = Mapping[type[Value], str]

# What nearly every format has.
SHARED: Vocabulary = {
    Scene: "width height max_depth",
    Sampling: "",
    Camera: "position look_at up focal_length measured_in",
    PointLight: "position color strength falloff",
    DirectionalLight: "toward color strength",
    Group: "",
    Sphere: "center radius",
    Ellipsoid: "center radii",
    Box: "center size",
    Triangle: "a b c",
    Mesh: "vertices faces normals uvs smooth",
}

NO_SUBSTITUTE = object()
# Fields that do not change the picture, that every format has, or that are checked on their own.
ALWAYS = {
    *("name", "title", "output", "accelerator", "conventions", "mistake_parameters"),
    *("camera", "sampling", "lights", "materials", "objects", "material", "transform"),
}
# Half the side of the square that stands in for a plane. Students' tracers add 10⁻⁴ or so to a
# float32 to leave a surface, which stops working on a much larger one.
PLANE_REACH = 100
SUN_DISTANCE = 1000


class Obstacle(NamedTuple):
    """Something in a scene that a format cannot express."""

    path: str
    problem: str
    """Follows the format's name, as in "has no cylinder"."""
    substitute: Any = NO_SUBSTITUTE
    """The nearest value that the format does have."""


def other_rules(scene: Scene, preset: str, in_file: Collection[str] = ()) -> Iterator[Obstacle]:
    """The course's file does not hold its rules, so the scene must follow them already."""
    course, own = PRESETS[preset], scene.conventions
    kept = {name: getattr(own, name) for name in in_file}
    wanted: Conventions = course.replace(**kept)
    if differing := [
        name for name, rule in wanted if name != "name" and rule != getattr(own, name)
    ]:
        problem = f'uses the preset "{preset}", which has other rules for {", ".join(differing)}'
        yield Obstacle("conventions", problem, wanted)


def warn_of_settings(scene: Scene, blank: Scene, *paths: str) -> None:
    """Some courses' programs take these from their command line or their code. `blank` has the
    values that they usually have, and that a file is opened with."""
    unusual = [
        f"{path} = {scene.get(path)}" for path in paths if scene.get(path) != blank.get(path)
    ]
    if unusual:
        warn(f"the file cannot store these; in the course's program, set {', '.join(unusual)}")


def unshared_mirrors(scene: Scene) -> Iterator[Obstacle]:
    """For a format whose specular color is its mirror color too."""
    for name, material in used_materials(scene).items():
        if material.mirror != material.specular:
            is_mirror = any(brightest(material.mirror))
            kept, changed = ("mirror", "specular") if is_mirror else ("specular", "mirror")
            problem = "has one color for both specular and mirror"
            yield Obstacle(f"materials.{name}.{changed}", problem, getattr(material, kept))


def other_falloffs(scene: Scene, falloff: Triple) -> Iterator[Obstacle]:
    for index, light in enumerate(scene.lights):
        if isinstance(light, PointLight) and light.falloff not in (None, falloff):
            yield Obstacle(f"lights.{index}.falloff", "has one falloff for all lights", None)


def blurred_pictures(scene: Scene) -> Iterator[Obstacle]:
    for name, material in used_materials(scene).items():
        if isinstance(material.diffuse, ImageTexture) and material.diffuse.filter != "nearest":
            yield Obstacle(
                f"materials.{name}.diffuse.filter", "has no texture filtering", "nearest"
            )


def beyond(
    vocabulary: Vocabulary, scene: Scene, textured: Collection[str] = ()
) -> Iterator[Obstacle]:
    """The shapes, lights, textures and fields that the format has no word for. `textured` are
    the fields of a material that may hold one of its textures."""
    shown = scene.model_copy(update={"materials": used_materials(scene)})
    found = {each.path: each for each in _beyond(vocabulary, shown, "")}
    for name, material in shown.materials.items():
        for field, paint in material:
            if type(paint) in vocabulary and field not in textured:
                path = f"materials.{name}.{field}"
                found.setdefault(path, Obstacle(path, "allows no texture here", plain_color(paint)))
    return iter(found.values())


def used_materials(scene: Scene) -> dict[str, Material]:
    names = {each.material for each in scene.placed}
    return {name: material for name, material in scene.materials.items() if name in names}


def _beyond(vocabulary: Vocabulary, value: Any, path: str) -> Iterator[Obstacle]:
    if isinstance(value, Value) and type(value) not in vocabulary:
        yield Obstacle(path[1:], f"has no {_noun(value)}", _substitute(value))
    elif isinstance(value, Value):
        known, idle = vocabulary[type(value)].split(), _idle_fields(value)
        for name, own in value.stated_fields().items():
            if name in ("conventions", "mistake_parameters", *idle):
                continue
            if name == "transform" and (name in known or not isinstance(value, Texture)):
                continue
            if name in known or name in ALWAYS - {"transform"}:
                yield from _beyond(vocabulary, own, f"{path}.{name}")
            else:
                default = type(value).model_fields[name].default
                yield Obstacle(f"{path}.{name}"[1:], f"has no {name}", default)
    elif isinstance(value, Mapping | tuple):
        for key, each in value.items() if isinstance(value, Mapping) else enumerate(value):
            if isinstance(each, Value):
                yield from _beyond(vocabulary, each, f"{path}.{key}")


def _idle_fields(value: Value) -> tuple[str, ...]:
    """Those that have no effect, given the value's other fields."""
    match value:
        case Material():
            of_glass = () if value.transmits else ("ior", "fresnel", "absorption")
            return *of_glass, *(() if any(brightest(value.specular)) else ("shininess",))
        case ImageTexture() if value.blend == 1:
            return "base", *value.provenance
        case Camera() if not value.aperture:
            return ("focus_distance",)
        case Sampling():  # They choose the noise, which no other program repeats.
            return "pattern", "seed"
    return value.provenance


def _noun(value: Value) -> str:
    name = value.type_name or type(value).__name__.lower()
    kinds = {PlacedLight: " light", Pattern: " texture", ImageTexture: " texture"}
    return name + next((word for kind, word in kinds.items() if isinstance(value, kind)), "")


def plain_color(paint: Any) -> Triple:
    """A color, or a texture's mean color."""
    match paint:
        case Pattern():
            return triple(np.mean([paint.first, paint.second], axis=0))
        case ImageTexture():
            picture = paint.pixels.mean(axis=(0, 1)) / 255 * paint.tint
            return triple(paint.blend * picture + (1 - paint.blend) * np.array(paint.base))
        case CubeMap():
            return triple(np.mean([plain_color(getattr(paint, n)) for n in CUBE_FACES], axis=0))
    return triple(paint)


def _substitute(value: Value) -> Any:
    match value:
        case PlacedLight() if not isinstance(value, PointLight):
            shared = PointLight.model_fields
            return PointLight(**{name: own for name, own in value if name in shared})
        case DirectionalLight():
            far = triple(SUN_DISTANCE * unit(value.toward))
            return PointLight(position=far, color=value.color, strength=value.strength)
        case Texture():
            return plain_color(value)
        case Gradient():
            return value.horizon
        case Plane():
            x, _, z = PLANE_REACH * frame_around(value.normal).T
            corners = np.array([-x - z, z - x, x + z, x - z]) + value.point
            kept = {name: own for name, own in value if name in ALWAYS}
            return Mesh(vertices=corners, faces=np.array([(0, 1, 2), (0, 2, 3)]), **kept)
    return NO_SUBSTITUTE
