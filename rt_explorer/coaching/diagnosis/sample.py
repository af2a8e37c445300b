"""About a thousand pixels, on which an explanation is tried in about a millisecond."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from rt_explorer.coaching.diagnosis.acne import LIKELY_OUTCOMES, nearest_outcome
from rt_explorer.coaching.diagnosis.choices import ANTI_ALIASING
from rt_explorer.coaching.diagnosis.explanation import Explanation, Scenes, certain_part, without
from rt_explorer.coaching.diagnosis.picture import Picture
from rt_explorer.coaching.diagnosis.tracing import bytes_at
from rt_explorer.coaching.pixels import Bytes, Mask, Places, distance, some_of
from rt_explorer.rendering.threads import thread_count
from rt_explorer.scene.errors import SceneError

# Half are drawn from the wrong pixels, so that a small fault counts; the other half from all of
# them, so that an explanation which spoils right pixels pays for it.
SAMPLE_PIXELS = 1024
# With a smaller share of its pixels wrong than this, the next round's sample tells more.
SOLVED = 0.01
# Acne can darken a whole face, and so stand in for any lost light. Away from specks, that costs.
SMOOTH_ACNE = 0.03
# Python runs on one thread at a time. It is most of each try with fewer shapes than this, and about
# a third with more.
WORTH_THREADS, MOST_THREADS = 500, 3


class Sample:
    def __init__(
        self,
        picture: Picture,
        scenes: Scenes,
        wrong: Mask,
        speckled: Mask,
        earlier: Sequence["Sample"],
        threads: int | None,
    ) -> None:
        is_large = scenes[()].objects.shape_count >= WORTH_THREADS
        self.threads = min(thread_count(threads), MOST_THREADS) if is_large else 1
        self.focus: Places = some_of(wrong, SAMPLE_PIXELS // 2)
        # What earlier samples found has to go on paying its way.
        parts = [self.focus, some_of(picture.judged, SAMPLE_PIXELS // 2)]
        parts += [each.focus[:, ::4] for each in earlier]
        self.y, self.x = np.unique(np.hstack(parts), axis=1)
        self.theirs, self.tolerance = picture.rgb[self.y, self.x], picture.tolerance[self.y, self.x]
        self.picture, self.scenes, self.speckled = picture, scenes, speckled[self.y, self.x]
        self._colors: dict[Explanation, Bytes] = {}
        self._costs: dict[Explanation, float] = {}

    def colors(self, explanation: Explanation) -> Bytes:
        if explanation not in self._colors:
            try:
                self._colors[explanation] = self._traced(explanation)
            except SceneError:  # It takes the scene past a limit, so it predicts nothing.
                self._colors[explanation] = self.theirs ^ np.uint8(128)
        return self._colors[explanation]

    def try_all(self, explanations: Iterable[Explanation]) -> None:
        """Traces them side by side, so that `colors` finds them done."""
        waiting = [each for each in dict.fromkeys(explanations) if each not in self._colors]
        if len(waiting) > 1 and self.threads > 1:
            with ThreadPoolExecutor(self.threads, "rt-explorer diagnosis") as pool:
                list(pool.map(self.colors, waiting))

    def _traced(self, explanation: Explanation) -> Bytes:
        scene, certain = self.scenes[explanation], certain_part(explanation)
        if certain == explanation:
            return bytes_at(scene, self.x, self.y)
        clean = self.colors(certain)
        colors = nearest_outcome(self.picture, scene, self.x, self.y, clean, LIKELY_OUTCOMES)
        missed = self.picture.differs_at(self.x, self.y, colors)
        colors[missed] = clean[missed]
        return colors

    @property
    def tries(self) -> int:
        return sum(1 + (certain_part(each) != each) for each in self._colors)

    def wrong(self, explanation: Explanation) -> Mask:
        return distance(self.colors(explanation), self.theirs) > self.tolerance

    def is_solved_by(self, explanation: Explanation) -> bool:
        return bool(self.wrong(explanation).mean() < SOLVED)

    def promising_part(self, explanation: Explanation) -> Explanation:
        """Drops what fails even here, to save drawing whole pictures for it."""
        for variant in explanation:
            others = without(explanation, variant.id)
            new, old = self.wrong(explanation), self.wrong(others)
            if variant.id != ANTI_ALIASING and (old & ~new).sum() <= 3 * (new & ~old).sum():
                return self.promising_part(others)
        return explanation

    def refutes(self, before: Explanation, after: Explanation) -> bool:
        """Whether most of the pixels that this step changes were right already."""
        changed = distance(self.colors(before), self.colors(after)) > self.tolerance
        return bool(
            2 * (changed & self.wrong(after) & ~self.wrong(before)).sum() > changed.sum() + 8
        )

    def cost(self, explanation: Explanation) -> float:
        """From 0 to about 1. An exact value counts most, but a near miss shows the way."""
        if explanation not in self._costs:
            gap = distance(self.colors(explanation), self.theirs)
            misses = 0.4 * (gap > self.tolerance) + 0.6 * np.log1p(gap**2.0 / 4) / np.log(128**2)
            by_chance = distance(self.colors(explanation), self.colors(certain_part(explanation)))
            misses += SMOOTH_ACNE * ((by_chance > 0) & ~self.speckled)
            self._costs[explanation] = float(misses.mean()) + sum(v.penalty for v in explanation)
        return self._costs[explanation]

    def strict_cost(self, explanation: Explanation) -> float:
        """Near misses do not count, for a wrong guess can make very many of them."""
        inexact = distance(self.colors(explanation), self.theirs) > self.tolerance // 2
        return float(inexact.mean()) + 3 * sum(variant.penalty for variant in explanation)

    def likeness(self, explanation: Explanation) -> float:
        """Correlation: high where things are in the right places, whatever their brightness."""
        ours, theirs = (np.sqrt(rgb.sum(axis=1)) for rgb in (self.colors(explanation), self.theirs))
        ours, theirs = ours - ours.mean(), theirs - theirs.mean()
        return float(ours @ theirs / (np.linalg.norm(ours) * np.linalg.norm(theirs) + 1e-9))
