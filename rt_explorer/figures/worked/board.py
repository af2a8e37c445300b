"""The whole worked sum of one ray, topic by topic."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rt_explorer.figures.focus import Focus
from rt_explorer.figures.folding import lineage
from rt_explorer.figures.wording import columns, light_name, number, object_name, ray_name, vector
from rt_explorer.figures.worked import geometry, kernels, lighting, misses, mixing, paths
from rt_explorer.figures.worked.eye_ray import eye_ray
from rt_explorer.figures.worked.shares import shares
from rt_explorer.figures.worked.steps import Lines, Step, Topic, color, product
from rt_explorer.records.hits import Hit
from rt_explorer.records.misses import missed_sphere, nearest_misses
from rt_explorer.records.rays import Ray, TreeRecord
from rt_explorer.scene.fields import Triple, triple
from rt_explorer.scene.mistake_parameters import MistakeParameters
from rt_explorer.scene.scene import Scene

MISTAKEN = "A mistake is switched on. It shows where a result does not match its formula."
THIN_SHEET = "This surface encloses nothing. Like a window pane, it lets the ray go straight on."
ROUGH = "That surface is rough, so its normal was tilted at random for this ray."


def _topics(focus: Focus) -> Iterator[Topic]:
    tree, scene, ray = focus.tree, focus.scene, focus.ray
    title = f"Ray {ray_name(ray)}, depth {ray.depth}"
    parent = None if ray is tree.root else lineage(tree, ray)[-2]
    start = list(geometry.later_ray(ray, parent) if parent else eye_ray(tree))
    if scene.integrator == "path" and parent and parent.hit and not ray.lighting:
        start += paths.throughput(parent, parent.hit, ray)
    if parent and parent.hit and ray.kind in ("reflection", "refraction"):
        start += [ROUGH] * bool(scene.materials[parent.hit.material].roughness)
    warning = [MISTAKEN] * (scene.mistake_parameters != MistakeParameters())
    yield Topic(title, warning + start, kernels.of_start(tree, ray))

    share = list(_share(tree, ray))
    if ray.lighting and (lit := focus.arriving.hit):
        yield Topic(
            "What the shadow ray hits", list(geometry.crossings(scene, ray)), kernels.IN_THE_WAY
        )
        lines = lighting.one_sample(scene, focus.arriving, lit, (ray.lighting, ray))
        yield lighting.topic(scene, ray.lighting.light, [*lines, *share])
    elif (hit := ray.hit) and ray.t is not None:
        if miss := missed_sphere(scene, ray):
            yield replace(misses.topic(scene, ray, miss), folded=True)
        title = f"Hit: {object_name(scene, hit.object, hit.triangle)}"
        lines = geometry.intersection(scene, ray, hit, ray.t)
        yield Topic(title, list(lines), kernels.of_shape(scene, hit))
        if hit.skipped:
            yield Topic("Skipped", [*mixing.skipped(ray, hit), *share], kernels.SKIPPED)
        else:
            yield from _shading(scene, ray, hit, share)
    elif ray.seen_light is not None:
        title = f"Light: {light_name(scene, ray.seen_light)}"
        lines = mixing.miss(scene, ray)
        yield Topic(title, [Step("t", ray.length or 0), *lines, *share], kernels.SEEN_LIGHT)
    else:
        left = parent.hit.object if parent and parent.hit else None
        yield from (misses.topic(scene, ray, each) for each in nearest_misses(scene, ray, left))
        yield Topic("Miss", [*mixing.miss(scene, ray), *share], kernels.MISS)
    if ray.search:
        yield geometry.search(scene, ray)


def _shading(scene: Scene, ray: Ray, hit: Hit, share: list[Step]) -> Iterator[Topic]:
    yield Topic("Normal", list(geometry.normal(scene, ray, hit)), kernels.NORMAL)
    yield from lighting.light_topics(scene, ray, hit)
    if hit.bend:
        lines = mixing.refraction(ray, hit, hit.bend)
        yield Topic("Snell's law", list(lines), kernels.of_refraction(scene, hit))
    elif hit.snell:
        yield Topic("Thin sheet", [THIN_SHEET], kernels.THIN_SHEET)
    lines = mixing.mix(scene, ray, hit)
    yield Topic(f"Color of {hit.material}", [*lines, *share], kernels.of_color(scene, ray))


def _share(tree: TreeRecord, ray: Ray) -> Iterator[Step]:
    if ray is not tree.root:
        share, numbers = triple(np.multiply(ray.weight, ray.color)), product(ray.weight, ray.color)
        yield color(
            "in the pixel" if tree.image_point else "share", share, "weight × color", numbers
        )


def _toning(tree: TreeRecord) -> Iterator[Step]:
    """What is done to the sum before it is clamped."""
    camera, name, c = tree.scene.camera, "sum", np.array(tree.root.color)
    if camera.exposure != 1:
        numbers, c = product(camera.exposure, triple(c)), camera.exposure * c
        yield color(name := "exposed", triple(c), "exposure × sum", numbers)
    if camera.tone_mapping != "off":
        c, is_exponential = np.maximum(c, 0), camera.tone_mapping == "exponential"
        form = "1 − exp(−{0})" if is_exponential else "{0} / (1 + {0})"
        working = form.format(name), form.format(vector(c))
        c = 1 - np.exp(-c) if is_exponential else c / (1 + c)
        yield color(name := "mapped", triple(c), *working)
    if tree.scene.conventions.clamping == "keep-hue" and c.max() > 1:
        numbers = f"{vector(c)} / {number(c.max())}"
        yield color("scaled", triple(c / c.max()), f"{name} / its largest channel", numbers)


def output(tree: TreeRecord) -> Lines:
    """How the sum becomes the numbers in the picture."""
    conventions, samples = tree.scene.conventions, tree.scene.sampling.samples
    rounding = "round" if conventions.rounding == "nearest" else "floor"
    curve = "clamp({})" if conventions.gamma == 1 else "sRGB(clamp({}))"
    if conventions.gamma not in (1, "srgb"):
        curve = f"clamp({{}})^(1/{number(float(conventions.gamma))})"
    formula = f"{rounding}(255 × {curve})"
    name, value = "sum", tree.root.color
    for step in _toning(tree):
        yield step
        name, value = step.name, triple(step.value)
    yield Step("written", tree.rgb, formula.format(name), formula.format(vector(value)))
    if samples > 1 and tree.image_point:
        yield f"This is sample {tree.sample} alone. The pixel is the average of {samples} samples."


def board(tree: TreeRecord, selected: int | None = None) -> list[Topic]:
    return list(_topics(Focus.on(tree, selected)))


def _step_text(line: Step | str) -> Iterator[str]:
    if isinstance(line, str):
        yield f"  {line}"
        return
    parts = [*line.working, line.result + (f"   ({line.note})" if line.note else "")]
    if len(whole := " = ".join([f"  {line.name}", *parts])) <= 100:
        yield whole
    else:
        for index, part in enumerate(parts):
            yield f"  {' ' * len(line.name) if index else line.name} = {part}"


def shares_title(tree: TreeRecord) -> str:
    return f"Shares of the {'pixel' if tree.image_point else 'color'}"


def share_rows(tree: TreeRecord) -> list[tuple[str, Triple]]:
    """Each share's name and color, and last of all their sum."""
    rows = [
        (share.source + (f" (ray {share.ray.number})" if share.ray else ""), share.color)
        for share in shares(tree)
    ]
    return [*rows, ("sum", tree.root.color)]


def shares_text(tree: TreeRecord) -> str:
    rows = share_rows(tree)
    width = max(len(name) for name, _ in rows)
    lines = [f"  {name:<{width}} {columns(color)}" for name, color in rows]
    written = (text for line in output(tree) for text in _step_text(line))
    return "\n".join([shares_title(tree), *lines, *written])


def worked_text(tree: TreeRecord, selected: int | None = None) -> str:
    blocks = [
        "\n".join([topic.title, *(text for line in topic.lines for text in _step_text(line))])
        for topic in board(tree, selected)
    ]
    return "\n\n".join([*blocks, shares_text(tree)])
