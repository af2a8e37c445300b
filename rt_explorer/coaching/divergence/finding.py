"""From a printout to the first divergence, the student's choices and the mistakes that fit."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import combinations

from rt_explorer.coaching.diagnosis.choices import note_on, open_choices
from rt_explorer.coaching.divergence.pairing import Found, Outcome, pair
from rt_explorer.coaching.divergence.printout import Printout, RaysLike, read_printout
from rt_explorer.coaching.divergence.result import Divergence
from rt_explorer.coaching.variants import Variant, possible_variants
from rt_explorer.figures.wording import counted
from rt_explorer.formats.loading import SceneLike
from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.inspection.tree_builder import inspect
from rt_explorer.rendering.render import sized
from rt_explorer.scene.errors import SceneError

# If more mistakes than this fit, the student printed too little to tell them apart.
MOST_MISTAKES = 3
# These change only a color, so that one alone may show no progress.
COLOR_CHOICES = "highlight", "reflections", "shadows"
# A hit this near a ray's origin is the surface that it left.
SELF_HIT = 1e-3


def first_divergence(
    scene: SceneLike,
    x: int,
    y: int,
    rays: RaysLike,
    width: int | None = None,
    height: int | None = None,
) -> Divergence:
    """Find the first difference between your tracer's rays for pixel (x, y) and the reference.

    `width` and `height` are as for `render`.

    Args:
        rays: A file of CSV or JSON lines, the text of one, or a list of dicts. It has one record
            for each ray, in any order. A record can have any of the fields kind, depth, origin,
            direction, t, point, normal, object, entering, ior, blocked, local and color.

    Returns:
        A report that you can print. `agrees` is true if there is no difference. Otherwise `field`
        and `line` say where the first one is, and `yours` and `ours` are the two values.
    """
    tree = inspect(sized(scene, width, height, samples=1), x, y)
    printout = read_printout(rays, (tree.x, tree.y))
    tree, outcome, choices = _with_their_choices(tree, printout)
    if not (outcome.agreed or (outcome.first and outcome.first.theirs)):
        raise SceneError(
            "these rays have nothing to compare: print the eye ray, and at least one of "
            "direction, t, point, normal and color"
        )
    counts = len(outcome.pairs), outcome.agreed
    notes = tuple(_notes(printout, outcome, choices))
    if (first := outcome.first) is None:
        return Divergence(tree, *counts, notes)
    field, theirs, ours = first.departure
    line = first.theirs.line if first.theirs else None
    mistakes = _mistakes(tree, printout, first)
    return Divergence(tree, *counts, notes, field, first.ours, line, theirs, ours, mistakes)


def _edited(tree: RayTree, variants: tuple[Variant, ...]) -> RayTree:
    return inspect(reduce(lambda s, each: each.edit(s), variants, tree.scene), tree.x, tree.y)


def _with_their_choices(
    tree: RayTree, printout: Printout
) -> tuple[RayTree, Outcome, list[Variant]]:
    """Where the scene states no conventions, take those that carry the agreement furthest."""

    def progress(outcome: Outcome) -> tuple[bool, int, int]:
        return outcome.first is None, len(outcome.pairs), outcome.agreed

    choices = open_choices(tree.scene)
    of_color = [each for each in choices if each.id in COLOR_CHOICES]
    steps = [*combinations(choices, 1), *combinations(of_color, 2), *combinations(of_color, 3)]
    outcome, taken = pair(tree, printout), list[Variant]()
    while outcome.first and steps:
        trees = [_edited(tree, step) for step in steps]
        outcomes = [pair(each, printout) for each in trees]
        best = max(range(len(steps)), key=lambda index: progress(outcomes[index]))
        if progress(outcomes[best]) <= progress(outcome):
            break
        tree, outcome, taken = trees[best], outcomes[best], [*taken, *steps[best]]
        settled = {each.id for each in taken}
        steps = [step for step in steps if not settled & {each.id for each in step}]
    return tree, outcome, taken


def _mistakes(tree: RayTree, printout: Printout, first: Found) -> tuple[str, ...]:
    t = first.theirs.reach if first.theirs else None
    field, theirs, _ = first.departure
    acne = f"{first.ours.kind}-acne"
    hits_itself = t is not None and 0 < abs(t) < SELF_HIT and first.ours.kind != "eye"
    if hits_itself and field in ("hit", "t", "object", "entering", "blocked"):
        return (acne,)
    fitting = _fitting_mistakes(tree, printout)
    if field == "blocked" and theirs and t is None:
        # With no t to go by, the blocker may be the ray's own surface, on either side of its start.
        return *(each for each in fitting if each != "hit-behind-ray"), acne
    return fitting


def _fitting_mistakes(tree: RayTree, printout: Printout) -> tuple[str, ...]:
    found: dict[str, None] = {}
    for variant in possible_variants(tree.scene):
        if not variant.by_chance and variant.id not in found:
            with suppress(SceneError):  # A mistake may grow a tree past the limit.
                outcome = pair(_edited(tree, (variant,)), printout)
                if outcome.first is None and outcome.agreed and not outcome.spare:
                    found[variant.id] = None
    return tuple(found) if len(found) <= MOST_MISTAKES else ()


def _notes(printout: Printout, outcome: Outcome, choices: list[Variant]) -> Iterator[str]:
    if choices:
        yield note_on(choices)
    if printout.ignored:
        yield f"These fields were not compared: {', '.join(printout.ignored)}."
    if outcome.first:
        return
    if outcome.unprinted:
        kinds = ", ".join(dict.fromkeys(each.kind for each in outcome.unprinted))
        yield f"You did not print {counted(len(outcome.unprinted), 'ray')} of ours ({kinds})."
    if outcome.lost:
        yield (
            "The deepest rays were not compared, because a tiny difference in the offset changes "
            "them completely."
        )
    if outcome.spare:
        lines = ", ".join(str(each.line) for each in outcome.spare[:5])
        more = "…" * (len(outcome.spare) > 5)
        count = counted(len(outcome.spare), "ray")
        yield f"You printed {count} that we do not trace (line {lines}{more})."
