"""Objects inside objects, and the flat list of shapes that they come to."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import PlainValidator, model_validator

from rt_explorer.scene import limits
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.fields import Array
from rt_explorer.scene.shapes import SHAPE_TYPES, Mesh, Object, Shape, Triangle
from rt_explorer.scene.transforms import IDENTITY
from rt_explorer.scene.value import build_one_of

DEFAULT_MATERIAL_NAME = "default"


# The tracer keeps one bit for each level.
DEEPEST_CSG = 30


class Operand(NamedTuple):
    """The place of an object in a CSG, or in a group inside one."""

    path: str
    operation: str
    place: int
    operands: int


class Placed(NamedTuple):
    """A shape with all that it inherits from its groups."""

    shape: Shape
    path: str
    material: str
    steps_matrix: Array
    operand_of: tuple[Operand, ...] = ()
    """From the outermost CSG inward."""

    @property
    def to_world(self) -> Array:
        """Takes the unit shape, or a mesh's vertices, to the world."""
        own = self.shape.own_matrix()
        return own if self.steps_matrix is IDENTITY else self.steps_matrix @ own

    @property
    def label(self) -> str:
        return self.shape.name or f"{self.shape.type_name} {self.path.replace('objects.', '')}"


class Objects(tuple[Object, ...]):
    """A checked list of objects. It remembers its totals, so a slider does not count them again."""

    def __init__(self, _: Iterable[Object] = (), /) -> None:
        self.shape_count: int = 0
        self.nesting: int = 0
        found: set[Any] = set()
        for each in self:
            if isinstance(each, Shape):
                self.shape_count += each.shape_count
                found.add(each.material or None)
            elif isinstance(each, Group):
                self.shape_count += each.shape_count
                self.nesting = max(self.nesting, each.objects.nesting + 1)
                found |= {inner or each.material or None for inner in each.objects.materials}
                found |= {each.material} if each.material else set()
        self.materials: frozenset[Any] = frozenset(found)
        """What the objects give as their material: names, values, and None if a shape has none."""

    @cached_property
    def placed(self) -> tuple[Placed, ...]:
        return tuple(self._place("objects", DEFAULT_MATERIAL_NAME, IDENTITY, (), None))

    def _place(
        self,
        prefix: str,
        inherited: str,
        start: Array,
        around: tuple[Operand, ...],
        operation: str | None,
    ) -> Iterator[Placed]:
        for index, each in enumerate(self):
            path, material = f"{prefix}.{index}", str(each.material or inherited)
            matrix = each.steps_after(start)
            places = (*around, Operand(prefix, operation, index, len(self))) if operation else ()
            if isinstance(each, Shape):
                yield Placed(each, path, material, matrix, places)
            elif isinstance(each, Group) and each.shape_count:
                inner = each.operation if isinstance(each, CSG) else operation and "union"
                yield from each.objects._place(f"{path}.objects", material, matrix, places, inner)

    # Comparing and hashing do not recurse, because groups may nest deeper than Python's calls.

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, tuple):
            return NotImplemented
        pending: list[tuple[tuple[Any, ...], tuple[Any, ...]]] = [(self, other)]
        while pending:
            ours, theirs = pending.pop()
            if ours is not theirs:
                if [*map(_own_part, ours)] != [*map(_own_part, theirs)]:
                    return False
                pairs = zip(ours, theirs, strict=True)
                pending += [(a.objects, b.objects) for a, b in pairs if isinstance(a, Group)]
        return True

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(tuple(map(_own_part, self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Objects, (tuple(self),)


def _own_part(each: Object) -> object:
    """A shape, or a group without its objects."""
    if not isinstance(each, Group):
        return each
    return each.name, each.material, each.transform, getattr(each, "operation", None)


def _build(given: Sequence[Any]) -> Iterator[Object]:
    for index, each in enumerate(given):
        try:
            yield build_one_of(each, OBJECT_TYPES, "shape")
        except SceneError as error:
            raise error.inside(index) from None


def _objects(given: Any) -> Objects:
    if not isinstance(given, list | tuple | Iterator):
        raise ValueError("should be a list of shapes and groups")
    try:
        objects = given if isinstance(given, Objects) else Objects(_build(list(given)))
    except RecursionError:
        raise SceneError("groups nest too deeply") from None
    limits.refuse_past(limits.SHAPES, objects.shape_count, "shapes")
    limits.refuse_past(limits.NESTED_TRANSFORMS, objects.nesting, "nested groups")
    return objects


ObjectList = Annotated[Objects, PlainValidator(_objects)]


class Group(Object):
    """Objects that move together. Those with no material of their own use the group's."""

    type_name = "group"

    objects: ObjectList = Objects()
    """The shapes and groups inside it."""

    @property
    def shape_count(self) -> int:
        return self.objects.shape_count


class CSG(Group):
    """One solid made from others by constructive solid geometry. Each surface keeps the material of
    the object that it comes from."""

    type_name = "csg"

    operation: Literal["union", "intersection", "difference"] = "difference"
    """A union keeps what is inside any of the objects. An intersection keeps what is inside all of
    them. A difference cuts the other objects out of the first."""

    @model_validator(mode="after")
    def _is_made_of_solids(self) -> Self:
        limits.refuse_past(DEEPEST_CSG, self.objects.nesting + 1, "nested groups in a csg")
        for each in self.objects.placed:
            if isinstance(each.shape, Triangle | Mesh):
                raise SceneError(f"a csg cannot hold a {each.shape.type_name}", each.path)
        return self


OBJECT_TYPES = *SHAPE_TYPES, Group, CSG
