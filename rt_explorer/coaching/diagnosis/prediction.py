"""The whole picture that an explanation predicts."""

from typing import NamedTuple

import numpy as np

from rt_explorer.coaching.diagnosis.acne import ALL_OUTCOMES, nearest_outcome
from rt_explorer.coaching.diagnosis.choices import ANTI_ALIASING
from rt_explorer.coaching.diagnosis.explanation import Explanation, Scenes, certain_part
from rt_explorer.coaching.diagnosis.picture import Picture
from rt_explorer.coaching.diagnosis.sampling import is_soft, nearest_sampling
from rt_explorer.coaching.pixels import Bytes, Mask
from rt_explorer.rendering.render import render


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
    def __init__(self, picture: Picture, scenes: Scenes, threads: int | None) -> None:
        super().__init__()
        self.picture, self.scenes, self.threads = picture, scenes, threads

    def __missing__(self, explanation: Explanation) -> Prediction:
        picture, scene = self.picture, self.scenes[explanation]
        if (certain := certain_part(explanation)) != explanation:
            rgb, wrong, drawn = self[certain]
            rgb, (y, x) = rgb.copy(), np.nonzero(wrong)
            rgb[y, x] = nearest_outcome(picture, scene, x, y, rgb[y, x], ALL_OUTCOMES)
        else:
            rgb = drawn = render(scene, threads=self.threads).rgb
            radius = next((each.values[0] for each in certain if each.id == ANTI_ALIASING), 0)
            if radius := radius or 0.5 * is_soft(scene):
                rgb = nearest_sampling(picture, scene, rgb, radius)
        self[explanation] = prediction = Prediction(rgb, picture.differs(rgb), drawn)
        return prediction
