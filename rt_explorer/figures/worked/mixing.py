"""Snell's law, and how a surface's own color is mixed with what it mirrors and transmits."""

import math

import numpy as np

from rt_explorer.figures.wording import ENDINGS, number, short_ending, vector
from rt_explorer.figures.worked import paths
from rt_explorer.figures.worked.lighting import only_bends, samples_by_light, total
from rt_explorer.figures.worked.shares import cut_off
from rt_explorer.figures.worked.steps import Lines, Statement, Step, color, product, term
from rt_explorer.records.hits import Hit, RayKind, Snell
from rt_explorer.records.rays import Ray
from rt_explorer.scene.scene import Scene


def refraction(ray: Ray, hit: Hit, snell: Snell) -> Lines:
    before, after, angle = term(snell.ior_before), term(snell.ior_after), number(snell.angle_before)
    media = f"n₁ = {before}", f"n₂ = {after}"
    yield Statement("From {} into {}, where {}.", *media, "n₁ sin θ₁ = n₂ sin θ₂")
    cosine = abs(float(np.dot(ray.direction, hit.facing_normal)))
    yield Step("θ₁", snell.angle_before, "acos |d·N|", f"acos({number(cosine, 6)})", unit="°")
    if (critical := snell.critical_angle) is not None:
        yield Step("θc", critical, "asin(n₂ / n₁)", f"asin({after} / {before})", "critical", "°")
    formula, numbers = "n₁ / n₂ × sin θ₁", f"{before} / {after} × sin({angle}°)"
    if snell.angle_after is None:
        sine = snell.ior_before / snell.ior_after * math.sin(math.radians(snell.angle_before))
        yield Step("sin θ₂", sine, formula, numbers, "above 1: total internal reflection")
        return
    yield Step("θ₂", snell.angle_after, f"asin({formula})", f"asin({numbers})", unit="°")
    if refracted := ray.child("refraction"):
        against = np.multiply(hit.normal, 1 if hit.entering else -1)
        ratio, name = f"{before} / {after}", "N" if against @ hit.facing_normal > 0 else "(−N)"
        d, n = vector(ray.direction), vector(against)
        cosines = f"{ratio} × {d}·{n} + cos({number(snell.angle_after)}°)"
        formula = f"n₁/n₂ × d − (n₁/n₂ × d·{name} + cos θ₂) × {name}"
        numbers = f"{ratio} × {d} − ({cosines}) × {n}"
        yield Step("T", refracted.direction, formula, numbers)


def skipped(ray: Ray, hit: Hit) -> Lines:
    yield f"This surface is not a boundary, because {hit.skipped}."
    yield "It adds no color, and the ray goes straight on at the same depth."
    onward = ray.child("refraction")
    brought = onward.color if onward else (0.0, 0.0, 0.0)
    yield color("onward", brought, note=f"from ray {onward.number}" if onward else "not traced")
    if ray.transmittance == (1, 1, 1):
        yield color("color", ray.color, "onward")
    else:
        yield _transmittance(ray)
        yield color(
            "color", ray.color, "transmittance × onward", product(ray.transmittance, brought)
        )


def _reflectance(scene: Scene, hit: Hit, snell: Snell, angle_after: float) -> Step:
    if hit.is_thin_sheet:
        note = "F₁ is the part that one face reflects, and a sheet has two"
        return Step("F", snell.fresnel, "2F₁ / (1 + F₁)", note=note)
    if scene.conventions.fresnel == "exact":
        return Step("F", snell.fresnel, note="Fresnel: the part that is reflected")
    before, after = term(snell.ior_before), term(snell.ior_after)
    head_on = f"(({before} − {after}) / ({before} + {after}))²"
    is_larger = scene.conventions.fresnel == "schlick"
    angle = number(max(snell.angle_before, angle_after * is_larger))
    numbers = f"{head_on} + (1 − {head_on}) × (1 − cos({angle}°))^5"
    note = "Schlick: F₀ is ((n₁ − n₂) / (n₁ + n₂))², and θ is "
    note += "the larger angle" if is_larger else "θ₁"
    return Step("F", snell.fresnel, "F₀ + (1 − F₀) × (1 − cos θ)^5", numbers, note)


