"""Judging against the lecturer's own pictures."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from rt_explorer.coaching.diagnosis.diagnose import diagnose
from rt_explorer.coaching.diagnosis.picture import Picture
from rt_explorer.coaching.given_pictures import read_mask, read_student_picture
from rt_explorer.coaching.grading.intake.archives import folder_files
from rt_explorer.coaching.grading.intake.submissions import PictureNames
from rt_explorer.coaching.grading.verdicts.comparison import Comparison, Settings, foreground
from rt_explorer.coaching.mistakes import MISTAKES
from rt_explorer.coaching.pictures.student_picture import StudentPicture
from rt_explorer.coaching.pixels import Bytes, Mask
from rt_explorer.figures.wording import counted
from rt_explorer.rendering.render import render
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.scene import Scene

# Mistakes that can be made of the reference itself, whatever rules it was drawn by.
_REARRANGEMENTS: dict[str, Callable[[Bytes], Bytes]] = {
    "flipped-vertically": lambda rgb: rgb[::-1],
    "flipped-horizontally": lambda rgb: rgb[:, ::-1],
    "swapped-red-blue": lambda rgb: rgb[..., ::-1],
}
# Our tracer names other mistakes only if it draws at least this share of the objects as the
# reference does, and then only from those pixels.
LEAST_AGREEMENT = 0.5


def find_references(path: Path, names: PictureNames) -> dict[str, Path]:
    """By scene. They are named as students' pictures are."""
    if not path.exists():
        raise SceneError("no such folder or file", str(path))
    found: dict[str, Path] = {}
    inner = [each.path for each in folder_files(path) if each.is_picture] if path.is_dir() else []
    for file in sorted((path / each for each in inner), key=_preference) or [path]:
        if file.is_file() and (scene := names.scene_of(file)[0]):
            found.setdefault(scene, file)
    if not found:
        example = f"{names.scenes[0]}.png"
        raise SceneError(f"has no picture with a scene's name, such as {example}", str(path))
    return found


def _preference(file: Path) -> tuple[int, bool]:
    return len(file.parts), file.suffix.lower() in (".jpg", ".jpeg")


@dataclass(frozen=True, eq=False)
class Reference:
    rgb: Bytes
    agreed: Mask | None
    """Where our tracer draws the same. None if that is too little to diagnose by."""

    def compare(self, scene: Scene, picture: StudentPicture, settings: Settings) -> Comparison:
        picture = picture.nearest_to(self.rgb)
        seen = Picture.of(picture, settings.mask, settings.levels)
        allowance = settings.allowance(scene)
        differing = unexplained = seen.differs(self.rgb)
        findings = []
        if differing.sum() > allowance:
            if names := self._rearrangements(seen, allowance):
                findings = [
                    {"id": n, "title": MISTAKES[n].title, "same_picture": []} for n in names
                ]
                unexplained = np.zeros_like(differing)
            elif self.agreed is not None:
                masked = settings._replace(mask=self.agreed.astype(np.uint8) * 255)
                found = Comparison.diagnosed(scene, picture, masked)
                if findings := found.details["findings"]:
                    unexplained = differing & (found.unexplained | ~self.agreed)
        count = int(differing.sum())
        summary = (
            f"The picture is {'right' if count <= allowance else 'wrong'}. It differs from the "
            f"reference picture by more than {counted(settings.levels, 'level')} in "
            f"{counted(count, 'pixel')}. Up to {allowance:,} are allowed."
        )
        details = {
            "matches": count <= allowance,
            "findings": findings,
            "differing_pixels": count,
            "unexplained_pixels": int(unexplained.sum()),
            "max_pixels": allowance,
        }
        summary = " ".join([summary, *(each.message for each in picture.faults)])
        return Comparison(picture.rgb, self.rgb, differing, unexplained, summary, details)

    def _rearrangements(self, seen: Picture, allowance: int) -> tuple[str, ...]:
        for count in range(1, len(_REARRANGEMENTS) + 1):
            for names in combinations(_REARRANGEMENTS, count):
                rgb = self.rgb
                for name in names:
                    rgb = _REARRANGEMENTS[name](rgb)
                if seen.differs(np.ascontiguousarray(rgb)).sum() <= allowance:
                    return names
        return ()


def read_reference(
    file: Path, scene: Scene, settings: Settings
) -> tuple[Reference, Scene, list[str]]:
    """The reference, the scene that comes nearest to it, and how the two disagree."""
    picture, notes = read_student_picture(file), []
    if (picture.width, picture.height) != (scene.width, scene.height):
        notes.append(
            f"{file.name} is {picture.width} × {picture.height}, and its scene asks for "
            f"{scene.width} × {scene.height}. Students' pictures must have the reference's size."
        )
    judged = read_mask(settings.mask, picture.width, picture.height)
    found = diagnose(scene, picture, **settings._asdict())
    ours = render(scene.replace(width=picture.width, height=picture.height)).rgb
    differing = int(Picture.of(picture, settings.mask, settings.levels).differs(ours).sum())
    if not found.matches or (differing > found.max_pixels and not settings.upto):
        causes = [*(each.title for each in found.findings), *found.notes]
        notes.append(
            f"{file.name} differs from rt-explorer's picture in {counted(differing, 'pixel')}. "
            + "".join(f"{cause.rstrip('.')}. " for cause in causes)
            + "Your picture is the one that counts."
        )
    scene = found.scene
    if scene.conventions == Conventions():  # The reference has settled what the scene left open.
        scene = scene.replace(conventions="default")
    agreed, objects = judged & ~found.differing, judged & foreground(picture.rgb)
    usable = agreed.any() and (agreed & objects).sum() >= LEAST_AGREEMENT * objects.sum()
    return Reference(picture.rgb, agreed if usable else None), scene, notes
