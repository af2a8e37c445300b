"""From scenes and their pictures to the conventions that fit them all."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from rt_explorer.coaching.given_pictures import PictureLike, read_mask, read_student_picture
from rt_explorer.coaching.learning.evidence import TOLERANCE, Example
from rt_explorer.coaching.learning.open_rules import open_rules, without_chance_rules
from rt_explorer.coaching.learning.result import LearnedConventions, PictureFit
from rt_explorer.coaching.learning.search import best_fit
from rt_explorer.formats.loading import SceneLike, as_scene
from rt_explorer.scene.errors import SceneError, inside

# A scene that names no rules lets a diagnosis choose some, so learned ones need a name.
NAME = "learned"


def learn_conventions(
    pairs: Iterable[tuple[SceneLike, PictureLike]], mask: PictureLike | None = None
) -> LearnedConventions:
    """Find the conventions of a course from its reference pictures.

    Args:
        pairs: A list of (scene, picture) pairs. The conventions and sizes that the scenes state
            are not used.
        mask: As for `diagnose`.

    Returns:
        A report that you can print. Its `conventions` fit the pictures best, and its `open_rules`
        are those that the pictures do not settle. Its `save(path)` writes a conventions file.
    """
    examples = [_example(number, pair, mask) for number, pair in enumerate(pairs, 1)]
    if not examples:
        raise SceneError("give at least one scene with its picture")
    fit, needed = without_chance_rules(best_fit(examples))
    pictures = [
        PictureFit(found.name, off > TOLERANCE, _other_depth(given, found))
        for given, found, off in zip(examples, fit.examples, fit.differences, strict=True)
    ]
    rules = fit.rules.replace(name=NAME, alpha=any(each.has_alpha for each in examples))
    return LearnedConventions(rules, open_rules(fit, needed), tuple(pictures))


def _example(number: int, pair: Any, mask: PictureLike | None) -> Example:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise SceneError("give a list of pairs, as in [(scene, picture), (scene, picture)]")
    scene, picture = as_scene(pair[0]), read_student_picture(pair[1])
    name = Path(pair[1]).name if isinstance(pair[1], str | PathLike) else f"picture {number}"
    with inside(name):
        judged = read_mask(mask, picture.width, picture.height)
        if picture.alpha is not None:
            judged &= picture.alpha > 0
        if not judged.any():
            raise SceneError("is transparent in every pixel that is judged")
    sized = scene.replace(width=picture.width, height=picture.height)
    return Example(name, sized, picture.rgb, judged, picture.alpha is not None)


def _other_depth(given: Example, found: Example) -> int | None:
    return None if found.scene.max_depth == given.scene.max_depth else found.scene.max_depth
