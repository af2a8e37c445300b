import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import rt_explorer as rt
from rt_explorer.formats.reading import parse_toml
from rt_explorer.formats.scene_data import scene_to_data
from rt_explorer.formats.toml.reader import scene_from_data
from tests.formats import SAMPLES, SCENE_SAMPLES

RANDOM = np.random.default_rng(1)
PIXELS = RANDOM.integers(0, 256, (5, 7, 3), np.uint8)
EVERYTHING = rt.Scene(
    title="All of it",
    background=rt.ImageTexture(pixels=PIXELS),
    conventions=rt.PRESETS["nff"].replace(gamma="srgb", falloff=(1, 0.1, 1e-7)),
    camera=rt.Camera(position=(0.1, 1 / 3, 1e15), look_at=(0, 0, 0), aperture=0.1),
    sampling=rt.Sampling(samples=9, pattern="grid"),
    lights=[
        rt.DirectionalLight(azimuth=10, elevation=20),
        rt.PointLight(position=(1, 2, 3), falloff=(0, 0, 1)),
        rt.SpotLight(position=(1, 2, 3)),
        rt.RectangleLight(position=(1, 2, 3)),
        rt.SphereLight(position=(1, 2, 3)),
    ],
    materials={
        "plain": rt.Material(),
        "objects": rt.Material(shader=rt.Shader(name="toon", parameters={"pixels": 3})),
    },
    objects=[
        rt.Sphere(material=rt.Material(diffuse=rt.Marble(), bump=rt.Bump(texture=rt.Wood()))),
        rt.Group(
            material="plain",
            transform="T 1 2 3; R 30 1 1 0; S -2",
            objects=[rt.Box(), rt.Group(), rt.Group(objects=[rt.Cone(), rt.Cylinder()])],
        ),
        rt.Ellipsoid(material=rt.Material(displacement=rt.Displacement(texture=rt.Noise()))),
        rt.Superellipsoid(east_west=0.3),
        rt.Plane(material=rt.Material(diffuse=rt.ImageTexture(pixels=PIXELS, repeat=2))),
        rt.Triangle(a=(0, 0, 0), b=(1, 0, 0), c=(0, 1, 0)),
        rt.Mesh(vertices=RANDOM.random((3, 3)), faces=[[0, 1, 2]], smooth=False),
        rt.Mesh(
            vertices=RANDOM.random((99, 3)),
            faces=RANDOM.integers(0, 99, (200, 3)),
            normals=RANDOM.random((99, 3)),
            uvs=RANDOM.random((99, 2)),
        ),
        rt.load_mesh(SAMPLES / "tent.obj"),
        rt.load_mesh(SAMPLES / "tent.obj", file_materials=False),
        rt.load_mesh(SAMPLES / "tent.obj", part="door", file_materials=False),
    ],
)
SCENES = {
    "empty": rt.Scene(),
    "everything": EVERYTHING,
    **{name: rt.load(SAMPLES / name) for name in SCENE_SAMPLES},
    "default": rt.load("default"),
}


def through_a_file(scene, folder):
    rt.save(scene, folder / "saved.toml")
    return rt.load(folder / "saved.toml")


def through_json(scene, folder):
    return scene_from_data(json.loads(json.dumps(scene_to_data(scene))))


def through_python(scene, folder):
    variables = {}
    exec(rt.to_python(scene), variables)
    return variables["scene"]


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.parametrize("way", [through_a_file, through_json, through_python])
def test_a_scene_comes_back_equal(name, way, tmp_path):
    assert way(SCENES[name], tmp_path) == SCENES[name]


@given(st.text(min_size=1), st.integers(1, 60))
def test_any_name_comes_back(word, copies):
    name = word * copies
    scene = rt.Scene(
        title=name,
        conventions=rt.Conventions(name=name),
        materials={name: rt.Material()},
        objects=[rt.Sphere(name=name, material=name)],
    )
    assert scene_from_data(parse_toml(rt.to_toml(scene))) == scene
    assert through_python(scene, None) == scene


@pytest.mark.parametrize(("way", "depth"), [(through_a_file, 256), (through_python, 90)])
def test_groups_nested_to_the_limit_come_back(way, depth, tmp_path):
    nest = rt.Sphere(material=rt.Material())
    for _ in range(depth):
        nest = rt.Group(objects=[nest], transform="T 1 0 0")
    scene = rt.Scene(objects=[nest])
    assert way(scene, tmp_path) == scene
    assert scene.replace(width=8).placed[0].to_world[0, 3] == depth


def test_a_version_1_file_still_means_the_same():
    scene = rt.load(SAMPLES / "version-1.toml")
    assert scene.background.code == "#336699"
    assert scene.conventions == rt.PRESETS["additive"].replace(gamma="srgb")
    assert scene.camera.focal_length == pytest.approx(0.5)
    assert scene.lights[0].toward == pytest.approx((1, 0, 0))
    assert scene.materials["glass"] == rt.Material(diffuse=0, transmit=0.9, ior=1.33)
    materials = [each.material for each in scene.placed]
    assert materials == ["glass", "tiles 2.0", "tiles 2.0", "canvas", "door"]
    inline = scene.placed[2]
    assert inline.shape.vertices.tolist() == [[0, 0, 0], [1, 0, 0], [0, 2, 0]]
    assert inline.to_world @ (1, 1, 0, 1) == pytest.approx((1 + 0.5**0.5, 4.5, 3 - 0.5**0.5, 1))


