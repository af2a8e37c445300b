"""From the numbers that were written to levels from 0 to 255."""

import numpy as np

from rt_explorer.coaching.pictures.student_picture import WriterFault
from rt_explorer.coaching.pixels import Bytes, Mask
from rt_explorer.figures.wording import counted, number
from rt_explorer.scene.fields import Array

# C and C++ turn NaN into the lowest integer of its type: −2³¹ or −2⁶³, or 2³¹ if it is unsigned.
CAST_NAN = 2.0**31, 2.0**63


def from_colors(colors: Array) -> tuple[Bytes, list[WriterFault]]:
    """Floating-point colors, where 1 is white and brighter ones are allowed."""
    is_nan = np.isnan(colors)
    rgb = np.rint(255 * np.where(is_nan, 0, colors).clip(0, 1)).astype(np.uint8)
    return rgb, [_nan_fault(is_nan, "")] if is_nan.any() else []


def from_levels(values: Array, maximum: float) -> tuple[Bytes, list[WriterFault]]:
    """What should be whole numbers from 0 to `maximum`."""
    is_cast = np.isin(np.abs(values), CAST_NAN)
    is_nan = is_cast | np.isnan(values)
    faults = [_nan_fault(is_nan, "probably " * bool(is_cast.any()))] if is_nan.any() else []
    values = np.where(is_nan, 0, values)
    has_fractions = bool((values != np.rint(values)).any())
    # Few colors are over 2, while a picture in levels that stays under 2 would be black.
    if has_fractions and maximum > 2 and np.percentile(values, 90, method="lower") <= 2:
        message = (
            f"The file holds colors from 0 to 1, but its header says that white is {maximum:g}. "
            f"Multiply each by {maximum:g}, and write a whole number."
        )
        faults, maximum = [*faults, WriterFault("not-scaled", message)], 1
    elif has_fractions:
        message = "The file holds fractions, which most viewers cannot read. Write whole numbers."
        faults.append(WriterFault("fractions", message))
    if (outside := (values < 0) | (values > maximum)).any():
        message = (
            f"Colors are not clamped: the values run from {number(values.min())} to "
            f"{number(values.max())}, and should stay within 0 to {maximum:g} "
            f"({counted(int(outside.any(axis=2).sum()), 'pixel')}). "
            "Clamp each channel before you write it."
        )
        faults.append(WriterFault("not-clamped", message))
    return from_colors(values / maximum)[0], faults


def _nan_fault(is_nan: Mask, probably: str) -> WriterFault:
    rows, columns = np.nonzero(is_nan.any(axis=2))
    others = f" (and {len(rows) - 1:,} more)" * (len(rows) > 1)
    message = (
        f"The color of pixel ({columns[0]}, {rows[0]}) is {probably}NaN{others}, and was read as "
        "black. Look for the square root of a negative number, a negative number raised to a "
        "power, or a zero vector that is normalized."
    )
    return WriterFault("nan", message)
