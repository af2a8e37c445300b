"""What can be wrong by any amount: a shift, a zoom, a gain on one term."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from rt_explorer.coaching import edits
from rt_explorer.coaching.edits import Edit
from rt_explorer.coaching.survey import survey
from rt_explorer.coaching.variants import Variant
from rt_explorer.scene.scene import Scene

MOST_LIGHTS = 6
# A fitted number must explain more than a mistake from the catalogue has to.
FIT_DOUBT = 0.006


@dataclass(frozen=True)
class Gain:
    id: str
    stage: str
    what: str
    edit: Callable[[float], Edit]
    lowest: float = 0.0
    highest: float = 100.0

    def at(self, factor: float) -> Variant:
        factor = round(min(max(factor, self.lowest), self.highest), 3)
        amount = f"{factor:.3g} times what it should be" if factor else "missing"
        how = f"{self.what} is {amount}"
        return Variant(
            self.id, self.edit(factor), how, role="fit", doubt=FIT_DOUBT, values=(factor,)
        )


def zoom(across: float, down: float) -> Variant:
    how = f"the view spans {across:.4g} times the right width, and {down:.4g} times the height"
    edit = edits.stretched(across, down)
    return Variant("view", edit, how, role="fit", doubt=FIT_DOUBT, values=(across, down))


def _light(index: int, factor: float) -> Edit:
    return lambda scene: scene.set(
        f"lights.{index}.strength", scene.lights[index].strength * factor
    )


def _background(factor: float) -> Edit:
    return lambda scene: scene.replace(background=edits.scaled_paint(scene.background, factor))


def _surfaces(factor: float) -> Edit:
    return edits.scaled(factor, "ambient", "emission", "diffuse", "specular")


def _number(name: str, factor: float) -> Edit:
    return edits.each_material(lambda each: each.replace(**{name: getattr(each, name) * factor}))


def _gamma(factor: float) -> Edit:
    return edits.ruled(gamma=factor)


def gains(scene: Scene) -> list[Gain]:
    """Those that have something to act on in this scene."""
    has = survey(scene)
    terms = {
        "ambient": has.ambient,
        "emission": has.emission,
        "diffuse": has.diffuse,
        "specular": has.shines,
    }
    found = [
        Gain(term, "shading", f"the {term} term", partial(_term, term))
        for term, present in terms.items()
        if present
    ]
    if len(scene.lights) > 1:
        found.append(Gain("lights", "shading", "the light from all sources", _lights))
    for index, light in enumerate(scene.lights[:MOST_LIGHTS]):
        what = f"the light from {light.name or f'{light.type_name} light {index}'}"
        found.append(Gain(f"lights.{index}", "shading", what, partial(_light, index)))
    found.append(Gain("surfaces", "output", "the brightness of every surface", _surfaces))
    found.append(Gain("background", "shading", "the background's brightness", _background))
    if scene.conventions.gamma == 1:
        found.append(Gain("output-gamma", "output", "the output's gamma", _gamma, 0.2, 5))
    if has.shines:
        shininess = partial(_number, "shininess")
        found.append(Gain("shininess", "shading", "the highlight's exponent", shininess, 0.01))
    if has.mirrors:
        found.append(Gain("reflection", "mirrors", "the reflected light", _reflection, 0, 10))
    return found


def _term(term: str, factor: float) -> Edit:
    return edits.scaled(factor, term)


def _lights(factor: float) -> Edit:
    return edits.scaled(factor, "diffuse", "specular")


def _reflection(factor: float) -> Edit:
    return edits.tuned(reflection_gain=factor)
