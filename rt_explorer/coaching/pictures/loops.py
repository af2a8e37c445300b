"""Putting a file's values into rows, when the loops that wrote them may not match its header."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rt_explorer.coaching.pictures.levels import from_levels
from rt_explorer.coaching.pictures.student_picture import StudentPicture, WriterFault
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.fields import Array

# Rows of the wrong length shear a picture, so that each differs far more from the next. A header
# is overruled only if that makes a picture of at least so many rows so many times smoother.
CLEARLY_SMOOTHER, FEWEST_ROWS = 3, 16


class Layout(NamedTuple):
    rows: int
    columns: int
    channels: int = 3


def layouts(count: int, width: int, height: int) -> list[Layout]:
    """Those that would write this many values: the header's own, and the usual slips."""
    steps = 0, 1, -1
    sizes = [Layout(height + down, width + across) for down in steps for across in steps]
    sizes += [Layout(height, width, 4), Layout(height, width, 1)]
    return [each for each in sizes if count == np.prod(each) > 0]


def picture_from(values: Array, width: int, height: int, maximum: float) -> StudentPicture:
    fitting = layouts(len(values), width, height)
    if not fitting:
        return _cut_to_size(values, width, height, maximum)
    faults = []
    if (layout := Layout(height, width)) not in fitting:
        layout = min(fitting, key=lambda each: _roughness(values, each, maximum))
    elif _is_sheared(values, layout, maximum):
        layout, width, height = Layout(width, height), height, width
        message = (
            f"The header says {height} × {width}, but the rows are {width} pixels long. Write "
            "the width first, and loop over rows on the outside and columns on the inside."
        )
        faults.append(WriterFault("header-size", message))
    grid = values.reshape(layout)
    if layout.channels != 3:
        message = (
            f"The file has {layout.channels} values for each pixel. Write red, green and blue."
        )
        faults.append(WriterFault("channels", message))
        grid = grid[..., :3] if layout.channels > 3 else grid.repeat(3, axis=2)
    if grid.shape[:2] != (height, width):
        faults.append(_loop_fault(layout, width, height))
    rgb, level_faults = from_levels(grid, maximum)
    first, *others = _readings(StudentPicture(rgb), width, height)
    found = StudentPicture(first.rgb, unwritten=first.unwritten, other_readings=tuple(others))
    return found.with_faults(*faults, *level_faults)


def _is_sheared(values: Array, layout: Layout, maximum: float) -> bool:
    """Whether it is clearly smoother with its width and height swapped."""
    if min(layout.rows, layout.columns) < FEWEST_ROWS:
        return False
    swapped = _roughness(values, Layout(layout.columns, layout.rows), maximum)
    return _roughness(values, layout, maximum) > CLEARLY_SMOOTHER * swapped


def _roughness(values: Array, layout: Layout, maximum: float) -> float:
    """How much each row differs from the next."""
    grid = np.nan_to_num(values.reshape(layout)[..., 0]).clip(0, maximum)
    return float(np.abs(np.diff(grid, axis=0)).mean()) if layout.rows > 1 else np.inf


def _loop_fault(layout: Layout, width: int, height: int) -> WriterFault:
    hints = [
        f"The loop over {what} runs one time too many: look for {x} <= {size} in place of {x} < "
        f"{size}, or a countdown that starts at {size}."
        if found > asked
        else (
            f"The loop over {what} runs one time too few: look for {x} < {size} - 1, a start at "
            f"1, or a countdown with {x} > 0 in place of {x} >= 0."
        )
        for what, x, size, found, asked in (
            ("columns", "x", "width", layout.columns, width),
            ("rows", "y", "height", layout.rows, height),
        )
        if found != asked
    ]
    counts = (
        f"The header says {width} × {height} = {width * height:,} pixels, but the file holds "
        f"{layout.columns * layout.rows:,}, which is {layout.columns} × {layout.rows}."
    )
    return WriterFault("loop-bound", " ".join([counts, *hints]))


def _readings(written: StudentPicture, width: int, height: int) -> Iterator[StudentPicture]:
    """The header's size, with the spare or missing row and column at either end."""
    for top in dict.fromkeys([0, written.height - height]):
        for left in dict.fromkeys([0, written.width - width]):
            y, x = np.ogrid[top : top + height, left : left + width]
            rows, columns = y.clip(0, written.height - 1), x.clip(0, written.width - 1)
            unwritten = (rows != y) | (columns != x)
            yield StudentPicture(
                written.rgb[rows, columns], unwritten=unwritten if unwritten.any() else None
            )


def _cut_to_size(values: Array, width: int, height: int, maximum: float) -> StudentPicture:
    """No slip of a loop explains the count. What is missing is black, and is judged so."""
    needed = 3 * width * height
    if not len(values):
        raise SceneError("it has a header, but no pixels")
    counts = (
        f"The header says {width} × {height}, which needs {needed:,} values, but the file holds "
        f"{len(values):,}."
    )
    if len(values) < needed:
        message = (
            f"{counts} It ends in row {len(values) // (3 * width)}, and the rest was read as "
            "black. Check that your program runs to its end, closes the file, and writes a space "
            "or a new line after every number of a text file."
        )
        fault = WriterFault("cut-short", message)
    else:
        fault = WriterFault("too-long", f"{counts} The rest was left out.")
    grid = np.pad(values[:needed], (0, max(needed - len(values), 0))).reshape(height, width, 3)
    rgb, faults = from_levels(grid, maximum)
    return StudentPicture(rgb, (fault, *faults))
