"""The rounds in which an explanation of her picture is improved."""

import numpy as np

from rt_explorer.coaching.diagnosis.acne import crowded, specks, spotted
from rt_explorer.coaching.diagnosis.choices import ANTI_ALIASING, anti_aliasing
from rt_explorer.coaching.diagnosis.evidence import FEWEST_SPECKS, convincing_part, promising_part
from rt_explorer.coaching.diagnosis.explanation import (
    Explanation,
    certain_part,
    choices_in,
    including,
    without,
)
from rt_explorer.coaching.diagnosis.fitting import fit
from rt_explorer.coaching.diagnosis.prediction import Predictions
from rt_explorer.coaching.diagnosis.probe import Probe
from rt_explorer.coaching.diagnosis.regression import fit_gains
from rt_explorer.coaching.diagnosis.sampling import is_soft, pixel_filter
from rt_explorer.coaching.diagnosis.search import search
from rt_explorer.coaching.pixels import around, distance
from rt_explorer.coaching.variants import Variant, possible_variants
from rt_explorer.coaching.variants.viewing import pixel_shift

ROUNDS = 3
# No further round starts after this many. A count, not a time, so that the answer never varies.
MOST_TRIES = 1200


class Inquiry:
    def __init__(self, predictions: Predictions, choices: list[Variant], allowance: int) -> None:
        self.predictions, self.allowance = predictions, allowance
        self.picture, self.scenes = predictions.picture, predictions.scenes
        self.choices = choices
        self.probes: list[Probe] = []
        self.twins: dict[str, tuple[str, ...]] = {}
        """For each mistake found, the others that would draw the same picture."""

    def explain(self) -> Explanation:
        best = self._with_her_sampling(())
        if self._is_enough(best):
            return best
        variants = self.choices + possible_variants(self.scenes[()])
        best = self._after_rounds(best, variants)
        # On a smooth slope, one jittered ray fits an average no better than the middle does.
        if self._is_enough(jittered := self._with_her_sampling(best, margin=1.2)):
            best = jittered
        if self._is_enough(choices_in(best)):
            return choices_in(best)
        return self._likeliest(self.probes[-1], best, variants)

    def _after_rounds(self, best: Explanation, variants: list[Variant]) -> Explanation:
        probe = self._new_probe(best)
        for _ in range(ROUNDS):
            offered = [each for each in variants if probe.speckled.any() or not each.by_chance]
            guesses = search(probe, offered, best)
            found = self._with_her_sampling(self._convincing(probe, guesses))
            # What failed to convince may have stood in the way of what would.
            failed = [each.id for each in guesses[0] if without(found, each.id) == found]
            cost_without = {name: probe.strict_cost(without(guesses[0], name)) for name in failed}
            weakest = min(failed, key=cost_without.__getitem__, default=None)
            variants = [each for each in variants if each.id != weakest]

            improved = self._misses(found) < self._misses(best)
            best = found if improved else best
            tired = sum(each.tries for each in self.probes) > MOST_TRIES
            if self._is_enough(best) or tired or not (improved or failed):
                break
            probe = self._new_probe(best) if improved else probe
        return best

    def _misses(self, explanation: Explanation) -> int:
        return self.predictions[explanation].misses

    def _is_enough(self, explanation: Explanation) -> bool:
        return self._misses(explanation) <= self.allowance

    def _new_probe(self, best: Explanation) -> Probe:
        _, wrong, drawn = self.predictions[best]
        # Where another mistake makes every pixel wrong, only her picture itself shows the specks.
        hers = self.picture.rgb
        spots = spotted(hers, wrong) | (wrong & crowded(specks(hers) & ~specks(drawn)))
        enough = spots.sum() >= max(FEWEST_SPECKS, self.allowance / 2)
        speckled = around(spots, np.maximum, 2) & enough
        self.probes.append(Probe(self.picture, self.scenes, wrong, speckled, self.probes))
        return self.probes[-1]

    def _with_her_sampling(self, best: Explanation, margin: float = 0.9) -> Explanation:
        if self._is_enough(best) or any(each.id == ANTI_ALIASING for each in best):
            return best
        _, wrong, drawn = self.predictions[best]
        scene = self.scenes[best]
        if is_soft(scene) or not (found := pixel_filter(self.picture, scene, drawn, wrong, margin)):
            return best
        radius, shift = found
        best = including(best, anti_aliasing(radius))
        corners = [each for each in self.choices if each.values == ("corner",)]
        if corners and shift == (-0.5, -0.5):
            return including(best, corners[0])
        return including(best, pixel_shift(*shift)) if any(shift) else best

    def _convincing(self, probe: Probe, guesses: list[Explanation]) -> Explanation:
        def sifted(explanation: Explanation) -> Explanation:
            promising = promising_part(probe, explanation)
            return convincing_part(self.predictions, promising, self.allowance)

        found = min(map(sifted, guesses), key=probe.strict_cost)
        if probe.is_solved_by(found) or self._is_enough(found):
            return found
        found, unfitted = min(found, sifted(fit(probe, found)), key=probe.cost), found
        if guesses[0] == unfitted or probe.is_solved_by(found):
            return found
        # A true mistake may convince only once a gain is fitted beside it.
        return min(found, sifted(fit_gains(probe, guesses[0])), key=probe.cost)

    def _likeliest(self, probe: Probe, best: Explanation, variants: list[Variant]) -> Explanation:
        """Of the mistakes that draw the same picture, the commonest is named."""
        for found in [each for each in best if each.role == "mistake" and not each.by_chance]:
            others, colors = without(best, found.id), probe.colors(certain_part(best))
            same = [
                each
                for each in variants
                if each.role == "mistake"
                and not each.by_chance
                and all(each.id != other.id for other in others)
                and distance(probe.colors(including(certain_part(others), each)), colors).max() <= 1
            ]
            likeliest = min([found, *same], key=lambda each: each.doubt)
            swapped = including(others, likeliest)
            named = found.id
            if likeliest.id != named and self._misses(swapped) <= self._misses(best):
                best, named = swapped, likeliest.id
            twins = (each.id for each in [found, *same] if each.id != named)
            self.twins[named] = tuple(dict.fromkeys(twins))
        return best
