"""Where shipped files are, and how files are written."""

import uuid
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from shutil import copymode

FilePath = str | PathLike[str]


def shipped(folder: str) -> Path:
    """`scenes` or `notebooks`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def version_of(path: Path) -> Hashable:
    """Differs whenever the file's content may, so that what was read from it can be kept."""
    status = path.stat()
    # A small file can be read and written again within one tick of the file system's clock.
    content = hash(path.read_bytes()) if status.st_size < 2**18 else None
    return path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns, content


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only if the block succeeds."""
    target = Path(path).resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}{target.suffix}")
    try:
        yield draft
        if target.exists():
            copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        draft.unlink(missing_ok=True)
