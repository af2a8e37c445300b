"""Files sent from the browser: a scene, and the meshes, materials and pictures that it names."""

import re
import shutil
from collections.abc import Mapping
from itertools import count
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from rt_explorer.formats.loading import SCENE_SUFFIXES, is_scene_file
from rt_explorer.formats.meshes.loading import MESH_READERS
from rt_explorer.lecture.bookmark_names import SUFFIX
from rt_explorer.scene.errors import SceneError

OPENED_SUFFIXES = *SCENE_SUFFIXES, SUFFIX
NAMING_OTHER_FILES = {*SCENE_SUFFIXES, ".mtl"} - {".stl"}


def store(files: Mapping[str, bytes], parent: Path) -> Path:
    """Write them to a new folder under `parent`, and return the scene among them. They are kept,
    because a scene that is saved later names its meshes by their files."""
    files = {PureWindowsPath(name).name: content for name, content in files.items()}
    scene = _scene_among(files)
    names = (f"{Path(scene).stem}-{number}" for number in count(1))
    folder = next(parent / name for name in names if not (parent / name).exists())
    folder.mkdir(parents=True)
    texts = [files[name] for name in files if Path(name).suffix.lower() in NAMING_OTHER_FILES]
    # A browser sends no folders, so each folder that the files speak of gets a copy of them all.
    for name, content in files.items():
        (folder / name).write_bytes(content)
    for named in {each for name in files for text in texts for each in _folders_of(name, text)}:
        if (other := (folder / named).resolve()).is_relative_to(parent.resolve()):
            other.mkdir(parents=True, exist_ok=True)
            for name in files:
                if not (other / name).exists():
                    shutil.copyfile(folder / name, other / name)
    return folder / scene


def _scene_among(files: Mapping[str, bytes]) -> str:
    with TemporaryDirectory() as folder:
        readable = [name for name in files if _can_be_opened(Path(folder, name), files[name])]
    scenes = [name for name in readable if Path(name).suffix.lower() not in MESH_READERS]
    if len(found := scenes or readable) == 1:
        return found[0]
    if found:
        raise SceneError(f"upload one scene at a time; these are {len(found)}: {', '.join(found)}")
    raise SceneError(f"none of these is a scene; one should end in {', '.join(OPENED_SUFFIXES)}")


def _can_be_opened(path: Path, content: bytes) -> bool:
    """Only its content tells a scene in a .txt file from a README."""
    if path.suffix.lower() not in OPENED_SUFFIXES:
        return False
    path.write_bytes(content)
    return path.suffix.lower() == SUFFIX or is_scene_file(path)


def _folders_of(name: str, text: bytes) -> set[str]:
    """What stands before "/name" in the text."""
    ends = [found.start() for found in re.finditer(re.escape(f"/{name}".encode()), text)]
    folders = (re.split(rb"[\"'\s]", text[max(end - 200, 0) : end])[-1] for end in ends)
    return {folder.decode(errors="replace") for folder in folders}
