"""Why a control can do nothing to the picture as the scene now stands."""

from collections.abc import Iterator

from rt_explorer.scene.camera import Camera
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.lights import DirectionalLight, Light, PlacedLight
from rt_explorer.scene.materials import SHARE_ROUNDING, Material
from rt_explorer.scene.sampling import Sampling
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.textures import Paint, brightest

# Whether it holds, the parameters that it silences, and what to say.
Rule = tuple[bool, str, str]
PHONG_TERMS = "ambient emission diffuse specular shininess"


def why_no_effect(scene: Scene, holder_path: str) -> dict[str, str]:
    """Reasons by parameter name, for the scene itself ("") or for a value in it."""
    holder = scene.get(holder_path) if holder_path else scene
    reasons: dict[str, str] = {}
    for holds, names, reason in _rules(scene, holder, holder_path):
        if holds:
            reasons = dict.fromkeys(names.split(), reason) | reasons
    return reasons


def _rules(scene: Scene, holder: object, path: str) -> Iterator[Rule]:
    materials = scene.materials.values()
    no_glass = not any(material.transmits for material in materials)
    is_whitted = scene.integrator == "whitted"
    no_bounce = is_whitted and no_glass and all(_black(material.mirror) for material in materials)
    match holder:
        case Scene():
            yield no_bounce, "max_depth", "no mirror or glass"
        case Camera():
            yield not holder.aperture, "focus_distance", "aperture is 0"
        case Sampling():
            yield holder.samples == 1, "pattern", "samples is 1"
            yield is_whitted, "emitters mis russian_roulette", "only for path tracing"
            yield not holder.emitters, "mis", "emitters is off"
        case Light():
            aim = "position look_at angle softness across along radius samples falloff"
            aim += " toward azimuth elevation"
            yield not holder.strength, f"color {aim}", "strength is 0"
            yield not any(holder.color), f"strength {aim}", "the light is black"
            yield not is_whitted, "samples", "a path uses one sample"
            if isinstance(holder, DirectionalLight):
                yield abs(holder.elevation) > 89.99, "azimuth", "elevation is ±90°"
        case Material():
            yield from _material_rules(scene, holder, path.removeprefix("materials."))
        case Conventions():
            own = {light.falloff for light in scene.lights if isinstance(light, PlacedLight)}
            yield not own, "falloff", "no light has a position"
            yield len(own) > 1 and None not in own, "falloff", "each light has its own"
            yield no_glass, "media total_internal_reflection", "nothing is transparent"
            yield no_bounce, "reflections weight_cutoff", "no mirror or glass"
            matte_rules = "diffuse_directions diffuse_bounces"
            yield is_whitted, matte_rules, "only for path tracing"
            dull = all(_black(material.specular) for material in materials)
            yield dull, "highlight clamp_specular", "nothing is specular"


def _material_rules(scene: Scene, material: Material, name: str) -> Iterator[Rule]:
    used = name in scene.objects.materials or (
        None in scene.objects.materials and name == "default"
    )
    yield not used, " ".join(Material.model_fields), "no object uses it"
    if scene.conventions.reflections == "mixed":
        mirror, transmit = material.mirror, material.transmit
        if isinstance(mirror, tuple) and isinstance(transmit, tuple):
            least = min(map(sum, zip(mirror, transmit, strict=True)))
            yield least >= 1 - SHARE_ROUNDING, PHONG_TERMS, "mirror + transmit is 1"
    is_whitted = scene.integrator == "whitted"
    yield not is_whitted, "ambient", "path tracing ignores it"
    yield not scene.lights, "specular shininess" + " diffuse" * is_whitted, "there is no light"
    is_matte = _black(material.mirror) and not material.transmits
    yield is_matte and scene.conventions.roughness != "noisy-normal", "roughness", "it is matte"
    yield _black(material.specular) and not material.shader, "shininess", "specular is 0"
    yield not material.transmits, "ior fresnel absorption", "transmit is 0"
    yield not scene.max_depth, "ior fresnel", "depth is 0"


def _black(paint: Paint) -> bool:
    return not any(brightest(paint))
