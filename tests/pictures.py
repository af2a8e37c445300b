"""Comparing pictures."""

import numpy as np


def pixels_apart(first, second):
    """How many differ by more than one level in some channel."""
    return int((np.abs(np.asarray(first, int) - np.asarray(second)).max(axis=2) > 1).sum())
