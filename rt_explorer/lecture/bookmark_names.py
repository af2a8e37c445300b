"""Tells bookmarks from a scene by the name alone, without importing the tracer."""

from pathlib import Path

from rt_explorer.files import FilePath, shipped

SUFFIX = ".bookmarks"


def shipped_bookmarks() -> dict[str, Path]:
    """The file of each demonstration that opens by its bare name."""
    return {file.stem: file for file in sorted(shipped("scenes").glob(f"*{SUFFIX}"))}


def names_bookmarks(path: FilePath) -> bool:
    return Path(path).suffix.lower() == SUFFIX or str(path).lower() in shipped_bookmarks()
