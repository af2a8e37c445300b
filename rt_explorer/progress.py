"""A bar for the person who waits for pictures."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(pictures: int = 1, wanted: bool = True) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with how many are done. It shows in a notebook or a terminal."""
    from tqdm.auto import tqdm

    hidden = None if wanted else True  # With None, tqdm hides it from a pipe but not a notebook.
    count = "{percentage:3.0f}%" if pictures == 1 else "{n:.0f} of {total} pictures"
    layout = count + " |{bar}| {elapsed}, {remaining} to go"
    with tqdm(total=pictures, bar_format=layout, leave=False, disable=hidden) as bar:
        yield lambda done: bar.update(done - bar.n)
