"""The text scenes of the University of Illinois' CS 418: a keyword and its values on each line."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rt_explorer.formats.parsing.counting import refuse_too_many_shapes
from rt_explorer.formats.parsing.statements import Rows, Run, numbers, runs, text_of
from rt_explorer.formats.reading import LineError, file_beside, read_text
from rt_explorer.scene import limits
from rt_explorer.scene.camera import PARALLEL, Camera
from rt_explorer.scene.conventions import PRESETS
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.fields import (
    BLACK,
    ORIGIN,
    WHITE,
    Array,
    Direction,
    Integers,
    Triple,
    triple,
    unit,
)
from rt_explorer.scene.lights import DirectionalLight, Light, PointLight
from rt_explorer.scene.materials import Ior, Material, Roughness
from rt_explorer.scene.mesh_math import used
from rt_explorer.scene.naming import MaterialNamer
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Mesh, Plane, Shape, Sphere
from rt_explorer.scene.textures import ImageTexture
from rt_explorer.scene.value import validated

BLANK = Scene(max_depth=4, conventions=PRESETS["uiuc"])
# How many numbers each keyword takes.
COUNTS = {
    **dict.fromkeys(("fisheye", "panorama"), (0,)),
    **dict.fromkeys(("expose", "bounces", "aa", "gi", "ior", "roughness"), (1,)),
    **dict.fromkeys(("shininess", "transparency"), (1, 3)),
    "dof": (2,),
    **dict.fromkeys(("color", "sun", "bulb", "eye", "forward", "up"), (3,)),
    **dict.fromkeys(("sphere", "plane"), (4,)),
}


class _Look(NamedTuple):
    """The state that later objects take, by its keywords."""

    color: Triple = WHITE
    shininess: Triple = BLACK
    transparency: Triple = BLACK
    ior: float = 1.458
    roughness: float = 0
    texture: ImageTexture | None = None


class _Triangles(NamedTuple):
    """Consecutive triangles that share a material."""

    material: str
    is_textured: bool
    faces: Rows


@dataclass
class _Reader:
    folder: Path
    settings: Scene | None = None
    eye: Triple = ORIGIN
    forward: Triple = (0.0, 0.0, -1.0)
    up: Triple = (0.0, 1.0, 0.0)
    look: _Look = field(default_factory=_Look)
    names: MaterialNamer = field(default_factory=MaterialNamer)
    lights: list[Light] = field(default_factory=list)
    objects: list[Shape | _Triangles] = field(default_factory=list)
    lists: dict[str, Rows] = field(
        default_factory=lambda: {keyword: Rows(keyword) for keyword in ("xyz", "texcoord")}
    )

    def read(self, run: Run) -> None:
        line = run.line
        try:
            if run.keyword in self.lists:
                self.lists[run.keyword].add(run)
            elif run.keyword == "tri":
                self._triangles(run)
            else:
                for line, rest in run.statements():  # noqa: B007 (an error names the line)
                    self._statement(run.keyword, rest)
        except SceneError as error:
            raise LineError(error, line) from None

    def _triangles(self, run: Run) -> None:
        material, last = self._material(self.look), self.objects[-1] if self.objects else None
        if not isinstance(last, _Triangles) or last.material != material:
            self.objects.append(last := _Triangles(material, bool(self.look.texture), Rows("tri")))
        last.faces.add(run)

    def _material(self, look: _Look) -> str:
        return self.names.name(_material(look))

    def _statement(self, keyword: str, rest: str) -> None:
        if keyword == "png":
            *size, name = text_of(rest).split(maxsplit=2) or [""]
            if len(size) != 2:
                raise SceneError('"png" takes a width, a height and a file\'s name')
            width, height = numbers(keyword, " ".join(size), 2)
            self.settings = BLANK.replace(width=width, height=height, output=name)
        elif self.settings is None:
            raise SceneError('the first line should be "png", with a width, a height and a name')
        elif keyword == "texture":
            self.look = self.look._replace(texture=self._texture(text_of(rest)))
        elif keyword in COUNTS:
            given = numbers(keyword, rest, *COUNTS[keyword])
            self.settings = self._command(self.settings, keyword, given)
        else:
            known = [*COUNTS, "png", "texture", "tri", *self.lists]
            raise SceneError(unknown("keyword", keyword, known))

    def _texture(self, name: str) -> ImageTexture | None:
        if name.lower() == "none":
            return None
        return ImageTexture(file=file_beside(self.folder, name), filter="nearest")

    def _command(self, settings: Scene, keyword: str, given: list[float]) -> Scene:
        match keyword:
            case "gi":
                changes = {"conventions.diffuse_bounces": given[0], "integrator": "path"}
                return settings.update(changes if given[0] else {"integrator": "whitted"})
            case "roughness":
                self.look = self.look._replace(roughness=validated(Roughness, given[0]))
            case "bounces":
                return settings.replace(max_depth=given[0])
            case "aa":
                return settings.set("sampling.samples", given[0])
            case "expose":
                return settings.update(
                    {"camera.exposure": given[0], "camera.tone_mapping": "exponential"}
                )
            case "dof":
                return settings.update(
                    {"camera.focus_distance": given[0], "camera.aperture": 2 * given[1]}
                )
            case "fisheye" | "panorama":
                return settings.set("camera.projection", keyword)
            case "eye":
                self.eye = triple(given)
            case "up":
                self.up = validated(Direction, given)
            case "forward":
                self.up, self.forward = (
                    _square_to(self.forward, self.up),
                    validated(Direction, given),
                )
            case "shininess" | "transparency" if not 0 <= min(given) <= max(given) <= 1:
                raise SceneError(f'"{keyword}" should be from 0 to 1')
            case "color" | "shininess" | "transparency":
                colors: dict[str, Any] = {keyword: triple((given * 3)[:3])}
                self.look = self.look._replace(**colors)
            case "ior":
                self.look = self.look._replace(ior=validated(Ior, given[0]))
            case "sun" | "bulb":
                self._light(keyword, triple(given))
            case "sphere" | "plane":
                self._shape(keyword, triple(given[:3]), given[3])
        return settings

    def _light(self, keyword: str, where: Triple) -> None:
        if keyword == "sun":
            self.lights.append(DirectionalLight(toward=where, color=self.look.color))
        else:
            self.lights.append(PointLight(position=where, color=self.look.color))
        limits.refuse_past(limits.LIGHTS, len(self.lights), "lights")

    def _shape(self, keyword: str, vector: Triple, number: float) -> None:
        if keyword == "sphere":
            material = self._material(self.look)
            self.objects.append(Sphere(center=vector, radius=number, material=material))
        else:
            material = self._material(self.look._replace(texture=None))
            self.objects.append(Plane.from_equation(vector, -number).replace(material=material))

    def scene(self) -> Scene:
        if self.settings is None:
            raise SceneError('has no "png" line')
        counts = [each.faces.count if isinstance(each, _Triangles) else 1 for each in self.objects]
        limits.refuse_past(limits.SHAPES, sum(counts), "shapes")
        vertices, uvs = self.lists["xyz"].table(3), self._uvs()
        objects = [
            _mesh(each, self.lists["xyz"].lines, vertices, uvs)
            if isinstance(each, _Triangles)
            else each
            for each in self.objects
        ]
        return self.settings.replace(
            camera=self._camera(self.settings),
            lights=self.lights,
            materials=self.names.table,
            objects=objects,
        )

    def _camera(self, settings: Scene) -> Camera:
        """The longer side runs from −1 to 1, at the length of `forward` from the eye."""
        return settings.camera.replace(
            position=self.eye,
            look_at=triple(np.add(self.eye, self.forward)),
            up=self.up,
            focal_length=float(np.linalg.norm(self.forward)) / 2,
            measured_in="widths" if settings.width >= settings.height else "heights",
        )

    def _uvs(self) -> Array:
        """Each vertex has the last `texcoord` before it. The course's v runs downward."""
        listed, vertices = self.lists["texcoord"], self.lists["xyz"]
        u, v = np.vstack([(0, 0), listed.table(2)])[np.searchsorted(listed.lines, vertices.lines)].T
        return np.column_stack([u, 1 - v])


