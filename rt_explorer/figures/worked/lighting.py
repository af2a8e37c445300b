"""What each light adds at a hit."""

from collections.abc import Iterable, Iterator

import numpy as np

from rt_explorer.figures.wording import light_name, number, object_name, shadow_story, vector
from rt_explorer.figures.worked import kernels, paths
from rt_explorer.figures.worked.steps import Lines, Step, Topic, color, product, term
from rt_explorer.records.hits import Hit, Lighting
from rt_explorer.records.rays import Ray
from rt_explorer.rendering.shaders.registry import shader_named
from rt_explorer.scene.fields import Triple, triple
from rt_explorer.scene.lights import DirectionalLight, PlacedLight, PointLight, SpotLight
from rt_explorer.scene.scene import Scene

MOST_LIGHTS = 16
# A light's term, with the shadow ray that checked it if there was one.
Sample = tuple[Lighting, Ray | None]


def samples_by_light(ray: Ray) -> dict[int, list[Sample]]:
    found: dict[int, list[Sample]] = {}
    for child in ray.children:
        if child.lighting:
            found.setdefault(child.lighting.light, []).append((child.lighting, child))
    for lighting in ray.hit.unlit if ray.hit else ():
        found.setdefault(lighting.light, []).append((lighting, None))
    return dict(sorted(found.items()))


def summed(colors: Iterable[Triple]) -> Triple:
    return triple(map(sum, zip(*colors, strict=True)))


def total(samples: list[Sample]) -> Triple:
    return summed(part for each, _ in samples for part in (each.diffuse, each.specular))


def shader_at(scene: Scene, hit: Hit) -> str | None:
    """The name of the shader that ran. One that is not defined leaves the surface to Phong."""
    shader = scene.materials[hit.material].shader
    return shader.name if shader and shader_named(shader.name) else None


def only_bends(scene: Scene, hit: Hit) -> bool:
    """Whether this is an exit from glass that the conventions do not shade."""
    return scene.conventions.glass_exits == "bend-only" and any(hit.transmit) and not hit.entering


def _arriving(scene: Scene, lighting: Lighting) -> Step:
    if lighting.light < 0:
        return paths.emitter_light(scene, lighting)
    light = scene.lights[lighting.light]
    formula, numbers = "color × strength", product(light.color, light.strength)
    whole = max(map(abs, light.color)) * light.strength
    if isinstance(light, PlacedLight) and lighting.distance is not None:
        constant, linear, square = falloff = light.falloff or scene.conventions.falloff
        if falloff != (1, 0, 0):
            r = lighting.distance
            divisor, form = constant + linear * r + square * r**2, " / ({})"
            if scene.conventions.clamp_falloff:
                divisor, form = max(divisor, 1), " / max({}, 1)"
            formula += form.format("c + l r + q r²")
            terms = term(constant), product(linear, r), f"{product(square, r)}²"
            numbers += form.format(" + ".join(terms))
            whole /= divisor or np.inf
    if isinstance(light, SpotLight) and whole:
        formula += " × the spot's edge"
        numbers += f" × {term(max(map(abs, lighting.arriving)) / whole)}"
    if (samples := scene.shadow_samples(light)) > 1:
        formula, numbers = f"{formula} / samples", f"{numbers} / {samples}"
    return color("light", lighting.arriving, formula, numbers)


def _visible(scene: Scene, lighting: Lighting, shadow: Ray | None) -> Step:
    if shadow is None:
        return color("visible", lighting.visible, note="shadows are off")
    note = f"shadow ray {shadow.number}: {shadow_story(scene, shadow)}"
    factors = [each.transmit for each in shadow.crossings]
    names = ["each surface's transmit"] * bool(factors)
    if shadow.transmittance != (1, 1, 1):
        factors, names = [*factors, shadow.transmittance], [*names, "exp(−absorption × t)"]
    if shadow.blocked or not factors:
        return color("visible", lighting.visible, note=note)
    return color("visible", lighting.visible, " × ".join(names), product(*factors), note)


def _highlight(scene: Scene, ray: Ray, hit: Hit, lighting: Lighting) -> Lines:
    toward, cosine = vector(lighting.toward), lighting.highlight_cosine
    if scene.conventions.highlight == "blinn":
        halfway = f"normalize({toward} − {vector(ray.direction)})"
        name, numbers = "N·H", f"{vector(hit.facing_normal)}·{halfway}"
        yield Step(name, cosine, "N·normalize(L − d)", numbers)
    else:
        name = "L·R"
        yield Step(name, cosine, numbers=f"{toward}·{vector(hit.mirrored)}")
    # A high power magnifies rounding, so the cosine is given more digits.
    base, digits, note = f"({name})", f"({number(cosine, 7)})", ""
    if cosine < 0 and scene.conventions.clamp_specular:
        base, digits = f"max({name}, 0)", "0"
    elif cosine < 0:
        sign = "−" * (hit.shininess % 2 == 1)
        base, digits = f"{sign}|{name}|", f"{sign}{number(-cosine, 7)}"
        note = "not clamped, by these conventions"
    formula = f"light × specular × {base}^shininess"
    numbers = f"{product(lighting.arriving, hit.specular)} × {digits}"
    if scene.conventions.highlights_from == "everywhere":
        note = "these conventions let a highlight through any shadow"
    else:
        formula, numbers = f"visible × {formula}", f"{term(lighting.visible)} × {numbers}"
    yield color("highlight", lighting.specular, formula, f"{numbers}^{term(hit.shininess)}", note)


