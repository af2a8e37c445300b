"""The things that rays hit."""

import math
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self, cast

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PlainValidator, model_validator

from rt_explorer.scene import limits
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.fields import (
    ORIGIN,
    Array,
    Direction,
    Extent,
    NonNegative,
    Point,
    Positive,
    Slider,
    Triple,
    coincide,
    cross,
    rows_of,
    triple,
    unit,
)
from rt_explorer.scene.materials import Material
from rt_explorer.scene.transforms import IDENTITY, Transform, affine, compose
from rt_explorer.scene.value import Value

Radius = Annotated[Positive, Slider(0.05, 5)]
Exponent = Annotated[float, Field(ge=0.02, le=8), Slider(0.1, 4)]
Indices = Annotated[NDArray[np.int32], rows_of(3, np.int32)]
MESH_ARRAYS = "vertices", "faces", "normals", "uvs"


def _material(given: Any) -> Material | str | None:
    if isinstance(given, dict):
        return Material(**given)
    if given is None or isinstance(given, Material | str):
        return given
    raise ValueError("should be a material or the name of one")


class Object(Value):
    """A shape or a group."""

    __slots__ = ("_last_composed",)

    name: str = ""
    """The name that the explorer and the ray tree show for this object."""
    material: Annotated[Material | str | None, PlainValidator(_material)] = None
    """A material, or the name of one. If you leave it out, the object uses its group's material."""
    transform: Transform = ()
    """Steps that translate, rotate or scale the object. The last step in the list is applied
    first."""

    def steps_after(self, start: Array) -> Array:
        """The matrix of its groups, times that of its own steps."""
        if not self.transform:
            return start
        # When one object moves, all the others are asked again.
        with suppress(AttributeError):
            last_start, matrix = object.__getattribute__(self, "_last_composed")
            if last_start is start or last_start.tobytes() == start.tobytes():
                return cast(Array, matrix)
        matrix = compose(self.transform, start)
        matrix.flags.writeable = False
        object.__setattr__(self, "_last_composed", (start, matrix))
        return matrix


class Shape(Object):
    @property
    def shape_count(self) -> int:
        return 1

    def own_matrix(self) -> Array:
        """Takes the unit shape to this one, before any transform step."""
        return IDENTITY


def frame_around(axis: Any) -> Array:
    """Right-handed unit columns x, y, z, with y along `axis`."""
    y = unit(axis)
    hint = np.array([1.0, 0, 0] if abs(y[0]) < 0.9 else [0, 0, -y[0]])
    x = unit(hint - y * (hint @ y))
    return np.array([x, y, cross(x, y)]).T


class Sphere(Shape):
    """A sphere. A scale that differs between the axes turns it into an ellipsoid."""

    type_name = "sphere"

    center: Point = ORIGIN
    """The center of the sphere."""
    radius: Radius = 1.0
    """The radius of the sphere."""
    inside_only: bool = False
    """If true, rays pass through the outside and hit only the inside."""

    def own_matrix(self) -> Array:
        (x, y, z), r = self.center, self.radius
        return np.array([[r, 0, 0, x], [0, r, 0, y], [0, 0, r, z], [0, 0, 0, 1]])


class Ellipsoid(Shape):
    """The unit sphere, stretched along each axis."""

    type_name = "ellipsoid"

    center: Point = ORIGIN
    """The center of the shape."""
    radii: Annotated[Extent, Slider(0.05, 5)] = (1.0, 1.0, 1.0)
    """Half of the shape's width along x, y and z."""

    def own_matrix(self) -> Array:
        return affine(np.diag(self.radii), self.center)


class Superellipsoid(Ellipsoid):
    """The surface `(|x|^(2/e) + |z|^(2/e))^(e/n) + |y|^(2/n) = 1`, where n is `north_south` and e
    is `east_west`."""

    type_name = "superellipsoid"

    north_south: Exponent = 1.0
    """The outline seen from the side: a square near 0, a circle at 1, a diamond at 2, and a star
    above 2."""
    east_west: Exponent = 1.0
    """The outline seen from above: a square near 0, a circle at 1, a diamond at 2, and a star above
    2."""


class Box(Shape):
    """A box whose edges are parallel to the axes."""

    type_name = "box"

    center: Point = ORIGIN
    """The center of the box."""
    size: Annotated[Extent, Slider(0.05, 10)] = (1.0, 1.0, 1.0)
    """The full width of the box along x, y and z."""

    def own_matrix(self) -> Array:
        return affine(np.diag(self.size) / 2, self.center)


class Plane(Shape):
    """An infinite flat surface. As a solid, it fills the side that its normal points away from."""

    type_name = "plane"

    point: Point = ORIGIN
    """Any point on the plane."""
    normal: Direction = (0.0, 1.0, 0.0)
    """The direction that the plane faces."""

    @classmethod
    def from_equation(cls, normal: Triple, offset: float) -> Self:
        """The points P with normal · P = offset."""
        facing = np.array(cls(normal=normal).normal)
        return cls(normal=normal, point=triple(facing * offset / (facing @ facing) + 0.0))

    def own_matrix(self) -> Array:
        return affine(frame_around(self.normal), self.point)


