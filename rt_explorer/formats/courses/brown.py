"""The JSON scenes of Brown University's CSCI 1230: a tree of groups, with lights and primitives."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from rt_explorer.formats.courses.entry import Entry
from rt_explorer.formats.courses.located_json import parse_json
from rt_explorer.formats.meshes.loading import load_mesh
from rt_explorer.formats.parsing.counting import refuse_too_many_shapes
from rt_explorer.formats.reading import file_beside, read_text
from rt_explorer.scene import limits
from rt_explorer.scene.camera import Camera
from rt_explorer.scene.conventions import PRESETS
from rt_explorer.scene.errors import SceneError, inside, warn
from rt_explorer.scene.fields import (
    BLACK,
    ORIGIN,
    WHITE,
    Array,
    Color,
    Direction,
    NonNegative,
    Number,
    Point,
    Positive,
    Triple,
    scaled,
    triple,
)
from rt_explorer.scene.groups import Group, Objects
from rt_explorer.scene.lights import DirectionalLight, Light, PointLight, SpotLight
from rt_explorer.scene.materials import Material
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Box, Cone, Cylinder, Object, Shape, Sphere
from rt_explorer.scene.textures import ImageTexture, Paint
from rt_explorer.scene.transforms import Matrix, Rotate, Scale, Step, Translate, compose

# The course's settings files fix what its scenes do not say.
BLANK = Scene(width=1024, height=768, max_depth=4, conventions=PRESETS["brown"])
# Each fills the cube from −½ to ½.
PRIMITIVES: dict[str, Shape] = {
    "sphere": Sphere(radius=0.5),
    "cube": Box(),
    "cylinder": Cylinder(base=(0, -0.5, 0), top=(0, 0.5, 0), radius=0.5),
    "cone": Cone(base=(0, -0.5, 0), top=(0, 0.5, 0), base_radius=0.5),
}
GROUP_KEYS = "name", "translate", "rotate", "scale", "matrix", "lights", "primitives", "groups"
PRIMITIVE_KEYS = (
    *("type", "meshFile", "ambient", "diffuse", "specular", "shininess"),
    *("reflective", "transparent", "ior", "blend", "textureFile", "textureU", "textureV"),
    *("bumpMapFile", "bumpMapU", "bumpMapV"),  # The course's tracer does not use these.
)
LIGHT_KEYS = "name", "type", "color", "direction", "attenuationCoeff", "angle", "penumbra"
CAMERA_KEYS = "position", "up", "heightAngle", "look", "focus", "aperture", "focalLength"
COEFFICIENTS = "ambientCoeff", "diffuseCoeff", "specularCoeff", "transparentCoeff"
Share = Annotated[float, Field(ge=0, le=1)]


class _Node(NamedTuple):
    """A group's shapes, if it has any, and its lights, each with the matrix that places it."""

    object: Object | None
    lights: list[tuple[Entry, Array]]


@dataclass
class _Reader:
    folder: Path
    """Where the names of files start."""
    ka: float
    kd: float
    ks: float
    kt: float
    templates: dict[str, _Node] = field(default_factory=dict)
    pictures: dict[Path, ImageTexture | None] = field(default_factory=dict)

    def group(self, entry: Entry, depth: int = 0) -> _Node:
        with entry.blamed():
            limits.refuse_past(limits.NESTED_TRANSFORMS, depth, "nested groups")
            entry.allow_only(*GROUP_KEYS)
            steps, name = _steps(entry), entry.value("name", str, "")
            matrix = compose(steps)
            inner = self.children(entry, depth + 1)
            objects = [*map(self.primitive, entry.entries("primitives")), *inner[0]]
            lights = [(light, matrix) for light in entry.entries("lights")]
            lights += [(light, matrix @ within) for light, within in inner[1]]
            return _Node(_together(objects, name, steps), lights)

    def children(self, entry: Entry, depth: int) -> tuple[list[Object], list[tuple[Entry, Array]]]:
        """A child with a template's name stands for that template, whatever else it says."""
        objects, lights = [], []
        for child in entry.entries("groups"):
            node = self.templates.get(str(child.get("name"))) or self.group(child, depth)
            objects += [node.object] if node.object else []
            lights += node.lights
            limits.refuse_past(limits.LIGHTS, len(lights), "lights")
        return objects, lights

    def primitive(self, entry: Entry) -> Object:
        with entry.blamed():
            entry.allow_only(*PRIMITIVE_KEYS)
            kind, material = entry.choice("type", [*PRIMITIVES, "mesh"]), self.material(entry)
            if kind in PRIMITIVES:
                return PRIMITIVES[kind].replace(material=material)
            file = file_beside(self.folder, entry.value("meshFile", str))
            with inside("meshFile"):
                return load_mesh(file, name=file.stem, material=material, smooth=False)

    def material(self, entry: Entry) -> Material:
        transmit = scaled(entry.value("transparent", Color, BLACK), self.kt)
        return Material(
            ambient=scaled(entry.value("ambient", Color, BLACK), self.ka),
            diffuse=self.diffuse(entry),
            specular=scaled(entry.value("specular", Color, BLACK), self.ks),
            shininess=entry.value("shininess", NonNegative, 0),
            mirror=scaled(entry.value("reflective", Color, BLACK), self.ks),
            transmit=transmit,
            ior=entry.value("ior", NonNegative, 0) or 1,
        )

    def diffuse(self, entry: Entry) -> Paint:
        base = scaled(entry.value("diffuse", Color, WHITE), self.kd)
        name, blend = entry.value("textureFile", str, ""), entry.value("blend", Share, 0)
        with inside("textureFile"):
            picture = self.picture(file_beside(self.folder, name)) if name and blend else None
        if picture is None:
            return base
        repeat = entry.value("textureU", Number, 1), entry.value("textureV", Number, 1)
        return picture.replace(repeat=repeat, blend=blend, base=base)

    def picture(self, named: Path) -> ImageTexture | None:
        """Some of the course's scenes name a texture that has moved, or that no picture shows."""
        if named not in self.pictures:
            places = named, self.folder / "textures" / named.name
            if file := next((each for each in places if each.is_file()), None):
                self.pictures[named] = ImageTexture(file=file, filter="nearest")
            else:
                warn(f"there is no texture {named}; the diffuse color is used instead")
                self.pictures[named] = None
        return self.pictures[named]


