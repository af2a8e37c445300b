"""The right scene for a tracer that is not finished, where more than one picture is right."""

import numpy as np

from rt_explorer.coaching.diagnosis.picture import Picture, color_count, distance
from rt_explorer.coaching.diagnosis.probe import some_of
from rt_explorer.coaching.diagnosis.tracing import bytes_at, objects_seen
from rt_explorer.coaching.edits import each_material, scaled_paint
from rt_explorer.coaching.stages import upto
from rt_explorer.rendering.render import render
from rt_explorer.scene.fields import triple
from rt_explorer.scene.materials import Material
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.textures import brightest


def scene_so_far(scene: Scene, stage: str, picture: Picture) -> Scene:
    plain = upto(scene, stage)
    if stage == "silhouettes":
        return _in_her_colors(plain, scene, picture)
    if stage == "glass" or scene.conventions.reflections == "added":
        return plain

    def dimmed(material: Material) -> Material:
        own = (1 - np.add(brightest(material.mirror), brightest(material.transmit))).clip(0)
        terms = "ambient", "emission", "diffuse", "specular"
        return material.replace(**{t: scaled_paint(getattr(material, t), own) for t in terms})

    # She may already leave room for the mirrored and transmitted shares that she cannot yet trace.
    roomy = upto(each_material(dimmed)(scene).set("conventions.reflections", "added"), stage)
    y, x = np.divmod(some_of(picture.judged, 4000), scene.width)

    def misses(each: Scene) -> int:
        gaps = distance(bytes_at(each, x, y), picture.rgb[y, x])
        return int(np.count_nonzero(gaps > picture.tolerance[y, x]))

    return min(plain, roomy, key=misses)


def shows_silhouettes(scene: Scene, picture: Picture, allowance: int) -> bool:
    if color_count(picture.rgb[::4, ::4]) > len(scene.materials) + 1:
        return False
    flat = render(scene_so_far(scene, "silhouettes", picture))
    return bool(picture.differs(flat.rgb).sum() <= allowance)


def _in_her_colors(flat: Scene, full: Scene, picture: Picture) -> Scene:
    """Any flat colors will do, so each material takes the one that she has given it."""
    seen = objects_seen(flat)
    names = list(flat.materials)
    shown = np.array([*(names.index(each.material) for each in flat.placed), -1])[seen]

    def her_color(number: int) -> tuple[float, float, float] | None:
        pixels = picture.rgb[picture.judged & (shown == number)].astype(int)
        if not len(pixels):
            return None
        colors, counts = np.unique(pixels @ [1 << 16, 1 << 8, 1], return_counts=True)
        return triple((colors[counts.argmax()] >> np.array([16, 8, 0]) & 255) / 255)

    background = her_color(-1)
    materials = dict(flat.materials)
    for number, name in enumerate(names):
        color, given = her_color(number), full.materials[name]
        unlit = np.add(brightest(given.ambient), brightest(given.emission))
        # An object in the background's color has not been drawn, unless that is its own color.
        if color and (color != background or np.allclose(color, unlit, atol=1 / 255)):
            materials[name] = materials[name].replace(emission=color)
    rules = flat.conventions.replace(gamma=1, rounding="nearest")
    return flat.replace(
        materials=materials, background=background or flat.background, conventions=rules
    )