class Tube(Shape):
    """A surface around the line from `base` to `top`. Its unit shape runs from y = −1 to 1."""

    base: Point = ORIGIN
    """The center of one end."""
    top: Point = (0.0, 1.0, 0.0)
    """The center of the other end."""
    capped: bool = True
    """If true, a disc closes each end."""
    inside_only: bool = False
    """If true, rays pass through the outside and hit only the inside."""

    @property
    def end_radii(self) -> tuple[float, float]:
        raise NotImplementedError

    @property
    def unit_radii(self) -> tuple[float, float]:
        """Those of its unit shape, whose wider end has radius 1."""
        base, top = self.end_radii
        return base / max(base, top), top / max(base, top)

    @model_validator(mode="after")
    def _has_a_surface(self) -> Self:
        if coincide(self.base, self.top):
            raise SceneError("base and top are the same point")
        if not any(self.end_radii):
            raise SceneError("at least one end needs a radius above 0")
        return self

    def own_matrix(self) -> Array:
        half, widest = np.subtract(self.top, self.base) / 2, max(self.end_radii)
        return affine(frame_around(half) * (widest, math.hypot(*half), widest), self.base + half)


class Cylinder(Tube):
    """A cylinder, with open or closed ends."""

    type_name = "cylinder"

    radius: Radius = 1.0
    """The radius of the cylinder."""

    @property
    def end_radii(self) -> tuple[float, float]:
        return self.radius, self.radius


class Cone(Tube):
    """A cone or a truncated cone, with open or closed ends."""

    type_name = "cone"

    base_radius: Annotated[NonNegative, Slider(0, 5)] = 1.0
    """The radius at the base."""
    top_radius: Annotated[NonNegative, Slider(0, 5)] = 0.0
    """The radius at the top. With 0, the cone ends in a point."""

    @property
    def end_radii(self) -> tuple[float, float]:
        return self.base_radius, self.top_radius


class Triangle(Shape):
    """One flat triangle. Seen from its front, the vertices a, b and c run counterclockwise."""

    type_name = "triangle"

    a: Point
    """The first vertex. Its texture coordinates are (0, 0)."""
    b: Point
    """The second vertex. Its texture coordinates are (1, 0)."""
    c: Point
    """The third vertex. Its texture coordinates are (0, 1)."""


class Mesh(Shape):
    """Triangles that share vertices. `rt.load_mesh` reads a mesh from a file."""

    type_name = "mesh"
    provenance = ("file", "part", "outside")

    vertices: Annotated[Array, rows_of(3, np.float64)]
    """One row of x, y and z for each vertex."""
    faces: Indices
    """Three vertex indices for each triangle. They count from 0, and run counterclockwise when seen
    from outside."""
    normals: Annotated[Array, rows_of(3, np.float64)] | None = None
    """One normal for each vertex. Where it is (0, 0, 0), the triangle's own normal is used."""
    uvs: Annotated[Array, rows_of(2, np.float64)] | None = None
    """Texture coordinates for each vertex."""
    smooth: bool | None = None
    """If true, vertex normals are interpolated, and are computed if the mesh has none. If false,
    each triangle is flat. If you leave it out, a mesh with normals is smooth."""
    file: Path | None = None
    """The file that the mesh was read from. A saved scene refers to it by name."""
    part: str | None = None
    """The name of one material in that file, if the mesh holds only that material's triangles."""
    # Whether `file` is outside the folder of the scene file that named it. It is then not embedded.
    outside: bool = False

    @model_validator(mode="after")
    def _arrays_agree(self) -> Self:
        limits.refuse_past(limits.SHAPES, len(self.faces), "triangles")
        count = len(self.vertices)
        if not len(self.faces):
            raise SceneError("a mesh needs at least one triangle", "faces")
        for extreme in (self.faces.min(), self.faces.max()):
            if not 0 <= extreme < count:
                raise SceneError(f"no vertex {extreme}; they run from 0 to {count - 1}", "faces")
        for name, rows in ("normals", self.normals), ("uvs", self.uvs):
            if rows is not None and len(rows) != count:
                raise SceneError(f"{len(rows)} rows for {count} vertices; give one each", name)
        return self

    def replace(self, /, **changes: Any) -> Self:
        if changes.keys() & MESH_ARRAYS:
            changes = {"file": None, "part": None, **changes}
        return super().replace(**changes)

    @property
    def shape_count(self) -> int:
        return len(self.faces)


SHAPE_TYPES = Sphere, Ellipsoid, Superellipsoid, Box, Plane, Cylinder, Cone, Triangle, Mesh
