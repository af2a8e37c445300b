"""STL meshes, binary or ASCII. A facet faces the way its corners say; its normal is not read."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from pathlib import Path

import numpy as np

from rt_explorer.formats.meshes.building import welded
from rt_explorer.formats.meshes.mesh_file import MeshFile, warn_of_lines
from rt_explorer.formats.parsing.counting import refuse_too_many_shapes
from rt_explorer.formats.parsing.statements import Rows, runs
from rt_explorer.formats.reading import LineError, read_text
from rt_explorer.scene import limits
from rt_explorer.scene.errors import SceneError, unknown, warn
from rt_explorer.scene.fields import Array

TITLE_BYTES = 80
HEADER_BYTES = TITLE_BYTES + 4
FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
KEYWORDS = "solid", "facet", "outer", "vertex", "endloop", "endfacet", "endsolid", "end", "color"


def read_stl(path: Path) -> MeshFile:
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES)
    # Binary files may start with "solid" too, but no text has a count of facets within the limit:
    # its last byte would be 0.
    is_binary = len(header) == HEADER_BYTES and header[-1] < ord("\t")
    is_binary = is_binary and not header.startswith((BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE))
    corners = _binary(path, header) if is_binary else _ascii(path)
    is_sound = (np.abs(corners) <= limits.MAGNITUDE).reshape(-1, 9).all(axis=1)
    if not is_sound.any():
        raise SceneError("has no triangles" + " whose corners are numbers" * bool(len(corners)))
    if not is_sound.all():
        warn(f"skipped triangles with a corner that is not a number ({(~is_sound).sum():,})")
        corners = corners[is_sound.repeat(3)]
    return MeshFile(welded(corners, file=path.resolve()))


def _binary(path: Path, header: bytes) -> Array:
    count = int.from_bytes(header[TITLE_BYTES:], "little")
    present = (path.stat().st_size - HEADER_BYTES) // FACET.itemsize
    if present and not count:  # Programs that write in one pass do not go back to fill it in.
        warn(f"skipped its count of 0 triangles, and read the {present:,} that follow")
        count = present
    limits.refuse_past(limits.SHAPES, count, "triangles")
    if present < count:
        raise SceneError(f"announces {count:,} triangles, but ends after {present:,}")
    corners = np.fromfile(path, FACET, count, offset=HEADER_BYTES)["corners"]
    return np.asarray(corners.reshape(-1, 3), np.float64)


def _ascii(path: Path) -> Array:
    refuse_too_many_shapes(path, b"\nfacet")
    skipped: list[LineError] = []
    vertices = Rows("vertex", skipped)
    complete = 0
    for run in runs(read_text(path)):
        if run.keyword == "vertex":
            vertices.add(run)
        elif run.keyword not in KEYWORDS:
            raise LineError(unknown("keyword", run.keyword, KEYWORDS), run.line)
        elif run.keyword == "endloop":
            if (found := vertices.count - complete) != 3:
                raise LineError(f"a facet has 3 vertices, not {found}", run.line)
            complete = vertices.count
    if complete != vertices.count:
        raise vertices.error(-1, "the file ends in the middle of a facet")
    corners = vertices.table(3)
    if skipped and np.isnan(corners).reshape(-1, 9).any(axis=1).all():
        raise skipped[0]
    warn_of_lines(skipped)
    return corners
