"""Every parameter has one dotted path."""

import pytest

import rt_explorer as rt
from rt_explorer.scene.parameters import parameter_at

SCENE = rt.Scene(
    lights=[rt.DirectionalLight()],
    materials={"Material": rt.Material(), "Material.001": rt.Material(transmit=0.8)},
    objects=[rt.Sphere(material="Material", transform="R 30 0 1 0")],
)


@pytest.mark.parametrize(
    ("path", "value", "kind"),
    [
        ("max_depth", 2, "integer"),
        ("camera.field_of_view", 40, "number"),
        ("lights.0.color.g", 0.5, "number"),
        ("lights.0.elevation", -20, "number"),
        ("lights.0.toward", (0, 1, 0), "direction"),
        ("materials.Material.001.ior", 1.1, "number"),
        ("materials.Material.diffuse", (1, 0, 0), "color"),
        ("objects.0.transform.0.angle", 60, "number"),
        ("objects.0.inside_only", True, "switch"),
        ("conventions.shadows", "off", "choice"),
    ],
)
def test_a_path_reads_what_it_set_and_leaves_the_old_scene_alone(path, value, kind):
    before = SCENE.get(path)
    assert SCENE.set(path, value).get(path) == pytest.approx(value)
    assert SCENE.get(path) == before != value
    assert parameter_at(SCENE, path).kind == kind


def test_changes_need_only_be_valid_together():
    mirror = {"materials.Material.001.mirror": 0.9}
    with pytest.raises(rt.SceneError, match="at most 1"):
        SCENE.update(mirror)
    assert SCENE.update(mirror | {"materials.Material.001.transmit": 0.1}) != SCENE


def test_a_slider_leaves_the_geometry_as_the_same_object():
    assert SCENE.set("materials.Material.ior", 2).objects is SCENE.objects


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("camera.focal_lenght", 'did you mean "focal_length"'),
        ("materials.material.ior", 'did you mean "Material"'),
        ("lights.1.color", "there are 1, numbered from 0"),
        ("max_depth.x", 'has no field "x"'),
    ],
)
def test_a_wrong_path_says_what_is_there(path, message):
    for use in SCENE.get, lambda path: SCENE.set(path, 1):
        with pytest.raises(rt.SceneError, match=message):
            use(path)


def test_a_path_that_is_not_text_is_refused():
    for careless in (lambda: rt.Scene().get(3)), (lambda: rt.Scene().set(3, 1)):
        with pytest.raises(rt.SceneError, match="a path is text"):
            careless()
