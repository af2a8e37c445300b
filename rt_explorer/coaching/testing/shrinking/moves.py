"""The ways in which the shrinker makes a scene simpler."""

from collections.abc import Callable, Collection, Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from rt_explorer.coaching.edits import Edit, each_light, each_material, each_shape, with_steps
from rt_explorer.formats.writers.geometry import as_mesh
from rt_explorer.scene.fields import BLACK, WHITE, triple, unit
from rt_explorer.scene.groups import Group
from rt_explorer.scene.lights import DirectionalLight, Light, PlacedLight
from rt_explorer.scene.materials import Material
from rt_explorer.scene.mesh_math import shading_normals, unit_rows, used
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Mesh, Object, Sphere, Triangle
from rt_explorer.scene.textures import Texture, brightest
from rt_explorer.scene.transforms import Step, compose, transformed
from rt_explorer.scene.value import Value

# A shape's path in the scene, and which of its triangles if it is a mesh.
Part = tuple[str, int]
TERMS = {
    "transmit": "transparency",
    "mirror": "reflections",
    "specular": "the specular color",
    "emission": "emission",
    "ambient": "the ambient color",
    "diffuse": "the diffuse color",
}
STEP_NAMES = {"T": "translation", "R": "rotation", "S": "scaling"}
NO_FALLOFF = 1, 0, 0
# Lengths below this count as 0, in looking for cases on which right tracers disagree.
TOUCHING = 1e-6


class Move(NamedTuple):
    name: str
    """Follows "It passes". Empty if that would tell nothing."""
    edit: Edit
    rewrites: bool = False
    """Whether it brings in new numbers or features, which could show another fault."""


def parts(scene: Scene) -> list[Part]:
    return [(each.path, face) for each in scene.placed for face in range(each.shape.shape_count)]


def keeping(scene: Scene, kept: Collection[Part]) -> Scene:
    faces: dict[str, list[int]] = {}
    for path, face in kept:
        faces.setdefault(path, []).append(face)
    holders = {path[:end] for path in faces for end, c in enumerate(path + ".") if c == "."}

    def pruned(objects: Collection[Object], prefix: str) -> Iterator[Object]:
        for index, each in enumerate(objects):
            if (path := f"{prefix}.{index}") not in holders:
                continue
            if isinstance(each, Group):
                yield each.replace(objects=list(pruned(each.objects, f"{path}.objects")))
            else:
                yield _with_faces(each, faces[path]) if isinstance(each, Mesh) else each

    scene = scene.replace(objects=list(pruned(scene.objects, "objects")))
    in_use = scene.objects.materials | {each.material for each in scene.placed}
    return scene.replace(materials={k: v for k, v in scene.materials.items() if k in in_use})


def _with_faces(mesh: Mesh, faces: list[int]) -> Mesh:
    if len(faces) == len(mesh.faces):
        return mesh
    corners, renumbered = used(mesh.faces[faces], len(mesh.vertices))
    arrays = {"vertices": mesh.vertices, "normals": shading_normals(mesh), "uvs": mesh.uvs}
    rows = {name: None if each is None else each[corners] for name, each in arrays.items()}
    return mesh.replace(faces=renumbered, **rows)


def simplifications(scene: Scene) -> Iterator[Move]:
    """Deletions come first, and rewritten numbers last."""
    for index, light in enumerate(scene.lights):
        kept = scene.lights[:index] + scene.lights[index + 1 :]
        name = f"the {light.type_name} light"
        if sum(type(each) is type(light) for each in scene.lights) > 1:
            name = f"light {index + 1} of {len(scene.lights)}"
        yield Move(f"without {name}", _setting({"lights": kept}))
    yield Move("without attenuation", each_light(PlacedLight, _unfaded))
    yield Move("with a black background", _setting({"background": BLACK}))
    for term, name in TERMS.items():
        yield Move(f"without {name}", each_material(_without(term)))
    for name, material in scene.materials.items():
        for term in TERMS if len(scene.materials) > 1 else ():
            changed = {**scene.materials, name: _without(term)(material)}
            yield Move("", _setting({"materials": changed}))
    yield Move("with plain colors in place of textures", each_material(_untextured))
    yield Move("with flat colors and no light", _unlit, rewrites=True)
    for name in scene.materials:
        one = dict.fromkeys(scene.materials, scene.materials[name])
        yield Move("", _setting({"materials": one}), rewrites=True)
    yield Move("with gray materials", each_material(_gray), rewrites=True)
    yield Move("with white lights", each_light(Light, _white), rewrites=True)
    yield Move("when each shape has its own transforms", each_shape(with_steps))
    for placed in scene.placed:
        for index, step in enumerate(steps := placed.shape.transform):
            name = f"without a {STEP_NAMES.get(step.type_name, 'matrix')}"
            fewer = steps[:index] + steps[index + 1 :]
            yield Move(name, _setting({f"{placed.path}.transform": fewer}), rewrites=True)
    yield Move("with a triangle in place of the mesh", each_shape(_loose), rewrites=True)
    yield Move("with the transforms already applied to the coordinates", each_shape(_folded), True)
    for digits in 0, 1, 2, 4:
        for field in "objects", "lights", "materials":
            yield Move("", _rounding(field, digits), rewrites=True)


