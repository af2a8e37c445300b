"""Arrays inside a text file. Long ones are base64, which reads far faster than lists."""

import base64
import io
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rt_explorer.scene.errors import SceneError, inside, unknown
from rt_explorer.scene.pictures import COMPACT_FORMATS, compressed, read_picture
from rt_explorer.scene.shapes import MESH_ARRAYS

MOST_READABLE_ROWS = 64
# A scene file that has no assets is still of version 1, so that older programs open it.
VERSION_WITH_ASSETS = 2
NUMBER_TYPES = {"float64": "<f8", "int32": "<i4"}


def embed(array: NDArray[Any]) -> Any:
    """A mesh's rows or a picture's pixels, as plain data."""
    if array.ndim == 3:
        kind, content = compressed(array)
        return {kind: _text(content)}
    if _is_readable(array):
        return array.tolist()
    name = array.dtype.name
    return {"columns": array.shape[1], name: _text(array.astype(NUMBER_TYPES[name]).tobytes())}


def extract(given: Any) -> Any:
    """The array that `embed` was given. Lists are left for the mesh to check."""
    if not isinstance(given, dict):
        return given
    try:
        (name,) = given.keys() & {*NUMBER_TYPES, *COMPACT_FORMATS}
        content = base64.b64decode(given[name])
        if name in NUMBER_TYPES:
            # A read-only copy is shared, and not copied again, by the meshes that use it.
            rows = np.frombuffer(content, NUMBER_TYPES[name]).reshape(-1, given["columns"]).copy()
            rows.flags.writeable = False
            return rows
    except (ValueError, TypeError, KeyError):
        raise SceneError("the embedded array is damaged") from None
    return read_picture(io.BytesIO(content))


class Assets:
    """The arrays of a file. Each is embedded once, under a name."""

    def __init__(self) -> None:
        self.table: dict[str, Any] = {}
        self._names: dict[tuple[Any, ...], str] = {}
        self._seen: dict[int, tuple[NDArray[Any], str]] = {}

    def name(self, array: NDArray[Any]) -> str:
        """Equal arrays get the same."""
        if id(array) not in self._seen:
            name = f"{'picture' if array.ndim == 3 else 'array'}-{len(self.table) + 1}"
            name = self._names.setdefault((array.shape, array.dtype, array.tobytes()), name)
            if name not in self.table:
                self.table[name] = embed(array)
            self._seen[id(array)] = array, name  # While the array is held, its id is its own.
        return self._seen[id(array)][1]

    def embed(self, array: NDArray[Any]) -> Any:
        """What stands for the array in a scene: `{asset = name}`, or a short list."""
        return embed(array) if _is_readable(array) else {"asset": self.name(array)}


def embed_within(data: Any) -> dict[str, Any]:
    """Embeds each array within `data` where it stands. But one that is repeated at length becomes
    `{asset = name}`, and the table of those is returned."""
    assets = Assets()
    places = [(holder, key, assets.name(holder[key])) for holder, key in _array_places(data)]
    uses, shared = Counter(name for _, _, name in places), {}
    for holder, key, name in places:
        repeats = uses[name] - 1
        if repeats and (
            not _is_readable(holder[key]) or repeats * len(holder[key]) > MOST_READABLE_ROWS
        ):
            holder[key], shared[name] = {"asset": name}, assets.table[name]
        else:
            holder[key] = assets.table[name]
    return shared


def extract_assets(table: Any) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise SceneError("should be a table of named arrays", "assets")
    arrays = {}
    for name, given in table.items():
        with inside("assets", name):
            arrays[name] = extract(given)
    return arrays


def array_of(given: Any, assets: dict[str, Any]) -> Any:
    """Like `extract`, but `given` may also be `{asset = name}`."""
    if not _names_an_asset(given):
        return extract(given)
    if (name := str(given["asset"])) not in assets:
        raise SceneError(unknown("asset", name, assets))
    return assets[name]


def insert_assets(data: Any, table: Any) -> None:
    """Replace each `{asset = name}` within `data` by its array from `table`."""
    assets = extract_assets(table)
    for holder, key in _array_places(data):
        holder[key] = array_of(holder[key], assets)


def _names_an_asset(given: Any) -> bool:
    return isinstance(given, dict) and "asset" in given


def _array_places(data: Any) -> list[tuple[Any, Any]]:
    """The fields within `data` that hold an array, or that name one."""
    places, holders = [], [data]
    for holder in holders:
        for key, part in holder.items() if isinstance(holder, dict) else enumerate(holder):
            names_one = key in ("pixels", *MESH_ARRAYS) and _names_an_asset(part)
            if names_one or isinstance(part, np.ndarray):
                places.append((holder, key))
            elif isinstance(part, dict | list):
                holders.append(part)
    return places


def _is_readable(array: NDArray[Any]) -> bool:
    return array.ndim == 2 and len(array) <= MOST_READABLE_ROWS


def _text(content: bytes) -> str:
    return base64.b64encode(content).decode()
