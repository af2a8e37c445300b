"""The `.test` files of UCSD's CSE 167 and edX's CS184.1x: one command a line."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from rt_explorer.formats.meshes.building import mesh_of
from rt_explorer.formats.parsing.counting import refuse_too_many_shapes
from rt_explorer.formats.parsing.statements import Rows, Run, numbers, runs, text_of
from rt_explorer.formats.reading import LineError, read_text
from rt_explorer.scene import limits
from rt_explorer.scene.camera import Camera
from rt_explorer.scene.conventions import PRESETS, Conventions
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.fields import BLACK, Array, triple
from rt_explorer.scene.lights import DirectionalLight, Light, PointLight
from rt_explorer.scene.materials import Material
from rt_explorer.scene.mesh_math import used
from rt_explorer.scene.naming import MaterialNamer
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Mesh, Shape, Sphere
from rt_explorer.scene.transforms import Rotate, Scale, Step, Translate, shortened

# How many numbers each command takes.
COMMANDS = {
    "size": 2,
    "maxdepth": 1,
    "camera": 10,
    "sphere": 4,
    "maxverts": 1,
    "maxvertnorms": 1,
    "translate": 3,
    "rotate": 4,
    "scale": 3,
    "pushTransform": 0,
    "popTransform": 0,
    "directional": 6,
    "point": 6,
    "attenuation": 3,
    "ambient": 3,
    "diffuse": 3,
    "specular": 3,
    "emission": 3,
    "shininess": 1,
}
# The list that each kind of triangle takes its corners from, and the numbers in a row of it.
CORNERS = {"tri": ("vertex", 3), "trinormal": ("vertexnormal", 6)}
FIRST_MATERIAL = Material(ambient=(0.2, 0.2, 0.2), diffuse=BLACK, shininess=1)
_SPELLING = {name.lower(): name for name in COMMANDS}


@dataclass
class _Triangles:
    """Consecutive triangles that share a material and a transform."""

    keyword: str
    material: str
    transform: tuple[Step, ...]

    def __post_init__(self) -> None:
        self.faces = Rows(self.keyword)


@dataclass
class _Reader:
    settings: Scene = field(default_factory=lambda: Scene(conventions=PRESETS["cse167"]))
    has_camera: bool = False
    lights: list[Light] = field(default_factory=list)
    attenuation: Any = None
    material: Material = FIRST_MATERIAL
    names: MaterialNamer = field(default_factory=MaterialNamer)
    stack: list[tuple[Step, ...]] = field(default_factory=lambda: [()])
    objects: list[Shape | _Triangles] = field(default_factory=list)
    corners: dict[str, Rows] = field(
        default_factory=lambda: {keyword: Rows(keyword) for keyword, _ in CORNERS.values()}
    )

    def read(self, run: Run) -> None:
        if run.keyword in self.corners:
            self.corners[run.keyword].add(run)
        elif run.keyword in CORNERS:
            self._triangles(run)
        else:
            for line, rest in run.statements():
                try:
                    self._command(run.keyword, rest)
                except SceneError as error:
                    raise LineError(error, line) from None

    def _triangles(self, run: Run) -> None:
        batch = _Triangles(run.keyword, self.names.name(self.material), self.stack[-1])
        last = self.objects[-1] if self.objects else None
        if not isinstance(last, _Triangles) or last != batch:
            self.objects.append(last := batch)
        last.faces.add(run)

    def _command(self, keyword: str, rest: str) -> None:
        if keyword == "output":
            self.settings = self.settings.replace(output=text_of(rest).strip('"'))
            return
        if keyword not in _SPELLING:
            known = [*COMMANDS, "output", *CORNERS, *self.corners]
            raise SceneError(unknown("command", keyword, known))
        command = _SPELLING[keyword]
        given = numbers(command, rest, COMMANDS[command])
        match command:
            case "size":
                self.settings = self.settings.replace(width=given[0], height=given[1])
            case "maxdepth":
                self.settings = self.settings.replace(max_depth=given[0])
            case "camera":
                self.settings, self.has_camera = self.settings.replace(camera=_camera(given)), True
            case "sphere":
                name, steps = self.names.name(self.material), self.stack[-1]
                self.objects.append(
                    Sphere(
                        center=triple(given[:3]), radius=given[3], material=name, transform=steps
                    )
                )
            case "translate" | "rotate" | "scale" | "pushTransform" | "popTransform":
                self._transform(command, given)
            case "directional" | "point" | "attenuation":
                self._light(command, given)
            case "ambient" | "diffuse" | "emission":
                self.material = self.material.replace(**{command: given})
            case "specular":
                self.material = self.material.replace(specular=given, mirror=given)
            case "shininess":
                self.material = self.material.replace(shininess=given[0])

    def _transform(self, command: str, given: list[float]) -> None:
        match command:
            case "pushTransform":
                limits.refuse_past(limits.NESTED_TRANSFORMS, len(self.stack), "nested transforms")
                self.stack.append(self.stack[-1])
            case "popTransform" if len(self.stack) == 1:
                raise SceneError("popTransform has no matching pushTransform")
            case "popTransform":
                self.stack.pop()
            case "translate":
                self.stack[-1] += (Translate(by=triple(given)),)
            case "rotate":
                self.stack[-1] += (Rotate(axis=triple(given[:3]), angle=given[3]),)
            case "scale":
                self.stack[-1] += (Scale(by=triple(given)),)
        self.stack[-1] = shortened(self.stack[-1])

    def _light(self, command: str, given: list[float]) -> None:
        where = triple(given[:3])
        if command == "attenuation":
            self.attenuation = Conventions(falloff=where).falloff
        elif command == "point":
            color = triple(given[3:])
            self.lights.append(PointLight(position=where, color=color, falloff=self.attenuation))
        else:
            self.lights.append(DirectionalLight(toward=where, color=triple(given[3:])))
        limits.refuse_past(limits.LIGHTS, len(self.lights), "lights")

    def scene(self) -> Scene:
        if not self.has_camera:
            raise SceneError('has no "camera" line')
        counts = [each.faces.count if isinstance(each, _Triangles) else 1 for each in self.objects]
        limits.refuse_past(limits.SHAPES, sum(counts), "shapes")
        tables = {kind: self.corners[name].table(width) for kind, (name, width) in CORNERS.items()}
        objects = [
            _mesh(each, tables[each.keyword]) if isinstance(each, _Triangles) else each
            for each in self.objects
        ]
        return self.settings.replace(
            lights=self._attenuated_lights(), materials=self.names.table, objects=objects
        )

    def _attenuated_lights(self) -> list[Light]:
        """An attenuation that comes after every point light can only be meant for all of them."""
        if any(isinstance(light, PointLight) and light.falloff for light in self.lights):
            return self.lights
        return [
            light.replace(falloff=self.attenuation) if isinstance(light, PointLight) else light
            for light in self.lights
        ]


def read_cse167(path: Path) -> Scene:
    refuse_too_many_shapes(path, b"\nsphere", b"\ntri")
    reader = _Reader()
    for run in runs(read_text(path)):
        reader.read(run)
    return reader.scene()


def _camera(given: list[float]) -> Camera:
    position, look_at, up = (triple(given[start : start + 3]) for start in (0, 3, 6))
    camera = Camera(position=position, look_at=look_at, up=up, measured_in="heights")
    return camera.with_field_of_view(given[9])


def _mesh(triangles: _Triangles, corners: Array) -> Mesh:
    indices = triangles.faces.table(3)
    wrong = (indices < 0) | (indices >= len(corners)) | (indices % 1 != 0)
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        problem = f"no {CORNERS[triangles.keyword][0]} {indices[row, column]:.15g}"
        raise triangles.faces.error(row, f"{problem}; there are {len(corners)}, numbered from 0")
    kept, faces = used(indices.astype(np.int64), len(corners))
    return mesh_of(corners[kept], faces, material=triangles.material, transform=triangles.transform)
