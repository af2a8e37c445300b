"""Python's search for garbage would take a third of the time of a short process of ours."""

import atexit
import gc


def collect_seldom() -> None:
    """Imports and the compiler make many objects, and Python looks again after every 700."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # Or it would look through them all once more on its way out.
