"""Files sent from the browser: a scene, and the meshes, materials and pictures that it names."""

import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path, PureWindowsPath

from rt_explorer.formats.loading import SCENE_SUFFIXES
from rt_explorer.scene.errors import SceneError

MESH_SUFFIXES = ".obj", ".stl"
NAMING_OTHER_FILES = ".toml", ".json", ".obj", ".mtl"


def store(files: Mapping[str, bytes], parent: Path) -> Path:
    """Write them to a new folder under `parent`, and return the scene among them. They are kept,
    because a scene that is saved later names its meshes by their files."""
    files = {PureWindowsPath(name).name: content for name, content in files.items()}
    scene = _scene_among(list(files))
    names = (f"{Path(scene).stem}-{number}" for number in count(1))
    folder = next(parent / name for name in names if not (parent / name).exists())
    folder.mkdir(parents=True)
    texts = [files[name] for name in files if Path(name).suffix.lower() in NAMING_OTHER_FILES]
    for name, content in files.items():
        for place in {name} | {place for text in texts for place in _places(name, text)}:
            if (target := (folder / place).resolve()).is_relative_to(parent.resolve()):
                target.parent.mkdir(parents=True, exist_ok=True)
                if not target.exists():
                    target.write_bytes(content)
    return folder / scene


def _scene_among(names: list[str]) -> str:
    readable = [name for name in names if Path(name).suffix.lower() in SCENE_SUFFIXES]
    scenes = [name for name in readable if Path(name).suffix.lower() not in MESH_SUFFIXES]
    if len(found := scenes or readable) == 1:
        return found[0]
    if found:
        raise SceneError(f"upload one scene at a time; these are {len(found)}: {', '.join(found)}")
    raise SceneError(f"none of these is a scene; one should end in {', '.join(SCENE_SUFFIXES)}")


def _places(name: str, text: bytes) -> set[str]:
    """A browser sends no folders, so a file also goes wherever the others say that it is."""
    ends = [found.start() for found in re.finditer(re.escape(f"/{name}".encode()), text)]
    folders = (re.split(rb"[\"'\s]", text[max(end - 200, 0) : end])[-1] for end in ends)
    return {f"{folder.decode(errors='replace')}/{name}" for folder in folders}