def _toward(scene: Scene, hit: Hit, lighting: Lighting) -> Lines:
    light = scene.lights[lighting.light] if lighting.light >= 0 else None
    distance = lighting.distance
    if isinstance(light, DirectionalLight) or distance is None:
        numbers = f"normalize({vector(getattr(light, 'toward', lighting.toward))})"
        yield Step("L", lighting.toward, "normalize(toward)", numbers, "the same everywhere")
        return
    if isinstance(light, PointLight | SpotLight):
        place, note = light.position, "where the light is"
    else:
        place = triple(np.add(hit.point, np.multiply(lighting.toward, distance)))
        note = "a point on the light"
    yield Step("Q", place, note=note)
    gap = vector(np.subtract(place, hit.point))
    yield Step("r", distance, "|Q − P|", f"|{gap}|")
    yield Step("L", lighting.toward, "(Q − P) / r", f"{gap} / {term(distance)}")


def one_sample(scene: Scene, ray: Ray, hit: Hit, sample: Sample) -> Lines:
    lighting, shadow = sample
    yield from _toward(scene, hit, lighting)
    numbers = f"{vector(hit.facing_normal)}·{vector(lighting.toward)}"
    yield Step("N·L", lighting.n_dot_l, numbers=numbers)
    rules = scene.conventions
    is_behind = lighting.n_dot_l <= 0 and rules.clamp_diffuse
    if is_behind and shadow is None and rules.highlights_from != "both-sides":
        if rules.highlights_from == "front":
            yield "The light is behind the surface, so it adds nothing and gets no shadow ray."
            return
        yield "The light is behind the surface, so it gets no shadow ray."
        yield _arriving(scene, lighting)
        yield from _highlight(scene, ray, hit, lighting)
        return
    yield _arriving(scene, lighting)
    if shadow is None and not any(lighting.visible):
        yield "None of it can reach the pixel from here, so it gets no shadow ray."
        return
    yield _visible(scene, lighting, shadow)
    if lighting.light >= 0 and (shader := shader_at(scene, hit)):
        shaded = total([sample])
        yield color("shaded", shaded, f"visible × light × {shader}(hit)")
        return
    if is_behind:
        yield "The light is behind the surface, so it can add only a highlight."
    else:
        numbers = product(lighting.visible, lighting.arriving, hit.diffuse, lighting.n_dot_l)
        yield color("diffuse term", lighting.diffuse, "visible × light × diffuse × N·L", numbers)
    if lighting.light >= 0:
        yield from _highlight(scene, ray, hit, lighting)


def _many_samples(scene: Scene, ray: Ray, hit: Hit, samples: list[Sample]) -> Lines:
    shadows = [shadow for _, shadow in samples if shadow]
    blocked = [shadow for shadow in shadows if shadow.blocked]
    blockers = dict.fromkeys(each.crossings[-1].object for each in blocked if each.is_stopped)
    traced = f"{len(shadows)} got a shadow ray, and {len(blocked)} were blocked"
    if blockers:
        traced += f" by {', '.join(object_name(scene, each) for each in list(blockers)[:3])}"
    yield f"Of {len(samples)} points on the light, {traced}. The one that adds most:"
    yield from one_sample(scene, ray, hit, max(samples, key=lambda each: sum(total([each]))))
    yield color("all samples", total(samples), f"the sum over all {len(samples)}")


def topic(scene: Scene, light: int, lines: list[Step | str]) -> Topic:
    code = kernels.of_light(scene.lights[light]) if light >= 0 else kernels.EMITTER
    return Topic(f"Light: {light_name(scene, light)}", lines, code)


def light_topics(scene: Scene, ray: Ray, hit: Hit) -> Iterator[Topic]:
    lights = samples_by_light(ray)
    for index, samples in list(lights.items())[:MOST_LIGHTS]:
        if len(samples) > 1:
            lines = _many_samples(scene, ray, hit, samples)
        else:
            lines = one_sample(scene, ray, hit, samples[0])
        yield topic(scene, index, list(lines))
    if rest := list(lights.items())[MOST_LIGHTS:]:
        totals = [
            color(f"light {index}", total(samples), note=light_name(scene, index))
            for index, samples in rest
        ]
        yield Topic(f"{len(rest)} more lights", totals, folded=True)
