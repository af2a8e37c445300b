"""The YAML of The Ray Tracer Challenge. Each shape is a unit shape, with its material in place."""

import math
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any

import numpy as np

from rt_explorer.formats.courses.challenge import BLANK
from rt_explorer.formats.courses.challenge_materials import (
    DEFAULT_RECIPE,
    PATTERNS,
    Recipe,
    material_of,
)
from rt_explorer.formats.writers import geometry
from rt_explorer.formats.writers.destination import Destination
from rt_explorer.formats.writers.steps import about_axes, acting, axis_letter, own_steps, ungrouped
from rt_explorer.formats.writers.text import yaml_text
from rt_explorer.formats.writers.vocabulary import (
    SHARED,
    Obstacle,
    Vocabulary,
    beyond,
    other_falloffs,
    other_rules,
    plain_color,
    used_materials,
    warn_of_settings,
)
from rt_explorer.scene.fields import Triple, triple
from rt_explorer.scene.groups import CSG, Group
from rt_explorer.scene.lights import DirectionalLight
from rt_explorer.scene.materials import Material
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Cone, Cylinder, Mesh, Object, Plane, Shape, Triangle, Tube
from rt_explorer.scene.textures import Paint, Pattern
from rt_explorer.scene.transforms import Rotate, Scale, Step, Translate

VOCABULARY: Vocabulary = {
    **{kind: fields for kind, fields in SHARED.items() if kind is not DirectionalLight},
    **dict.fromkeys(PATTERNS.values(), "first second size transform"),
    Material: "ambient diffuse specular shininess mirror transmit ior fresnel casts_shadow",
    CSG: "operation",
    Plane: "point normal",
    Cylinder: "base top radius capped",
    Cone: "base top base_radius top_radius capped",
}
PATTERN_NAMES = {kind: name for name, kind in reversed(PATTERNS.items())}
UNIT_SHAPES = {"sphere": "sphere", "ellipsoid": "sphere", "box": "cube", "plane": "plane"}
# Why each of these fields of a material may be impossible.
LIMITS = {
    "ambient": "computes the ambient color from the diffuse color and the lights",
    **dict.fromkeys(("specular", "mirror", "transmit"), "allows only a gray here"),
    "fresnel": "uses Fresnel if and only if a material both reflects and transmits",
}


def obstacles(scene: Scene) -> Iterator[Obstacle]:
    yield from other_rules(scene, "challenge")
    yield from geometry.oblong_pixels(scene)
    yield from other_falloffs(scene, BLANK.conventions.falloff)
    unknown = [*beyond(VOCABULARY, scene, textured=["ambient", "diffuse"])]
    yield from unknown
    for name, material in used_materials(scene).items() if not unknown else ():
        nearest = material_of(_recipe(material, scene), _all_light(scene))
        for field, problem in LIMITS.items():
            if not _look_alike(getattr(material, field), wanted := getattr(nearest, field)):
                yield Obstacle(f"materials.{name}.{field}", problem, wanted)


def _all_light(scene: Scene) -> Triple:
    colors = [np.multiply(light.color, light.strength) for light in scene.lights]
    return triple(sum(colors, np.zeros(3)).clip(0))


def _look_alike(first: Any, second: Any) -> bool:
    if not isinstance(first, Pattern) or not isinstance(second, Pattern):
        return Pattern not in {*type(first).mro(), *type(second).mro()} and np.allclose(
            first, second
        )
    has_colors = np.allclose([first.first, first.second], [second.first, second.second])
    return has_colors and first.replace(first=second.first, second=second.second) == second


def _recipe(material: Material, scene: Scene) -> Recipe:
    """The book's material that comes nearest: one color or pattern, and shares of it."""
    light, is_matte = np.array(_all_light(scene)), any(plain_color(material.diffuse))
    color: Paint = material.diffuse if is_matte else material.ambient
    if not is_matte and not isinstance(color, Pattern):
        color = triple(np.divide(plain_color(color), np.where(light, light, 1)))
    lit = light @ plain_color(color)
    grays = {"specular": "specular", "reflective": "mirror", "transparency": "transmit"}
    return DEFAULT_RECIPE | {
        "pattern" if isinstance(color, Pattern) else "color": color,
        "ambient": sum(plain_color(material.ambient)) / lit if lit else 0,
        "diffuse": int(is_matte),
        **{key: float(np.mean(getattr(material, field))) for key, field in grays.items()},
        "shininess": material.shininess,
        "refractive-index": material.ior if material.transmits else 1,
        "shadow": material.casts_shadow,
    }


