"""The JSON scenes of Brown's CSCI 1230: unit shapes, inside a group for each few steps."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rt_explorer.formats.courses.brown import BLANK, COEFFICIENTS
from rt_explorer.formats.writers import geometry
from rt_explorer.formats.writers.destination import Destination
from rt_explorer.formats.writers.steps import own_steps, ungrouped
from rt_explorer.formats.writers.text import json_text
from rt_explorer.formats.writers.vocabulary import (
    SHARED,
    Obstacle,
    Vocabulary,
    beyond,
    blurred_pictures,
    other_rules,
    used_materials,
    warn_of_settings,
)
from rt_explorer.scene.lights import DirectionalLight, Light, PlacedLight, SpotLight
from rt_explorer.scene.materials import Material
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Cone, Cylinder, Shape
from rt_explorer.scene.textures import ImageTexture
from rt_explorer.scene.transforms import Rotate, Scale, Step, Translate, shortened

VOCABULARY: Vocabulary = {
    **SHARED,
    SpotLight: "position color strength falloff look_at angle softness",
    Material: "ambient emission diffuse specular shininess mirror transmit ior",
    ImageTexture: "pixels filter repeat blend base",
    Cylinder: "base top radius",
    Cone: "base top base_radius top_radius",
}
# The course's program takes these rules from its settings file.
SWITCHES = "lights", "shadows", "reflections", "images"
PRIMITIVES = {
    **dict.fromkeys(("sphere", "ellipsoid"), "sphere"),
    **{"box": "cube", "cylinder": "cylinder", "cone": "cone"},
}
# A group's transform is these, in this order.
STEP_KEYS = "translate", "rotate", "scale"


def obstacles(scene: Scene) -> Iterator[Obstacle]:
    rules = scene.conventions
    switched = [name for name in SWITCHES if getattr(rules, name) in ("off", "directional")]
    yield from other_rules(scene, "brown", ["falloff", "images", *switched])
    yield from beyond(VOCABULARY, scene, textured=["diffuse"])
    yield from geometry.oblong_pixels(scene)
    yield from geometry.smooth_meshes(scene)
    yield from blurred_pictures(scene)
    for placed in scene.placed:
        if isinstance(cone := placed.shape, Cone) and cone.top_radius:
            ends = (
                {"base": cone.top, "top": cone.base} if cone.top_radius > cone.base_radius else {}
            )
            pointed = cone.replace(base_radius=max(cone.end_radii), top_radius=0, **ends)
            yield Obstacle(placed.path, "has only cones whose top is a point", pointed)


def write(scene: Scene, destination: Destination) -> str:
    switches = [f"conventions.{name}" for name in SWITCHES]
    warn_of_settings(scene, BLANK, "width", "height", "max_depth", *switches)
    camera = scene.camera
    materials = {name: _material(each, destination) for name, each in used_materials(scene).items()}
    shapes = [
        _shape(each, materials[str(each.material)], destination)
        for each in ungrouped(scene.objects)
        if isinstance(each, Shape)
    ]
    data = {
        "name": scene.title or "root",
        "globalData": dict.fromkeys(COEFFICIENTS, 1),
        "cameraData": {
            "position": camera.position,
            "up": camera.up,
            "look": camera.forward,
            "heightAngle": geometry.degrees_across(geometry.view_size(scene)[1]),
        },
        "groups": [*(_light(light, scene) for light in scene.lights), *shapes],
    }
    return json_text(data)


def _light(light: Light, scene: Scene) -> dict[str, Any]:
    fields = {"type": light.type_name, "color": np.multiply(light.color, light.strength)}
    if isinstance(light, DirectionalLight):
        return {"lights": [{**fields, "direction": np.negative(light.toward)}]}
    assert isinstance(light, PlacedLight)
    fields["attenuationCoeff"] = light.falloff or scene.conventions.falloff
    if isinstance(light, SpotLight):
        fields["direction"] = np.subtract(light.look_at, light.position)
        fields |= {"angle": light.angle, "penumbra": light.angle * light.softness}
    return {"translate": light.position, "lights": [fields]}


def _material(material: Material, destination: Destination) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "ambient": np.array(material.ambient) + np.array(material.emission),
        "diffuse": material.diffuse,
        "specular": material.specular,
        "shininess": material.shininess,
        "reflective": material.mirror,
    }
    if material.transmits:
        fields |= {"transparent": material.transmit, "ior": material.ior}
    if isinstance(picture := material.diffuse, ImageTexture):
        fields |= {"diffuse": picture.base, "blend": picture.blend}
        fields |= dict(zip(("textureU", "textureV"), picture.repeat, strict=True))
        fields["textureFile"] = _from_above(destination.add_picture(picture), destination)
    return fields


def _from_above(name: str, destination: Destination) -> str:
    """The course's names of files start at the parent of the scene's folder."""
    if Path(name).is_absolute():  # On Windows, a file on another drive.
        return name
    return f"{destination.folder.resolve().name or '.'}/{name}"


def _shape(shape: Shape, material: dict[str, Any], destination: Destination) -> dict[str, Any]:
    steps = shape.transform
    if shape.type_name in PRIMITIVES:
        kind, steps = {"type": PRIMITIVES[shape.type_name]}, (*steps, *own_steps(shape, 1))
    else:
        file = destination.add_mesh(geometry.as_mesh(shape))
        kind = {"type": "mesh", "meshFile": _from_above(file, destination)}
    return _nested(shortened(steps), {"primitives": [kind | material]})


def _nested(steps: Iterable[Step], group: dict[str, Any]) -> dict[str, Any]:
    """From the inside out. A step joins a group if it comes before all that the group has."""
    for key, numbers in map(_step, reversed(list(steps))):
        fitting = STEP_KEYS[STEP_KEYS.index(key) + 1 :] if key in STEP_KEYS else ()
        if not group.keys() <= {*fitting, "primitives", "groups"}:
            group = {"groups": [group]}
        group = {key: numbers, **group}
    return group


def _step(step: Step) -> tuple[str, Any]:
    match step:
        case Translate():
            return "translate", step.by
        case Rotate():
            return "rotate", (*step.axis, step.angle)
        case Scale():
            return "scale", step.by
    return "matrix", step.matrix()
