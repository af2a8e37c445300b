"""Changes to a whole scene, from which mistakes, stages and fits are made."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np

from rt_explorer.coaching.survey import is_ball
from rt_explorer.scene.fields import triple
from rt_explorer.scene.groups import Group
from rt_explorer.scene.lights import Light
from rt_explorer.scene.materials import Material
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Ellipsoid, Mesh, Object, Sphere, Triangle
from rt_explorer.scene.textures import Gradient, ImageTexture, Pattern
from rt_explorer.scene.transforms import Rotate, Scale, Step, Translate

Edit = Callable[[Scene], Scene]
Kind = TypeVar("Kind", bound=Light)


def tuned(**numbers: Any) -> Edit:
    return lambda scene: scene.replace(tuning=scene.tuning.replace(**numbers))


def ruled(**rules: Any) -> Edit:
    return lambda scene: scene.replace(conventions=scene.conventions.replace(**rules))


def spaced(kinds: Iterable[str], **numbers: Any) -> Edit:
    """Changes how "curved" shapes, "flat" ones or both pass between object space and the world."""
    return lambda scene: tuned(
        **{kind: getattr(scene.tuning, kind).replace(**numbers) for kind in kinds}
    )(scene)


def limited(depth: int) -> Edit:
    return lambda scene: scene.replace(max_depth=depth)


def both(first: Edit, second: Edit) -> Edit:
    return lambda scene: second(first(scene))


def stretched(across: float, down: float) -> Edit:
    """Scales the image plane about its middle. A negative factor flips the picture."""
    return lambda scene: tuned(
        image_scale=tuple(np.multiply(scene.tuning.image_scale, (across, down)).tolist())
    )(scene)


def shifted(right: float, down: float) -> Edit:
    """Moves each eye ray, in pixels."""
    return lambda scene: tuned(
        pixel_shift=tuple(np.add(scene.tuning.pixel_shift, (right, down)).tolist())
    )(scene)


def each_material(change: Callable[[Material], Material]) -> Edit:
    return lambda scene: scene.replace(
        materials={name: change(each) for name, each in scene.materials.items()}
    )


def each_light(kind: type[Kind], change: Callable[[Kind], Light]) -> Edit:
    return lambda scene: scene.replace(
        lights=[change(each) if isinstance(each, kind) else each for each in scene.lights]
    )


def scaled_paint(paint: Any, gain: Any) -> Any:
    """A color, a texture or a background, times a number or a color."""
    if isinstance(paint, Pattern | ImageTexture | Gradient):
        colors = {"first", "second", "tint", "top", "horizon", "bottom"} & vars(paint).keys()
        return paint.replace(**{name: scaled_paint(getattr(paint, name), gain) for name in colors})
    return triple(np.multiply(paint, gain))


def scaled(gain: float, *terms: str) -> Edit:
    """Multiplies some of the colors of every material."""
    return each_material(
        lambda material: material.replace(
            **{term: scaled_paint(getattr(material, term), gain) for term in terms}
        )
    )


def each_shape(change: Callable[[Object, tuple[Step, ...]], Object]) -> Edit:
    """`change` gets a shape and all its steps, its groups' too, and gives what takes its place."""

    def rebuilt(each: Object, steps: tuple[Step, ...]) -> Object:
        steps += each.transform
        if isinstance(each, Group):
            inner = [rebuilt(member, steps) for member in each.objects]
            return each.replace(objects=inner, transform=())
        return change(each, steps)

    return lambda scene: scene.replace(objects=[rebuilt(each, ()) for each in scene.objects])


def with_steps(shape: Object, steps: tuple[Step, ...], **fields: Any) -> Object:
    # Checking a large mesh again would cost more than drawing it.
    return shape.model_copy(update={"transform": steps, **fields})


def turned_by_radians(shape: Object, steps: tuple[Step, ...]) -> Object:
    turned = (
        step.replace(angle=float(np.degrees(step.angle))) if isinstance(step, Rotate) else step
        for step in steps
    )
    return with_steps(shape, tuple(turned))


def far_side_only(shape: Object, steps: tuple[Step, ...]) -> Object:
    if type(shape) is Ellipsoid:
        steps += (Translate(by=shape.center), Scale(by=shape.radii))
        shape = Sphere(name=shape.name, material=shape.material)
    return with_steps(shape, steps, **({"inside_only": True} if is_ball(shape) else {}))


def as_parallelograms(shape: Object, steps: tuple[Step, ...]) -> Object:
    """Each triangle a, b, c gets a twin with the fourth corner b + c − a."""
    if isinstance(shape, Triangle):
        corners = [shape.a, shape.b, shape.c]
        fields: dict[str, Any] = {"vertices": corners, "faces": [(0, 1, 2)]}
        shape = Mesh(name=shape.name, material=shape.material, **fields)
    if isinstance(shape, Mesh):
        a, b, c = shape.faces.T
        arrays = {
            name: np.vstack([rows, rows[b] + rows[c] - rows[a]])
            for name in ("vertices", "normals", "uvs")
            if (rows := getattr(shape, name)) is not None
        }
        twins = np.stack([len(shape.vertices) + np.arange(len(a)), c, b], axis=1)
        shape = shape.replace(faces=np.vstack([shape.faces, twins]), **arrays)
    return with_steps(shape, steps)
