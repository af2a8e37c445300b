"""Asks for a section: rays in a plane, among the outlines that the plane cuts."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from rt_explorer.figures.importing import IMPORTING
from rt_explorer.files import FilePath
from rt_explorer.formats.loading import SceneLike, as_scene
from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.inspection.tree_builder import inspect, trace
from rt_explorer.records.section_setup import SectionSetup
from rt_explorer.records.sections import SectionRecord, axes_across
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.fields import Direction
from rt_explorer.scene.limits import whole_number
from rt_explorer.scene.value import Value

if TYPE_CHECKING:
    from rt_explorer.figures.panels.section import SectionPanel

FIGURE_SIZE = 560, 340


class _Plane(Value):
    normal: Direction


class Section(SectionRecord):
    """A flat cut through a scene with the rays in it, from `section`. A notebook draws it."""

    @cached_property
    def trees(self) -> list[RayTree]:
        """The ray tree of each of its rays, from one side to the other."""
        if self.kind == "row":
            return [inspect(self.scene, x, self.tree.y) for x in self.columns.tolist()]
        if self.kind == "ray":
            return [RayTree(**vars(self.tree))]
        return [trace(self.scene, *start) for start in zip(*self.starts, strict=True)]

    def figure(
        self,
        ray: int | None = None,
        *,
        size: tuple[int, int] = FIGURE_SIZE,
        theme: str = "light",
        **look: Any,
    ) -> "SectionPanel":
        """Draw the section. The options are as for `RayTree.figure`.

        If the section has one ray, then `ray` chooses which ray of its tree gets the labels.
        """
        with IMPORTING:
            from rt_explorer.figures.panels.section import SectionPanel

        if ray is not None:
            whole_number(ray, "ray", 0, len(self.tree.rays) - 1)
        panel = SectionPanel(size, theme, **look)
        panel.setup = self.setup
        return panel.draw(self.tree, ray)

    def save(self, path: FilePath, ray: int | None = None, **options: Any) -> None:
        """Write the figure as .svg, .pdf or .png. The `options` are those of `figure`."""
        self.figure(ray, **options).save(path)

    def __repr__(self) -> str:
        return f"<Section: {self.kind}, {len(self.outlines)} outlines>"

    def _repr_png_(self) -> Any:
        return self.figure()._repr_png_()


def section(
    scene: SceneLike,
    origin: Any = None,
    direction: Any = None,
    *,
    fan: float | None = None,
    beam: float | None = None,
    row: int | None = None,
    rays: int | None = None,
    normal: Any = None,
) -> Section:
    """Cut the scene with a plane, and return the rays in that plane as a `Section`.

    There is one ray, unless you give `fan`, `beam` or `row`.

    Args:
        origin: Where the ray starts. By default, at the camera.
        direction: The direction of the ray. By default, the direction that the camera looks in.
        fan: Spread rays over this many degrees, around that ray.
        beam: Spread parallel rays over this width, around that ray.
        row: Show the eye rays of this row of pixels.
        rays: The number of rays in a fan, a beam or a row. By default, 15.
        normal: The normal of the plane. By default, the plane contains the ray and the surface
            normal where the ray hits.
    """
    scene, asked = as_scene(scene), {"fan": fan, "beam": beam, "row": row}
    kind, *others = [name for name, given in asked.items() if given is not None] or ["ray"]
    if others:
        raise SceneError(f"give {kind} or {others[0]}, not both")
    if kind == "ray" and rays not in (None, 1):
        raise SceneError("more rays than one need a fan, a beam or a row", "rays")
    axes = None if normal is None else axes_across(scene, _Plane(normal=normal).normal)
    fields = {"kind": kind, "rays": rays, "fan": fan, "beam": beam, "axes": axes}
    setup = SectionSetup().replace(**{name: v for name, v in fields.items() if v is not None})
    if row is not None:
        if not (origin is direction is normal is None):
            raise SceneError("a row comes from the camera; give no origin, direction or normal")
        y = whole_number(row, "row", 0, scene.height - 1)
        return Section(inspect(scene, scene.width // 2, y), setup)
    origin = scene.camera.position if origin is None else origin
    direction = scene.camera.forward if direction is None else direction
    return Section(trace(scene, origin, direction), setup)
