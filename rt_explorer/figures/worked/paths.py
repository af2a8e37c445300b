"""What only a path does: the random choice at each hit, and the light of glowing shapes."""

from rt_explorer.figures.worked.steps import Lines, Step, color, product, term
from rt_explorer.records.hits import Hit, Lighting
from rt_explorer.records.rays import Ray
from rt_explorer.scene.fields import Triple, scaled
from rt_explorer.scene.scene import Scene


def share_of(hit: Hit, child: Ray) -> Step:
    """The share of the hit's color that comes from rays of the child's kind."""
    if child.kind != "diffuse":
        reflects = child.kind == "reflection"
        share = hit.reflected_share if reflects else hit.refracted_share
        return color("share", share, "k reflected" if reflects else "k refracted")
    numbers = product(hit.local_share, hit.diffuse)
    return color("share", scaled(hit.local_share, hit.diffuse), "k local × diffuse", numbers)


def choice(hit: Hit, child: Ray) -> Lines:
    """From the share of one kind of ray to the factor by which the one chosen ray counts."""
    yield (share := share_of(hit, child))
    yield Step("chance", child.chance, note=f"that this hit sends a {child.kind} ray")
    formula, numbers = "share / chance", f"{term(share.value)} / {term(child.chance)}"
    if child.survival < 1:
        yield Step("survival", child.survival, note="the chance that it survives Russian roulette")
        formula, numbers = f"{formula} / survival", f"{numbers} / {term(child.survival)}"
    yield color("factor", child.factor, formula, numbers)


def throughput(parent: Ray, hit: Hit, ray: Ray) -> Lines:
    yield from choice(hit, ray)
    factors: dict[str, Triple] = {"last weight": parent.weight}
    if parent.transmittance != (1, 1, 1):
        factors["transmittance"] = parent.transmittance
    factors["factor"] = ray.factor
    formula, numbers = " × ".join(factors), product(*factors.values())
    yield color("weight", ray.weight, formula, numbers, "the path's throughput")


def emitter_light(scene: Scene, lighting: Lighting) -> Step:
    weight = " × MIS weight" * scene.sampling.mis
    note = f"its emission{weight}, divided by π and by the density of this direction"
    return color("light", lighting.arriving, note=note)


def emission_counted(scene: Scene, ray: Ray, hit: Hit) -> Lines:
    whole = scene.materials[hit.material].emission
    if ray.kind != "diffuse" or not isinstance(whole, tuple) or not any(whole):
        return
    if (weight := max(hit.emission) / max(whole)) < 1 - 1e-6:
        note = "the rest is left to the last hit's shadow ray toward a glowing shape"
        formula = "its whole emission × MIS weight"
        yield color("emission", hit.emission, formula, product(whole, weight), note)
