"""What a long job does for the person who waits: it checks the file first, and shows progress."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rt_explorer.files import FilePath
from rt_explorer.scene.errors import SceneError, unknown

BAR_LAYOUT = "{n:.0f} of {total} pictures |{bar}| {elapsed}, {remaining} to go"


def output_path(path: FilePath, suffixes: Sequence[str]) -> Path:
    target = Path(path).expanduser()
    if target.suffix.lower() not in suffixes:
        raise SceneError(unknown("format", target.suffix, suffixes), str(path))
    if not target.parent.is_dir():
        raise SceneError("no such folder", str(target.parent))
    if target.is_dir():
        raise SceneError("is a folder", str(target))
    return target


@contextmanager
def progress_bar(pictures: int, wanted: bool) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with how many are done. It shows in a notebook or a terminal."""
    from tqdm.auto import tqdm

    is_watched = "ipykernel" in sys.modules or sys.stderr.isatty()
    shown = wanted and is_watched
    with tqdm(total=pictures, bar_format=BAR_LAYOUT, leave=False, disable=not shown) as bar:
        yield lambda done: bar.update(done - bar.n)
