"""matplotlib is slow to load, so it is imported only where it is first needed."""

import sys
import threading

# Its modules import each other. Two threads that started on them at once would break it for good.
IMPORTING = threading.RLock()


def prepare_for_threads() -> None:
    """One of matplotlib's DLLs takes the GIL while it holds Windows' loader lock. If it loaded
    while another thread was being started, each would wait for the other for ever."""
    if sys.platform == "win32":
        with IMPORTING:
            import matplotlib.ft2font  # noqa: F401
