"""Scenes are immutable, validated and compared by content."""

import copy
import pickle

import numpy as np
import pytest

import rt_explorer as rt

CORNERS = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
GLASS = rt.Material(transmit=0.9)


def small_scene(radius=1):
    mesh = rt.Mesh(vertices=CORNERS, faces=[[0, 1, 2]])
    return rt.Scene(objects=[rt.Group(objects=[rt.Sphere(radius=radius, material=GLASS), mesh])])


def test_scenes_with_the_same_content_are_equal_and_hash_alike():
    scene = small_scene()
    assert {scene, small_scene(), pickle.loads(pickle.dumps(scene)), copy.deepcopy(scene)} == {
        scene
    }
    assert scene != small_scene(radius=2)
    assert scene != scene.set("objects.0.objects.1.vertices", np.eye(3))
    assert scene != scene.set("objects.0.transform", "S 2")


def test_nothing_in_a_scene_can_be_changed_in_place():
    scene = small_scene()
    with pytest.raises(ValueError, match="cannot be changed"):
        scene.max_depth = 1
    with pytest.raises(rt.SceneError, match=r"\.replace\(focal_length="):
        scene.camera.focal_length = 2
    with pytest.raises(TypeError, match=r"scene\.set"):
        scene.materials["glass"] = rt.Material()
    with pytest.raises(ValueError, match="read-only"):
        scene.placed[1].shape.vertices[0, 0] = 5


def test_a_mesh_does_not_follow_the_array_that_it_was_made_from():
    vertices = np.array(CORNERS, float)
    mesh = rt.Mesh(vertices=vertices, faces=[[0, 1, 2]])
    vertices[0] = 9
    assert mesh.vertices.tolist() == CORNERS


def test_equal_materials_share_one_name_and_different_ones_do_not():
    materials = GLASS, rt.Material(transmit=0.9), rt.Material(transmit=0.5), None
    scene = rt.Scene(objects=[rt.Sphere(material=each) for each in materials])
    assert [each.material for each in scene.placed] == ["glass", "glass", "glass2", "default"]


def test_a_shape_without_a_material_takes_its_nearest_groups():
    inner = rt.Group(material="b", objects=[rt.Box(), rt.Box(material="c")])
    scene = rt.Scene(
        materials=dict.fromkeys("abc", GLASS),
        objects=[rt.Group(material="a", objects=[rt.Box(), inner])],
    )
    assert [each.material for each in scene.placed] == ["a", "b", "c"]


def test_shares_over_one_are_refused_only_where_reflections_are_mixed():
    materials = {"crystal": rt.Material(mirror=(0.4, 0, 0), transmit=0.8)}
    with pytest.raises(rt.SceneError, match=r"materials.crystal: mirror \+ transmit is 1.2 in red"):
        rt.Scene(materials=materials)
    assert rt.Scene(materials=materials, conventions="additive").materials == materials


def test_a_focal_length_of_one_sees_53_degrees():
    assert rt.Camera(focal_length=1).field_of_view == pytest.approx(53.130, abs=1e-3)
    assert rt.Camera(field_of_view=90).focal_length == pytest.approx(0.5)


def test_a_light_keeps_its_azimuth_through_the_zenith():
    light = rt.DirectionalLight(azimuth=40, elevation=90).replace(elevation=10)
    assert light.azimuth == pytest.approx(40)


def test_groups_that_share_their_objects_cannot_hide_a_huge_count():
    group = rt.Group(objects=[rt.Sphere()] * 10)
    for _ in range(6):
        group = rt.Group(objects=[group] * 10)
    with pytest.raises(rt.SceneError, match="20,000,000 shapes is past the limit"):
        rt.Scene(objects=[group, group])


def test_a_group_used_many_times_is_given_its_material_names_once():
    group = rt.Group(objects=[rt.Sphere(material=GLASS)] * 10)
    for _ in range(6):
        group = rt.Group(objects=[group] * 10)
    first, *others = rt.Scene(objects=[group]).objects[0].objects
    assert all(other is first for other in others)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: rt.Camera(look_at=(0, 5, 0)), "the camera looks along its up vector"),
        (lambda: rt.Camera(look_at=(0, 0, 0)), "the camera looks at its own position"),
        (lambda: rt.Camera(field_of_view=60, focal_length=2), "give field_of_view or focal_length"),
        (lambda: rt.Camera().replace(field_of_view=60, focal_length=2), "give field_of_view"),
        (lambda: rt.Sphere((0, 0, -4), 1), "give each value with its name, as in Sphere"),
        (lambda: rt.Camera(field_of_view=180), "the field of view should be between"),
        (lambda: rt.Camera(field_of_view="wide"), "field_of_view: should be a number"),
        (lambda: rt.Sphere(centre=(0, 0, 0)), 'unknown field "centre"; did you mean "center"?'),
        (lambda: rt.Sphere(center=(0, 0)), "center: should be three numbers"),
        (lambda: rt.Sphere(center=np.array(1.0)), "center: should be three numbers"),
        (lambda: rt.Sphere(center={1, 2, 3}), "center: should be three numbers"),
        (lambda: rt.Sphere(center=(0, np.nan, 0)), "center.1: should be a finite number"),
        (lambda: rt.Sphere(radius=0), "radius: should be greater than 0"),
        (lambda: rt.Plane(normal=(0, 0, 0)), "normal: a direction cannot be"),
        (lambda: rt.Cylinder(top=(0, 0, 0)), "base and top are the same point"),
        (lambda: rt.Material(diffuse=(-1, 0, 0)), "diffuse.0: should be greater than or equal"),
        (lambda: rt.Material(diffuse="#12345g"), "diffuse: should be three numbers"),
        (lambda: rt.Mesh(vertices=CORNERS, faces=[[0, 1, 3]]), "faces: no vertex 3"),
        (lambda: rt.Mesh(vertices=CORNERS, faces=[[0, 1, 1.5]]), "faces: should be whole"),
        (lambda: rt.Mesh(vertices=CORNERS, faces=[[0, 1, 1e12]]), "faces: should be whole"),
        (lambda: rt.Scene(objects=[rt.Box(material="tin")]), "objects.0.material: unknown mat"),
        (lambda: rt.Scene(objects=[rt.Camera()]), "objects.0: expected a shape"),
        (lambda: rt.Scene(materials={"": GLASS}), "materials: a material's name cannot be empty"),
        (lambda: rt.Conventions(falloff=(0, 0, 0)), "falloff: falloff divides by"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_bad_value_is_refused_by_its_field(build, message):
    with pytest.raises(rt.SceneError) as caught:
        build()
    assert str(caught.value).startswith(message)