def read_uiuc(path: Path) -> Scene:
    refuse_too_many_shapes(path, b"\nsphere", b"\ntri", b"\nplane")
    reader = _Reader(path.parent)
    for run in runs(read_text(path)):
        reader.read(run)
    return reader.scene()


@lru_cache(maxsize=1024)
def _material(look: _Look) -> Material:
    """Shininess is the mirrored share, and transparency a share of the rest."""
    if min(look.color) < 0 and not look.texture:
        raise SceneError("only a light can have a negative color")
    return Material(
        diffuse=look.texture or look.color,
        mirror=look.shininess,
        transmit=triple(np.subtract(1, look.shininess) * look.transparency),
        ior=look.ior,
        roughness=look.roughness,
    )


def _square_to(forward: Triple, up: Triple) -> Triple:
    """The course straightens `up` as soon as it is read, so a later `forward` starts from that."""
    ahead = unit(forward)
    rest = up - ahead * (ahead @ up)
    return triple(rest) if np.linalg.norm(rest) > PARALLEL * np.linalg.norm(up) else up


def _mesh(triangles: _Triangles, vertex_lines: Integers, vertices: Array, uvs: Array) -> Mesh:
    """Vertices count from 1, or backward from the triangle's own line."""
    given = triangles.faces.table(3)
    before = np.searchsorted(vertex_lines, triangles.faces.lines)[:, None]
    indices = np.where(given < 0, given + before, given - 1)
    if (wrong := (indices < 0) | (indices >= before) | (indices % 1 != 0)).any():
        row, column = np.argwhere(wrong)[0]
        problem = f"no vertex {given[row, column]:.15g}; there are {before[row, 0]} so far"
        raise triangles.faces.error(row, f"{problem}, numbered from 1")
    kept, faces = used(indices.astype(np.int64), len(vertices))
    return Mesh(
        vertices=vertices[kept],
        faces=faces,
        uvs=uvs[kept] if triangles.is_textured else None,
        material=triangles.material,
    )
