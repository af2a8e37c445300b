"""The rounds in which an explanation of the student's picture is improved."""

import numpy as np

from rt_explorer.coaching.catalogue import MISTAKES
from rt_explorer.coaching.diagnosis.acne import FEWEST_SPECKS, crowded, specks, spotted
from rt_explorer.coaching.diagnosis.choices import ANTI_ALIASING, anti_aliasing, self_hit_guards
from rt_explorer.coaching.diagnosis.evidence import Weighings
from rt_explorer.coaching.diagnosis.explanation import (
    Explanation,
    certain_part,
    choices_in,
    including,
    without,
)
from rt_explorer.coaching.diagnosis.fitting import fit
from rt_explorer.coaching.diagnosis.prediction import Predictions
from rt_explorer.coaching.diagnosis.random_sampling import PixelFilter, is_soft, pixel_filter
from rt_explorer.coaching.diagnosis.regression import fit_gains
from rt_explorer.coaching.diagnosis.sample import Sample
from rt_explorer.coaching.diagnosis.search import search
from rt_explorer.coaching.pixels import around, distance
from rt_explorer.coaching.variants import Variant, possible_variants
from rt_explorer.coaching.variants.viewing import pixel_shift

ROUNDS = 3
# No further round starts after this many, or half as many if the last one found nothing. A count,
# not a time, so that the answer never varies.
MOST_TRIES = 700


class Rounds:
    def __init__(self, predictions: Predictions, choices: list[Variant], allowance: int) -> None:
        self.predictions, self.allowance = predictions, allowance
        self.picture, self.scenes = predictions.picture, predictions.scenes
        self.weighings = Weighings(predictions, allowance)
        self.choices = choices
        self.samples: list[Sample] = []
        self._sampled: dict[Explanation, Explanation] = {}
        self._twins: dict[Variant, list[Variant]] = {}

    def explain(self) -> Explanation:
        best = self._with_their_sampling(())
        if self.is_enough(best):
            return best
        scene = self.scenes[()]
        variants = self.choices + self_hit_guards(scene) + possible_variants(scene)
        best = self._after_rounds(best, variants)
        if self.is_enough(choices_in(best)):
            return self.weighings.supported_part(choices_in(best))
        return self._likeliest(self.samples[-1], best, variants)

    def twins(self, found: Variant) -> list[Variant]:
        """The other mistakes that would draw the same picture as one that was found."""
        return self._twins.get(found, [])

    def is_enough(self, explanation: Explanation) -> bool:
        return self.misses(explanation) <= self.allowance

    def misses(self, explanation: Explanation) -> int:
        return self.predictions[explanation].misses

    def _after_rounds(self, best: Explanation, variants: list[Variant]) -> Explanation:
        sample = self._new_sample(best)
        for _ in range(ROUNDS):
            offered = [each for each in variants if sample.speckled.any() or not each.by_chance]
            guesses = search(sample, offered, best)
            found = self._supported(sample, guesses)
            # What found no support may have stood in the way of what would.
            failed = [each.id for each in guesses[0] if without(found, each.id) == found]
            cost_without = {name: sample.strict_cost(without(guesses[0], name)) for name in failed}
            weakest = min(failed, key=cost_without.__getitem__, default=None)
            variants = [each for each in variants if each.id != weakest]

            improved = self.misses(found) < self.misses(best)
            best = found if improved else best
            tries = sum(each.tries for each in self.samples)
            tired = tries > (MOST_TRIES if improved else MOST_TRIES / 2)
            if self.is_enough(best) or tired or not (improved or failed):
                break
            sample = self._new_sample(best) if improved else sample
        return best

    def _new_sample(self, best: Explanation) -> Sample:
        _, wrong, drawn = self.predictions[best]
        # Where another mistake makes every pixel wrong, only the picture itself shows the specks.
        theirs = self.picture.rgb
        spots = spotted(theirs, wrong) | (wrong & crowded(specks(theirs) & ~specks(drawn)))
        enough = spots.sum() >= max(FEWEST_SPECKS, self.allowance / 2)
        speckled = around(spots, np.maximum, 2) & enough
        threads = self.predictions.threads
        self.samples += [Sample(self.picture, self.scenes, wrong, speckled, self.samples, threads)]
        return self.samples[-1]

    def _with_their_sampling(self, best: Explanation) -> Explanation:
        """Adds anti-aliasing, if the edges show it."""
        if best not in self._sampled:
            self._sampled[best] = best
            scene, (_, wrong, drawn) = self.scenes[best], self.predictions[best]
            settled = is_soft(scene) or any(each.id == ANTI_ALIASING for each in best)
            if not (settled or self.is_enough(best)) and (
                found := pixel_filter(self.picture, scene, drawn, wrong)
            ):
                smooth = self._with_filter(best, found)
                if found.is_clear or self.is_enough(smooth):
                    self._sampled[best] = smooth
        return self._sampled[best]

    def _with_filter(self, best: Explanation, found: PixelFilter) -> Explanation:
        radius, shift, _ = found
        best = including(best, anti_aliasing(radius))
        corners = [each for each in self.choices if each.values == ("corner",)]
        if corners and shift == (-0.5, -0.5):
            return including(best, corners[0])
        return including(best, pixel_shift(*shift)) if any(shift) else best

    def _supported(self, sample: Sample, guesses: list[Explanation]) -> Explanation:
        def sifted(explanation: Explanation) -> Explanation:
            promising = self._with_their_sampling(sample.promising_part(explanation))
            return self.weighings.supported_part(promising)

        found = min(map(sifted, guesses), key=sample.strict_cost)
        if sample.is_solved_by(found) or self.is_enough(found):
            return found
        found, unfitted = min(found, sifted(fit(sample, found)), key=sample.cost), found
        if guesses[0] == unfitted or sample.is_solved_by(found):
            return found
        # A true mistake may find support only once a gain is fitted beside it.
        return min(found, sifted(fit_gains(sample, guesses[0])), key=sample.cost)

    def _likeliest(self, sample: Sample, best: Explanation, variants: list[Variant]) -> Explanation:
        """Of the mistakes that draw the same picture, the one that assumes least is taken."""
        for found in [each for each in best if each.role == "mistake" and not each.by_chance]:
            others, colors = without(best, found.id), sample.colors(certain_part(best))
            rivals = [
                (each, including(certain_part(others), each))
                for each in variants
                if each.role == "mistake"
                and not each.by_chance
                and all(each.id != other.id for other in others)
            ]
            sample.try_all(rival for _, rival in rivals)
            same = [found] + [
                each for each, rival in rivals if distance(sample.colors(rival), colors).max() <= 1
            ]
            same.sort(
                key=lambda each: (each.far_fetched, not MISTAKES[each.id].symptom, each.penalty)
            )
            enough = max(self.misses(best), self.allowance)
            named = next(each for each in same if self.misses(including(others, each)) <= enough)
            best = including(others, named)
            self._twins[named] = [each for each in same if each.id != named.id]
        return best
