"""Several mistakes can make an object vanish, but so does forgetting to put it in the scene."""

import numpy as np

from rt_explorer.coaching.diagnosis.evidence import convincing_part
from rt_explorer.coaching.diagnosis.explanation import Explanation, including, without
from rt_explorer.coaching.diagnosis.prediction import Predictions
from rt_explorer.coaching.diagnosis.tracing import objects_seen
from rt_explorer.coaching.mistakes import MISTAKES
from rt_explorer.coaching.variants import Variant
from rt_explorer.scene.groups import Group
from rt_explorer.scene.scene import Scene

OMISSION = "omission"


def with_omission(
    predictions: Predictions, best: Explanation, allowance: int
) -> tuple[Explanation, list[str]]:
    """Adds an omitted object if that explains the rest, or puts it in the place of a mistake
    that explains less. Where both explain as much, the mistake stays, with a note."""
    for name in [each.id for each in best if each.role == "mistake"]:
        others = without(best, name)
        if MISTAKES[name].stage == "geometry" and (omission := _omission(predictions, others)):
            rival = including(others, omission)
            if predictions[rival].misses < predictions[best].misses:
                return convincing_part(predictions, rival, allowance), []
            if predictions[rival].misses == predictions[best].misses:
                sign = f"The only sign of {name} is one missing object: {omission.how}."
                return best, [f"{sign} Check that your scene has it."]
    if predictions[best].misses > allowance and (omission := _omission(predictions, best)):
        # Another finding may only have stood in for the object's missing shadow.
        fuller = convincing_part(predictions, including(best, omission), allowance)
        if omission in fuller:
            return fuller, []
    return best, []


def _omission(predictions: Predictions, explanation: Explanation) -> Variant | None:
    """Of the object that has the largest share of wrong pixels, if that is most of them."""
    scene = predictions.scenes[explanation]
    seen = objects_seen(scene)
    shown = (seen >= 0) & predictions.picture.judged
    wrong = np.bincount(seen[shown], predictions[explanation].wrong[shown], minlength=1)
    shares = wrong / (np.bincount(seen[shown], minlength=1) + 1)
    if shares.max() <= 0.5:
        return None
    placed = scene.placed[int(shares.argmax())]

    def edit(whole: Scene) -> Scene:
        return whole.set(placed.path, Group())

    how = f"{placed.label} is not drawn"
    return Variant(OMISSION, edit, how, "fit", reshapes=True, only_hides=True)
