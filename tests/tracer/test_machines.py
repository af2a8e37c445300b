"""The tracer is the same on other processors, with bounds checked, and as plain Python."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from rt_explorer.tracer.lanes import WIDTH
from tests.tracer import path_portrait, portrait

ROOT = Path(__file__).parents[2]
KERNEL_TESTS = [
    f"tests/tracer/test_{name}.py" for name in ("geometry", "light", "functions", "degenerate")
]
# Each one compiles the whole tracer, so the checks share these few.
MACHINES = {
    "a generic processor, 8 lanes": {"NUMBA_CPU_NAME": "generic", "RT_EXPLORER_LANES": "8"},
    **{
        f"bounds checks, {lanes} lanes": {"NUMBA_BOUNDSCHECK": "1", "RT_EXPLORER_LANES": str(lanes)}
        for lanes in (16, 32)
        if lanes != WIDTH
    },
}


def python(settings, *arguments):
    environment = {**os.environ, **settings}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pass_the_kernel_tests(settings):
    assert " passed" in python(
        settings, "-m", "pytest", "-qx", "-n0", "-p", "no:cacheprovider", *KERNEL_TESTS
    )


@pytest.mark.parametrize("machine", MACHINES)
def test_the_kernels_are_right_and_give_the_same_bits_with(machine):
    pass_the_kernel_tests(MACHINES[machine])
    assert python(MACHINES[machine], "-m", portrait.__name__).strip() == portrait.digest()


def test_the_kernels_are_right_as_plain_python():
    pass_the_kernel_tests({"NUMBA_DISABLE_JIT": "1"})


def test_paths_give_the_same_bits_as_plain_python_on_four_lanes():
    settings = {"NUMBA_DISABLE_JIT": "1", "RT_EXPLORER_LANES": "4"}
    assert python(settings, "-m", path_portrait.__name__).strip() == path_portrait.digest()
