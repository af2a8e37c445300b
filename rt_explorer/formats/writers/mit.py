"""The text scenes of MIT's 6.837: words and braces."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from rt_explorer.formats.courses.mit import BLANK, FACE_REPEATS, equal_weight_normals
from rt_explorer.formats.writers import geometry
from rt_explorer.formats.writers.destination import Destination
from rt_explorer.formats.writers.steps import about_axes, axis_letter, own_steps, ungrouped
from rt_explorer.formats.writers.text import line
from rt_explorer.formats.writers.vocabulary import (
    SHARED,
    Obstacle,
    Vocabulary,
    beyond,
    other_rules,
    plain_color,
    unshared_mirrors,
    used_materials,
    warn_of_settings,
)
from rt_explorer.scene.fields import Array, triple, unit
from rt_explorer.scene.lights import DirectionalLight, Light, PointLight
from rt_explorer.scene.materials import Material
from rt_explorer.scene.mesh_math import shading_normals, unit_rows
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Ellipsoid, Mesh, Plane, Shape, Sphere
from rt_explorer.scene.textures import CubeMap, ImageTexture
from rt_explorer.scene.transforms import Rotate, Step, Translate

VOCABULARY: Vocabulary = {
    **SHARED,
    Scene: f"{SHARED[Scene]} background",
    Material: "ambient diffuse specular shininess mirror",
    Plane: "point normal",
    CubeMap: " ".join(FACE_REPEATS),
    ImageTexture: "pixels repeat offset",
}


def obstacles(scene: Scene) -> Iterator[Obstacle]:
    yield from other_rules(scene, "mit", ["shadows"] * (scene.conventions.shadows == "off"))
    yield from beyond(VOCABULARY, scene)
    yield from unshared_mirrors(scene)
    yield from _background_obstacles(scene)
    if scene.camera.measured_in != "both" and scene.width != scene.height:
        yield Obstacle(
            "height", "has the same field of view horizontally and vertically", scene.width
        )
    for index, light in enumerate(scene.lights):
        if isinstance(light, PointLight) and any((light.falloff or (1, 0, 0))[:2]):
            falloff = 0, 0, 1 / (math.dist(light.position, _middle(scene)) ** 2 or 1)
            yield Obstacle(
                f"lights.{index}.falloff", "attenuates every point light by 1 / d²", falloff
            )
    light_color = _ambient_light(scene)
    for name, material in used_materials(scene).items():
        ambient = triple(light_color * plain_color(material.diffuse))
        if not np.allclose(ambient, plain_color(material.ambient)):
            problem = "computes the ambient color as one ambient light times the diffuse color"
            yield Obstacle(f"materials.{name}.ambient", problem, ambient)
    for placed in scene.placed:
        if isinstance(mesh := placed.shape, Mesh) and (own := shading_normals(mesh)) is not None:
            normals = np.resize(equal_weight_normals(mesh), own.shape)
            if not np.allclose(normals[mesh.faces], unit_rows(own)[mesh.faces]):
                yield Obstacle(f"{placed.path}.normals", "computes its own normals", normals)


def _background_obstacles(scene: Scene) -> Iterator[Obstacle]:
    if isinstance(sky := scene.background, ImageTexture):
        yield Obstacle("background", "has no panorama", plain_color(sky))
    for name, (u, v) in FACE_REPEATS.items() if isinstance(sky, CubeMap) else ():
        face, turned = getattr(sky, name), {"repeat": (u, v), "offset": (int(u < 0), int(v < 0))}
        if face.outside:
            yield Obstacle(
                f"background.{name}", "would copy a file from outside the scene's folder"
            )
        elif face != face.replace(**turned):
            flipped = face.replace(pixels=face.pixels[::v, ::u], **turned)
            yield Obstacle(f"background.{name}", "flips this face of a cube map", flipped)


def _middle(scene: Scene) -> Array:
    places = [each.to_world[:3, 3] for each in scene.placed] or [np.array(scene.camera.look_at)]
    return np.asarray(np.median(places, axis=0))


def _ambient_light(scene: Scene) -> Array:
    """The one that comes nearest to the materials' ambient colors. With no lights it is white."""
    pairs = [(each.ambient, each.diffuse) for each in used_materials(scene).values()]
    if not (scene.lights and pairs):
        return np.ones(3)
    ambient, diffuse = (np.array([*map(plain_color, each)]) for each in zip(*pairs, strict=True))
    squares = np.square(diffuse).sum(axis=0)
    return np.asarray((ambient * diffuse).sum(axis=0) / np.where(squares, squares, 1))