def _shares(scene: Scene, hit: Hit) -> Lines:
    mirror, transmit, snell = term(hit.mirror), term(hit.transmit), hit.snell
    if only_bends(scene, hit):
        yield color(
            "k local", hit.local_share, note="by these conventions, an exit only bends the ray"
        )
        yield color("k reflected", hit.reflected_share)
        yield color("k refracted", hit.refracted_share)
        return
    if scene.conventions.reflections == "mixed":
        yield color(
            "k local", hit.local_share, "1 − mirror − transmit", f"1 − {mirror} − {transmit}"
        )
    else:
        yield color("k local", hit.local_share, note="these conventions add reflections on top")
    if snell and snell.angle_after is None:
        if scene.conventions.total_internal_reflection == "reflected":
            numbers, note = f"{mirror} + {transmit}", "all that would be transmitted is reflected"
            yield color("k reflected", hit.reflected_share, "mirror + transmit", numbers, note)
        else:
            note = "these conventions drop the transmitted light"
            yield color("k reflected", hit.reflected_share, "mirror", note=note)
    elif snell and snell.fresnel:
        yield _reflectance(scene, hit, snell, snell.angle_after or 0)
        f = term(snell.fresnel)
        formula, numbers = "mirror + F × transmit", f"{mirror} + {f} × {transmit}"
        if scene.conventions.fresnel_reflects == "mirror":
            formula, numbers = "F × mirror", f"{f} × {mirror}"
        yield color("k reflected", hit.reflected_share, formula, numbers)
        numbers = f"(1 − {f}) × {transmit}"
        yield color("k refracted", hit.refracted_share, "(1 − F) × transmit", numbers)
    else:
        if any(hit.reflected_share):
            yield color("k reflected", hit.reflected_share, "mirror")
        if any(hit.refracted_share):
            yield color("k refracted", hit.refracted_share, "transmit")


def mix(scene: Scene, ray: Ray, hit: Hit) -> Lines:
    own = {"ambient": hit.ambient} | ({"emission": hit.emission} if any(hit.emission) else {})
    is_path = scene.integrator == "path"
    if is_path:
        own = {"emission": hit.emission}
        yield from paths.emission_counted(scene, ray, hit)
    lights = [total(samples) for samples in samples_by_light(ray).values()]
    formula = " + ".join([*own, *["each light"] * bool(lights)])
    yield color("phong", hit.phong, formula, " + ".join(map(term, [*own.values(), *lights])))

    names, numbers = ["phong"], [term(hit.phong)]
    if hit.local_share != (1, 1, 1) or any(hit.reflected_share) or any(hit.refracted_share):
        yield from _shares(scene, hit)
        names, numbers = ["k local × phong"], [product(hit.local_share, hit.phong)]
    elif scene.conventions.depth_limit == "local" and "depth" in hit.unspawned.values():
        yield "At the depth limit, these conventions let a surface keep all of its own color."
    bounces: dict[RayKind, tuple[str, tuple[float, ...]]] = {
        "reflection": ("reflected", hit.reflected_share),
        "refraction": ("refracted", hit.refracted_share),
    }
    if is_path and (onward := ray.onward):
        yield from paths.choice(hit, onward)
        yield color("onward", onward.color, note=f"from ray {onward.number}")
        names.append("factor × onward")
        numbers.append(product(onward.factor, onward.color))
    for kind, (name, share) in bounces.items():
        if any(share) and not is_path:
            child = ray.child(kind)
            brought = child.color if child else (0.0, 0.0, 0.0)
            why = short_ending(hit.unspawned.get(kind, "weight"))
            note = f"from ray {child.number}" if child else f"not traced: {why}"
            yield color(name, brought, note=note)
            names.append(f"k {name} × {name}")
            numbers.append(product(share, brought))
    formula, working = " + ".join(names), " + ".join(numbers)
    if ray.transmittance != (1, 1, 1):
        yield _transmittance(ray)
        formula, working = (
            f"transmittance × ({formula})",
            f"{term(ray.transmittance)} × ({working})",
        )
    if any(cut_off(scene, ray)):
        formula, working = f"min({formula}, 1)", f"min({working}, 1)"
    yield color("color", ray.color, formula, working)
    if ray.ending:
        yield f"This branch ends here: {ENDINGS[ray.ending]}."


def _transmittance(ray: Ray) -> Step:
    return color(
        "transmittance",
        ray.transmittance,
        "exp(−absorption × t)",
        note="what the medium does not absorb",
    )


def miss(scene: Scene, ray: Ray) -> Lines:
    if ray.depth > scene.max_depth and scene.conventions.depth_limit == "background":
        yield "It is past the depth limit, so these conventions count it as a miss."
    seen = "background" if ray.seen_light is None else "light color × strength"
    if ray.transmittance == (1, 1, 1):
        yield color("color", ray.color, seen)
    else:
        yield _transmittance(ray)
        yield color("color", ray.color, f"transmittance × {seen}")
    yield f"This branch ends here: {ENDINGS[str(ray.ending)]}."