def contrasts(scene: Scene) -> Iterator[Move]:
    """Changes that leave a right picture as it is. They simplify nothing, but tell much."""
    yield Move("with the shapes in the opposite order", _setting({"objects": scene.objects[::-1]}))
    yield Move("with the lights in the opposite order", _setting({"lights": scene.lights[::-1]}))
    normalized = each_light(DirectionalLight, lambda it: it.replace(toward=triple(unit(it.toward))))
    yield Move("when the light's direction has length 1", normalized)
    camera = scene.camera
    square = camera.replace(up=triple(camera.axes()[1]))
    yield Move(
        "with an up vector of length 1, perpendicular to the view", _setting({"camera": square})
    )
    near = camera.replace(look_at=triple(camera.position + camera.forward))
    yield Move("with the look-at point 1 away from the eye", _setting({"camera": near}))


def degeneracies(scene: Scene) -> int:
    """Counts what right tracers may draw differently: an eye or a light inside a sphere or in a
    triangle's plane, a triangle with no area, and two shapes in the same place."""
    points = [each.position for each in (scene.camera, *scene.lights) if hasattr(each, "position")]
    count = sum(
        a.shape.replace(name="", material=None) == b.shape.replace(name="", material=None)
        for a, b in combinations(scene.placed, 2)
    )
    for each in scene.placed:
        own = transformed(np.array(points), np.asarray(np.linalg.inv(each.to_world), float))
        if isinstance(each.shape, Mesh | Triangle):
            a, b, c = (mesh := as_mesh(each.shape)).vertices[mesh.faces.T]
            heights = ((own[:, np.newaxis] - a) * unit_rows(np.cross(b - a, c - a))).sum(axis=2)
            count += int((abs(heights) < TOUCHING).sum())
        else:
            count += int((np.linalg.norm(own, axis=1) < 1 + TOUCHING).sum())
    return count


def _setting(changes: dict[str, Any]) -> Edit:
    return lambda scene: scene.update(changes)


def _unfaded(light: PlacedLight) -> Light:
    return light.replace(falloff=light.falloff and NO_FALLOFF)


def _white(light: Light) -> Light:
    return light.replace(color=WHITE)


def _without(term: str) -> Callable[[Material], Material]:
    """Some formats have one color for both highlights and reflections."""

    def change(material: Material) -> Material:
        is_tied = term == "specular" and material.mirror == material.specular
        material = material.replace(**dict.fromkeys([term, *["mirror"] * is_tied], BLACK))
        return material if any(brightest(material.specular)) else material.replace(shininess=1)

    return change


def _untextured(material: Material) -> Material:
    plain = {name: it.brightest() for name, it in material if isinstance(it, Texture)}
    return material.replace(**plain)


def _gray(material: Material) -> Material:
    paints = {term: dict(material)[term] for term in TERMS}
    return material.replace(**{k: (max(v),) * 3 for k, v in paints.items() if isinstance(v, tuple)})


def _unlit(scene: Scene) -> Scene:
    def flat(material: Material) -> Material:
        if not any(brightest(material.diffuse)):
            return material
        return material.replace(ambient=material.diffuse, diffuse=BLACK)

    return each_material(flat)(scene).replace(lights=()) if scene.lights else scene


def _loose(shape: Object, steps: tuple[Step, ...]) -> Object:
    if isinstance(shape, Mesh) and len(shape.faces) == 1:
        a, b, c = map(triple, shape.vertices[shape.faces[0]])
        shape = Triangle(a=a, b=b, c=c, material=shape.material)
    return with_steps(shape, steps)


def _folded(shape: Object, steps: tuple[Step, ...]) -> Object:
    matrix = compose(steps)
    if isinstance(shape, Sphere) and np.ptp(np.linalg.svd(matrix[:3, :3]).S) < TOUCHING:
        center, size = transformed(np.array(shape.center), matrix), np.linalg.norm(matrix[:3, 0])
        return shape.replace(center=triple(center), radius=shape.radius * size, transform=())
    if np.linalg.det(matrix) > 0 and steps:
        if isinstance(shape, Triangle):
            a, b, c = map(triple, transformed(np.array([shape.a, shape.b, shape.c]), matrix))
            return shape.replace(a=a, b=b, c=c, transform=())
        if isinstance(shape, Mesh) and shape.normals is None:
            return shape.replace(vertices=transformed(shape.vertices, matrix), transform=())
    return with_steps(shape, steps)


def _rounding(field: str, digits: int) -> Edit:
    def rounded(value: Any) -> Any:
        if isinstance(value, Texture):
            return value
        if isinstance(value, Value):
            return value.replace(**{k: rounded(v) for k, v in value.stated_fields().items()})
        if isinstance(value, dict):
            return {name: rounded(each) for name, each in value.items()}
        if isinstance(value, tuple):
            return [rounded(each) for each in value]
        return np.round(value, digits) + 0 if isinstance(value, float | np.ndarray) else value

    return lambda scene: scene.replace(**{field: rounded(getattr(scene, field))})
