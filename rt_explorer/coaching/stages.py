"""A picture built up in the order that a tracer is written."""

from rt_explorer.coaching.edits import each_material, scaled, with_conventions
from rt_explorer.formats.loading import SceneLike, as_scene
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.fields import WHITE
from rt_explorer.scene.materials import Material
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.textures import brightest

STAGES = "silhouettes", "diffuse", "specular", "shadows", "mirrors", "glass"


def stage_named(given: str) -> str:
    if (name := str(given).strip().lower()) not in STAGES:
        raise SceneError(unknown("stage", given, STAGES))
    return name


def upto(scene: SceneLike, stage: str) -> Scene:
    """Return the scene as an unfinished tracer would draw it.

    `stage` is one of `STAGES`. Everything that comes after that stage is left out.
    """
    scene, name = as_scene(scene), stage_named(stage)
    if name == "silhouettes":
        return each_material(_flat)(scene).replace(lights=())
    without = {
        "specular": scaled(0, "specular"),
        "shadows": with_conventions(shadows="off"),
        "mirrors": scaled(0, "mirror"),
        "glass": scaled(0, "transmit"),
    }
    for later in STAGES[STAGES.index(name) + 1 :]:
        scene = without[later](scene)
    return scene


def _flat(material: Material) -> Material:
    """Glows in the first color that the material has."""
    paints = (getattr(material, term) for term in ("diffuse", "ambient", "emission", "mirror"))
    color = next((brightest(paint) for paint in paints if any(brightest(paint))), WHITE)
    return Material(emission=color, diffuse=(0, 0, 0), displacement=material.displacement)