def write(scene: Scene, destination: Destination) -> str:
    warn_of_settings(scene, BLANK, "max_depth")
    camera = scene.camera
    view = {
        "add": "camera",
        "width": scene.width,
        "height": scene.height,
        "field-of-view": math.radians(geometry.degrees_across(max(geometry.view_size(scene)))),
        **{"from": camera.position, "to": camera.look_at, "up": camera.up},
    }
    lights = [
        {
            "add": "light",
            "at": dict(each)["position"],
            "intensity": np.multiply(each.color, each.strength),
        }
        for each in scene.lights
    ]
    recipes = {name: _recipe(each, scene) for name, each in used_materials(scene).items()}
    shapes = [_object(each, recipes, destination) for each in ungrouped(scene.objects)]
    return "\n".join(yaml_text([entry]) for entry in [view, *lights, *shapes])


def _object(each: Object, recipes: dict[str, Recipe], destination: Destination) -> dict[str, Any]:
    if isinstance(each, Shape):
        return _shape(each, dict(recipes[str(each.material)]), destination)
    assert isinstance(each, Group)  # A csg, or a group that is one of its solids.
    inherited = (part.replace(material=part.material or each.material) for part in each.objects)
    parts = [_object(part, recipes, destination) for part in inherited]
    operation = each.operation if isinstance(each, CSG) else "union"

    def joined(left: dict[str, Any], right: dict[str, Any]) -> dict[str, Any]:
        return {"add": "csg", "operation": operation, "left": left, "right": right}

    fields = reduce(joined, parts) if parts[1:] else {"add": "group", "children": parts}
    return fields | _transform(each.transform)


def _shape(shape: Shape, recipe: Recipe, destination: Destination) -> dict[str, Any]:
    fields, stretch, middle = _unit_shape(shape, destination)
    if not recipe.pop("shadow"):
        fields["shadow"] = False
    del recipe["casts-shadow"]
    if pattern := recipe.get("pattern"):
        # Our patterns start at a shape's middle, and do not grow with its own size.
        sizes = np.linalg.norm(shape.own_matrix()[:3, :3], axis=0) * (1, stretch, 1)
        inward = Translate(by=(0, middle, 0)), Scale(by=triple(1 / sizes))
        recipe["pattern"] = {
            "type": PATTERN_NAMES[type(pattern)],
            "colors": [pattern.first, pattern.second],
            **_transform([*inward, *pattern.transform, Scale(by=(pattern.size,) * 3)]),
        }
    outward = *own_steps(shape), Scale(by=(1, stretch, 1)), Translate(by=(0, -middle, 0))
    return {**fields, "material": recipe, **_transform([*shape.transform, *outward])}


def _unit_shape(shape: Shape, destination: Destination) -> tuple[dict[str, Any], float, float]:
    """Its keys, how much the book's shape is stretched along y to be ours, and its middle's y."""
    if isinstance(shape, Tube):
        base, top = shape.unit_radii
        if base == top:
            return {"add": "cylinder", "min": -1, "max": 1, "closed": shape.capped}, 1, 0
        low, high = (-base, -top) if base > top else (base, top)  # The book's radius is |y|.
        fields = {"add": "cone", "min": low, "max": high, "closed": shape.capped}
        return fields, 2 / (high - low), (low + high) / 2
    if isinstance(shape, Triangle):
        return {"add": "triangle", "p1": shape.a, "p2": shape.b, "p3": shape.c}, 1, 0
    if isinstance(shape, Mesh):
        return {"add": "obj", "file": destination.add_mesh(geometry.as_mesh(shape))}, 1, 0
    return {"add": UNIT_SHAPES[shape.type_name]}, 1, 0


def _transform(steps: Iterable[Step]) -> dict[str, Any]:
    """In the file the first step acts first."""
    listed = [
        [f"rotate-{axis_letter(step)}", math.radians(step.angle)]
        if isinstance(step, Rotate)
        else ["translate" if isinstance(step, Translate) else "scale", *dict(step)["by"]]
        for step in about_axes(acting(steps))
    ]
    return {"transform": listed[::-1]} if listed else {}
