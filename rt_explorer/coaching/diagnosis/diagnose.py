"""From a scene and a picture to a diagnosis."""

from numbers import Integral

import numpy as np

from rt_explorer.coaching.diagnosis.acne import specks
from rt_explorer.coaching.diagnosis.choices import open_choices
from rt_explorer.coaching.diagnosis.evidence import convincing_part, weigh
from rt_explorer.coaching.diagnosis.explanation import (
    Explanation,
    Scenes,
    choices_in,
    including,
    without,
)
from rt_explorer.coaching.diagnosis.fitting import fit
from rt_explorer.coaching.diagnosis.half_built import scene_so_far
from rt_explorer.coaching.diagnosis.knobs import gains
from rt_explorer.coaching.diagnosis.locating import locate, simplest_pixel
from rt_explorer.coaching.diagnosis.picture import (
    Picture,
    PictureLike,
    compression_loss,
    distance,
    read,
    read_mask,
)
from rt_explorer.coaching.diagnosis.prediction import ANTI_ALIASING, Predictions
from rt_explorer.coaching.diagnosis.probe import Probe
from rt_explorer.coaching.diagnosis.result import Diagnosis, Finding
from rt_explorer.coaching.diagnosis.sampling import pixel_filter
from rt_explorer.coaching.diagnosis.search import SOLVED, search
from rt_explorer.coaching.mistakes import MISTAKES
from rt_explorer.coaching.stages import stage_named
from rt_explorer.coaching.variants import Variant, pixel_shift, possible_variants
from rt_explorer.formats.loading import SceneLike, as_scene
from rt_explorer.rendering.render import render
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.tuning import Tuning

# Rounding at edges leaves good tracers up to about half of this apart.
PIXELS_ALLOWED, AT_SIZE = 100, 640 * 480
ROUNDS = 4


def diagnose(
    scene: SceneLike,
    picture: PictureLike,
    *,
    upto: str | None = None,
    max_pixels: int | None = None,
    levels: int = 2,
    mask: PictureLike | None = None,
) -> Diagnosis:
    """Says whether a picture of the scene is right, and if not, what its tracer does wrong.

    picture: a PNG, PPM, BMP or JPEG file, its bytes, or an array; of any size.
    upto: the last stage that the tracer has, from "silhouettes" to "glass".
    max_pixels: how many pixels may differ. Left out, 100 for each 640 × 480.
    levels: how far from ours a channel may be, out of 255.
    mask: a picture of the same size, black where pixels are not to be judged.
    """
    for name, number in ("max_pixels", max_pixels), ("levels", levels):
        if number is not None and not (isinstance(number, Integral) and number >= 0):
            raise SceneError(f"should be a whole number from 0 up, not {number!r}", name)
    stage = None if upto is None else stage_named(upto)
    given = as_scene(scene)
    rgb, jpeg = read(picture)
    height, width, _ = rgb.shape
    hers = Picture(rgb, read_mask(mask, rgb), np.full((height, width), min(levels, 255), np.int16))
    right = given.update({"width": width, "height": height, "sampling.samples": 1})
    right = right.replace(tuning=Tuning())
    choices = open_choices(right)
    if stage:
        right = scene_so_far(right, stage, hers)

    notes = []
    if abs(width * given.height / given.width - height) > 1:
        size = f"{given.width} × {given.height}"
        notes.append(f"It is {width} × {height}, and was judged so; the scene asks for {size}.")
    if jpeg:
        # Her picture compresses without loss a second time, unless its blocks are moved.
        moved = np.roll(compression_loss(np.roll(rgb, (3, 3), (0, 1)), jpeg), (-3, -3), (0, 1))
        hers.tolerance[:] += np.maximum(compression_loss(render(right).rgb, jpeg), moved)
        notes.append("JPEG blurs edges, so more is allowed there. A PNG would be judged exactly.")

    allowance = width * height * PIXELS_ALLOWED // AT_SIZE if max_pixels is None else max_pixels
    inquiry = _Inquiry(Predictions(hers, Scenes(right)), choices, int(allowance))
    if blank := bool((rgb == rgb[0, 0]).all()):
        notes.append(f"Every pixel is {tuple(rgb[0, 0].tolist())}.")
    return inquiry.report(() if blank else inquiry.explain(), int(levels), stage, notes, blank)


