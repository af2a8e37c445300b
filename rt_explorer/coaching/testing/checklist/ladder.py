"""Tiny scenes with one new feature each, in the order in which a tracer is built.

Unless it is the feature, the eye is at the origin and looks along −z with a view of 90°, and the
objects are spheres. Every course has those, and they hide the faults that later rungs look for.
Nothing lies exactly on a pixel's center or a triangle's edge, where right tracers may differ.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from rt_explorer.coaching.testing.checklist.rungs import (
    FALLOFF,
    FEW_BOUNCES,
    Feature,
    Rung,
    ball,
    both,
    camera,
    gray,
    group,
    has,
    has_depth,
    has_falloff,
    has_normals,
    has_steps,
    has_term,
    has_triangles,
    is_oblong,
    lamp,
    material,
    rung,
    scene,
    sun,
)
from rt_explorer.scene.lights import Light, SpotLight
from rt_explorer.scene.materials import Material
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Box, Cone, Cylinder, Mesh, Object, Plane, Triangle
from rt_explorer.scene.textures import Checker, ImageTexture, Texture

ORANGE, BLUE, GREEN = (1, 0.6, 0.2), (0.2, 0.4, 0.9), (0.3, 0.8, 0.1)
FLAT, FLAT_ORANGE, FLAT_BLUE, FLAT_GREEN = (material(ambient=c) for c in (1, ORANGE, BLUE, GREEN))
MATTE, SHINY = material(diffuse=0.8), material(specular=0.8, shininess=8)
MIRROR = material(mirror=0.8)
ELSEWHERE = camera(50, position=(2, 1.5, 1), look_at=(0, 0, -3))
TRANSFORMS = "translate, scale, rotate about any axis, order of transforms"
CAMERAS = "moved eye, look-at point, field of view"

# Each shape but the sphere: one that faces the eye from about 3 units away, and its feature.
SHAPES: dict[str, tuple[Object, Feature]] = {
    "triangle": (Triangle(a=(-2, -1.3, -2.5), b=(2.3, -1.9, -4), c=(0.4, 2, -3)), has_triangles),
    "plane": (Plane(point=(0, -1, -3), normal=(0.2, 1, 0.7)), has(Plane)),
    "box": (Box(center=(1.3, -1.4, -3.1), size=(1.5, 1.5, 1.5)), has(Box)),
    "cylinder": (Cylinder(base=(0.3, -2, -3), top=(0.3, -0.8, -3), radius=1), has(Cylinder)),
    "cone": (Cone(base=(0.2, 0.5, -3), top=(0.2, 2.5, -3), base_radius=1), has(Cone)),
}
# The other rungs count on these, and `basics` finds ways around their faults.
SPHERE = scene(ball(0, 0, -2, 1, FLAT))
ORIENTATION = scene(ball(2, 1, -4, 1, FLAT))
GRAY = scene(ball(0, 0, -2, 1, material(ambient=0.5)))
COLORED = scene(ball(0, 0, -2, 1, FLAT_ORANGE))


def shape(name: str, look: Material, steps: Any = ()) -> Object:
    return SHAPES[name][0].replace(material=look, transform=steps)


def _cameras() -> Iterator[Rung]:
    off_center = ball(1, 0.5, -3, 1, FLAT)
    yield rung("fractions", "", scene(ball(0.7, -0.6, -2.5, 1.25, FLAT)))
    yield rung("wide picture", "", scene(off_center, width=80, height=50), is_oblong)
    yield rung("tall picture", "wide picture", scene(off_center, width=51, height=75), is_oblong)
    yield rung("field of view", "", scene(ball(1, 0.5, -6, 1, FLAT), camera=camera(40)))
    yield rung("moved eye", "", scene(off_center, camera=camera(position=(2, -1, 1))))
    yield rung("look-at point", "", scene(off_center, camera=camera(look_at=(3, -1, -4))))
    yield rung("slanted up vector", "", scene(off_center, camera=camera(up=(1, 2, 1))))
    from_behind = camera(60, position=(-3, 2, -6), look_at=(0, 0, -3))
    yield rung("view from behind", CAMERAS, scene(off_center, camera=from_behind))


def _hits() -> Iterator[Rung]:
    apart = ball(-2, 0, -4, 1, FLAT_ORANGE), ball(2, 1, -4, 1, FLAT_BLUE)
    yield rung("two objects", "", scene(*apart))
    far, near = ball(0, 1, -8, 3, FLAT_GREEN), ball(0.5, 0, -2, 0.5, FLAT_ORANGE)
    yield rung("nearest hit", "two objects", scene(far, near, ball(0, -1, -4, 1.5, FLAT_BLUE)))
    yield rung("behind the eye", "two objects", scene(apart[0], ball(1.5, 0, 3, 2, FLAT_BLUE)))
    yield rung("inside a sphere", "", scene(ball(1, 0, -1, 3, FLAT)), has_term("ambient"))
    yield rung("far object", "", scene(ball(5, 0, -60, 25, FLAT)))
    many = [
        ball(2 * (n * 7 % 5) - 4, 2 * (n // 5) - 3, -6 - n % 3, 1, material(ambient=color))
        for n in range(20)
        for color in [((n + 1) / 20, n % 2, 1 - n / 20)]
    ]
    yield rung("twenty objects", "nearest hit", scene(*many))
    for name, (_, feature) in SHAPES.items():
        yield rung(name, "fractions", scene(shape(name, FLAT)), feature)
        crossing = scene(ball(0.7, -0.1, -2.9, 1, FLAT_BLUE), shape(name, FLAT_ORANGE))
        yield rung(f"{name} through a sphere", f"{name}, nearest hit", crossing, feature)
        turned = scene(
            shape(name, FLAT), ball(1, 1, 4, 1, FLAT_BLUE), camera=camera(look_at=(0, 0, 1))
        )
        yield rung(f"{name} behind the eye", f"{name}, two objects, look-at point", turned, feature)
    clockwise = Triangle(a=(-2, -1, -3), b=(0.3, 2, -3), c=(2, -1.6, -3), material=FLAT)
    yield rung("back of a triangle", "triangle", scene(clockwise), has_triangles)
    fan = Mesh(
        vertices=np.array([(-2, -1, -3), (2, -2, -4), (1, 2, -3), (-2, 2, -4), (0.3, 0.1, -2)]),
        faces=np.array([(0, 1, 4), (2, 4, 1), (4, 2, 3)]),
        material=FLAT,
    )
    yield rung("mesh", "triangle", scene(fan), has(Mesh))


def _transforms() -> Iterator[Rung]:
    def moved(name: str, needs: str, *objects: Object, **fields: Any) -> Rung:
        return rung(name, needs, scene(*objects, **fields), has_steps)

    yield moved("translate", "", ball(0, 0, -2, 1, FLAT, "T 1 -0.5 -1"))
    yield moved("scale", "", ball(0, 0, -2, 1, FLAT, "S 2 0.5 1.5"))
    yield moved("rotate", "", ball(1, 0, -2, 0.7, FLAT, "R 60 0 0 1"))
    yield moved("rotate about any axis", "rotate", ball(1, 0, -2, 0.7, FLAT, "R 50 1 2 -2"))
    steps = "T 0.5 0 -3; R 30 0 0 1; S 1.8 0.8 1"
    yield moved("order of transforms", "translate, scale, rotate", ball(0, 0, 0, 1, FLAT, steps))
    inner = group("T 0 1.5 0", ball(0, 0, -4, 1, FLAT_ORANGE, "S 1 0.5 1"))
    outer = group("T 1.5 0 0", inner, ball(0, -1, -4, 1, FLAT_BLUE))
    after = ball(-2, 0, -4, 1, FLAT_GREEN)
    yield moved("nested transforms", "order of transforms, two objects", outer, after)
    sizes = ball(0, 0, -1, 0.5, FLAT_BLUE, "S 6"), ball(3, 0, -12, 4, FLAT_ORANGE, "S 0.2")
    yield moved("nearest of scaled shapes", "scale, nearest hit", *sizes)
    seen = ball(0, 0, 0, 1, FLAT, steps)
    yield moved("transforms and camera", f"order of transforms, {CAMERAS}", seen, camera=ELSEWHERE)
    for name, (_, feature) in SHAPES.items():
        placed = scene(shape(name, FLAT, "T -0.5 0.4 -0.3; R 25 1 2 -2; S 1.3 0.7 1"))
        yield rung(f"transformed {name}", f"{name}, {TRANSFORMS}", placed, both(feature, has_steps))


def _diffuse() -> Iterator[Rung]:
    def lit(*lights: Light, look: Material = MATTE) -> Scene:
        return scene(ball(0, 0, -2, 1, look), *lights)

    glowing = lit(look=material(ambient=0.2, emission=(0.1, 0.3, 0.5)))
    yield rung("emission", "", glowing, has_term("emission"))
    yield rung("diffuse light", "", lit(sun(0, 0, 1)))
    yield rung("light from the side", "diffuse light", lit(sun(3, 1, 2)))
    side = "light from the side"
    yield rung("point light", side, lit(lamp(-1.5, 0.5, 0.5)))
    yield rung("colored light", side, lit(sun(1, 1, 2, BLUE), look=material(diffuse=ORANGE)))
    dim = material(ambient=0.2, diffuse=0.8)
    yield rung(
        "ambient and light", side, lit(sun(3, 1, 1, gray(0.7)), look=dim), has_term("ambient")
    )
    lights = sun(2, 1, 1, (0.5, 0.3, 0)), lamp(-2, 1, 0, (0, 0.3, 0.5)), lamp(0, -3, 0, gray(0.3))
    yield rung("several lights", "point light, colored light", lit(*lights, look=dim))
    yield rung("too much light", side, lit(*(sun(x, 0, 2, ORANGE) for x in (-1, 1))))
    fading = lamp(-2, 1, 1, gray(0.9), FALLOFF)
    yield rung("attenuation", "point light", lit(fading), has_falloff)
    mixed = lit(fading, sun(3, -1, 1, gray(0.5)))
    yield rung("directional lights do not fade", "attenuation, several lights", mixed, has_falloff)
    spot = SpotLight(position=(1, 1, 1), look_at=(0, 0, -2), angle=14, softness=0.5)
    yield rung("spot light", "point light", lit(spot), has(SpotLight))
    squashed = ball(0, 0, 0, 1, MATTE, "T 0 0 -3; R 40 1 2 0; S 2 1 0.5")
    normals = scene(squashed, lamp(1, 2, 0))
    yield rung("transformed normals", f"point light, {TRANSFORMS}", normals, has_steps)
    for name, (_, feature) in SHAPES.items():
        yield rung(
            f"lit {name}",
            f"{name}, point light",
            scene(shape(name, MATTE), lamp(0.5, 0.2, 0)),
            feature,
        )
        skewed = scene(shape(name, MATTE, "T 0 0 -1; R 20 1 2 0; S 1.4 1 0.6"), lamp(0.5, 0.2, 0))
        needs = f"lit {name}, transformed {name}"
        yield rung(f"normals of a transformed {name}", needs, skewed, both(feature, has_steps))
    behind = scene(shape("triangle", dim), sun(1, 0, -3))
    yield rung(
        "light behind a triangle", "lit triangle", behind, both(has_triangles, has_term("ambient"))
    )
    smooth = Mesh(
        vertices=np.array([(-2, -1.3, -2.5), (2.3, -1.9, -3), (0.4, 2, -3)]),
        faces=np.array([(0, 1, 2)]),
        normals=np.array([(-0.6, 0, 0.8), (0.6, 0, 0.8), (0, 0.8, 0.6)]),
        material=MATTE,
    )
    yield rung("smooth normals", "mesh, lit triangle", scene(smooth, sun(1, 1, 3)), has_normals)
    sky = lit(sun(0, 0, 1)).replace(background=BLUE)
    yield rung("background", "diffuse light", sky, lambda each: each.background == BLUE)


def _textures() -> Iterator[Rung]:
    def painted(texture: Texture, name: str = "") -> Scene:
        look = material(diffuse=texture)
        return scene(shape(name, look) if name else ball(0.3, 0.2, -2, 1, look), lamp(0, 0, 0))

    # Red grows with u and green with v, so gently that every way of filtering gives the same.
    v, u = np.mgrid[255:63:-1, 64:256]
    chart = ImageTexture(pixels=np.dstack([u, v, np.full_like(u, 128)]).astype(np.uint8))
    yield rung("image texture", "point light", painted(chart), has(ImageTexture))
    for name in "box", "cylinder", "cone":
        feature = both(SHAPES[name][1], has(ImageTexture))
        yield rung(f"textured {name}", f"image texture, lit {name}", painted(chart, name), feature)
    squares = Checker(first=ORANGE, second=BLUE, size=0.7)
    yield rung("checker pattern", "point light", painted(squares), has(Checker))


def _highlights() -> Iterator[Rung]:
    def shining(name: str, needs: str, *parts: Object | Light, **fields: Any) -> Rung:
        return rung(name, needs, scene(*parts, **fields), has_term("specular"))

    yield shining("highlight", "light from the side", ball(0, 0, -2, 1, SHINY), sun(3, 1, 2))
    needs = f"highlight, point light, {CAMERAS}"
    yield shining(
        "highlight from a moved eye",
        needs,
        ball(0, 0, -3, 1.5, SHINY),
        lamp(-1, 2, 0),
        camera=ELSEWHERE,
    )
    needs, light = "highlight, colored light", sun(1, 2, 3, (1, 0.8, 0.6))
    broad = material(diffuse=(0.5, 0.2, 0.1), specular=(0.1, 0.5, 0.3), shininess=2.5)
    yield shining("broad colored highlight", needs, ball(0, 0, -2, 1.3, broad), light)
    sharp = material(diffuse=(0.1, 0.2, 0.4), specular=(0.8, 0.7, 0.4), shininess=40)
    yield shining("sharp highlight", needs, ball(0, 0, -2, 1.3, sharp), light)
    faded = scene(ball(0, 0, -2, 1, SHINY), lamp(-2, 1, 1, falloff=FALLOFF))
    yield rung("attenuated highlight", "highlight, attenuation", faded, has_falloff)


WALL, BLOCKER = ball(0, 0, -9, 5, MATTE), ball(0.8, 0.5, -2.5, 0.6, MATTE)


def _shadows() -> Iterator[Rung]:
    yield rung("shadow", "light from the side, nearest hit", scene(WALL, BLOCKER, sun(1, 0.5, 1)))
    bulb, point = lamp(2.5, 1.5, 0), "shadow of a point light"
    yield rung(point, "shadow, point light", scene(BLOCKER, WALL, bulb))
    yield rung("blocker beyond the light", point, scene(WALL, ball(4, 2, 2, 2, MATTE), bulb))
    yield rung("blocker near the light", point, scene(WALL, ball(2.3, 1.3, -0.4, 0.1, MATTE), bulb))
    yield rung("far blocker", "shadow", scene(WALL, ball(7, 0, 3, 1, MATTE), sun(1, 0, 1)))
    dim = WALL.replace(material=material(ambient=0.15, diffuse=0.6))
    lights = lamp(2.5, 1.5, 0, (0.7, 0.3, 0)), sun(0, 1, 1, (0, 0.3, 0.7)), sun(1, 0, 2, gray(0.2))
    yield rung(
        "shadows of several lights", f"{point}, several lights", scene(dim, BLOCKER, *lights)
    )
    small = ball(0, 0, -0.27, 0.15, MATTE), ball(0.024, 0.015, -0.085, 0.018, MATTE)
    yield rung("shadow in a small scene", "shadow, fractions", scene(*small, sun(1, 0.5, 1)))
    scaled = (
        ball(0, 0, 0, 5, MATTE, "T 1 0.5 -2.5; S 0.15 0.1 0.1"),
        ball(0, 0, 0, 0.4, MATTE, "T 4 2 2; S 5"),
    )
    yield rung(
        "shadows of scaled shapes",
        f"{point}, transformed normals",
        scene(WALL, *scaled, bulb),
        has_steps,
    )
    for name in "triangle", "box", "cylinder", "cone":
        blocker = shape(name, MATTE, "T 0.6 0.3 -1.2; S 0.4")
        needs = f"{point}, lit {name}, normals of a transformed {name}"
        yield rung(f"shadow of a {name}", needs, scene(WALL, blocker, bulb), SHAPES[name][1])
    for name in "triangle", "plane":
        floor = scene(shape(name, MATTE), ball(0.3, 0.3, -2, 0.4, MATTE), lamp(1, 2, 0))
        yield rung(f"shadow on a {name}", f"{point}, lit {name}", floor, SHAPES[name][1])


def _mirrors() -> Iterator[Rung]:
    def mirroring(name: str, needs: str, *parts: Object | Light, **fields: Any) -> Rung:
        return rung(name, needs, scene(*parts, **fields), has_term("mirror"))

    def pair(mirror: Material, other: Material) -> tuple[Object, Object]:
        return ball(-1, 0, -3, 1.8, mirror), ball(3.4, 0.5, -0.6, 2.6, other)

    yield mirroring("mirror", "two objects, fractions", *pair(MIRROR, FLAT))
    tinted = material(ambient=0.1, mirror=(0, 0.4, 0.8))
    yield mirroring("colored mirror", "mirror", *pair(tinted, material(ambient=(0.9, 0.7, 0.5))))
    glossy = material(diffuse=0.45, specular=0.4, mirror=0.4, shininess=6)
    needs = "mirror, highlight, shadow of a point light"
    yield mirroring("lit objects in a mirror", needs, *pair(glossy, glossy), lamp(0.2, 1, 0))
    squashed = ball(0, 0, 0, 1, MIRROR, "T -1 0 -3; R 30 0 1 0; S 2 2 1")
    seen = scene(squashed, pair(MIRROR, FLAT)[1])
    feature = both(has_term("mirror"), has_steps)
    yield rung("transformed mirror", "mirror, transformed normals", seen, feature)
    for name in "triangle", "plane":
        flat = scene(shape(name, MIRROR), ball(1.4, 0.3, -1.7, 0.9, FLAT))
        feature = both(has_term("mirror"), SHAPES[name][1])
        yield rung(f"{name} as a mirror", f"mirror, lit {name}", flat, feature)
    silver = material(diffuse=0.25, mirror=0.7, shininess=500)
    facing = ball(0, 0, -23, 20, silver), ball(0, 0.5, 23, 20, silver), lamp(1, 1.5, 0)
    deep = scene(*facing, max_depth=FEW_BOUNCES, camera=camera(30))
    yield rung("depth limit", "lit objects in a mirror, field of view", deep, has_depth)
    needs = f"lit objects in a mirror, colored mirror, shadows of several lights, {CAMERAS}"
    warm = material(ambient=0.05, diffuse=(0.4, 0.2, 0.1), specular=0.3, mirror=0.3, shininess=12)
    cool = material(diffuse=(0.1, 0.3, 0.4), specular=0.4, mirror=0.4, shininess=3, emission=0.1)
    balls = ball(0, -6, -3, 5, warm), ball(-1, 0.1, -3, 1, cool), ball(1, -0.3, -2.4, 0.6, warm)
    lights = lamp(-3, 4, -1, gray(0.6)), sun(2, 3, 1, gray(0.5))
    yield rung("everything together", needs, scene(*balls, *lights, camera=ELSEWHERE))


def _glass() -> Iterator[Rung]:
    def through(name: str, needs: str, *inner: Object, **terms: Any) -> Rung:
        glass = ball(0, 0, -2, 1, material(**{"transmit": 0.8, **terms}))
        behind = ball(-4, -2, -10, 5, FLAT_ORANGE), ball(4, -1, -9, 4, FLAT_BLUE)
        return rung(name, needs, scene(glass, *inner, *behind), has_term("transmit"))

    yield through("clear glass", "nearest hit", ior=1)
    yield through("refraction", "clear glass", ior=1.4)
    yield through("colored glass", "refraction", ior=1.2, transmit=(0.3, 0.6, 0.9))
    yield through("glass that also mirrors", "refraction, mirror", transmit=0.5, mirror=0.4)
    yield through("total internal reflection", "refraction, mirror", ior=0.7)
    fresnel = through("Fresnel", "glass that also mirrors", transmit=0.6, mirror=0.4, fresnel=True)
    yield replace(fresnel, feature=lambda each: any(m.fresnel for m in each.materials.values()))
    clear = BLOCKER.replace(material=material(transmit=0.7, ior=1.3))
    shadow = scene(WALL, clear, sun(1, 0.5, 1))
    yield rung("shadow of glass", "refraction, shadow", shadow, has_term("transmit"))


def ladder() -> dict[str, list[Rung]]:
    """The rungs of each stage."""
    return {
        "silhouettes": [*_cameras(), *_hits(), *_transforms()],
        "diffuse": [*_diffuse(), *_textures()],
        "specular": [*_highlights()],
        "shadows": [*_shadows()],
        "mirrors": [*_mirrors()],
        "glass": [*_glass()],
    }
