import struct
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import rt_explorer as rt
from rt_explorer.formats.meshes.polygons import triangulate
from tests.formats import SAMPLES

NO_ROWS = np.zeros((0, 3))
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


def area_vectors(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def cut(outline):
    places, _ = triangulate(outline, np.arange(len(outline)), np.array([len(outline)]))
    return outline[places]


def test_negative_indices_count_back_from_their_own_line(write):
    text = "".join(f"v 0 0 {z}\nv 1 0 {z}\nv 0 1 {z}\nf -3 -2 -1\n" for z in range(3))
    mesh = rt.load_mesh(write("a.obj", text))
    assert mesh.vertices[mesh.faces][:, :, 2].tolist() == [[0, 0, 0], [1, 1, 1], [2, 2, 2]]


@pytest.mark.parametrize("first", range(4))
def test_a_dart_is_cut_along_its_inner_diagonal(first):
    dart = np.roll([[0.0, 0, 0], [2, 1, 0], [4, 0, 0], [2, 3, 0]], first, axis=0)
    assert area_vectors(cut(dart))[:, 2].tolist() == [2, 2]


@given(st.lists(st.floats(0.2, 1), min_size=4, max_size=40), st.integers(0, 5))
def test_triangles_cover_a_star_exactly_and_face_its_way(radii, seed):
    step = 2 * np.pi / len(radii)
    angles = step * np.arange(len(radii))
    frame = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3))).Q
    star = np.c_[radii * np.cos(angles), radii * np.sin(angles)] @ frame[:2]
    areas = area_vectors(cut(star)) @ np.cross(frame[0], frame[1])
    assert areas.min() > -1e-12
    assert areas.sum() == pytest.approx(np.sin(step) / 2 * (radii @ np.roll(radii, 1)))


def test_a_long_strip_is_cut_across_and_not_into_slivers():
    lower = [(x, 0.01 * (x % 2), 0) for x in range(30)]
    upper = [(x, 1 + 0.01 * (x % 2), 0) for x in reversed(range(30))]
    assert np.ptp(cut(np.array(lower + upper))[:, :, 0], axis=1).max() == 1


def test_a_smoothing_group_shares_normals_and_two_groups_keep_their_crease(write):
    roof = "v -1 0 0\nv 0 1 0\nv 0 1 -1\nv 1 0 0\ns 1\nf 1 2 3\ns {}\nf 2 4 3"
    joined, creased = (rt.load_mesh(write("a.obj", roof.format(group))) for group in (1, 2))
    assert joined.normals[joined.faces[0, 1]] == pytest.approx((0, 1, 0))
    assert creased.normals[creased.faces[0, 1]] == pytest.approx((-(0.5**0.5), 0.5**0.5, 0))


def test_each_corner_keeps_its_own_uv_and_normal(write):
    lists = "vt 0.1 0.2\nvt 0.3 0.4\nvn 0 0 1\nvn 0 1 0\n"
    mesh = rt.load_mesh(write("a.obj", TRIANGLE + lists + "f 1/1/1 2/2 3//2\nf 1/2/2 \\\n 3 2/"))
    assert mesh.uvs[mesh.faces][:, :, 0].tolist() == [[0.1, 0.3, 0], [0.3, 0, 0]]
    assert mesh.normals[mesh.faces][:, :, 1].tolist() == [[0, 0, 1], [1, 0, 0]]


def test_mtl_colors_go_to_their_faces():
    canvas, door = rt.load_mesh(SAMPLES / "tent.obj").objects
    assert (len(canvas.faces), len(door.faces)) == (4, 1)
    assert (canvas.material.diffuse, canvas.material.shininess) == ((0.2, 0.6, 0.3), 25)
    assert (door.material.transmit, door.material.ior) == ((0.75, 0.75, 0.75), 1.33)


def test_a_given_material_covers_the_whole_file():
    assert len(rt.load_mesh(SAMPLES / "tent.obj", material="brass").faces) == 5


