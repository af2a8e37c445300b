"""The explorer's threads load matplotlib when they first need it, which may be at the same time."""

import subprocess
import sys

import pytest

# The second thread starts while the first is in the middle of importing matplotlib.
RACE = """
import sys, time
from concurrent.futures import ThreadPoolExecutor
import rt_explorer as rt
from rt_explorer.figures.false_color import Scale
from rt_explorer.widgets.model.diagrams import new_diagram

seen = rt.view("default", "t", 8)
jobs = dict(
    colors=lambda: seen.rgb,
    ticks=lambda: Scale("gray", 0, 1).ticks(),
    tree=lambda: new_diagram("tree", (300, 200)),
)
pool, started = ThreadPoolExecutor(), []

class Pause:
    def find_spec(name, *_):
        if name == "matplotlib._api" and not started:
            started.append(pool.submit(jobs[sys.argv[2]]))
            time.sleep(0.5)

assert "matplotlib" not in sys.modules
sys.meta_path.insert(0, Pause)
jobs[sys.argv[1]]()
started[0].result()
"""

# Threads start all the time while a worker draws its first figure.
STARTS = """
import _thread, time
from rt_explorer.widgets.model.diagrams import new_diagram
from rt_explorer.widgets.model.worker import Worker

drawn = []
Worker("figure", drawn.append).submit(lambda _: drawn.append(new_diagram("tree", (300, 200))))
while not drawn:
    for _ in range(3):
        _thread.start_new_thread(int, ())
    time.sleep(0.0005)
assert not isinstance(drawn[0], Exception), drawn
"""


def test_the_first_figure_does_not_deadlock_with_a_thread_that_starts():
    """On Windows, loading a library and starting a thread both take the loader lock."""
    subprocess.run([sys.executable, "-c", STARTS], check=True, timeout=120)


@pytest.mark.parametrize("order", [("colors", "tree"), ("tree", "ticks")])
def test_two_threads_may_need_matplotlib_at_once(order):
    done = subprocess.run([sys.executable, "-c", RACE, *order], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
