"""The explorer's small scene and the command line's runner serve here too."""

import pytest

import rt_explorer as rt
from tests.cli.conftest import run
from tests.widgets.conftest import explore, scene, session

__all__ = ["explore", "run", "scene", "session"]


@pytest.fixture
def steps(scene):
    return rt.Bookmarks(
        [
            rt.Bookmark(name="Flat", scene=scene, upto="silhouettes", caption="No light yet."),
            rt.Bookmark(name="Water", scene=scene.set("materials.glass.ior", 1.33), pin=(32, 20)),
            rt.Bookmark(name="Upside down", scene=scene, mistakes="flipped-vertically"),
            rt.Bookmark(name="Normals", scene=scene, view="normal"),
        ],
        title="A short talk",
    )