def test_a_texture_is_found_despite_options_spaces_case_and_the_authors_folders(write, tmp_path):
    Image.new("RGB", (2, 2), (10, 20, 30)).save(tmp_path / "old wood.png")
    write("My Things.MTL", "newmtl Material #25\nmap_Kd -s 1 1 1 -clamp on C:\\art\\old wood.png")
    obj = write("a.obj", f"mtllib my things.mtl\nusemtl Material #25\n{TRIANGLE}f 1 2 3")
    assert rt.load(obj).materials["Material #25"].diffuse.pixels[0, 0].tolist() == [10, 20, 30]


def test_a_missing_material_file_gives_a_default_and_one_warning(write):
    obj = write("a.obj", f"mtllib gone.mtl\n{TRIANGLE}usemtl a\nf 1 2 3\nusemtl b\nf 3 2 1")
    with pytest.warns(rt.SceneWarning, match="gone.mtl") as caught:
        scene = rt.load(obj)
    assert len(caught) == 1
    assert scene.materials["a"].diffuse == (0.7, 0.7, 0.7)


def binary_stl(triangles, count):
    facets = [struct.pack("<12fH", 0, 0, 0, *np.ravel(corners), 0) for corners in triangles]
    return (
        b"solid, as some binary files start".ljust(80) + struct.pack("<I", count) + b"".join(facets)
    )


def test_binary_and_ascii_stl_give_the_same_mesh(write):
    square = [[(0, 0, 0), (1, 0, 0), (1, 1, 0)], [(0, -0.0, 0), (1, 1, 0), (0, 1, 0)]]
    mesh = rt.load_mesh(write("a.STL", binary_stl(square, 2)))
    assert mesh == rt.load_mesh(SAMPLES / "square.stl")
    assert mesh.faces.tolist() == [[0, 1, 2], [0, 2, 3]]


def test_a_cut_off_stl_says_so(refusal):
    assert "announces 2 triangles, but ends after 1" in refusal("a.stl", binary_stl([np.eye(3)], 2))


def test_a_bare_mesh_is_smooth_only_if_it_stands_for_a_curved_surface(data):
    assert rt.load(data / "meshes/stanford-bunny.obj").objects[0].smooth
    assert not rt.load(data / "obj-variants/negative_indices.obj").objects[0].smooth


def plain_obj_areas(path):
    """Each face's area vector by the shoelace formula, and whether all faces are flat."""
    points, by_size = [], {}
    for line in path.read_text().replace("\\\n", " ").splitlines():
        keyword, *words = line.partition("#")[0].split() or [""]
        if keyword == "v":
            points.append([float(word) for word in words[:3]])
        elif keyword == "f":
            indices = [int(word.split("/")[0]) for word in words]
            by_size.setdefault(len(words), []).append([points[i - (i > 0)] for i in indices])
    rings = [np.array(each) - np.array(each)[:, :1] for each in by_size.values()]
    areas = [np.cross(ring, np.roll(ring, -1, 1)).sum(1) / 2 for ring in rings]
    is_flat = all((np.linalg.matrix_rank(ring, rtol=1e-4) < 3).all() for ring in rings)
    return np.concatenate([NO_ROWS, *areas]), is_flat


def test_other_peoples_obj_files_have_the_area_of_their_faces(data):
    flat_files = 0
    for file in [*data.glob("obj-variants/*.obj"), *data.glob("meshes/**/*.obj")]:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            meshes = [placed.shape for placed in rt.load(file).placed]
        found = np.concatenate([NO_ROWS, *(area_vectors(m.vertices[m.faces]) for m in meshes)])
        expected, is_flat = plain_obj_areas(file)
        size = np.linalg.norm(expected, axis=1).sum()
        assert len(caught) <= 1, file
        assert found.sum(0) == pytest.approx(expected.sum(0), abs=1e-9 * size), file
        if is_flat:  # A bent face has more area than its outline spans.
            assert np.linalg.norm(found, axis=1).sum() == pytest.approx(size), file
            flat_files += 1
    assert flat_files >= 20
