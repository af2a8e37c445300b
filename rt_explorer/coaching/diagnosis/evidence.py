"""Whether a finding deserves to be named. A confident wrong answer costs a student an evening."""

from dataclasses import dataclass

import numpy as np

from rt_explorer.coaching.diagnosis.acne import spotted
from rt_explorer.coaching.diagnosis.choices import ANTI_ALIASING
from rt_explorer.coaching.diagnosis.explanation import Explanation, choices_in, without
from rt_explorer.coaching.diagnosis.prediction import Predictions
from rt_explorer.coaching.diagnosis.probe import Probe
from rt_explorer.coaching.pixels import Bytes, around, color_count, distance
from rt_explorer.coaching.variants import Variant

FEWEST_PIXELS, FEWEST_SPECKS = 4, 12
# A true mistake ends where it should: the pixels just outside it are right about as often as
# those inside. One that imitates a part of some other fault is wrong there by this share more.
RAGGED = 0.3


@dataclass(frozen=True)
class Evidence:
    """What one finding adds to the others, in pixels."""

    changed: int
    """Those whose predicted value it changes."""
    confirmed: int
    """Of those, the ones where her picture has the new value."""
    gained: int
    """Wrong pixels that it accounts for."""
    lost: int
    """Right pixels that it would make wrong."""

    @property
    def precision(self) -> float:
        return self.confirmed / max(self.changed, 1)


class Weighing:
    """The whole picture, with one finding of an explanation and without it."""

    def __init__(
        self, predictions: Predictions, explanation: Explanation, variant: Variant
    ) -> None:
        self.predictions, self.explanation, self.variant = predictions, explanation, variant
        self.picture = picture = predictions.picture
        self.new = new = predictions[explanation]
        self.old = old = predictions[without(explanation, variant.id)]
        self.gained, lost = old.wrong & ~new.wrong, new.wrong & ~old.wrong
        moved = picture.judged & (distance(new.rgb, old.rgb) > picture.tolerance)
        self.changed = moved | self.gained | lost
        masks = self.changed, self.changed & ~new.wrong, self.gained, lost
        self.evidence = Evidence(*(int(np.count_nonzero(mask)) for mask in masks))

    def convinces(self, allowance: int) -> bool:
        found, left = self.evidence, self.new.misses
        if self.variant.id == ANTI_ALIASING:
            return True  # Her edges were measured before it was proposed.
        # The more mistakes there are to combine, the more pixels chance can get right.
        mistakes = max(sum(each.role == "mistake" for each in self.explanation), 1)
        if found.gained < max(FEWEST_PIXELS * mistakes**2, allowance / 4, 4 * found.lost):
            return False
        if found.gained < min(left / 10, 20 * allowance):
            return False  # Beside a large unknown fault, a small match may be a part of it.
        if self.variant.by_chance:
            return found.precision >= 0.25 and self._is_among_specks(allowance)

        complete = left <= max(
            allowance, self.predictions[choices_in(self.explanation)].misses / 10
        )
        telling = self._telling_colors()
        if self.variant.only_hides or len(telling) < found.gained / 10:
            return complete and found.precision >= 0.9
        if found.precision >= (0.6 if complete else 0.8):
            return complete or not self._is_ragged()
        return self._shows_through(telling)

    def _is_among_specks(self, allowance: int) -> bool:
        among = np.count_nonzero(self.gained & spotted(self.picture.rgb, self.old.wrong))
        return bool(among >= max(FEWEST_SPECKS, allowance / 2, self.evidence.gained / 200))

    def _telling_colors(self) -> Bytes:
        """Black, white and the background come of many faults, so predicting them proves little."""
        hers, background = self.picture.rgb[self.gained], self.predictions.scenes[()].background
        blank = [(0, 0, 0), (255, 255, 255)]
        if isinstance(background, tuple):
            blank.append(tuple(np.clip(np.multiply(background, 255), 0, 255).astype(int)))
        return np.asarray(hers[np.all([distance(hers, np.array(b)) > 2 for b in blank], axis=0)])

    def _is_ragged(self) -> bool:
        rim = around(self.gained, np.maximum) & self.picture.judged & ~self.changed
        if self.variant.role != "mistake" or not rim.any():
            return False
        return bool(self.new.wrong[rim].mean() > 1 - self.evidence.precision + RAGGED)

    def _shows_through(self, telling: Bytes) -> bool:
        """Another fault may hide most of it. Chance meets her values as often within one level as
        within the next few, while the true cause meets them exactly, in many colors."""
        gaps = distance(self.new.rgb[self.changed], self.picture.rgb[self.changed])
        same, by_one, *near = np.bincount(gaps, minlength=5)[:5].tolist()
        return (
            self.evidence.precision >= 0.2
            and self.evidence.lost <= self.evidence.gained / 20
            and (same + by_one >= 4 * sum(near) or same >= by_one + sum(near))
            and color_count(telling) >= 32
            # Fitted numbers can make a wrong formula imitate the right one in places.
            and all(each.role != "fit" for each in self.explanation)
        )


def promising_part(probe: Probe, explanation: Explanation) -> Explanation:
    """Drops what fails even on the probe, to save drawing whole pictures for it."""
    for variant in explanation:
        others = without(explanation, variant.id)
        new, old = probe.wrong(explanation), probe.wrong(others)
        if variant.id != ANTI_ALIASING and (old & ~new).sum() <= 3 * (new & ~old).sum():
            return promising_part(probe, others)
    return explanation


def convincing_part(
    predictions: Predictions, explanation: Explanation, allowance: int
) -> Explanation:
    """Drops the weakest finding, until all that remain stand on their own evidence."""
    while True:
        weighings = (Weighing(predictions, explanation, each) for each in explanation)
        weak = {
            each.variant.id: each.evidence for each in weighings if not each.convinces(allowance)
        }
        if not weak:
            return explanation
        weakest = min(weak, key=lambda name: weak[name].gained - weak[name].lost)
        explanation = without(explanation, weakest)
