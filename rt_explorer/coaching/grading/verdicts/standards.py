"""All that a scene's pictures are judged by."""

import hashlib
import json
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rt_explorer.coaching.diagnosis.diagnose import diagnose
from rt_explorer.coaching.diagnosis.picture import Picture
from rt_explorer.coaching.given_pictures import read_mask
from rt_explorer.coaching.grading.intake.scenes import REFERENCES, Assignment, Viewpoint
from rt_explorer.coaching.grading.intake.submissions import PictureNames, content_digest
from rt_explorer.coaching.grading.verdicts.comparison import Comparison, Settings
from rt_explorer.coaching.grading.verdicts.references import (
    Reference,
    find_references,
    read_reference,
)
from rt_explorer.coaching.pictures.student_picture import StudentPicture
from rt_explorer.coaching.pixels import Bytes, Mask, Places, distance, some_of
from rt_explorer.formats.scene_data import scene_to_data
from rt_explorer.rendering.render import render, trace_pixels
from rt_explorer.scene.errors import SceneError, inside, warn
from rt_explorer.scene.scene import Scene

# Enough pixels to tell hundreds of viewpoints apart, and quick to trace from each.
SAMPLED_PIXELS = 2048


@dataclass(frozen=True, eq=False)
class Standard:
    scene: Scene
    settings: Settings
    reference: Reference | None = None
    viewpoints: dict[str, Viewpoint] = field(default_factory=dict)

    @cached_property
    def judged(self) -> Mask:
        return read_mask(self.settings.mask, self.scene.width, self.scene.height)

    def variant(self, student: str) -> Scene:
        """With "" for the student, the scene that all share."""
        viewpoint = self.viewpoints.get(student)
        return viewpoint.applied_to(self.scene) if viewpoint else self.scene

    def compare(self, picture: StudentPicture, student: str) -> Comparison:
        if self.reference:
            return self.reference.compare(self.scene, picture, self.settings)
        return Comparison.diagnosed(self.variant(student), picture, self.settings)

    def other_variant(self, picture: StudentPicture, student: str) -> str | None:
        """Whose variant the picture is a right picture of, if that is not this student's."""
        if not self.viewpoints:
            return None
        (y, x), colors = self._samples
        errors = {id: distance(rgb, picture.rgb[y, x]).mean() for id, rgb in colors.items()}
        nearest = min(errors, key=errors.__getitem__)
        if errors[nearest] >= errors[student] / 2:
            return None
        seen = Picture.of(picture, self.settings.mask, self.settings.levels)
        differing = seen.differs(render(self.variant(student)).rgb)
        if differing.sum() <= self.settings.allowance(self.scene):
            return None  # The two variants look alike.
        found = diagnose(self.variant(nearest), picture, **self.settings._asdict())
        return nearest if found.matches else None

    @cached_property
    def _samples(self) -> tuple[Places, dict[str, Bytes]]:
        y, x = places = some_of(self.judged, SAMPLED_PIXELS)
        return places, {
            id: trace_pixels(self.variant(id), x, y)[1] for id in ("", *self.viewpoints)
        }

    def packed(self) -> "PackedStandard":
        settings = self.settings._replace(mask=None)
        told = [scene_to_data(self.scene), repr(self.scene.mistake_parameters), settings]
        text = json.dumps([*told, repr(self.viewpoints)], sort_keys=True)
        reference = self.reference.rgb if self.reference else np.empty(0)
        parts = text.encode(), self.judged.tobytes(), reference.tobytes()
        return PackedStandard(digest(_code_version(), *parts), pickle.dumps(self))


class PackedStandard(NamedTuple):
    """Pickled once, and unpickled once in each process: a large scene is slow to send."""

    fingerprint: str
    pickled: bytes

    def unpacked(self) -> Standard:
        return _unpickled(self.pickled)


@lru_cache(maxsize=2)
def _unpickled(pickled: bytes) -> Standard:
    standard: Standard = pickle.loads(pickled)
    return standard


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


@cache
def _code_version() -> bytes:
    """A result is stale too once the code that gave it has changed."""

    def sources() -> Iterator[bytes]:
        for file in sorted(Path(str(files("rt_explorer"))).rglob("*")):
            if file.suffix in (".py", ".toml", ".html"):
                yield file.read_bytes()

    return digest(version("pillow").encode(), *sources()).encode()


class Standards(NamedTuple):
    by_scene: dict[str, Standard]
    given: dict[str, Path]
    """The reference pictures' files, by the digests of their content."""
    notes: list[str]
    """Where the references disagree with our pictures."""


def set_standards(assignment: Assignment, settings: Settings, references: Path | None) -> Standards:
    """A scene that no picture could be judged by stops the run before it starts."""
    if references and assignment.has_variants:
        raise SceneError("each student has a variant, so --references cannot be used")
    names = PictureNames(assignment.scenes)
    found = find_references(references, names) if references else {}
    standards = {}
    notes: list[str] = []
    for name, scene in assignment.scenes.items():
        with inside(name):
            if any(material.shader for material in scene.materials.values()):
                raise SceneError(
                    "cannot be graded, because it uses a shader, whose code is not in the file"
                )
            reference = None
            if name in found:
                reference, scene, disagreements = read_reference(found[name], scene, settings)
                notes += disagreements
            elif references:
                notes.append(
                    f"{name} has no reference picture, and is compared with rt-explorer's."
                )
            read_mask(settings.mask, scene.width, scene.height)
        standards[name] = Standard(scene, settings, reference, assignment.viewpoints.get(name, {}))
    for note in notes:
        warn(note)
    handed_out = (assignment.folder / REFERENCES).glob("*.png") if assignment.folder else ()
    given = {content_digest(file.read_bytes()): file for file in (*handed_out, *found.values())}
    return Standards(standards, given, notes)
