"""The diagnosis of a picture whose every pixel is random: of paths, or of rough surfaces.

No pixel can be predicted, so a mistake is named only if it puts the mean of every block right.
"""

from collections.abc import Iterator
from functools import cache, reduce
from itertools import product

import numpy as np

from rt_explorer.coaching.catalogue import MISTAKES
from rt_explorer.coaching.diagnosis.block_means import BlockMeans, Reference, Verdict
from rt_explorer.coaching.diagnosis.choices import note_on, open_choices, stated
from rt_explorer.coaching.diagnosis.evidence import Evidence
from rt_explorer.coaching.diagnosis.findings import Finding, Suspects
from rt_explorer.coaching.diagnosis.picture import Picture
from rt_explorer.coaching.diagnosis.result import Criteria, Diagnosis
from rt_explorer.coaching.edits import with_max_depth
from rt_explorer.coaching.pictures.student_picture import StudentPicture
from rt_explorer.coaching.pixels import Bytes, Mask
from rt_explorer.coaching.variants import Variant, possible_variants
from rt_explorer.coaching.variants.paths import summed
from rt_explorer.rendering.render import render
from rt_explorer.scene.scene import Scene

Explanation = tuple[Variant, ...]

# Mistakes in writing the picture need no new rays. Each is tried with each one in tracing.
IN_WRITING = "missing-gamma", "extra-gamma"
IN_TRACING = "hemisphere-sampling", "flipped-vertically", "flipped-horizontally", "swapped-red-blue"
FEW_BOUNCES, SUMMED_SAMPLES = (1, 2, 3, 4), (10, 100)
ACNE = Variant("shadow-acne", lambda scene: scene, "rays hit the surface that they start from")
# Our picture beside the student's is only for looking at.
SHOWN_PATHS = 3_000_000
BY_BLOCKS = (
    "This scene uses random samples, so the average of each {0} × {0} block of pixels was "
    "compared, allowing for noise. With more samples, smaller errors can be found."
)


def is_noisy(scene: Scene) -> bool:
    return scene.integrator == "path" or any(each.roughness for each in scene.materials.values())


def _edited(scene: Scene, variants: Explanation) -> Scene:
    return reduce(lambda scene, each: each.edit(scene), variants, scene)


class _Search:
    def __init__(self, scene: Scene, blocks: BlockMeans, max_pixels: int) -> None:
        self.scene, self.blocks, self.max_pixels = scene, blocks, max_pixels
        self.reference = cache(self._reference)
        known = possible_variants(scene)
        choices = open_choices(scene)
        gammas = [each for each in choices if each.edit(scene).conventions.gamma != 1]
        self.writing = gammas + [each for each in known if each.id in IN_WRITING]
        self.tracing = [each for each in choices if each not in gammas]
        self.tracing += [each for each in known if each.id in IN_TRACING]
        self.tracing += [
            Variant("depth-too-shallow", with_max_depth(depth), f"it stops after {depth}")
            for depth in FEW_BOUNCES
            if depth < scene.max_depth
        ]

    def _reference(self, tracing: Explanation) -> Reference:
        return self.blocks.reference(_edited(self.scene, tracing))

    def verdict(self, explanation: Explanation) -> Verdict:
        tracing = tuple(each for each in explanation if each in self.tracing)
        return self.blocks.judge(_edited(self.scene, explanation), self.reference(tracing))

    def wrong(self, explanation: Explanation) -> Mask:
        return self.blocks.pixels(self.verdict(explanation).wrong)

    def fits(self, verdict: Verdict) -> bool:
        return bool(verdict.wrong.sum() * self.blocks.side**2 <= self.max_pixels)

    def _candidates(self) -> Iterator[list[Explanation]]:
        """In rounds, the simplest first."""
        yield [()]
        yield [(each,) for each in self.writing if each.role == "choice"]
        yield [(each,) for each in self.tracing if each.role == "choice"]
        yield [(each,) for each in self.writing + self.tracing if each.role == "mistake"]
        if (self.blocks.picture.rgb.max(axis=2) == 255).mean() > 0.5:
            yield [(summed(count),) for count in SUMMED_SAMPLES]
        yield list(product(self.writing, self.tracing))

    def explain(self) -> Explanation:
        for candidates in self._candidates():
            verdicts = {each: self.verdict(each) for each in candidates}
            if fitting := [each for each in candidates if self.fits(verdicts[each])]:
                return min(fitting, key=lambda each: verdicts[each].misfit)
        return (ACNE,) if self._has_acne() else ()

    def _has_acne(self) -> bool:
        """Rounding decides which rays are lost, so that cannot be drawn. But it leaves the sky
        alone and darkens most surfaces unevenly, which no wrong factor in a formula does."""
        scene, verdict = self.scene, self.verdict(())
        bare = self.blocks.reference(scene.replace(objects=()))
        is_sky = np.isclose(bare.mean, self.reference(()).mean, rtol=1e-3).all(axis=2)
        is_dark = verdict.wrong & (verdict.gap.max(axis=2) < 1)
        if not is_sky.any() or verdict.wrong[is_sky].any():
            return False
        # Glass with acne scatters, and so is too bright in places.
        least_dark = max(0.4 * (~is_sky).sum(), 0.75 * verdict.wrong.sum())
        if is_dark.sum() < least_dark or not self._lights_surfaces(is_dark):
            return False
        dimmed = (self.blocks.reference(_dimmed(scene, k)) for k in np.arange(0.3, 0.95, 0.05))
        return all(
            self.blocks.judge(scene, each).wrong.sum() > is_dark.sum() / 4 for each in dimmed
        )

    def _lights_surfaces(self, blocks: Mask) -> bool:
        return bool(self.blocks.picture.rgb[self.blocks.pixels(blocks)].any(axis=1).mean() > 0.5)


