"""Saving over a hand-written file: only what changed is rewritten, and no comment is lost."""

from collections.abc import Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable, Table

from rt_explorer.formats.embedding import embed
from rt_explorer.formats.reading import parse_toml
from rt_explorer.formats.scene_data import scene_to_data, to_data
from rt_explorer.formats.toml.comments import comments_in, with_comments
from rt_explorer.formats.toml.layout import LISTS, has_heading, scene_text, value_text
from rt_explorer.formats.toml.reader import scene_from_data
from rt_explorer.scene.camera import Camera
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.errors import SceneError, collecting_warnings
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import MESH_ARRAYS
from rt_explorer.scene.value import Value, same

# A longer file with no comments was written by a program, and tomlkit would take seconds over it.
LONGEST_BY_HAND = 20_000


def edited(text: str, scene: Scene, folder: Path) -> str:
    """`text`, changed to describe `scene`. If it cannot be, a fresh text that has its comments."""
    comments = comments_in(text)
    result, fresh = None, scene_to_data(scene, folder)
    if comments or len(text) <= LONGEST_BY_HAND:
        # Whatever the old file lacks is no news now.
        with suppress(SceneError, TOMLKitError, RecursionError), collecting_warnings():
            result = _edited_in_place(text, scene, folder, "assets" in fresh)
    return with_comments(result or scene_text(fresh), comments)


def _edited_in_place(text: str, scene: Scene, folder: Path, has_assets: bool) -> str | None:
    data = parse_toml(text)
    old = scene_from_data(data, folder)
    scene = scene.replace(mistake_parameters=old.mistake_parameters)
    # Materials that came with a mesh file are written out only if that file no longer brings them.
    written = {name: old.materials[name] for name in data.get("materials", ())}
    for start in old, old.model_copy(update={"materials": written}):
        document = tomlkit.parse(text)
        _Editor(folder, has_assets).fields(document, start, scene)
        with suppress(SceneError):
            if scene_from_data(parse_toml(result := tomlkit.dumps(document)), folder) == scene:
                return result
    return None


class _Editor:
    def __init__(self, folder: Path, has_assets: bool) -> None:
        self.folder, self.has_assets = folder, has_assets

    def embed(self, array: Any) -> Any:
        if self.has_assets:
            raise SceneError("only a fresh text can share a new array with the others")
        return embed(array)

    def fields(self, table: Any, old: Value, new: Value) -> None:
        if (
            isinstance(new, Camera)
            and "look_at" not in table
            and new.position != dict(old)["position"]
        ):
            self.put(table, "look_at", new.look_at)  # Left out, it would move with the position.
        old = self.derived(table, old, new)
        for name, value in new:
            if name not in new.provenance:
                self.entry(table, name, getattr(old, name), value)

    def derived(self, table: Any, old: Value, new: Value) -> Value:
        """Keeps spellings such as `field_of_view = 45` if they can say the new value exactly."""
        spelled = {name: round(getattr(new, name), 9) for name in new.derived if name in table}
        if all(getattr(old, name) == getattr(new, name) for name in new.derived) or not spelled:
            return old
        is_exact = new.replace(**spelled) == new
        for name, value in spelled.items():
            self.put(table, name, value if is_exact else None)
        return old.replace(**spelled) if is_exact else old

    def entry(self, table: Any, name: str, old: Any, new: Any) -> None:
        written = table.get(name)
        if same(old, new):
            return
        if _is_editable(written, old, new):
            self.fields(written, old, new)
        elif isinstance(new, Mapping) and isinstance(written, Mapping):
            for key in {**old, **new}:
                self.entry(written, key, old.get(key), new.get(key))
        elif name in LISTS and isinstance(written, list) and new:
            self.items(written, old, new)
        else:
            self.put(table, name, new)

    def items(self, written: Any, old: tuple[Value, ...], new: tuple[Value, ...]) -> None:
        changes = SequenceMatcher(a=old, b=new).get_opcodes()
        if len(old) == len(new):
            changes = [("replace", 0, len(old), 0, len(new))]
        for _, start, end, new_start, new_end in reversed(changes):
            incoming = new[new_start:new_end]
            for index in reversed(range(start + len(incoming), end)):
                _remove(written, index)
            for index, value in enumerate(incoming, start):
                if index < end and old[index] == value:
                    continue
                if index < end and _is_editable(written[index], old[index], value):
                    self.fields(written[index], old[index], value)
                    continue
                data = to_data(value, self.folder, embed=self.embed)
                _insert(written, index + (index < end), data)
                if index < end:
                    _remove(written, index)

    def put(self, table: Any, name: str, value: Any) -> None:
        if value is None:
            table.pop(name, None)
            return
        data = to_data(value, self.folder, embed=self.embed)
        is_material = isinstance(table, Table) and table.is_super_table() and isinstance(data, dict)
        if isinstance(table, InlineTable):
            table[name] = _inline(data)
            return
        item = _section(data) if is_material else _item(name, data)
        if name in table or not isinstance(table, Table):
            table[name] = item
            return
        following = _take_following(table)
        table[name] = item
        _give_following(table, following)


def _is_editable(written: Any, old: Any, new: Any) -> bool:
    """Whether a table that says `old` can be made to say `new` field by field."""
    if not (isinstance(written, Mapping) and isinstance(old, Value) and type(old) is type(new)):
        return False
    if isinstance(old, Conventions):
        return bool(old.name == dict(new)["name"])
    # A mesh file with several materials loads as a group, whose parts are not written down.
    from_files = ("pixels", *MESH_ARRAYS, *(["objects"] if "file" in written else []))
    return all(same(getattr(old, name, None), getattr(new, name, None)) for name in from_files)


def _inline(data: Any) -> Any:
    return tomlkit.value(value_text(data))


def _section(data: dict[str, Any]) -> Table:
    table = tomlkit.table()
    for name, value in data.items():
        table[name] = _item(name, value)
    return table


def _item(name: str, data: Any) -> Any:
    if not has_heading(name, data):
        return _inline(data)
    if name in LISTS:
        return AoT([_section(each) for each in data])
    if name != "materials":
        return _section(data)
    materials = tomlkit.table(is_super_table=True)
    materials.update({key: _section(each) for key, each in data.items()})
    return materials


# tomlkit counts the comments above a heading as the end of the table before it. These functions
# keep them above that heading while the table before it grows, goes or gets a new neighbor.


def _insert(written: Any, index: int, data: dict[str, Any]) -> None:
    if not isinstance(written, AoT):
        written.insert(index, _inline(data))
        return
    following = _take_following(written[index - 1]) if index else []
    written.insert(index, _section(data))
    _give_following(written[index], following)


def _remove(written: Any, index: int) -> None:
    if isinstance(written, AoT) and index:
        _take_following(written[index - 1])
        _give_following(written[index - 1], _take_following(written[index]))
    del written[index]


def _last_container(table: Table) -> Container:
    last = table.value.body[-1][1] if table.value.body else None
    last = last[-1] if isinstance(last, AoT) and last else last
    return _last_container(last) if isinstance(last, Table) else table.value


def _take_following(table: Table) -> list[Any]:
    body = _last_container(table).body
    following: list[Any] = []
    while body and body[-1][0] is None:
        following.insert(0, body.pop())
    return following


def _give_following(table: Table, following: list[Any]) -> None:
    _last_container(table).body.extend(following)
