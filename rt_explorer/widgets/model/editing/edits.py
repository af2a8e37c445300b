"""Edits as a control makes them: where shares would pass 1, the other share gives way."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rt_explorer.scene.fields import Triple, triple
from rt_explorer.scene.lights import PlacedLight
from rt_explorer.scene.materials import SHARE_ROUNDING, Material
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.textures import ImageTexture, Paint, Pattern, brightest
from rt_explorer.widgets.model.editing.variants import shader_values

PATH_SAMPLES = 256


def edited(scene: Scene, changes: Mapping[str, Any]) -> tuple[Scene, str]:
    """The changed scene, and a remark if something changed that was not asked to."""
    if changes.get("integrator") == "path" and scene.sampling.samples == 1:
        changed, _ = edited(scene.set("sampling.samples", PATH_SAMPLES), changes)
        return changed, f"Paths are random, so each pixel now gets {PATH_SAMPLES} samples."
    if not any(path.startswith(("materials", "conventions")) for path in changes):
        return scene.update(changes), ""
    for path in list(changes):
        if ".shader.parameters." in path:  # The scene may have left this one to its default.
            shader = path.rpartition(".parameters.")[0]
            changes = {f"{shader}.parameters": shader_values(scene.get(shader)), **changes}
    if "conventions.falloff" in changes and shared_falloff(scene):
        changes = {f"lights.{at}.falloff": None for at in _placed_lights(scene)} | dict(changes)
    rules = {path: value for path, value in changes.items() if path.startswith("conventions")}
    conventions = Scene(conventions=scene.conventions).update(rules).conventions
    # Added reflections put no limit on the shares, so the change is made under that rule first.
    loose = scene.update(
        {path: value for path, value in changes.items() if path not in rules}
        | {"conventions": conventions.replace(reflections="added")}
    )
    materials = dict(loose.materials)
    if conventions.reflections == "mixed":
        for name, material in materials.items():
            raised = any(path.startswith(f"materials.{name}.transmit") for path in changes)
            order = ("transmit", "mirror") if raised else ("mirror", "transmit")
            materials[name] = _within_one(material, *order)
    lowered = [name for name in materials if materials[name] is not loose.materials[name]]
    remark = f"Mirror + transmit can be at most 1, so this change lowered {', '.join(lowered)}."
    changed = loose.replace(conventions=conventions, materials=materials)
    return changed, remark if rules and lowered else ""


def shared_falloff(scene: Scene) -> Triple | None:
    """Some formats give each light the same falloff of its own, and then that is the rule."""
    falloffs = {light.falloff for light in _placed_lights(scene).values()}
    return falloffs.pop() if len(falloffs) == 1 else None


def _placed_lights(scene: Scene) -> dict[int, PlacedLight]:
    return {at: each for at, each in enumerate(scene.lights) if isinstance(each, PlacedLight)}


def _within_one(material: Material, keeps: str, yields: str) -> Material:
    if max(np.add(brightest(material.mirror), brightest(material.transmit))) <= 1 + SHARE_ROUNDING:
        return material
    kept = _at_most(getattr(material, keeps), np.ones(3))
    rest = np.round(1 - np.array(brightest(kept)), 9)
    return material.replace(**{keeps: kept, yields: _at_most(getattr(material, yields), rest)})


def _at_most(paint: Any, limit: Any) -> Paint:
    if isinstance(paint, Pattern):
        return paint.replace(
            first=_at_most(paint.first, limit), second=_at_most(paint.second, limit)
        )
    if isinstance(paint, ImageTexture):
        return paint.replace(tint=_at_most(paint.tint, limit))
    return triple(np.minimum(paint, limit))
