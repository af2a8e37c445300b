"""Conventions as files spell them: a preset's name, a file's name, or a table."""

from pathlib import Path
from typing import Any

from rt_explorer.files import FilePath, user_path
from rt_explorer.formats.reading import file_beside, parse_toml, read_text, reading
from rt_explorer.scene.conventions import PRESETS, Conventions, preset
from rt_explorer.scene.errors import SceneError

FORMAT_VERSION = 1


def without_version(data: dict[str, Any], newest: int = FORMAT_VERSION) -> dict[str, Any]:
    """The rest of a file's data, if its version is one that we read. Left out, it is 1."""
    rest = dict(data)
    version = rest.pop("version", 1)
    if type(version) not in (int, float) or version < 1 or version % 1:
        raise SceneError(f"should be a whole number from 1, not {version!r:.40}", "version")
    if version > newest:
        raise SceneError(
            f"has format version {version}, and this rt-explorer reads only up to {newest}; "
            "upgrade rt-explorer"
        )
    return rest


def load_conventions(name_or_file: FilePath | Conventions) -> Conventions:
    """Return the `Conventions` that have this name in `PRESETS`, or read them from a TOML file."""
    if isinstance(name_or_file, Conventions):
        return name_or_file
    path = user_path(name_or_file)
    if not path.suffix:
        return preset(str(name_or_file))
    with reading(path):
        data = without_version(parse_toml(read_text(path)))
        given = data.get("conventions", data)  # A scene's file will do as well.
        if isinstance(given, str):
            return preset(given)
        return _from_table({"name": path.stem, **given} if isinstance(given, dict) else given)


def conventions_from_data(given: Any, folder: Path) -> Conventions:
    if not isinstance(given, str):
        return _from_table(given)
    return load_conventions(file_beside(folder, given)) if "." in given else preset(given)


def conventions_to_data(conventions: Conventions) -> str | dict[str, Any]:
    if conventions.name not in PRESETS:
        return conventions.stated_fields()
    start = PRESETS[conventions.name]
    changes = {name: value for name, value in conventions if value != getattr(start, name)}
    return {"preset": start.name, **changes} if changes else start.name


def _from_table(given: Any) -> Conventions:
    if not isinstance(given, dict):
        raise SceneError("should be a preset's name, a file's name or a table")
    fields = dict(given)
    start = preset(str(fields.pop("preset"))) if "preset" in fields else Conventions()
    return start.replace(**fields)
