"""Writes an assignment's folder."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from rt_explorer.coaching.grading.assignments.setups import write_setups
from rt_explorer.coaching.grading.assignments.variants import viewpoints
from rt_explorer.coaching.grading.intake.scenes import (
    MANIFEST,
    REFERENCES,
    RUBRIC,
    SCENES,
    STUDENTS,
    Assignment,
    ListedScene,
    Manifest,
    read_scenes,
)
from rt_explorer.coaching.grading.marks.rubric import find_rubric, read_rubric, usual_rubric_text
from rt_explorer.formats import saving
from rt_explorer.formats.conventions_file import FORMAT_VERSION, conventions_to_data
from rt_explorer.formats.reading import read_text
from rt_explorer.progress import progress_bar
from rt_explorer.rendering.render import render
from rt_explorer.scene.errors import SceneError, collecting_warnings, inside, unknown
from rt_explorer.scene.scene import Scene
from rt_explorer.writing import move, write_text


def write_assignment(
    given: Assignment,
    folder: Path,
    *,
    format: str | None = None,
    own_rules: bool = False,
    students: Sequence[str] = (),
    seed: int = 0,
    rubric: Path | None = None,
    build: str = "",
    command: Sequence[str] = (),
) -> None:
    """All of it or none. `build` and `command` are what the autograders run. With `own_rules`, the
    scenes' conventions may differ from those of a course's format. The manifest keeps them."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SceneError("already exists; an assignment needs a new folder", str(folder))
    if format is not None and (format := format.lower()) not in saving.FORMATS:
        raise SceneError(unknown("format", format, saving.FORMATS))
    rubric = find_rubric(rubric, given.folder)
    read_rubric(rubric, given.scenes)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        draft = Path(scratch, folder.name)
        listed: dict[str, ListedScene] = {}
        with progress_bar(len(given.scenes) * (1 + len(students))) as advance_to:
            for name, scene in given.scenes.items():
                with inside(name):
                    own_format = format or _own_format(scene, given.files[name])
                    file = name + saving.FORMATS[own_format].suffixes[0]
                    scene = scene.replace(output=f"{name}.png")
                    written = _under_format_rules(scene, own_format) if own_rules else scene
                    _save(written, draft / SCENES / file, own_format)
                    own = viewpoints(scene, f"{seed}/{name}", students) if students else {}
                for count, (student, viewpoint) in enumerate(own.items(), start=1):
                    with collecting_warnings():  # The shared scene has given them already.
                        path = draft / STUDENTS / student / file
                        _save(viewpoint.applied_to(written), path, own_format)
                    advance_to(len(listed) * (1 + len(students)) + count)
                listed[name] = ListedScene(
                    file=file,
                    width=scene.width,
                    height=scene.height,
                    max_depth=scene.max_depth,
                    conventions=conventions_to_data(scene.conventions),
                    viewpoints=own,
                )
        manifest = {"version": FORMAT_VERSION, **Manifest(scenes=listed).model_dump()}
        write_text(draft / MANIFEST, json.dumps(manifest))
        write_text(draft / RUBRIC, read_text(rubric) if rubric else usual_rubric_text(listed))
        (draft / REFERENCES).mkdir()
        # From the files as they were written, since those are what students will draw.
        for name, scene in read_scenes(draft).scenes.items():
            render(scene).save(draft / REFERENCES / f"{name}.png")
        write_setups(draft, manifest, build, command)
        if folder.exists():
            folder.rmdir()
        move(draft, folder)


def _under_format_rules(scene: Scene, format: str) -> Scene:
    found = saving.obstacles(scene, format)
    return scene.update(
        {each.path: each.substitute for each in found if each.path == "conventions"}
    )


def _own_format(scene: Scene, file: Path) -> str:
    if file.suffix.lower() not in saving.WRITABLE_SUFFIXES:
        raise SceneError(f"{file.suffix} files cannot be written; choose another with --format")
    return saving.format_for(scene, file)


def _save(scene: Scene, path: Path, format: str) -> None:
    """So that the folder needs no other file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if format in ("toml", "json"):  # `save` would name the lecturer's own meshes and textures.
        write_text(path, saving.to_text(scene, format))
    else:
        saving.save(scene, path, format)
