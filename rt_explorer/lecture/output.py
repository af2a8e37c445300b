"""What a long job does for the person who waits: it checks the file first, and shows progress."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

BAR_LAYOUT = "{n:.0f} of {total} pictures |{bar}| {elapsed}, {remaining} to go"


@contextmanager
def progress_bar(pictures: int, wanted: bool) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with how many are done. It shows in a notebook or a terminal."""
    from tqdm.auto import tqdm

    is_watched = "ipykernel" in sys.modules or sys.stderr.isatty()
    shown = wanted and is_watched
    with tqdm(total=pictures, bar_format=BAR_LAYOUT, leave=False, disable=not shown) as bar:
        yield lambda done: bar.update(done - bar.n)
