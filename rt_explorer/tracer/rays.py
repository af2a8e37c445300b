"""Rays, and what is known about them at each step from a hit to a color."""

from typing import NamedTuple

from rt_explorer.tracer.lanes import Floats, Ints, Mask, Vec3

# Beyond everything, yet small enough to be squared in a float32.
FAR = 1e18
MISS = -1

EYE, REFLECTION, REFRACTION, SHADOW = range(4)


class Sample(NamedTuple):
    """Which sample of which pixel."""

    x: Ints
    y: Ints
    number: int
    image_x: Floats
    image_y: Floats


class Ray(NamedTuple):
    origin: Vec3
    direction: Vec3
    live: Mask  # The lanes that hold a ray.
    weight: Vec3  # The factor by which its color reaches the pixel.
    ior: Floats
    medium: Ints  # The solid that it travels in.
    media: int  # The list of all solids around it.
    kind: int
    depth: int


class Segment(NamedTuple):
    """The part of a ray to be searched: origin + t · direction, for near < t < far."""

    origin: Vec3
    direction: Vec3
    near: Floats
    far: Floats


class Hit(NamedTuple):
    t: Floats
    shape: Ints


class Quadratic(NamedTuple):
    """a t² + b t + c = 0. The roots are NaN if there are none."""

    a: Floats
    b: Floats
    c: Floats
    discriminant: Floats
    entering_root: Floats
    leaving_root: Floats


class Contact(NamedTuple):
    """The geometry of a hit."""

    point: Vec3
    outward: Vec3  # The bare surface's normal.
    normal: Vec3  # The same, but blended across a smooth mesh.
    offset: Floats  # How far from the surface a new ray must start, not to hit it again.
    material: Ints
    solid: Ints


class Surface(NamedTuple):
    """The material at a hit, with its textures looked up."""

    normal: Vec3  # Outward, with bumps.
    ambient: Vec3
    emission: Vec3
    diffuse: Vec3
    specular: Vec3
    mirror: Vec3
    transmit: Vec3
    shininess: Floats
    ior: Floats
    fresnel: Mask


class Incidence(NamedTuple):
    """How a ray meets a surface."""

    hits: Mask
    entering: Mask
    facing: Vec3  # The normal, turned against the ray.
    normal: Vec3  # The N of the lighting formulas.
    mirrored: Vec3  # R


class Meeting(NamedTuple):
    """All that shading starts from."""

    sample: Sample
    ray: Ray
    hit: Hit
    contact: Contact
    surface: Surface
    incidence: Incidence


class Incoming(NamedTuple):
    """Light on its way to a point, if nothing is in between."""

    toward: Vec3  # L
    distance: Floats
    color: Vec3


class Bend(NamedTuple):
    """Snell's law at a hit."""

    direction: Vec3
    passes: Mask  # False at total internal reflection.
    ior_before: Floats
    ior_after: Floats
    medium: Ints
    cos_before: Floats
    cos_after: Floats
    fresnel: Floats


class Shares(NamedTuple):
    """color = own · phong + reflected · reflection + refracted · refraction"""

    own: Vec3
    reflected: Vec3
    refracted: Vec3
