"""The whole picture that an explanation predicts."""

from typing import NamedTuple

import numpy as np

from rt_explorer.coaching.diagnosis.acne import nearest_outcome
from rt_explorer.coaching.diagnosis.explanation import Explanation, Scenes, chance_offsets
from rt_explorer.coaching.diagnosis.picture import Bytes, Mask, Picture
from rt_explorer.coaching.diagnosis.sampling import is_soft, nearest_sampling
from rt_explorer.rendering.render import render

ANTI_ALIASING = "anti-aliasing"


class Prediction(NamedTuple):
    rgb: Bytes
    """Where chance has a say, the outcome nearest to her picture."""
    wrong: Mask
    drawn: Bytes
    """As it was rendered."""

    @property
    def misses(self) -> int:
        return int(np.count_nonzero(self.wrong))


class Predictions(dict[Explanation, Prediction]):
    def __init__(self, picture: Picture, scenes: Scenes) -> None:
        super().__init__()
        self.picture, self.scenes = picture, scenes

    def __missing__(self, explanation: Explanation) -> Prediction:
        picture, scene = self.picture, self.scenes[explanation]
        offsets = chance_offsets(explanation)
        certain = tuple(each for each in explanation if not each.by_chance)
        if offsets:
            rgb, wrong, drawn = self[certain]
            rgb, (y, x) = rgb.copy(), np.nonzero(wrong)
            separate = 2 if len(offsets) == 1 else 1
            rgb[y, x] = nearest_outcome(scene, offsets, x, y, picture.rgb[y, x], separate)
        else:
            rgb = drawn = render(scene).rgb
            radius = next((each.values[0] for each in certain if each.id == ANTI_ALIASING), 0)
            if radius or is_soft(scene):
                rgb = nearest_sampling(picture, scene, rgb, radius)
        self[explanation] = prediction = Prediction(rgb, picture.differs(rgb), drawn)
        return prediction
