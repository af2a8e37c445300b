"""Writing a scene in our own format."""

from rt_explorer.files import FilePath
from rt_explorer.formats.loading import SceneLike, as_scene
from rt_explorer.formats.outside_files import embedding_outside, warn_of_outside_files
from rt_explorer.formats.reading import decode
from rt_explorer.formats.scene_data import scene_to_data
from rt_explorer.formats.toml.editing import edited
from rt_explorer.formats.toml.layout import scene_text
from rt_explorer.formats.writers.destination import Destination
from rt_explorer.scene.scene import Scene


def to_toml(
    scene: SceneLike, folder: FilePath | None = None, *, embed_outside: bool = False
) -> str:
    """Return the scene as the text of a TOML scene file.

    Args:
        folder: Mesh and image files are named relative to this folder. By default, their contents
            are embedded in the text.
        embed_outside: Whether to embed files from outside the folder of the scene's own file too.
    """
    scene = embedding_outside(as_scene(scene)) if embed_outside else as_scene(scene)
    if folder is None:
        warn_of_outside_files(scene)
    return scene_text(scene_to_data(scene, folder or ".", name_files=folder is not None))


def write(scene: Scene, destination: Destination) -> str:
    """If the file exists, its comments and layout are kept."""
    path = destination.path
    if path and path.is_file():
        return edited(decode(path.read_bytes()), scene, path.parent)
    return to_toml(scene, path.parent if path else None)
