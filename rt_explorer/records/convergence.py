"""How a pixel's color settles as its samples add up."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from rt_explorer.records.bundles import canvas_of
from rt_explorer.records.rays import TreeRecord
from rt_explorer.rendering.render import prepared
from rt_explorer.rendering.threads import new_job, new_workspace, run_here
from rt_explorer.scene.fields import Array
from rt_explorer.tracer.support.tables import fill

# Fewer would not show how the error falls.
FEWEST_SAMPLES = 512

# A figure is drawn again at each size and selection, and a large tree's samples take seconds.
_traced: WeakKeyDictionary[TreeRecord, Array] = WeakKeyDictionary()


class Convergence(NamedTuple):
    colors: Array
    """(samples, 3): the color of each sample alone."""

    @property
    def counts(self) -> Array:
        return np.arange(1.0, len(self.colors) + 1)

    @property
    def means(self) -> Array:
        """(samples, 3): the mean of the first 1, 2, 3, … samples."""
        return np.asarray(self.colors.cumsum(axis=0) / self.counts[:, None])

    @property
    def standard_errors(self) -> Array:
        """σ / √N: how far such a mean usually is from the truth, if samples are independent."""
        return np.asarray(self.colors.std(axis=0, ddof=1) / np.sqrt(self.counts[:, None]))


def convergence_of(tree: TreeRecord) -> Convergence:
    if tree not in _traced:
        _traced[tree] = _sample_colors(tree)
    return Convergence(_traced[tree].copy())


def _sample_colors(tree: TreeRecord) -> Array:
    """A pixel's own samples, and more of them if it has few. A given ray is traced as often."""
    count = max(tree.scene.sampling.samples, FEWEST_SAMPLES)
    packed = prepared(tree.scene.set("sampling.samples", count))
    canvas = canvas_of(packed, tree)
    work, colors = new_workspace(packed, canvas, new_job(canvas, range(1))), np.empty((count, 3))
    for sample in range(count):
        fill(work.job, next_tile=0, first_sample=sample, end_sample=sample + 1)
        run_here(packed, canvas, work)
        colors[sample] = canvas.linear[0, 0]
    return colors
