"""The verdict on one picture. A task holds all that it needs, so any machine can take it."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from PIL import Image

from rt_explorer.coaching.diagnosis.omissions import OMISSION
from rt_explorer.coaching.diagnosis.page import EXPLAINED, UNEXPLAINED
from rt_explorer.coaching.given_pictures import PictureLike, read_student_picture
from rt_explorer.coaching.grading.intake.submissions import Submission
from rt_explorer.coaching.grading.verdicts.comparison import Comparison
from rt_explorer.coaching.grading.verdicts.standards import PackedStandard, Standard
from rt_explorer.coaching.mistakes import MISTAKES
from rt_explorer.coaching.pictures.student_picture import StudentPicture
from rt_explorer.coaching.pixels import Bytes, around
from rt_explorer.figures.html.markup import encoded_address
from rt_explorer.scene.errors import SceneError

Verdict = Literal["right", "wrong", "missing", "wrong size", "unreadable", "not judged"]

_TITLES = {OMISSION: "An object is not drawn"} | {
    name: each.title for name, each in MISTAKES.items()
}
FITTED = "A number fitted to the picture"
# The longest sides. A class's pictures at full size and without loss would take a gigabyte.
THUMBNAIL, FEEDBACK_PICTURE = 128, 400
FEW_PIXELS = 0.01


@dataclass(frozen=True)
class Judgment:
    """It says nothing of whose picture it was, so that equal pictures can share one."""

    verdict: Verdict
    summary: str
    findings: dict[str, str] = field(default_factory=dict)
    """The title of each, by id."""
    diagnosis: dict[str, Any] = field(default_factory=dict)
    """`Diagnosis.to_dict()`, for a picture that is right or wrong."""
    advice: str = ""
    explained: bool = False
    """Whether the findings account for all that is wrong."""
    share: float = 0.0
    """Of the pixels that count, those that are right or accounted for."""
    shows_little: bool = False
    """Whether it is nearly blank or flat, where the right picture is not."""
    drawn_for: str | None = None
    """The student whose variant it shows, if that is another; "" for the shared scene."""
    thumbnail: str = field(default="", repr=False)
    pictures: dict[str, str] = field(default_factory=dict, repr=False)
    """The addresses of those for the feedback page, by caption."""


def without_picture(submission: Submission, scene: str) -> Judgment:
    if submission.file:
        return _unreadable(submission.problem)
    return Judgment("missing", f"No picture has a name like {scene}.png.")


def _unreadable(reason: object) -> Judgment:
    return Judgment("unreadable", f"The picture cannot be read: {reason}.")


def judge_packed(standard: PackedStandard, picture: bytes, student: str) -> Judgment:
    return judge(standard.unpacked(), picture, student)


def judge(standard: Standard, given: PictureLike, student: str = "") -> Judgment:
    """`student` says whose variant of the scene it should show."""
    try:
        try:
            picture = read_student_picture(given)
        except SceneError as error:
            return _unreadable(error)
        return _judged(standard, picture, student)
    except Exception as error:  # One odd picture must not cost the rest of the class.
        return Judgment("not judged", f"The diagnosis failed: {type(error).__name__}: {error}")


def _judged(standard: Standard, picture: StudentPicture, student: str) -> Judgment:
    scene, thumbnail = standard.scene, _address(picture.rgb, THUMBNAIL)
    if (picture.width, picture.height) != (scene.width, scene.height):
        sizes = f"{picture.width} × {picture.height}, and should be {scene.width} × {scene.height}"
        return Judgment("wrong size", f"The picture is {sizes}.", thumbnail=thumbnail)
    if (owner := standard.other_variant(picture, student)) is not None:
        summary = "The picture does not show your own scene file: its camera is in another place."
        return Judgment("wrong", summary, drawn_for=owner, thumbnail=thumbnail)
    found = standard.compare(picture, student)
    details = json.loads(json.dumps(found.details))  # As the ledger will give it back.
    titles = {each["id"]: _TITLES.get(each["id"], FITTED) for each in details["findings"]}
    if found.matches:
        return Judgment("right", found.summary, titles, details, thumbnail=thumbnail)
    key = "blue is explained, orange is not" if titles else "orange pixels are wrong"
    pictures = {
        "Yours": found.picture,
        "Expected": found.expected,
        f"Difference: {key}": _difference(found),
    }
    return Judgment(
        *("wrong", found.summary, titles, details, found.advice),
        explained=found.is_explained,
        share=found.share_accounted_for(standard.judged),
        shows_little=found.shows_little,
        thumbnail=thumbnail,
        pictures={caption: _address(rgb, FEEDBACK_PICTURE) for caption, rgb in pictures.items()},
    )


def _difference(found: Comparison) -> Bytes:
    """A few wrong pixels are thickened, to survive being made smaller and compressed."""
    rgb: Bytes = np.dstack([found.expected[..., 1] // 4] * 3)
    radius = round(max(rgb.shape) / FEEDBACK_PICTURE)
    for mask, color in (found.differing, EXPLAINED), (found.unexplained, UNEXPLAINED):
        rgb[around(mask, np.maximum, radius) if mask.mean() < FEW_PIXELS else mask] = color
    return rgb


def _address(rgb: Bytes, longest_side: int) -> str:
    image = Image.fromarray(rgb)
    image.thumbnail((longest_side, longest_side), Image.Resampling.BOX)
    return encoded_address(image, "webp", quality=70, method=2)
