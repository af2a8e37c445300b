"""Scenes that are drawn with mistakes from the catalogue."""

from collections.abc import Iterable

from rt_explorer.coaching.catalogue import MISTAKES as MISTAKES
from rt_explorer.coaching.catalogue import Mistake
from rt_explorer.coaching.variants import possible_variants
from rt_explorer.formats.loading import SceneLike, as_scene
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.scene import Scene

# Where a picture can go wrong, in the order worth checking.
MISTAKE_STAGES = tuple(dict.fromkeys(each.stage for each in MISTAKES.values()))


def mistake(name: str) -> Mistake:
    if (found := MISTAKES.get(str(name).strip().lower())) is None:
        raise SceneError(unknown("mistake", name, MISTAKES))
    return found


def with_mistakes(scene: SceneLike, ids: str | Iterable[str]) -> Scene:
    """Return a scene that is drawn as a tracer with these mistakes would draw it.

    `ids` is one key of `MISTAKES`, or a list of them. Set the picture's size first, because some
    camera mistakes depend on its proportions.
    """
    scene = as_scene(scene)
    if not isinstance(ids, Iterable):
        raise SceneError(f'expected ids of mistakes, as in ["no-shadows"], not {ids!r:.60}')
    chosen = {mistake(name).id for name in ([ids] if isinstance(ids, str) else ids)}
    for variant in possible_variants(scene) if chosen else ():
        if variant.id in chosen:
            chosen.remove(variant.id)
            scene = variant.edit(scene)
    return scene


def applicable_mistakes(scene: SceneLike) -> list[str]:
    """Return the ids of the mistakes that can affect this scene.

    For example, a scene without glass has no mistakes of refraction.
    """
    possible = {each.id for each in possible_variants(as_scene(scene))}
    return [name for name in MISTAKES if name in possible]
