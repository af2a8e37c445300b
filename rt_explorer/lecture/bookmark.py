"""A named, captioned state of the explorer."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PlainValidator, model_validator

from rt_explorer.formats.loading import as_scene
from rt_explorer.lecture.look import Look, OneOrMany, Pixels
from rt_explorer.lecture.sweeps.series import ORBIT
from rt_explorer.lecture.sweeps.sweep import check_length, sweep
from rt_explorer.records.section_setup import SectionSetup
from rt_explorer.scene.errors import SceneError, inside
from rt_explorer.scene.fields import Number
from rt_explorer.scene.parameters import parameter_at
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.value import Table

Pixel = tuple[int, int]
Figure = Literal["tree", "geometry", "t", "incidence", "spaces", "search", "section"]


def _named(name: str) -> str:
    if not name.strip():
        raise ValueError("should be text that is not empty")
    return name


def _one_path(given: Any) -> Table[tuple[Any, ...]]:
    """Lists become tuples, so that a bookmark cannot change and equals the one read back."""

    def frozen(value: Any) -> Any:
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, list | tuple | range):
            check_length(len(value))
            return tuple(map(frozen, value))
        if not isinstance(value, float | int | str):
            raise SceneError(f"should be a list of numbers, colors or words, not {value!r:.60}")
        return value

    if not isinstance(given, Mapping) or len(given) > 1:
        raise SceneError('should be one path and its values, as in {"max_depth": [0, 1, 2]}')
    return Table({path: frozen(values) for path, values in given.items()})


class Bookmark(Look):
    """One step of a demonstration. Give its fields as keyword arguments.

    Only `name` and `scene` are required.
    """

    name: Annotated[str, AfterValidator(_named)]
    """The heading of the step."""
    scene: Annotated[Scene, PlainValidator(as_scene)]
    """A scene, a scene file or the name of a built-in scene."""
    caption: str = ""
    """A few sentences of Markdown, with TeX math between dollar signs."""
    pin: Pixel | None = None
    """The pixel whose rays are shown: x and y."""
    ray: Annotated[int, Field(ge=0)] | None = None
    """The number of the selected ray, among those of the pinned pixel."""
    pixels: tuple[Pixel, ...] = ()
    """More pixels whose rays the handout shows."""
    figure: Figure = "tree"
    """The figure of the pinned pixel that a presentation and the handout show."""
    viewpoint: tuple[Number, Annotated[float, Field(ge=-90, le=90)]] | None = None
    """The 3D figure's azimuth and elevation. By default, they are chosen to show the rays well."""
    zoom: Annotated[float, Field(ge=0.1, le=100)] = 1.0
    """How far the figure is zoomed in."""
    section: SectionSetup = SectionSetup()
    """The rays of the "section" figure, as in {"kind": "beam", "rays": 9}."""
    controls: Annotated[tuple[str, ...], OneOrMany] = ()
    """Dotted paths of the controls that a presentation shows."""
    sweep: Annotated[Mapping[str, tuple[Any, ...]], PlainValidator(_one_path)] = Table()
    """One path and its values, for the handout's slider. By default, it is the first control."""

    @model_validator(mode="after")
    def _fits_its_scene(self) -> Self:
        width, height = self.scene.width, self.scene.height
        for x, y in self.chosen_pixels:
            if not (0 <= x < width and 0 <= y < height):
                raise SceneError(f"pixel ({x}, {y}) is outside the {width} × {height} picture")
        self.check(self.scene)
        for path in self.controls:
            with inside("controls"):
                parameter_at(self.scene, path)
        if self.sweep:
            with inside("sweep"):
                sweep(self.scene, self.sweep)
        return self

    @property
    def chosen_pixels(self) -> list[Pixel]:
        return list(dict.fromkeys([self.pin, *self.pixels] if self.pin else self.pixels))

    @property
    def look(self) -> dict[str, Any]:
        """The view, the mistakes and the stage."""
        return {name: getattr(self, name) for name in Look.model_fields}

    def pixel_in(self, scene: Scene, pixel: Pixel) -> Pixel:
        """The same place in a picture that may be of another size."""
        (x, y), own = pixel, self.scene
        return int((x + 0.5) * scene.width / own.width), int((y + 0.5) * scene.height / own.height)

    def carried_to(self, scene: Scene) -> Self:
        """With another scene: pixels keep their place in the picture, and paths that the scene
        lacks are dropped."""

        def has(path: str) -> bool:
            try:
                scene.get(path)
            except SceneError:
                return path == ORBIT
            return True

        return self.replace(
            scene=scene,
            pin=self.pin and self.pixel_in(scene, self.pin),
            pixels=[self.pixel_in(scene, each) for each in self.pixels],
            controls=list(filter(has, self.controls)),
            sweep={path: values for path, values in self.sweep.items() if has(path)},
        )

    def render(self) -> Pixels:
        """Return the bookmark's picture, as an array like `Frame.rgb`."""
        return self.picture(self.scene)

    def __repr__(self) -> str:
        return f"<Bookmark {self.name!r}>"
