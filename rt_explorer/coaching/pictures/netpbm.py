"""PPM and PFM, the formats that students write by hand.

Pillow reads only flawless files, and no color PFM.
"""

import re
import string
from contextlib import suppress

import numpy as np

from rt_explorer.coaching.pictures.levels import from_colors
from rt_explorer.coaching.pictures.loops import layouts, picture_from
from rt_explorer.coaching.pictures.student_picture import StudentPicture, WriterFault
from rt_explorer.formats.reading import decode
from rt_explorer.scene import limits
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.fields import Array
from rt_explorer.scene.pictures import pfm_values

# The header is looked for this far in, since a program may print something else first.
HEADER_BYTES = 4096
END_MARK = -1.25e300
_GAP = r"(?:[\s,]|#[^\r\n]*+)++"
_HEADER = (
    rf"(?<![^\r\n])[ \t]*(?P<kind>[Pp][36Ff]){_GAP}(?P<width>\d{{1,9}}){_GAP}(?P<height>\d{{1,9}})"
    rf"{_GAP}(?P<maximum>-?\d+(?:\.\d*)?(?!\S)|255)(?P<end>[ \t]*\r?\n|\s|)"
)
_NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan)", re.IGNORECASE)
# Microsoft's C library prints NaN as -nan(ind), and its older versions as -1.#IND or 1.#QNAN.
MICROSOFT_NAN = re.compile(r"-?(?:nan\(\w*\)|1\.#(?:IND|QNAN)\d*)", re.IGNORECASE)
BLANKS, PRINTABLE = f"{string.whitespace},".encode(), string.printable.encode()

TEXT_MODE = WriterFault(
    "text-mode",
    "The file was written in text mode, in which Windows puts a byte 13 before each byte 10. "
    'Viewers show wrong colors. Open the file with std::ios::binary, or with "wb".',
)
OTHER_OUTPUT = WriterFault(
    "other-output",
    "The file also holds other output of your program, which was skipped. Print messages to "
    "std::cerr or stderr.",
)
ENCODED = WriterFault(
    "encoding",
    "The file starts with a byte-order mark, as PowerShell's > writes it, so most viewers cannot "
    "read it. Let your program open the file itself.",
)


def read_netpbm(data: bytes) -> StudentPicture | None:
    """None if the file is of another format."""
    opening = data[:HEADER_BYTES]
    if header := re.search(_HEADER, opening.decode("latin-1")):
        faults = [OTHER_OUTPUT] * bool(opening[: header.start()].strip())
        return _read(header, data[header.end() :]).with_faults(*faults)
    if header := re.search(_HEADER, decode(opening)):
        if header["kind"].upper() != "P3":
            raise SceneError(
                "its bytes were changed as if they were text, as PowerShell's > does; "
                "let your program open the file itself"
            )
        return _read(header, decode(data)[header.end() :].encode()).with_faults(ENCODED)
    if opening.startswith((b"P3", b"P6")):
        raise SceneError(
            "its header should be P3 or P6, the width, the height and 255, with spaces between them"
        )
    return None


def _read(header: re.Match[str], body: bytes) -> StudentPicture:
    kind, maximum = header["kind"].upper(), float(header["maximum"])
    width, height = int(header["width"]), int(header["height"])
    limits.refuse_past(limits.PIXELS_A_SIDE, max(width, height), "pixels a side")
    if not width or not height:
        raise SceneError(f"its header says that it is {width} × {height} pixels")

    faults: list[WriterFault] = []
    if _is_text(body) and (kind == "P3" or not layouts(len(body), width, height)):
        values, faults = _numbers(body.decode(errors="replace"))
        if kind != "P3":
            faults.append(_wrong_kind(kind, "numbers as text", "P3"))
        if len(values) == 3 * width * height - 1:
            values, maximum = np.append(maximum, values), 255
            message = "The header lacks its third number. Write 255 after the width and height."
            faults.append(WriterFault("no-maximum", message))
    else:
        if header["end"].endswith("\r\n") and body.count(b"\n") == body.count(b"\r\n"):
            body, faults = body.replace(b"\r\n", b"\n"), [TEXT_MODE]
        if kind == "PF":
            channels = 3 if header["kind"] == "PF" else 1
            return _read_pfm(body, (height, width, channels), maximum).with_faults(*faults)
        if kind == "P3":
            faults.append(_wrong_kind(kind, "raw bytes", "P6"))
        if not header["end"]:
            message = "The header lacks its last new line. Write one after the 255."
            faults.append(WriterFault("header-end", message))
        values = _samples(body, width, height, maximum)
    if maximum <= 0:
        raise SceneError(f"its header says that white is {maximum:g}; that is usually 255")
    return picture_from(values, width, height, maximum).with_faults(*faults)


def _is_text(body: bytes) -> bool:
    """Whether it is printable, and has a blank at least as often as the longest floats do."""
    blanks, printable = (
        len(body) - len(body.translate(None, each)) for each in (BLANKS, PRINTABLE)
    )
    return printable >= 0.99 * len(body) and 25 * blanks >= len(body)


def _wrong_kind(kind: str, content: str, right: str) -> WriterFault:
    message = f"The header says {kind}, but the file holds {content}. That format is {right}."
    return WriterFault("header-kind", message)


def _numbers(text: str) -> tuple[Array, list[WriterFault]]:
    if text.strip():
        with suppress(ValueError):  # A flawless file is read at once.
            # Before 2.3, NumPy just stops at a flaw. It then never reaches this last number.
            numbers = np.fromstring(f"{text} {END_MARK}", sep=" ")
            if END_MARK in numbers[-1:]:
                return numbers[:-1], []
    text = re.sub(r"#.*|\x1a", "", MICROSOFT_NAN.sub("nan", text))
    faults = []
    if re.search(r"\d[ \t]+\d+,\d", text) and not re.search(r"\d,\d+,\d", text):
        text = text.replace(",", ".")  # Decimal commas.
    elif re.search(r"\d[,;]", text):
        message = "The numbers are separated by commas, which most viewers cannot read. Use spaces."
        text, faults = re.sub(r"[,;]", " ", text), [WriterFault("commas", message)]
    words = []
    for line in text.splitlines():
        on_line = line.split()
        foreign = [place for place, word in enumerate(on_line) if not _NUMBER.fullmatch(word)]
        if foreign:  # A message that has no new line of its own is followed by whole pixels.
            after = on_line[foreign[-1] + 1 :]
            on_line, faults = after[len(after) % 3 :], [OTHER_OUTPUT]
        words += on_line
    return np.array(words, float), faults


def _samples(body: bytes, width: int, height: int, maximum: float) -> Array:
    size = 2 if maximum > 255 and len(body) > 4 * width * height else 1
    needed = 3 * size * width * height
    # A blank line may follow the header or the pixels.
    if not layouts(len(body) // size, width, height):
        if body[needed:].isspace():
            body = body[:needed]
        elif body[:-needed].isspace():
            body = body[-needed:]
    return np.frombuffer(body, f">u{size}", len(body) // size).astype(float)


def _read_pfm(body: bytes, shape: tuple[int, int, int], scale: float) -> StudentPicture:
    colors = pfm_values(body, shape, is_little_endian=scale < 0)
    rgb, faults = from_colors(np.broadcast_to(colors, (*shape[:2], 3)))
    return StudentPicture(rgb, tuple(faults))
