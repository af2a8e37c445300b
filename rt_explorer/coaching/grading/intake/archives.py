"""The files in a folder or an archive. Archives are read in memory and never unpacked onto the
disk, so no name inside one can lead anywhere."""

import bz2
import gzip
import io
import lzma
import os
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from rt_explorer.coaching.given_pictures import PICTURE_ENDINGS
from rt_explorer.scene.errors import SceneError

# For all of one student's archives together. The bytes are also the limit for a single file.
MOST_BYTES, MOST_FILES, MOST_NESTING = 500_000_000, 20_000, 3

ARCHIVE_ENDINGS = ".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz2", ".xz", ".txz", ".rar", ".7z"
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(OSError, EOFError, ValueError, NotImplementedError, OverflowError, RecursionError),
)
_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800


class PastLimit(SceneError):
    """Refuses the outermost archive, wherever in it the limit was passed."""


class File(NamedTuple):
    path: PurePosixPath
    size: int = 0
    load: Callable[[], bytes] = bytes
    problem: str = ""
    """Why it cannot be read."""

    @property
    def is_picture(self) -> bool:
        return self.path.suffix.lower() in PICTURE_ENDINGS

    @property
    def is_archive(self) -> bool:
        return self.path.suffix.lower() in ARCHIVE_ENDINGS

    def read(self) -> bytes:
        if self.problem:
            raise SceneError(self.problem)
        _refuse_past(MOST_BYTES, self.size, "bytes")
        with _reporting_damage():
            return self.load()


def is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX", "__pycache__"))


def file_on_disk(path: Path, root: Path) -> File:
    name = PurePosixPath(path.relative_to(root).as_posix())
    if not path.is_file():
        return File(name, problem="it is not a file")
    # It could be the reference picture, or put a classmate's picture on this student's page.
    if not path.resolve().is_relative_to(root.resolve()):
        return File(name, problem="it is a link that leads out of the folder")
    return File(name, path.stat().st_size, path.read_bytes)


def folder_files(root: Path) -> Iterator[File]:
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        links = [name for name in folders if Path(parent, name).is_symlink()]
        shown = (name for name in sorted(names + links) if not is_hidden(name))
        yield from (file_on_disk(Path(parent, name), root) for name in shown)


def open_zip(source: Path | IO[bytes]) -> zipfile.ZipFile:
    with _reporting_damage():
        return zipfile.ZipFile(source)


def zip_members(archive: zipfile.ZipFile) -> Iterator[tuple[PurePosixPath, File | None]]:
    """A folder has a path and no file."""

    def load(info: zipfile.ZipInfo) -> bytes:
        with archive.open(info) as member:
            return member.read(info.file_size + 1)  # With no size, a false one is not a bound.

    for info in archive.infolist():
        name, problem = info.filename, ""
        if not info.flag_bits & _NAME_IS_UTF8:  # macOS and Canvas write UTF-8 and do not say so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if info.flag_bits & _ENCRYPTED:
            problem = "it is protected by a password"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            problem = "its zip file uses an unusual kind of compression"
        if path := _member_path(name):
            file = File(path, info.file_size, partial(load, info), problem)
            yield path, None if name.endswith(("/", "\\")) else file


def _tar_members(content: bytes) -> Iterator[File]:
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
        for info in archive:
            if info.isdir() or not (path := _member_path(info.name)):
                continue
            if info.isfile() and (member := archive.extractfile(info)):
                yield File(path, info.size, member.read)
            else:
                yield File(path, problem="it is a link")


def _member_path(name: str) -> PurePosixPath | None:
    """None if it is hidden."""
    steps = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    steps = [step for step in steps if step not in ("", ".", "..")]
    return PurePosixPath(*steps) if steps and not any(map(is_hidden, steps)) else None


class Unpacker:
    """Opens one student's archives, and keeps the totals that the limits are on."""

    def __init__(self) -> None:
        self._bytes = self._files = 0

    def files_in(self, upload: File) -> list[File]:
        """The file itself, or all that is in it. A refused archive stays, with its problem."""
        before = self._bytes, self._files
        try:
            return list(self._expanded(upload, 1))
        except PastLimit as error:
            self._bytes, self._files = before
            return [upload._replace(problem=str(error))]

    def _expanded(self, file: File, depth: int) -> Iterator[File]:
        if not file.is_archive:
            yield file
            return
        _refuse_past(MOST_NESTING, depth, "levels of nested archives")
        try:
            with _reporting_damage():
                for member in self._members(file):
                    self._files += 1
                    _refuse_past(MOST_FILES, self._files, "files")
                    if member.is_picture:  # Other files are listed, but never read.
                        self._count(member.size)
                    inner = member._replace(path=file.path / member.path)
                    yield from self._expanded(inner, depth + 1)
        except PastLimit:
            raise
        except SceneError as error:
            yield file._replace(problem=str(error))

    def _members(self, file: File) -> Iterator[File]:
        """The kind of archive is told by its content, since browsers and students rename them."""
        self._count(file.size)
        content = file.read()
        opener = next((f for start, f in _DECOMPRESSORS.items() if content.startswith(start)), None)
        if opener:
            content = opener(io.BytesIO(content)).read(MOST_BYTES - self._bytes + 1)
            self._count(len(content))
        if content.startswith(b"PK"):
            yield from (each for _, each in zip_members(open_zip(io.BytesIO(content))) if each)
        elif content.startswith(b"ustar", 257):
            yield from _tar_members(content)
        elif opener:
            yield File(PurePosixPath(file.path.stem), load=lambda: content)
        else:
            raise SceneError("it is not a zip or tar archive")

    def _count(self, size: int) -> None:
        self._bytes += size
        _refuse_past(MOST_BYTES, self._bytes, "bytes")


def _refuse_past(limit: int, amount: int, what: str) -> None:
    if amount > limit:
        raise PastLimit(f"it is past the limit of {limit:,} {what}")


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except SceneError:
        raise
    except _DAMAGE as error:
        reason = error.strerror if isinstance(error, OSError) else None
        raise SceneError(reason or f"the archive is damaged ({error})") from None
