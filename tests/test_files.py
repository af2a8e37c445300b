import pytest

import rt_explorer as rt

SCENE = rt.Scene(width=8, height=6, objects=[rt.Sphere(center=(0, 0, -3))])
WRITERS = {
    "scene.toml": lambda path: rt.save(SCENE, path),
    "frame.png": lambda path: rt.render(SCENE).save(path),
    "tree.json": lambda path: rt.inspect(SCENE, 4, 3).save(path),
    "figure.svg": lambda path: rt.inspect(SCENE, 4, 3).figure().save(path),
    "view.npy": lambda path: rt.view(SCENE, "t").save(path),
    "sweep.gif": lambda path: rt.sweep(SCENE, {"max_depth": [0, 1]}).save(path),
    "talk.bookmarks": lambda path: rt.Bookmarks([rt.Bookmark(name="A", scene=SCENE)]).save(path),
}


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("name", WRITERS)
def test_every_writer_takes_a_tilde_for_the_home_folder(home, name):
    WRITERS[name](f"~/{name}")
    assert (home / name).stat().st_size > 0


@pytest.mark.parametrize("name", WRITERS)
def test_every_writer_names_a_folder_that_is_missing(tmp_path, name):
    with pytest.raises(rt.SceneError, match="nowhere: no such folder"):
        WRITERS[name](tmp_path / "nowhere" / name)


def test_pictures_are_read_from_the_home_folder(home):
    frame = rt.render(SCENE)
    frame.save(home / "mine.png")
    assert rt.diagnose(SCENE, "~/mine.png").matches
    assert (rt.ImageTexture(file="~/mine.png").pixels == frame.rgb).all()


@pytest.mark.parametrize("read", [rt.load, rt.load_mesh, rt.load_conventions])
@pytest.mark.parametrize("given", [None, "~no-such-user/a.toml"])
def test_what_names_no_file_is_a_scene_error(read, given):
    with pytest.raises(rt.SceneError):
        read(given)