def _dimmed(scene: Scene, factor: float) -> Scene:
    changes = {
        f"materials.{name}.diffuse": np.multiply(each.diffuse, factor)
        for name, each in scene.materials.items()
        if isinstance(each.diffuse, tuple)
    }
    return scene.update(changes)


def _finding(search: _Search, best: Explanation, variant: Variant, unexplained: Mask) -> Finding:
    before = search.wrong(tuple(each for each in best if each != variant))
    changed, gained = int(before.sum()), int((before & ~unexplained).sum())
    evidence = Evidence(changed, gained, gained, int((unexplained & ~before).sum()))
    return Finding(variant.id, MISTAKES[variant.id].stage, variant.how, (), evidence, (), None)


def _remainder(verdict: Verdict) -> str:
    gaps = verdict.gap[verdict.wrong].sum(axis=1)
    sides = {(True, False): "too bright", (False, True): "too dark"}
    side = sides.get((bool((gaps > 0).any()), bool((gaps < 0).any())), "too bright or too dark")
    return f"No known mistake fits. {verdict.wrong.mean():.0%} of the blocks are {side}."


def diagnose_noisy(
    scene: Scene,
    read: StudentPicture,
    picture: Picture,
    notes: list[str],
    criteria: Criteria,
    threads: int | None,
) -> Diagnosis:
    blocks = BlockMeans(picture, threads)
    search = _Search(scene, blocks, criteria.max_pixels)
    best = search.explain()
    chosen = tuple(each for each in best if each.role == "choice")
    differing = search.wrong(chosen)
    unexplained = differing & search.wrong(best) & (ACNE not in best)
    notes = [*notes, BY_BLOCKS.format(blocks.side), *filter(None, [note_on(chosen)])]
    if unexplained.sum() > criteria.max_pixels:
        notes.append(_remainder(search.verdict(best)))

    @cache
    def drawn(explanation: Explanation) -> Bytes:
        samples = min(max(SHOWN_PATHS // differing.size, 2), 256)
        return render(_edited(scene, explanation), samples=samples, threads=threads).rgb

    return Diagnosis(
        scene=_edited(scene, chosen),
        mistaken_scene=_edited(scene, best),
        picture=picture.rgb,
        right_picture=drawn(chosen),
        mistaken_picture=drawn(best),
        differing=differing,
        unexplained=unexplained,
        findings=tuple(
            _finding(search, best, each, unexplained) for each in best if each not in chosen
        ),
        suspects=Suspects((), None),
        choices={each.id: each.values[0] for each in stated(chosen)},
        rest=None,
        pixel=None,
        notes=tuple(notes),
        writer_faults=read.faults,
        **criteria._asdict(),
    )