def test_files_are_named_relative_to_the_scene_so_a_folder_can_move(tmp_path):
    folder = shutil.copytree(SAMPLES, tmp_path / "before" / "assets")
    Image.fromarray(PIXELS).save(folder / "sky.png")
    mesh, sky = rt.load_mesh(folder / "square.stl"), rt.ImageTexture(file=folder / "sky.png")
    scene = rt.Scene(objects=[mesh], background=sky)
    rt.save(scene, tmp_path / "before" / "scene.toml")
    moved = (tmp_path / "before").rename(tmp_path / "after") / "scene.toml"
    assert '"assets/square.stl"' in moved.read_text()
    assert '"assets/sky.png"' in moved.read_text()
    assert rt.load(moved) == scene


def test_what_a_file_no_longer_holds_is_embedded(write, tmp_path):
    triangle = "v 0 0 0\nv 1 0 0\nv 0 {} 0\nf 1 2 3"
    Image.fromarray(PIXELS).save(tmp_path / "sky.png")
    scene = rt.Scene(
        objects=[rt.load_mesh(write("changed.obj", triangle.format(1)))],
        background=rt.ImageTexture(file=tmp_path / "sky.png"),
    )
    write("changed.obj", triangle.format(2))
    (tmp_path / "sky.png").unlink()
    assert through_a_file(scene, tmp_path) == scene


def test_a_material_in_the_scene_takes_the_place_of_a_mesh_files_own(write):
    mesh = (SAMPLES / "tent.obj").as_posix()
    text = f'[materials.door]\nior = 2\n[[objects]]\ntype = "mesh"\nfile = "{mesh}"'
    scene = rt.load(write("scene.toml", text))
    assert [scene.materials[each.material].ior for each in scene.placed] == [1, 2]


def test_saving_warns_of_the_mistakes_that_a_file_cannot_hold(tmp_path):
    with pytest.warns(rt.SceneWarning, match="cannot store all of this scene's mistakes"):
        rt.save(rt.with_mistakes("default", "flipped-vertically"), tmp_path / "wrong.toml")


def test_mistake_parameters_are_neither_written_nor_read(refusal):
    assert "mistake_parameters" not in rt.to_toml(
        rt.Scene().set("mistake_parameters.smallest_t", 1)
    )
    assert 'unknown field "mistake_parameters"' in refusal(
        "a.toml", "[mistake_parameters]\nsmallest_t = 1"
    )


def test_a_lecturer_writes_her_own_conventions(write):
    file = write("cs101.toml", 'preset = "first-tracer"\nclamp_diffuse = false')
    expected = rt.PRESETS["first-tracer"].replace(name="cs101", clamp_diffuse=False)
    assert rt.load_conventions(file) == expected
    assert rt.load(write("scene.toml", 'conventions = "cs101.toml"')).conventions == expected


def test_a_failed_save_leaves_the_old_file_whole(write, monkeypatch):
    path = write("scene.toml", "max_depth = 2")

    def fill_the_disk(draft, text, **_):
        draft.write_bytes(b"half")
        raise OSError("no space left")

    monkeypatch.setattr(type(path), "write_text", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        rt.save("default", path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["max_depth = 2"]


def test_a_character_that_only_looks_plain_is_named(refusal):
    assert refusal("a.toml", "\nwidth =\xa04").endswith("column 8, which holds a no-break space")


def test_a_refused_save_leaves_the_course_file_as_it_was(write):
    homework = write("homework.test", "size 1 1")
    with pytest.raises(rt.SceneError, match="CSE 167 has no"):
        rt.save("default", homework)
    assert homework.read_text() == "size 1 1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "version = 3\nnovelty = 1",
            "a.toml: has format version 3, and this rt-explorer reads only",
        ),
        ("\nwidth = = 3", "a.toml, line 2: "),
        ("[camra]", 'a.toml: unknown field "camra"; did you mean "camera"?'),
        ("[materials.crystal]\nmirror = 0.4\ntransmit = 0.8", "a.toml: materials.crystal: mirror"),
        ('[[objects]]\ntype = "sphere"\nradius = nan', "a.toml: objects.0.radius: should be"),
        ('[[objects]]\ntype = "shpere"', 'a.toml: objects.0: unknown shape type "shpere"; did you'),
        ('[objects]\ntype = "sphere"', "a.toml: objects: should be a list; start each object with"),
        ('objects = [{type = "box", transform = "T 1 2"}]', "a.toml: objects.0.transform.0: "),
        ('objects = [{type = "mesh", file = "b.obj"}]', "a.toml: objects.0: b.obj: no such file"),
        ('conventions = "cse176"', 'a.toml: conventions: unknown conventions "cse176"; did you'),
    ],
)
def test_a_fault_is_named_with_its_place(refusal, text, message):
    assert refusal("a.toml", text).startswith(message)


def test_a_misspelt_shipped_scene_suggests_the_right_one():
    with pytest.raises(rt.SceneError, match='did you mean "default"'):
        rt.load("defualt")