def read_brown(path: Path) -> Scene:
    refuse_too_many_shapes(path, *(f'"{kind}"'.encode() for kind in PRIMITIVES))
    file = parse_json(read_text(path))
    if not isinstance(file, Entry):
        raise SceneError('should be an object with "cameraData" and "groups"')
    with file.blamed():
        file.allow_only("name", "globalData", "cameraData", "templateGroups", "groups")
        # Names of files start at the parent of the scene's folder.
        reader = _Reader(path.resolve().parent.parent, *_coefficients(file.entry("globalData")))
        camera = _camera(file.entry("cameraData"))
        for template in file.entries("templateGroups"):
            with template.blamed():
                reader.templates[template.value("name", str)] = reader.group(template)
        objects, lights = reader.children(file, 1)
    return BLANK.replace(
        camera=camera, lights=[_light(*each) for each in lights], objects=_unwrapped(objects)
    )


def _coefficients(entry: Entry) -> tuple[float, float, float, float]:
    with entry.blamed("globalData"):
        entry.allow_only(*COEFFICIENTS)
        ka, kd, ks = (entry.value(key, NonNegative) for key in COEFFICIENTS[:3])
        return ka, kd, ks, entry.value("transparentCoeff", NonNegative, 0)


def _camera(entry: Entry) -> Camera:
    with entry.blamed("cameraData"):
        entry.allow_only(*CAMERA_KEYS)
        position = entry.value("position", Point)
        if ("look" in entry) == ("focus" in entry):
            raise SceneError('should have either "look" or "focus"')
        look = entry.value("look", Direction, ORIGIN)
        camera = Camera(
            position=position,
            look_at=entry.value("focus", Point, triple(np.add(position, look))),
            up=entry.value("up", Direction),
            measured_in="heights",
            # The course leaves the lens to each student, and its settings turn it off.
            focus_distance=entry.value("focalLength", NonNegative, 0) or None,
        )
        degrees = entry.value("heightAngle", Positive)
        with inside("heightAngle"):
            return camera.with_field_of_view(degrees)


def _steps(entry: Entry) -> list[Step]:
    """In this order, whatever the order of the keys."""
    steps: list[Step] = []
    if any(by := entry.value("translate", Point, ORIGIN)):
        steps.append(Translate(by=by))
    *axis, angle = entry.value("rotate", tuple[Number, Number, Number, Number], (0, 0, 0, 0))
    if angle:
        with inside("rotate"):
            steps.append(Rotate(angle=angle, axis=triple(axis)))
    if (by := entry.value("scale", Point, (1, 1, 1))) != (1, 1, 1):
        with inside("scale"):
            steps.append(Scale(by=by))
    if "matrix" in entry:
        with inside("matrix"):
            steps.append(Matrix.of(entry["matrix"]))
    return steps


def _together(objects: list[Object], name: str, steps: list[Step]) -> Object | None:
    """A group around one object is only that object, moved."""
    if len(objects) == 1:
        (only,) = objects
        return only.replace(name=only.name or name, transform=(*steps, *only.transform))
    return Group(name=name, transform=tuple(steps), objects=Objects(objects)) if objects else None


def _unwrapped(objects: list[Object]) -> Any:
    """Most scenes keep all their shapes in one group that does nothing."""
    match objects:
        case [Group(transform=()) as only]:
            return only.objects
    return objects


def _light(entry: Entry, matrix: Array) -> Light:
    with entry.blamed():
        entry.allow_only(*LIGHT_KEYS)
        kind = entry.choice("type", ("directional", "point", "spot"))
        fields = {"name": entry.value("name", str, ""), "color": entry.value("color", Color)}
        position = triple(matrix[:3, 3])
        if kind == "point":
            return PointLight(position=position, falloff=_falloff(entry), **fields)
        travel = matrix[:3, :3] @ entry.value("direction", Direction)
        if kind == "directional":
            return DirectionalLight(toward=triple(0 - travel), **fields)
        angle, penumbra = entry.value("angle", Positive), entry.value("penumbra", NonNegative)
        if penumbra > angle:
            raise SceneError(f"should be at most the angle, {angle:g}", "penumbra")
        return SpotLight(
            position=position,
            look_at=triple(position + travel),
            angle=angle,
            softness=penumbra / angle,
            falloff=_falloff(entry),
            **fields,
        )


def _falloff(entry: Entry) -> Triple:
    """The course's falloff is at most 1, so (0, 0, 0) is none."""
    terms: Triple = entry.value("attenuationCoeff", tuple[NonNegative, NonNegative, NonNegative])
    return terms if any(terms) else (1, 0, 0)