class _Inquiry:
    def __init__(self, predictions: Predictions, choices: list[Variant], allowance: int) -> None:
        self.predictions, self.allowance = predictions, allowance
        self.picture, self.scenes = predictions.picture, predictions.scenes
        self.variants = choices + possible_variants(self.scenes[()])

    def explain(self) -> Explanation:
        best: Explanation = ()
        for _ in range(ROUNDS):
            best = self._with_her_sampling(best)
            if (misses := self.predictions[best].misses) <= self.allowance:
                break
            found = self._improved(best)
            if self.predictions[found].misses >= misses:
                break
            best = found
        choices = choices_in(best)
        return choices if self.predictions[choices].misses <= self.allowance else best

    def _with_her_sampling(self, best: Explanation) -> Explanation:
        _, wrong, drawn = prediction = self.predictions[best]
        if prediction.misses <= self.allowance or any(v.id == ANTI_ALIASING for v in best):
            return best
        if not (found := pixel_filter(self.picture, self.scenes[best], drawn, wrong)):
            return best
        radius, shift = found
        how = "edges are anti-aliased"
        best = including(
            best, Variant(ANTI_ALIASING, lambda same: same, how, "choice", 0, (radius,))
        )
        return including(best, pixel_shift(*shift)) if any(shift) else best

    def _improved(self, best: Explanation) -> Explanation:
        _, wrong, drawn = self.predictions[best]
        probe = Probe(self.picture, self.scenes, wrong)
        # Acne costs several renders a try, and is worth them only in a speckled picture.
        hers, ours = (specks(rgb, 1) & wrong for rgb in (self.picture.rgb, drawn))
        speckled = hers.sum() - ours.sum() > self.allowance / 4
        guess = search(probe, [v for v in self.variants if speckled or not v.by_chance], best)
        found = convincing_part(self.predictions, guess, self.allowance)
        if probe.wrong(found).mean() < SOLVED or self.predictions[found].misses <= self.allowance:
            return found
        # A true mistake may convince only once a gain or a shift is fitted beside it.
        fitted = min((fit(probe, each) for each in dict.fromkeys([found, guess])), key=probe.cost)
        fitted = convincing_part(self.predictions, fitted, self.allowance)
        return min(found, fitted, key=probe.cost)

    def _finding(self, best: Explanation, variant: Variant, probe: Probe) -> Finding:
        others = without(best, variant.id)
        twins = {
            each.id: None
            for each in self.variants
            if variant.role == each.role == "mistake"
            and not (each.by_chance or each.reshapes or variant.by_chance)
            and all(each.id != known.id for known in best)
            and distance(probe.colors(including(others, each)), probe.colors(best)).max() <= 1
        }
        stages = {each.id: each.stage for each in gains(self.scenes[()])}
        stages |= {each.id: each.stage for each in MISTAKES.values()}
        evidence = weigh(self.predictions, best, variant, self.allowance)
        stage = stages.get(variant.id, "camera")
        return Finding(variant.id, stage, variant.how, variant.values, evidence, tuple(twins))

    def report(
        self, best: Explanation, levels: int, upto: str | None, notes: list[str], blank: bool
    ) -> Diagnosis:
        choices = choices_in(best)
        right, mistaken = self.predictions[choices], self.predictions[best]
        unexplained = right.wrong & mistaken.wrong
        findings, rest, pixel = [], None, None
        if right.misses > self.allowance:
            probe = Probe(self.picture, self.scenes, right.wrong)
            findings = [self._finding(best, each, probe) for each in best if each not in choices]
            pixel = simplest_pixel(self.picture, self.scenes[choices], right.drawn, right.wrong)
        if unexplained.sum() > self.allowance and not blank:
            rest = locate(self.picture, self.scenes[best], mistaken.drawn, unexplained)
        if choices:
            notes.append(f"Taken as your choices: {'; '.join(each.how for each in choices)}.")
        return Diagnosis(
            scene=self.scenes[choices],
            mistaken_scene=self.scenes[best],
            picture=self.picture.rgb,
            right_picture=right.drawn,
            mistaken_picture=mistaken.rgb,
            differing=right.wrong,
            unexplained=unexplained,
            findings=tuple(sorted(findings, key=lambda each: -each.evidence.gained)),
            choices={each.id: each.values[0] for each in choices if each.id != ANTI_ALIASING},
            rest=rest,
            pixel=pixel,
            max_pixels=self.allowance,
            levels=levels,
            upto=upto,
            notes=tuple(notes),
        )
