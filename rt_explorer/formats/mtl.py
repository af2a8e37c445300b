"""The material libraries of OBJ files."""

import os.path
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from rt_explorer.formats.reading import LineError, file_beside, read_text, reading
from rt_explorer.formats.statements import numbers, runs
from rt_explorer.scene.errors import SceneError, SceneWarning
from rt_explorer.scene.fields import triple
from rt_explorer.scene.materials import DEFAULT_MATERIAL, Material
from rt_explorer.scene.textures import ImageTexture

COLORS = "ka", "kd", "ks", "ke", "tf"
NUMBERS = "ns", "ni", "d", "tr", "illum"
MIRRORING_MODELS = 3, 4, 5, 6, 7, 8
GLASS_MODELS = 4, 6, 7, 9
# Ka is the share of an ambient light that the file leaves to us. Exporters often write 1 or 0,
# so it tints a dim copy of the diffuse color.
AMBIENT_LIGHT = 0.15
_MAP_OPTIONS = re.compile(r"(?:-(?:imfchan|type)\s+\S+\s+|-\w+(?:\s+(?:on|off|[-+.\d]+))*\s+)*")


def name_in(rest: str) -> str:
    """A name without the comment after it. "Material #25" is a name, as 3ds Max writes them."""
    return re.split(r"\s#(?!\d)", rest, maxsplit=1)[0].strip()


def read_materials(mesh: Path, libraries: tuple[str, ...], names: list[str]) -> dict[str, Material]:
    """The materials with these names. Whatever is missing gets a stand-in, and one warning."""
    missing: list[str] = []
    found: dict[str, Material] = {}
    for library in _files(mesh.parent, libraries, missing):
        with reading(library):
            for name, entries in _entries(read_text(library)).items():
                if name in names and name not in found:
                    found[name] = _material(name, entries, library.parent, missing)
    undefined = [f'the material "{name}"' for name in names if name not in found]
    if absent := missing or undefined:
        message = f"{mesh}: cannot find {', '.join(dict.fromkeys(absent))}; using a default instead"
        warnings.warn(message, SceneWarning, stacklevel=2)
    return {name: found.get(name, DEFAULT_MATERIAL) for name in names}


def _files(folder: Path, libraries: tuple[str, ...], missing: list[str]) -> Iterator[Path]:
    for line in libraries:  # A line is one name with spaces in it, or several names.
        for name in [line] if _locate(folder, line) else re.split(r"(?i)(?<=\.mtl)\s+", line):
            if path := _locate(folder, name):
                yield path
            else:
                missing.append(name)


def _locate(folder: Path, name: str) -> Path | None:
    """Exporters write paths on the author's machine, so look beside the file as well."""
    with suppress(SceneError):
        named = file_beside(folder, name.strip('"'))
        return next(filter(os.path.isfile, [named, folder / named.name]), None)
    return None


def _entries(text: str) -> dict[str, dict[str, Any]]:
    materials: dict[str, dict[str, Any]] = {}
    entries: dict[str, Any] = {}
    for run in runs(text):
        for line, rest in run.statements():
            try:
                if run.keyword == "newmtl":
                    entries = materials.setdefault(name_in(rest), {})
                elif run.keyword == "map_kd":
                    entries["map_kd"] = _MAP_OPTIONS.sub("", name_in(rest), count=1)
                elif run.keyword in COLORS:
                    entries[run.keyword] = np.resize(numbers(run.keyword, rest, 1, 3), 3)
                elif run.keyword in NUMBERS:  # Some exporters repeat a number for each channel.
                    entries[run.keyword] = numbers(run.keyword, rest, 1, 3)[0]
            except SceneError as error:
                raise LineError(error, line) from None
    return materials


def _material(name: str, entries: dict[str, Any], folder: Path, missing: list[str]) -> Material:
    black, white = np.zeros(3), np.ones(3)
    model = entries.get("illum", 2)
    diffuse = entries.get("kd", white if "map_kd" in entries else 0.7 * white)
    specular = entries.get("ks", black) if model >= 2 else black
    clear = np.clip(1 - entries["d"] if "d" in entries else entries.get("tr", 0), 0, 1)
    tint = np.clip(entries.get("tf", white), 0, 1)
    # Many exporters mark opaque materials as glass with a white Tf, so that alone lets no light by.
    transmit = tint * (
        clear or (model in GLASS_MODELS and entries.get("ni", 1) > 1 and not diffuse.max() > 0.1)
    )
    mirror = np.clip(specular, 0, 1 - transmit) if model in MIRRORING_MODELS else black
    ambient = AMBIENT_LIGHT * entries.get("ka", white)
    try:
        picture = _picture(entries.get("map_kd"), folder, missing)
        if picture and not diffuse.any():
            diffuse = white
        return Material(
            ambient=_paint(ambient * diffuse, picture),
            diffuse=_paint(diffuse, picture),
            specular=specular,
            shininess=entries.get("ns") or 1,
            mirror=triple(mirror),
            transmit=transmit,
            ior=entries.get("ni") or 1,
            emission=entries.get("ke", black),
        )
    except SceneError as error:
        raise error.inside(name) from None


def _picture(name: str | None, folder: Path, missing: list[str]) -> ImageTexture | None:
    if name and (path := _locate(folder, name)):
        return ImageTexture(file=path)
    missing += [name] if name else []
    return None


def _paint(color: Any, picture: ImageTexture | None) -> Any:
    return picture.replace(tint=color) if picture and color.any() else color
