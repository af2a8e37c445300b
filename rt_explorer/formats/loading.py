"""Any scene file, by the ending of its name and, where that is not enough, by its content."""

import re
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from rt_explorer.files import FilePath, shipped, user_path
from rt_explorer.formats.courses.brown import read_brown
from rt_explorer.formats.courses.challenge import read_challenge
from rt_explorer.formats.courses.cse167 import read_cse167
from rt_explorer.formats.courses.mit import read_mit
from rt_explorer.formats.courses.nff import read_nff
from rt_explorer.formats.courses.toronto import read_toronto
from rt_explorer.formats.courses.uiuc import read_uiuc
from rt_explorer.formats.meshes.framing import read_mesh_scene
from rt_explorer.formats.meshes.loading import MESH_READERS
from rt_explorer.formats.outside_files import marking_outside
from rt_explorer.formats.reading import decode, reading
from rt_explorer.formats.toml.reader import read_plain_json, read_toml
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.scene import Scene

SceneLike = Scene | FilePath

Reader = Callable[[Path], Scene]

READERS: dict[str, Reader] = {
    ".toml": read_toml,
    ".test": read_cse167,
    ".json": read_toronto,
    ".nff": read_nff,
    ".yaml": read_challenge,
    ".yml": read_challenge,
    **dict.fromkeys(MESH_READERS, read_mesh_scene),
}
# Where formats share an ending, each has something near its start to know it by.
MARKS: dict[str, dict[str, Reader]] = {
    ".json": {
        r'"(conventions|look_at)"\s*:': read_plain_json,
        r'"(cameraData|globalData|primitives)"\s*:': read_brown,
    },
    ".txt": {
        r"\b(PerspectiveCamera|Group)\s*\{": read_mit,
        r"^[ \t]*(png|sun|bulb|xyz)[ \t]+[-.\d]": read_uiuc,
        r"^[ \t]*camera[ \t]+[-.\d]": read_cse167,
    },
}
START_BYTES = 2**20
SCENE_SUFFIXES = tuple(READERS | MARKS)


def reader_for(path: Path) -> Reader | None:
    ending = path.suffix.lower()
    if ending in MARKS:
        with path.open("rb") as file:
            start = decode(file.read(START_BYTES))
        for mark, reader in MARKS[ending].items():
            if re.search(mark, start, re.IGNORECASE | re.MULTILINE):
                return reader
    return READERS.get(ending)


def is_scene_file(path: Path) -> bool:
    """Whether it is meant as a scene or a mesh, even if it has a fault. A README.txt is not."""
    return path.is_file() and reader_for(path) is not None


def shipped_scenes() -> dict[str, Path]:
    """Return a dict from the name of each built-in scene to its file. "default" comes first."""
    files = sorted(
        shipped("scenes").glob("*.toml"), key=lambda file: (file.stem != "default", file)
    )
    return {file.stem: file for file in files}


def scene_file(path_or_name: FilePath) -> Path:
    """The file that `load` reads."""
    path = user_path(path_or_name)
    if path.suffix or len(path.parts) != 1:
        return path
    scenes = shipped_scenes()
    if path.name.lower() not in scenes:
        raise SceneError(unknown("scene", path.name, scenes))
    return scenes[path.name.lower()]


def load(path: FilePath) -> Scene:
    """Read a `Scene` from a file, or load a built-in scene by its name.

    The file can be our own TOML or JSON, a course's scene file, NFF, or an OBJ or STL mesh. A
    course's file comes with that course's conventions.
    """
    file = scene_file(path)
    with reading(file):
        if file.suffix.lower() not in SCENE_SUFFIXES:
            raise SceneError(unknown("scene format", file.suffix, SCENE_SUFFIXES))
        if not (reader := reader_for(file)):
            expected = 'a UIUC scene starts with "png", and an MIT scene has a "Group"'
            raise SceneError(f"is not a scene: {expected}")
        return marking_outside(reader(file), file.parent)


def as_scene(scene: SceneLike) -> Scene:
    if isinstance(scene, Scene):
        return scene
    if not isinstance(scene, str | PathLike):
        raise SceneError(f"expected a scene, a file or a built-in scene's name, not {scene!r:.60}")
    return load(scene)
