"""Every ray behind one pixel, as the tracer recorded it. All in the user's world coordinates."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from rt_explorer.records.hits import Candidate, Cell, Crossing, Hit, Lighting, RayKind
from rt_explorer.scene.fields import Triple
from rt_explorer.scene.scene import Scene


@dataclass(eq=False, repr=False)
class Ray:
    number: int
    """Its place in the order traced, from 0."""
    kind: RayKind
    depth: int
    """A shadow ray is one deeper than the ray whose hit it leaves."""
    level: int
    """How many rays lead to it. This is its depth, unless a boundary was skipped on the way."""
    origin: Triple
    direction: Triple
    t: float | None
    """None on a miss. For a shadow ray, the first surface in its way."""
    ior: float
    """Of the medium that it travels in."""
    weight: Triple
    """The factor by which its color reaches the pixel."""
    color: Triple
    """What it brings back. A shadow ray brings its light's diffuse and specular terms."""
    transmittance: Triple = (1.0, 1.0, 1.0)
    """What the medium did not absorb on the way; `color` includes it."""
    factor: Triple = (1.0, 1.0, 1.0)
    """For a path's ray: how its color counts at the hit that sent it."""
    chance: float = 1.0
    """For a path's ray: the chance that a ray of its kind was chosen."""
    survival: float = 1.0
    """For a path's ray: the chance that Russian roulette spared it."""
    hit: Hit | None = None
    """None on a miss, and for shadow rays."""
    seen_light: int | None = None
    """If it hits no object: the place in `scene.lights` of the visible light that it meets."""
    t_to_light: float | None = None
    """Where it meets that light."""
    lighting: Lighting | None = None
    """For shadow rays."""
    crossings: tuple[Crossing, ...] = ()
    """For shadow rays: nearest first."""
    read_search: Callable[[], tuple[Candidate | Cell, ...]] = tuple
    box_tests: int = 0
    shape_tests: int = 0
    children: list["Ray"] = field(default_factory=list)
    """Shadow rays, then the reflection, then the refraction."""

    @cached_property
    def search(self) -> tuple[Candidate | Cell, ...]:
        """The steps of the search for its hit, in order. Cut short in a very large tree.

        They outnumber the rays many times over, so they are read only when asked for.
        """
        return self.read_search()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "search": self.search, "read_search": tuple}

    @property
    def blocked(self) -> bool:
        """Whether this is a shadow ray that no light gets along."""
        return self.lighting is not None and not any(self.lighting.visible)

    @property
    def length(self) -> float | None:
        """The t at which it stops, at a surface or at its light; None if it never does."""
        if not self.lighting:
            return self.t_to_light or self.t
        return self.crossings[-1].t if self.is_stopped else self.lighting.distance

    @property
    def is_stopped(self) -> bool:
        """Whether this is a shadow ray that ends at a surface, short of its light."""
        return self.blocked and bool(self.crossings)

    @property
    def ending(self) -> str | None:
        """Why no ray bounces on from this one; None if one does."""
        if self.kind == "shadow":
            return "blocked" if self.blocked else "tinted" if self.crossings else "lit"
        if self.hit is None:
            return "miss" if self.seen_light is None else "light"
        if self.onward:
            return None
        return next(iter(self.hit.unspawned.values()), "matte")

    @property
    def onward(self) -> "Ray | None":
        """The ray that a path goes on with."""
        return next((child for child in self.children if child.kind != "shadow"), None)

    def child(self, kind: RayKind) -> "Ray | None":
        return next((child for child in self.children if child.kind == kind), None)

    def walk(self) -> Iterator["Ray"]:
        """This ray and all below it, parents first."""
        waiting = [self]
        while waiting:
            yield (ray := waiting.pop())
            waiting.extend(reversed(ray.children))

    def to_dict(self) -> dict[str, Any]:
        surface = self.crossings[0] if self.crossings else self.hit
        found: dict[str, Any] = {
            "kind": self.kind,
            "depth": self.depth,
            "origin": self.origin,
            "direction": self.direction,
            "t": self.t,
            **{
                name: getattr(surface, name, None)
                for name in ("point", "normal", "object", "entering")
            },
            "ior": self.ior,
            "color": self.color,
            "weight": self.weight,
            "ending": self.ending,
        }
        if self.kind not in ("eye", "shadow") and self.factor != (1, 1, 1):
            found |= {"factor": self.factor, "chance": self.chance, "survival": self.survival}
        if self.hit:
            found["hit"] = asdict(self.hit)
        if self.lighting:
            found |= {"blocked": self.blocked, "lighting": asdict(self.lighting)}
        return dict(_as_json(found)) | {"children": [child.to_dict() for child in self.children]}

    def __repr__(self) -> str:
        return f"<Ray {self.number}: {self.kind}, depth {self.depth}, t = {self.t}>"


def _as_json(value: Any) -> Any:
    """With lists in place of tuples."""
    if isinstance(value, dict):
        return {name: _as_json(each) for name, each in value.items()}
    return [_as_json(each) for each in value] if isinstance(value, tuple) else value


@dataclass(frozen=True, eq=False, repr=False)
class TreeRecord:
    scene: Scene
    """With the width, height and samples that the pixel was traced at."""
    x: int
    y: int
    sample: int
    image_point: tuple[float, float] | None
    """Where the eye ray crosses the picture, in pixels: (x + ½, y + ½) for a center.

    None for a ray that the user gave. That is traced as if for pixel (0, 0).
    """
    root: Ray
    """The first ray. Its `children` are the rays that start where it hits."""
    rays: tuple[Ray, ...]
    """All the rays, in the order in which they were traced. A ray's number is its index here."""
    color: Triple
    """This sample's color, before clamping. With one sample, it is the pixel of `frame.linear`."""
    rgb: tuple[int, int, int]
    """That color as it is written to the picture."""

    @property
    def source(self) -> str:
        """Where its first ray comes from, in words."""
        return f"pixel ({self.x}, {self.y})" if self.image_point else "your ray"

    def to_dict(self) -> dict[str, Any]:
        """Return the first ray as a dict of plain values, with the other rays nested inside it.

        Each ray has `kind`, `depth`, `origin`, `direction`, `t` (None for a miss), `point`,
        `normal` (outward, of length 1), `object` (an index of `scene.placed`), `entering`, `ior`,
        `color`, `weight` and `children`. A shadow ray also has `blocked`. All points and
        directions are in world coordinates.
        """
        return self.root.to_dict()

    def to_json(self, indent: int | None = None) -> str:
        """Return `to_dict()` as JSON text."""
        return json.dumps(self.to_dict(), indent=indent)
