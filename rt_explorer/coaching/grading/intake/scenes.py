"""The scenes that a class is graded on."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rt_explorer.coaching.grading.intake.archives import is_hidden
from rt_explorer.coaching.grading.tables import folded
from rt_explorer.files import FilePath, user_path
from rt_explorer.formats.conventions_file import conventions_from_data, without_version
from rt_explorer.formats.loading import (
    SCENE_SUFFIXES,
    SceneLike,
    as_scene,
    is_scene_file,
    load,
    shipped_scenes,
)
from rt_explorer.formats.loading import scene_file as file_of
from rt_explorer.formats.meshes.loading import MESH_READERS
from rt_explorer.formats.reading import read_text, reading
from rt_explorer.scene.errors import SceneError, inside, unknown
from rt_explorer.scene.fields import Triple
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.value import Value

# The parts of the folder that `rt-explorer assignment` writes.
MANIFEST, SCENES, REFERENCES, STUDENTS = "assignment.json", "scenes", "references", "students"
RUBRIC = "rubric.toml"


class Viewpoint(Value):
    position: Triple
    look_at: Triple

    def applied_to(self, scene: Scene) -> Scene:
        return scene.replace(camera=scene.camera.replace(**dict(self)))


class ListedScene(Value):
    """A scene's file, and what some formats leave to the tracer's command line."""

    file: str
    width: int
    height: int
    max_depth: int
    conventions: str | dict[str, Any]
    viewpoints: dict[str, Viewpoint]
    """Each student's own, by id."""


class Manifest(Value):
    scenes: dict[str, ListedScene]


@dataclass(frozen=True)
class Assignment:
    scenes: dict[str, Scene]
    """By the names of their pictures."""
    files: dict[str, Path] = field(default_factory=dict)
    sources: tuple[Path, ...] = ()
    """What was named. It may lie beside the students' folders, and is not one of them."""
    folder: Path | None = None
    """If it was written by `rt-explorer assignment`."""
    viewpoints: dict[str, dict[str, Viewpoint]] = field(default_factory=dict)
    """By scene and then by student, if each student has a variant."""

    def changed(self, change: Callable[[Scene], Scene]) -> "Assignment":
        scenes = {}
        for name, scene in self.scenes.items():
            with inside(name):
                scenes[name] = change(scene)
        return replace(self, scenes=scenes)

    @property
    def has_variants(self) -> bool:
        return any(self.viewpoints.values())

    def variant_for(self, *names: str) -> str:
        """The first of a student's names that the variants know, or "" for the shared scenes."""
        known = {folded(id): id for each in self.viewpoints.values() for id in each}
        return next((known[name] for name in map(folded, names) if name in known), "")


# A folder, a file or a shipped name; a list of those; or scenes by the names of their pictures.
ScenesLike = FilePath | Iterable[FilePath] | Mapping[str, SceneLike] | Assignment


def read_scenes(given: ScenesLike) -> Assignment:
    if isinstance(given, Assignment):
        return given
    if isinstance(given, Scene):
        raise SceneError('give the scene the name of its pictures, as in {"scene1": scene}')
    if isinstance(given, Mapping):
        paths, named = [], list(given.items())
    else:
        listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        paths = [user_path(each) for each in listed]
        if len(paths) == 1 and (paths[0] / MANIFEST).is_file():
            return _read_manifest(paths[0])
        named = [(file.stem, file) for path in paths for file in _scene_files(path)]
    scenes: dict[str, Scene] = {}
    for name, scene in named:
        if str(name).casefold() in map(str.casefold, scenes):
            raise SceneError(
                f'two scenes are called "{name}", so their pictures cannot be told apart'
            )
        scenes[str(name)] = as_scene(scene)
    if not scenes:
        raise SceneError("there are no scenes to grade")
    files = {str(name): file_of(each) for name, each in named if not isinstance(each, Scene)}
    return Assignment(scenes, files, tuple(paths))


def _scene_files(path: Path) -> list[Path]:
    """Meshes in a folder are taken for parts of its scenes."""
    if not path.is_dir() and (path.suffix or str(path).lower() in shipped_scenes()):
        return [path]
    if not path.is_dir():
        hint = f", and {unknown('scene', path, shipped_scenes())}" * (len(path.parts) == 1)
        raise SceneError(f"no such folder{hint}", str(path))
    suffixes = {*SCENE_SUFFIXES} - {*MESH_READERS}
    files = [
        each
        for each in sorted(path.iterdir(), key=lambda each: (each.name.casefold(), each.name))
        if each.suffix.lower() in suffixes and not is_hidden(each.name)
        if each.name != RUBRIC and is_scene_file(each)
    ]
    if not files:
        raise SceneError(f"has no scene: no file ends in {', '.join(sorted(suffixes))}", str(path))
    return files


def _read_manifest(folder: Path) -> Assignment:
    with reading(path := folder / MANIFEST):
        try:
            data = dict(json.loads(read_text(path)))
        except (ValueError, TypeError) as error:
            raise SceneError(f"is damaged: {error}") from None
        listed = Manifest(**without_version(data)).scenes
    files = {name: folder / SCENES / each.file for name, each in listed.items()}
    scenes = {
        name: load(files[name]).replace(
            width=each.width,
            height=each.height,
            max_depth=each.max_depth,
            conventions=conventions_from_data(each.conventions, folder),
        )
        for name, each in listed.items()
    }
    viewpoints = {name: each.viewpoints for name, each in listed.items()}
    return Assignment(scenes, files, (folder,), folder, viewpoints)
