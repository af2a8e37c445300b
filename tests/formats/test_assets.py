import numpy as np
import pytest

import rt_explorer as rt


def copies(count, rows=300):
    vertices = np.random.default_rng(0).random((rows, 3))
    faces = np.arange(rows).reshape(-1, 3)
    meshes = [rt.Mesh(vertices=vertices, faces=faces, transform=f"T {k} 0 0") for k in range(count)]
    return rt.Scene(objects=[meshes[0], rt.Group(objects=meshes[1:])])


@pytest.mark.parametrize("rows", [60, 300])
def test_copies_of_a_mesh_are_saved_once(tmp_path, rows):
    rt.save(scene := copies(50, rows), path := tmp_path / "flock.toml")
    assert path.stat().st_size < len(rt.to_toml(copies(1, rows))) + 50 * 150
    assert path.read_text().startswith("version = 2")
    assert rt.load(path) == scene


def test_python_code_names_the_arrays_that_copies_share():
    mesh = copies(1).objects[0]
    scene = rt.Scene(objects=[mesh.replace(transform=f"T {k} 0 0") for k in range(50)])
    exec(code := rt.to_python(scene), variables := {})
    assert variables["scene"] == scene
    assert code.count("extract(") == 2
    assert len({id(each.vertices) for each in variables["scene"].objects}) == 1


def test_a_picture_that_two_materials_use_is_saved_once(tmp_path):
    picture = rt.ImageTexture(pixels=np.random.default_rng(0).integers(0, 255, (9, 9, 3), np.uint8))
    scene = rt.Scene(materials={"a": rt.Material(diffuse=picture)}, background=picture)
    rt.save(scene, path := tmp_path / "twice.toml")
    assert path.read_text().count("png") == 1 and rt.load(path) == scene


@pytest.mark.parametrize("scene", [copies(1), copies(3, rows=3)])
def test_a_scene_that_repeats_little_is_still_of_version_1(scene):
    text = rt.to_toml(scene)
    assert text.startswith("version = 1") and "asset" not in text


def test_saving_over_a_file_keeps_its_comments_and_still_shares(tmp_path):
    path = tmp_path / "flock.toml"
    path.write_text("# My flock\n" + rt.to_toml(copies(1)))
    for scene in copies(4), copies(4).set("objects.0.transform", "T 0 9 0"), copies(5):
        rt.save(scene, path)
        text = path.read_text()
        assert "# My flock" in text and text.count("float64") == 1 and rt.load(path) == scene


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('asset = "array-1"', 'asset = "arary-1"', 'objects.0.vertices: unknown asset "arary-1"'),
        ("[assets]", "[[assets]]", "assets: should be a table"),
        ("columns = 3", "columns = 7", "assets.array-1: the embedded array is damaged"),
        ("[assets]", "[materials.other]", "materials.other"),
    ],
)
def test_a_damaged_asset_is_named(tmp_path, old, new, message):
    (path := tmp_path / "flock.toml").write_text(rt.to_toml(copies(2)).replace(old, new))
    with pytest.raises(rt.SceneError, match=message):
        rt.load(path)
