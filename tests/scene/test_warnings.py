"""Warnings can be kept back without touching those of other threads."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import rt_explorer as rt
from rt_explorer.scene.errors import collecting_warnings, warn


def test_collecting_warnings_leaves_those_of_another_thread_alone():
    with (
        pytest.warns(rt.SceneWarning) as shown,
        ThreadPoolExecutor(1) as other,
    ):
        other.submit(int).result()  # A thread that starts later may inherit this one's context.
        with collecting_warnings() as collected:
            warn("ours")
            other.submit(warn, "theirs").result()
        warn("afterwards")
    assert collected == ["ours"]
    assert [str(each.message) for each in shown] == ["theirs", "afterwards"]
