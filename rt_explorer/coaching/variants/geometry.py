"""Mistakes in transforms, normals and intersections."""

from collections.abc import Callable, Iterator
from typing import Any

from rt_explorer.coaching import edits
from rt_explorer.coaching.edits import Edit, each_shape, with_conventions, with_parameters
from rt_explorer.coaching.scene_features import SceneFeatures
from rt_explorer.coaching.variants.variant import Variant
from rt_explorer.scene.groups import Group
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Mesh, Object, Triangle
from rt_explorer.scene.transforms import Step

FAR_BEHIND = -1e4
# With translated directions, each object costs every ray a search of its own.
MOST_TRANSLATED = 64
# Triangles without an edge overlap so much that no accelerator helps.
MOST_ENDLESS, ENDLESS = 500, 200
BOTH = "curved", "flat"


def _scopes(has: SceneFeatures) -> dict[str, tuple[str, ...]]:
    """Spheres and triangles have code of their own, so either may be wrong alone."""
    alone = {"on curved shapes only": ("curved",), "on triangles only": ("flat",)}
    return {"": BOTH, **(alone if has.mixed else {})}


def _scoped(name: str, has: SceneFeatures, how: str = "", **numbers: Any) -> Iterator[Variant]:
    for scope, kinds in _scopes(has).items():
        yield Variant(
            name, edits.with_passage(kinds, **numbers), ", ".join(filter(None, [how, scope]))
        )


def _only(kinds: tuple[str, ...], change: Callable[[Object], Object]) -> Edit:
    def changed(shape: Object, steps: tuple[Step, ...]) -> Object:
        kind = "flat" if isinstance(shape, Triangle | Mesh) else "curved"
        placed = edits.with_steps(shape, steps)
        return change(placed) if kind in kinds else placed

    return each_shape(changed)


def transforms(_: Scene, has: SceneFeatures) -> Iterator[Variant]:
    if has.stacked:
        reverse = each_shape(lambda shape, steps: edits.with_steps(shape, steps[::-1]))
        yield Variant("transform-order", reverse, reshapes=True)
    if has.turned:
        reverse = edits.turned(lambda angle: -angle)
        yield Variant("rotation-reversed", reverse, reshapes=True)
    for scope, kinds in _scopes(has).items() if has.moved else ():
        edit = _only(kinds, lambda shape: edits.with_steps(shape, ()))
        yield Variant("transforms-ignored", edit, scope, reshapes=True)


def normals(scene: Scene, has: SceneFeatures) -> Iterator[Variant]:
    if has.moved:
        for matrix, how in ("forward", "by M"), ("inverse", "by M⁻¹"):
            yield from _scoped("normal-matrix", has, how, normal_matrix=matrix)
            edit = edits.with_passage(["curved"], normal_matrix=matrix, normal_w=1)
            yield Variant("normal-matrix", edit, f"{how}, as if they were points")
        yield from _scoped("object-space-normal", has, normal_matrix="identity")
    yield from _scoped("unnormalized-normal", has, normal_length="raw")
    if has.moved:
        yield from _scoped("unnormalized-normal", has, "after the transform", normal_length="moved")
    if scene.conventions.normals == "one-sided":
        yield from _scoped("inward-normal", has, normal_sign=-1)


def object_space(_: Scene, has: SceneFeatures) -> Iterator[Variant]:
    mistakes: list[tuple[str, bool, dict[str, Any]]] = [
        ("object-space-hit-point", has.moved, {"point": "object"}),
        ("object-space-t", has.scaled, {"unit_direction": True}),
    ]
    if has.objects <= MOST_TRANSLATED:
        mistakes.append(("direction-translated", has.translated, {"direction_w": 1}))
    as_unit_balls = edits.remembered(each_shape(edits.as_unit_ball))
    for name, has_steps, numbers in mistakes:
        if has_steps:
            yield from _scoped(name, has, **numbers)
        if has.sized_balls:
            edit = edits.both(as_unit_balls, edits.with_passage(BOTH, **numbers))
            how = "where every sphere is the unit sphere"
            yield Variant(name, edit, how, reshapes=True, far_fetched=not has.moved)
        if has_steps and "point" not in numbers:
            edit = edits.with_passage(BOTH, **numbers, point="ray")
            yield Variant(name, edit, "and that t is used on the ray in world space")


def intersections(scene: Scene, has: SceneFeatures) -> Iterator[Variant]:
    behind = {"smallest_t": FAR_BEHIND}
    yield Variant("hit-behind-ray", with_parameters(**behind), "for eye rays")
    behind["bounce_smallest_t"] = FAR_BEHIND
    yield Variant("hit-behind-ray", with_parameters(**behind), "for all but shadow rays")
    yield Variant(
        "hit-behind-ray", with_parameters(**behind, shadow_smallest_t=FAR_BEHIND), "for all rays"
    )
    for order, which in (-1, "last"), (1, "first"):
        if has.objects > 1:
            yield Variant(
                "not-nearest-hit", with_parameters(list_order=order), f"the {which} object"
            )
        if has.meshes:
            edit = with_parameters(list_order=order, lists_triangles=True)
            yield Variant("not-nearest-hit", edit, f"the {which} triangle")
    if has.balls:
        if scene.conventions.sphere_roots == "both":
            yield Variant("far-root-ignored", with_conventions(sphere_roots="first"))
        yield Variant("far-root-chosen", each_shape(edits.far_side_only), reshapes=True)
    bounds = {
        "": (1, 1),
        "v has no upper limit": (1, ENDLESS),
        "u and v have no upper limit": (ENDLESS, ENDLESS),
    }
    for how, most in bounds.items() if has.triangles else ():
        if not how or has.triangles <= MOST_ENDLESS:
            yield Variant("barycentric-bounds", edits.as_parallelograms(*most), how, reshapes=True)
    if has.mixed:
        for kind, how in ("curved", "curved shapes"), ("flat", "triangles"):
            edit = _only((kind,), lambda _: Group())
            yield Variant("shapes-missing", edit, how, reshapes=True)
