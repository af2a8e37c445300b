"""A hidden mistake to guess, among others that would look different."""

from dataclasses import dataclass, field
from random import Random

from rt_explorer.coaching.mistakes import applicable_mistakes, with_mistakes
from rt_explorer.coaching.pixels import Bytes, distance
from rt_explorer.rendering.render import render, sized
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.scene import Scene

CHOICES = 4
THUMBNAIL_SIDE = 160
# Two pictures can be told apart by eye if this share of their pixels differs by these levels.
PLAIN_SHARE, PLAIN_LEVELS = 0.005, 20


@dataclass(frozen=True, eq=False)
class Quiz:
    choices: tuple[str, ...]
    answer: str = field(repr=False)


def pose(scene: Scene, random: Random, seen: frozenset[str] = frozenset()) -> Quiz:
    """Every choice shows plainly in this scene, and each is as likely to be the answer as the next.

    Those in `seen` are offered only when too few others are left.
    """
    side = "width" if scene.width >= scene.height else "height"
    small = sized(scene, samples=1, **{side: min(getattr(scene, side), THUMBNAIL_SIDE)})
    candidates = applicable_mistakes(small)
    random.shuffle(candidates)
    pictures, choices = [render(small).rgb], list[str]()
    for name in sorted(candidates, key=seen.__contains__):
        picture = render(with_mistakes(small, name)).rgb
        if all(_look_different(picture, other) for other in pictures):
            pictures.append(picture)
            choices.append(name)
        if len(choices) == CHOICES:
            break
    if len(choices) < 2:
        raise SceneError(
            "Too few mistakes are visible in this scene for a quiz. Open a scene with more lights "
            "and materials."
        )
    random.shuffle(choices)
    return Quiz(tuple(choices), random.choice(choices))


def _look_different(first: Bytes, second: Bytes) -> bool:
    return bool((distance(first, second) > PLAIN_LEVELS).mean() > PLAIN_SHARE)
