"""Whether a finding deserves to be named. A confident wrong answer costs a student an evening."""

from dataclasses import dataclass

import numpy as np

from rt_explorer.coaching.diagnosis.acne import spotted
from rt_explorer.coaching.diagnosis.choices import ANTI_ALIASING
from rt_explorer.coaching.diagnosis.explanation import Explanation, choices_in, without
from rt_explorer.coaching.diagnosis.picture import color_count, distance
from rt_explorer.coaching.diagnosis.prediction import Predictions
from rt_explorer.coaching.diagnosis.probe import Probe
from rt_explorer.coaching.variants import Variant

FEWEST_PIXELS, FEWEST_SPECKS = 4, 12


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
    convincing: bool


def weigh(
    predictions: Predictions, explanation: Explanation, variant: Variant, allowance: float
) -> Evidence:
    picture = predictions.picture
    new, old = predictions[explanation], predictions[without(explanation, variant.id)]
    gained_at, lost_at = old.wrong & ~new.wrong, new.wrong & ~old.wrong
    changed_at = picture.judged & (distance(new.rgb, old.rgb) > picture.tolerance)
    changed_at |= gained_at | lost_at
    changed, confirmed, gained, lost = (
        int(np.count_nonzero(mask))
        for mask in (changed_at, changed_at & ~new.wrong, gained_at, lost_at)
    )
    precision = confirmed / max(changed, 1)
    complete = new.misses <= max(allowance, 0.1 * predictions[choices_in(explanation)].misses)

    hers = picture.rgb[gained_at]
    # Black, white and the background come of many faults, so predicting them proves little.
    background = predictions.scenes[()].background
    blank = [(0, 0, 0), (255, 255, 255)]
    if isinstance(background, tuple):
        blank.append(tuple(np.clip(np.multiply(background, 255), 0, 255).astype(int)))
    telling = hers[np.all([distance(hers, np.array(each)) > 2 for each in blank], axis=0)]

    if variant.id == ANTI_ALIASING:
        convincing = True  # Her edges were measured before it was proposed.
    elif gained < max(FEWEST_PIXELS, allowance / 4) or lost > gained / 4:
        convincing = False
    elif gained < min(new.misses / 10, 20 * allowance):
        convincing = False  # Beside a large unknown fault, a small match may be a part of it.
    elif variant.by_chance:
        among = int(np.count_nonzero(gained_at & spotted(picture.rgb, old.wrong)))
        convincing = precision >= 0.25 and among >= max(FEWEST_SPECKS, allowance / 2, gained / 200)
    elif len(telling) < 0.1 * gained:
        convincing = complete and precision >= 0.9
    elif precision >= (0.6 if complete else 0.8):
        convincing = True
    else:
        # Another fault may hide most of it. Chance meets her values as often within one level as
        # within the next few, while the true cause meets them exactly, in many colors.
        gaps = distance(new.rgb[changed_at], picture.rgb[changed_at])
        same, by_one, *near = np.bincount(gaps, minlength=5)[:5].tolist()
        convincing = (
            precision >= 0.2
            and lost <= gained / 20
            and (same + by_one >= 4 * sum(near) or same >= by_one + sum(near))
            and color_count(telling) >= 32
            # Fitted numbers can make a wrong formula imitate the right one in places.
            and all(each.role != "fit" for each in explanation)
        )
    return Evidence(changed, confirmed, gained, lost, bool(convincing))


def promising_part(probe: Probe, explanation: Explanation) -> Explanation:
    """Drops what fails even on the probe, to save drawing whole pictures for it."""
    for variant in explanation:
        others = without(explanation, variant.id)
        new, old = probe.wrong(explanation), probe.wrong(others)
        if variant.id != ANTI_ALIASING and (old & ~new).sum() <= 3 * (new & ~old).sum():
            return promising_part(probe, others)
    return explanation


def convincing_part(
    predictions: Predictions, explanation: Explanation, allowance: float
) -> Explanation:
    """Drops the weakest finding, until all that remain stand on their own evidence."""
    while True:
        weighed = {each: weigh(predictions, explanation, each, allowance) for each in explanation}
        weak = [each for each in explanation if not weighed[each].convincing]
        if not weak:
            return explanation
        weakest = min(weak, key=lambda each: weighed[each].gained - weighed[each].lost)
        explanation = without(explanation, weakest.id)