def write(scene: Scene, destination: Destination) -> str:
    warn_of_settings(scene, BLANK, "width", "height", "max_depth", "conventions.shadows")
    camera, materials = scene.camera, used_materials(scene)
    view = {"center": camera.position, "direction": camera.forward, "up": camera.up}
    sky = (
        f"cubeMap {destination.add_folder({n: getattr(scene.background, n) for n in FACE_REPEATS})}"
        if isinstance(scene.background, CubeMap)
        else line("color", scene.background)
    )
    indices = {name: index for index, name in enumerate(materials)}
    objects = [
        [line("MaterialIndex", indices[str(each.material)]), *_object(each, destination)]
        for each in ungrouped(scene.objects)
        if isinstance(each, Shape)
    ]
    sections = [
        _block("PerspectiveCamera", **view, angle=camera.field_of_view),
        _counted("Lights", "numLights", [*map(_light, scene.lights)]),
        _block("Background", sky, ambientLight=_ambient_light(scene)),
        _counted("Materials", "numMaterials", [*map(_material, materials.values())]),
        _counted("Group", "numObjects", objects),
    ]
    return "\n\n".join(map("\n".join, sections)) + "\n"


def _block(name: str, *inner: str, **values: Any) -> list[str]:
    inside = [*inner, *(line(word, value) for word, value in values.items())]
    return [f"{name} {{", *(f"    {each}" for each in inside), "}"]


def _counted(name: str, count_word: str, items: list[list[str]]) -> list[str]:
    return _block(name, line(count_word, len(items)), *(each for item in items for each in item))


def _light(light: Light) -> list[str]:
    color = np.multiply(light.color, light.strength)
    if isinstance(light, DirectionalLight):
        return _block("DirectionalLight", direction=np.negative(light.toward), color=color)
    assert isinstance(light, PointLight) and light.falloff
    return _block("PointLight", position=light.position, color=color, falloff=light.falloff[2])


def _material(material: Material) -> list[str]:
    colors = {"diffuseColor": material.diffuse, "specularColor": material.specular}
    return _block("Material", **colors, shininess=material.shininess)


def _object(shape: Shape, destination: Destination) -> list[str]:
    steps = [*shape.transform, *(own_steps(shape) if isinstance(shape, Ellipsoid) else ())]
    inner = _shape(shape, destination)
    return _block("Transform", *_steps(steps), *inner) if steps else inner


def _steps(steps: Iterable[Step]) -> Iterator[str]:
    for step in about_axes(steps):
        if isinstance(step, Rotate):
            yield line(f"{axis_letter(step).upper()}Rotate", step.angle)
        else:
            yield line("Translate" if isinstance(step, Translate) else "Scale", dict(step)["by"])


def _shape(shape: Shape, destination: Destination) -> list[str]:
    match shape:
        case Sphere():
            return _block("Sphere", center=shape.center, radius=shape.radius)
        case Ellipsoid():
            return _block("Sphere", center=(0, 0, 0), radius=1)
        case Plane():
            normal = unit(shape.normal)
            return _block("Plane", normal=normal, offset=normal @ shape.point)
        case Mesh() if shading_normals(shape) is not None:
            mesh = Mesh(vertices=shape.vertices, faces=shape.faces)
            return _block("TriangleMesh", f"obj_file {destination.add_mesh(mesh)}")
    corners = (mesh := geometry.as_mesh(shape)).vertices[mesh.faces]
    if isinstance(shape, Mesh) and destination.path:  # Triangles that share no vertex stay flat.
        flat = Mesh(vertices=corners.reshape(-1, 3), faces=geometry.separate_faces(len(corners)))
        return _block("TriangleMesh", f"obj_file {destination.add_mesh(flat)}")
    triangles = [_block("Triangle", vertex0=a, vertex1=b, vertex2=c) for a, b, c in corners]
    return _counted("Group", "numObjects", triangles) if triangles[1:] else triangles[0]
