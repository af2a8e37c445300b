"""Which file a command may draw into."""

import re
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from rt_explorer.files import free_name, user_path
from rt_explorer.scene.errors import SceneError

if TYPE_CHECKING:
    from rt_explorer.scene.scene import Scene


def picture_name(asked: str, source: str, view: str | None) -> Path:
    """A scene may come from anyone, so it chooses a picture's name but never its folder."""
    from rt_explorer.rendering.frame import PICTURE_SUFFIXES

    name = PureWindowsPath(asked).name  # This parts at both kinds of slash, and at a drive.
    target = Path(name if name.strip(".") and name.isprintable() else f"{Path(source).stem}.png")
    if target.suffix.lower() not in PICTURE_SUFFIXES:
        target = Path(f"{target}.png")
    if view is not None:
        target = target.with_stem(target.stem + re.sub(r"\W+", "-", f" {view}"))
    # A file of that name may be the student's own picture, or a link that leads elsewhere.
    return free_name(target)


def refuse_own_texture(scene: "Scene", target: Path) -> None:
    """earth.toml is drawn into earth.png, which may well be the picture on its sphere."""
    from rt_explorer.scene.textures import picture_files

    textures = picture_files(scene.background, *scene.materials.values())
    if user_path(target).exists() and any(map(user_path(target).samefile, textures)):
        raise SceneError("is one of the scene's textures; name another file with -o", str(target))
