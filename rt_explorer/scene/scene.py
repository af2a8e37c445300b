"""Everything needed to draw one picture."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from rt_explorer.scene import display, limits, paths
from rt_explorer.scene.camera import Camera
from rt_explorer.scene.colors import with_hex_colors
from rt_explorer.scene.conventions import Conventions, preset
from rt_explorer.scene.errors import SceneError, inside
from rt_explorer.scene.fields import BLACK, Array, Slider
from rt_explorer.scene.groups import DEFAULT_MATERIAL_NAME, ObjectList, Objects, Placed
from rt_explorer.scene.lights import AnyLight, Light
from rt_explorer.scene.materials import DEFAULT_MATERIAL, Material
from rt_explorer.scene.mistake_parameters import MistakeParameters
from rt_explorer.scene.naming import MaterialNamer
from rt_explorer.scene.sampling import Sampling
from rt_explorer.scene.textures import Background
from rt_explorer.scene.value import Table, Value

Side = Annotated[int, Field(ge=1, le=limits.PIXELS_A_SIDE), Slider(16, 1920)]
Accelerator = Literal["bvh", "bsp", "octree", "spheres", "none"]
Integrator = Literal["whitted", "path"]


def _conventions(given: Any) -> Any:
    return preset(given) if isinstance(given, str) else given


def _few_enough(lights: tuple[Light, ...]) -> tuple[Light, ...]:
    limits.refuse_past(limits.LIGHTS, len(lights), "lights")
    return lights


class Scene(Value):
    """A camera, lights and objects. If you give an object a material directly, the material gets a
    name and moves into `materials`, so that each of its parameters has one path."""

    title: str = ""
    """The title of the scene."""
    width: Side = 640
    """The width of the picture, in pixels."""
    height: Side = 480
    """The height of the picture, in pixels."""
    output: str = ""
    """The file name that `rt-explorer render` uses if you give no `-o`."""
    background: Background = BLACK
    """What a ray sees when it hits nothing: a color, a gradient, a panorama or a cube map."""
    integrator: Integrator = "whitted"
    """The algorithm. `whitted` follows a tree of rays. `path` follows random paths, which also find
    indirect light, and needs many samples."""
    max_depth: Annotated[int, Field(ge=0, le=limits.DEPTH), Slider(0, 16)] = 5
    """The largest number of bounces after the eye ray."""
    accelerator: Accelerator = "bvh"
    """The acceleration structure that finds the nearest hit. It changes only the speed."""
    conventions: Annotated[Conventions, BeforeValidator(_conventions)] = Conventions()
    """The rules of a course, or the name of a preset."""
    camera: Camera = Camera()
    """The camera that takes the picture."""
    sampling: Sampling = Sampling()
    """The settings for anti-aliasing and for path tracing."""
    lights: Annotated[tuple[AnyLight, ...], AfterValidator(_few_enough)] = ()
    """The list of lights."""
    materials: Annotated[Mapping[str, Material], AfterValidator(Table)] = Table()
    """The materials, each under its name."""
    objects: ObjectList = Objects()
    """The list of shapes and groups."""
    mistake_parameters: MistakeParameters = MistakeParameters()

    @model_validator(mode="after")
    def _settle_materials(self) -> Self:
        table = dict(self.materials)
        if "" in table:
            raise SceneError("a material's name cannot be empty", "materials")
        if None in self.objects.materials:
            table.setdefault(DEFAULT_MATERIAL_NAME, DEFAULT_MATERIAL)
        if not self.objects.materials <= {None, *table}:
            self.__dict__["objects"] = MaterialNamer(table).name_all(self.objects)
        colored = {"materials": Table(table), "lights": self.lights, "background": self.background}
        self.__dict__.update(with_hex_colors(colored, lambda c: c.under(self.conventions.gamma)))
        if self.conventions.reflections == "mixed":
            for name, material in self.materials.items():
                with inside("materials", name):
                    material.check_shares()
        return self

    @property
    def placed(self) -> tuple[Placed, ...]:
        """Every shape, outside its groups. Ray trees and views number objects in this order."""
        return self.objects.placed

    def shadow_samples(self, light: Light) -> int:
        """Shadow rays to this light from each hit. A path leaves the averaging to its pixel."""
        return getattr(light, "samples", 1) if self.integrator == "whitted" else 1

    def camera_axes(self) -> tuple[Array, Array, Array]:
        """Unit vectors, square to each other: the picture's right, up and forward."""
        right, up, forward = self.camera.axes()
        return 0 - right if self.conventions.handedness == "left" else right, up, forward

    def get(self, path: str) -> Any:
        """Return the value of a parameter, by its dotted path such as "materials.glass.ior".

        Sliders, sweeps, bookmarks and the option `--set` all use the same paths.

        A material that you gave directly to an object is named for its look: "glass", "mirror",
        "shiny" or "matte", with a number from the second one on. To choose the names yourself, give
        the scene `materials={...}`, and give each object the name of its material.
        """
        return paths.value_at(self, path)

    def set(self, path: str, value: Any) -> "Scene":
        """Return a new scene with one parameter changed. A scene itself never changes."""
        return self.update({path: value})

    def update(self, changes: Mapping[str, Any]) -> "Scene":
        """Return a new scene with several parameters changed, given as a dict by dotted path."""
        return paths.with_values(self, changes)

    def _repr_mimebundle_(self, **_: Any) -> Any:
        return display.bundle_of(self)
