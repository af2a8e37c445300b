"""What most bugs do: they take something away from the picture.

A wrong sign anywhere can leave a surface unlit, a mirror black or a sphere unseen. So a pixel that
one of these losses predicts says little about the cause.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from rt_explorer.coaching import edits
from rt_explorer.coaching.diagnosis.gains import MOST_LIGHTS, light_name
from rt_explorer.coaching.diagnosis.picture import Picture
from rt_explorer.coaching.diagnosis.tracing import bytes_at
from rt_explorer.coaching.edits import Edit
from rt_explorer.coaching.pixels import Mask, Places
from rt_explorer.coaching.scene_features import features_of
from rt_explorer.scene.scene import Scene


class Loss(NamedTuple):
    stage: str
    term: str
    words: str
    """Completes "They look as if …"."""
    edit: Edit


def losses(scene: Scene) -> Iterator[Loss]:
    """Those of light that this scene can suffer, the narrowest first."""
    has = features_of(scene)
    if has.shadows:
        yield Loss(
            "shadows", "shadow", "no light were blocked", edits.with_conventions(shadows="off")
        )
    if has.mirrors:
        edit = edits.with_parameters(reflection_gain=0)
        yield Loss("mirrors", "reflection", "reflected rays returned black", edit)
    if has.refracts:
        edit = edits.both(edits.as_added, edits.scaled(0, "transmit"))
        yield Loss("glass", "refraction", "refracted rays returned black", edit)
    if has.mirrors and has.refracts:
        yield Loss("mirrors", "reflection", "no ray bounced", edits.with_max_depth(0))
    for term, present in ("specular", has.shines), ("emission", has.emission):
        if present:
            yield Loss("shading", term, f"the {term} term were 0", edits.scaled(0, term))
    if has.ambient:
        yield Loss("shading", "ambient", "the ambient term were 0", edits.scaled(0, "ambient"))
    for index in range(min(len(scene.lights), MOST_LIGHTS) if has.several_lights else 0):
        words = f"{light_name(scene, index)} did not reach them"
        yield Loss("shadows", "shadow", words, edits.scaled_light(index, 0))
    if has.lit:
        edit = edits.scaled(0, "diffuse", "specular")
        yield Loss("shadows", "shadow", "no light reached them", edit)
    if has.diffuse and has.shines:
        yield Loss("shading", "diffuse", "the diffuse term were 0", edits.scaled(0, "diffuse"))


def predicted_by_each_loss(
    picture: Picture, scene: Scene, x: Places, y: Places, vanished: Iterable[int]
) -> Mask:
    """(losses, pixels). Besides light, these objects may be lost, or all, or every color."""
    scenes = [each.edit(scene) for each in losses(scene)]
    scenes += [edits.without_objects(vanished)(scene), scene.replace(objects=())]
    colors = [bytes_at(each, x, y) for each in scenes]
    colors += [np.full(3, level, np.uint8) for level in (0, 255)]
    return ~np.array([picture.differs_at(x, y, each) for each in colors])
