import json
import subprocess
import sys
import threading

import ipywidgets as ipw
import numpy as np
import pytest
from PIL import Image

import rt_explorer as rt
from rt_explorer.cli.lab_server import PRELOAD
from rt_explorer.formats.loading import shipped_scenes
from rt_explorer.rendering.geometry_cache import cached_geometry
from rt_explorer.widgets.controls.shares import shares_bar
from rt_explorer.widgets.model.editing.controls import controls_of
from rt_explorer.widgets.model.editing.variants import variants
from rt_explorer.widgets.model.rendering import passes
from rt_explorer.widgets.model.rendering.render_loop import RenderLoop
from rt_explorer.widgets.panels.table import PANELS
from rt_explorer.widgets.window.page import Page
from tests.browser.lab import until
from tests.widgets.finding import inside, named, open_file, press, rest, text_of, visible


def widget_count():
    return len(ipw.widgets.widget._instances)


def test_the_state_and_the_render_loop_load_no_widgets():
    modules = "session", "rendering.render_loop", "pointer", "editing.controls"
    code = "".join(f"import rt_explorer.widgets.model.{name};" for name in modules)
    code += "import sys; sys.exit(bool({'ipywidgets', 'matplotlib'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_no_widget_needs_one_that_was_made_before_the_explorer(explore, scene):
    """The launcher's kernel imports the explorer before there is a page to hear of any widget."""
    exec(PRELOAD)
    widgets = ipw.widgets.widget._instances
    earlier = set(widgets)
    explorer = explore(scene)
    for name in PANELS:
        explorer.open_panel(name)
    states = str([widgets[each].get_state() for each in set(widgets) - earlier])
    assert earlier
    assert not [each for each in earlier if each in states]


def test_a_slider_changes_the_scene_and_the_frame_follows(explore, scene):
    explorer = explore(scene)
    named(explorer, "refraction index").value = 1.333
    assert explorer.scene == scene.set("materials.glass.ior", 1.333)
    assert np.array_equal(explorer.frame.rgb, rt.render(explorer.scene).rgb)


def test_assigning_a_scene_moves_the_sliders_even_past_their_ends(explore, scene):
    explorer = explore(scene)
    explorer.scene = changed = scene.update({"camera.focal_length": 50, "lights.0.azimuth": -30})
    assert named(explorer, "focal length").value == pytest.approx(50)
    assert named(explorer, "azimuth").value == pytest.approx(-30)
    assert explorer.scene is changed


def tell_page(explorer, label, **message):
    number = named(explorer, label)._dom_classes[1].removeprefix("rt-track-")
    page = next(each for each in inside(explorer) if isinstance(each, Page))
    page._handle_custom_msg({"slider": int(number), **message}, [])


def test_the_scene_follows_a_handle_that_is_left_alone_in_the_users_hand(explore, scene):
    explorer = explore(scene)
    tell_page(explorer, "focal length", place=0.5)
    assert explorer.scene.camera.focal_length == 3.16
    assert named(explorer, "focal length").value == scene.camera.focal_length


def test_an_arrow_moves_a_slider_a_little_and_undo_takes_it_back(explore, scene):
    explorer = explore(scene)
    tell_page(explorer, "depth", nudge=-1)
    assert explorer.scene.max_depth == named(explorer, "depth").value == scene.max_depth - 1
    tell_page(explorer, "focal length", nudge=1)
    hundredth = scene.camera.focal_length * (8 / 0.2) ** 0.01
    assert explorer.scene.camera.focal_length == pytest.approx(hundredth, abs=0.005)
    explorer.session.undo()
    assert named(explorer, "focal length").value == scene.camera.focal_length


def test_a_colors_slider_keeps_its_hue_through_black(explore, scene):
    explorer = explore(scene)
    explorer.pin(56, 24)
    for level in (0, 0.4):
        named(explorer, "diffuse").value = level
    assert explorer.scene.materials["red"].diffuse == pytest.approx((0.4, 0.1, 0.05))


def test_a_color_takes_red_green_and_blue_numbers(explore, scene):
    explorer = explore(scene, controls=["lights.0.color"])
    next(each for each in visible(explorer) if "rt-fold" in each._dom_classes).value = True
    named(explorer, "G").value = "0.25"
    assert explorer.scene.lights[0].color == (1, 0.25, 1)


def test_the_bar_and_the_reasons_follow_the_selected_material(explore, scene):
    explorer = explore(scene)
    assert "absorbed 0.10" in text_of(explorer)
    assert "transmit is 0" not in text_of(explorer)
    explorer.pin(56, 24)
    assert "absorbed 1.00" in text_of(explorer)
    assert "no effect: transmit is 0" in text_of(explorer)


def test_a_matte_surface_scatters_the_paths_that_it_does_not_absorb(scene):
    paths = scene.update({"integrator": "path", "materials.red.diffuse": (0.8, 0.2, 0.2)})
    bar = shares_bar(paths.set("materials.red.mirror", 0.5), "red")
    assert all(each in bar for each in ("absorbed 0.30", "scattered 0.20", "reflected 0.50"))


def test_a_material_is_dimmed_once_its_last_object_is_gone(explore, scene):
    explorer = explore(scene, panels=[])
    assert "no object uses it" not in text_of(explorer)
    explorer.session.edit({"objects": scene.objects[1:]})
    assert "no object uses it" in text_of(explorer)


def test_the_tree_follows_the_sliders(explore, scene):
    explorer = explore(scene)
    assert explorer.tree is None
    explorer.pin(32, 24)
    assert explorer.tree.root.t == pytest.approx(4, abs=1e-4)
    named(explorer, "depth").value = 0
    assert {ray.kind for ray in explorer.tree.rays} == {"eye", "shadow"}


def test_stepping_shows_the_rays_in_the_order_traced(explore, scene):
    explorer = explore(scene, panels=["pixel"])
    explorer.pin(32, 24)
    for _ in range(3):
        named(explorer, "›").click()
    assert explorer.session.state.selection(explorer.tree) == {"selected": 2, "upto": 3}


def test_only_the_chosen_controls_and_panels_are_there(explore, scene):
    explorer = explore(scene, controls=["materials.glass.ior", "lights.1.position.y"], panels=[])
    sliders = [each for each in visible(explorer) if "rt-track" in each._dom_classes]
    assert [each.description for each in sliders] == ["refraction index", "y"]
    sliders[1].value = 2
    assert explorer.scene.lights[1].position == (0, 2, 0)
    assert "Click a pixel" not in text_of(explorer)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"controls": ["camera.focal_lenght"]}, 'did you mean "focal_length"'),
        ({"controls": ["lights"]}, "has no control"),
        ({"panels": ["tre"]}, 'did you mean "tree"'),
    ],
)
def test_a_misspelt_choice_is_refused_by_name(scene, options, message):
    with pytest.raises(rt.SceneError, match=message):
        rt.explore(scene, **options)


def test_every_texture_relief_and_background_can_be_chosen_and_then_has_controls(explore, scene):
    explorer = explore(scene, controls=["materials.red", "background"], panels=[])
    labels = set()
    for path in ("materials.red.diffuse", "materials.red.displacement", "background"):
        for name, make in variants(explorer.scene, path).items():
            explorer.session.edit({path: make()})
            assert not explorer.session.notice.text, name
            labels |= {getattr(each, "description", "") for each in visible(explorer)}
    assert labels >= {"repeat u", "front", "height", "detail", "octaves"}


@pytest.mark.parametrize("name", shipped_scenes())
def test_every_part_of_a_shipped_scene_has_controls(explore, name):
    scene = rt.load(name).replace(width=16, height=12)
    paths = [f"materials.{each}" for each in scene.materials]
    paths += [f"lights.{index}" for index in range(len(scene.lights))]
    paths += {type(each.shape): each.path for each in scene.placed}.values()
    assert all(controls_of(scene, path) for path in paths)
    explore(scene, controls=paths, panels=[])


def test_every_panel_draws_and_a_second_visit_makes_no_widgets(explore, scene):
    explorer = explore(scene)

    def tour():
        for opened, pixel in (scene, (32, 24)), (scene.replace(lights=(), objects=()), (1, 1)):
            explorer.scene = opened
            explorer.pin(*pixel)
            for name in PANELS:
                explorer.open_panel(name)
                rest()
                assert explorer.session.notice.level != "error", (name, explorer.session.notice)

    tour()
    after_one = widget_count()
    tour()
    assert widget_count() == after_one


def test_a_lecture_never_moves_or_closes_a_control_and_its_second_lap_makes_none(explore):
    """JupyterLab would keep the old elements of either for as long as the page is open."""
    names = "default", "textures", "spot-lights", "shaders", "cornell-box"
    scenes = [rt.load(name).replace(width=16, height=12) for name in names]
    explorer = explore(scenes[0], panels=["object"])

    def lap():
        for opened in scenes:
            before = {box: box.children for box in inside(explorer) if hasattr(box, "children")}
            explorer.scene = opened
            explorer.pin(8, 8)
            explorer.open_panel("object")
            assert all(box.children[: len(old)] == old for box, old in before.items())
        return widget_count()

    assert lap() == lap()


def test_closing_leaves_no_widgets_and_no_threads(explore, scene):
    explore(scene).close()
    widgets, threads = widget_count(), set(threading.enumerate())
    explorer = explore(scene.update({"width": 2000, "height": 2000, "sampling.samples": 4096}))
    explorer.pin(1000, 1000)
    explorer.close()
    assert widget_count() == widgets
    assert set(threading.enumerate()) <= threads


def test_an_interrupted_wait_stops_the_picture_and_the_comparison_of_accelerators(explore, scene):
    for_hours = scene.update({"width": 2000, "height": 2000, "sampling.samples": 4096})
    explorer = explore(for_hours, panels=["speed"])
    explorer.open_panel("speed")
    named(explorer, "Compare all five").click()
    until(lambda: "Measuring" in text_of(explorer))

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(RenderLoop, "wait", interrupt)
        _ = explorer.frame
    rest()
    assert "Stopped before" in text_of(explorer)
    assert "Cost per pixel" not in text_of(explorer)
    assert named(explorer, "Compare all five")


def test_a_render_error_shows_and_the_last_good_picture_stays(explore, scene, monkeypatch):
    def fail(*_, **__):
        raise MemoryError("no room for <the> picture")

    explorer = explore(scene, panels=[])
    good = explorer.frame
    monkeypatch.setattr(passes, "coarse", fail)
    named(explorer, "depth").value = 1
    rest()
    assert "no room for &lt;the&gt; picture" in text_of(explorer)
    assert explorer.session.finished.frame is good
    monkeypatch.undo()
    named(explorer, "depth").value = 2
    rest()
    assert "no room" not in text_of(explorer)
    assert explorer.session.finished.state.scene.max_depth == 2


def export(explorer, what, name):
    press(explorer, "Export…")
    named(explorer, "what").value = what
    named(explorer, "name").value = name
    press(explorer, "Export")


def test_the_picture_the_rays_and_a_figure_are_exported(explore, scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    explorer = explore(scene, panels=[])
    explorer.pin(32, 24)
    rest()
    export(explorer, "The picture", "a")
    export(explorer, "The pixel's rays", "a.json")
    export(explorer, "The ray tree figure", "a.pdf")
    assert np.array_equal(Image.open("a.png"), rt.render(scene).rgb)
    assert json.loads((tmp_path / "a.json").read_text())["t"] == pytest.approx(4, abs=1e-4)
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    export(explorer, "The picture", "a.png")
    assert "a.png exists already" in text_of(explorer)


def test_a_broken_file_is_named_and_the_scene_stays(explore, scene, tmp_path):
    (file := tmp_path / "room.test").write_text("size 8 8\ntranlsate 1 2 3\n")
    explorer = explore(scene, panels=[])
    open_file(explorer, file)
    assert "room.test, line 2" in text_of(explorer)
    assert explorer.scene is scene


def test_an_inspector_figure_takes_the_pictures_place_until_escape(explore, scene):
    explorer = explore(scene, panels=["tree"])
    explorer.pin(32, 24)
    press(explorer, "⤢")
    rest()
    assert 'viewBox="0 0 640 480"' in text_of(explorer)
    assert not any("rt-picture" in each._dom_classes for each in visible(explorer))
    explorer.session.press("Escape")
    assert any("rt-picture" in each._dom_classes for each in visible(explorer))
    assert explorer.tree


def test_a_whole_picture_view_shows_with_its_legend_and_the_pinned_value(explore, scene):
    explorer = explore(scene, panels=["pixel"])
    explorer.pin(32, 24)
    named(explorer, "Show").value = "normal"
    rest()
    # The normal that faces the camera is +z, which is painted (½, ½, 1).
    assert explorer.session.finished.rgb[24, 32] == pytest.approx((127.5, 127.5, 255), abs=0.5)
    assert "+z" in text_of(explorer)
    assert "Normal <b>(0, 0, 1)</b>" in text_of(explorer)
    assert np.array_equal(explorer.frame.rgb, rt.render(scene).rgb)


def test_a_lights_view_ends_with_the_light(explore, scene):
    explorer = explore(scene, panels=[])
    named(explorer, "Show").value = "light:1"
    explorer.scene = scene.replace(lights=scene.lights[:1])
    assert named(explorer, "Show").value == "picture"


def test_a_click_is_answered_while_a_long_picture_is_still_being_drawn(explore, scene):
    explorer = explore(scene.update({"width": 999, "height": 999, "sampling.samples": 4096}))
    explorer.pin(499, 499)
    until(lambda: "Magnifier" in text_of(explorer) and "<svg" in text_of(explorer))
    assert explorer.session.finished is None


@pytest.mark.parametrize("file", ["meshes/stanford-bunny.obj", "spd/nff/teapot.nff"])
def test_a_slider_on_a_large_mesh_builds_nothing_again(explore, data, file):
    explorer = explore(data / file, panels=[])
    before, stage = explorer.frame, cached_geometry(explorer.scene)
    named(explorer, "focal length").value = 0.5
    assert not np.array_equal(explorer.frame.rgb, before.rgb)
    assert cached_geometry(explorer.scene) is stage


def test_the_speed_panel_switches_draws_cells_and_compares(explore, scene):
    explorer = explore(scene, panels=["speed"])
    explorer.open_panel("speed")
    named(explorer, "accelerator").value = "spheres"
    rest()
    assert np.array_equal(explorer.frame.rgb, rt.render(scene).rgb)
    assert 'class="rt-cells"' not in text_of(explorer)
    named(explorer, "cells at level").value = 1
    named(explorer, "heat map").value = True
    named(explorer, "Compare all five").click()
    rest()
    assert 'class="rt-cells" d="M' in text_of(explorer)
    assert explorer.session.finished.view.kind == "cost"
    assert "Cost per pixel with octree" in text_of(explorer)
    explorer.scene = explorer.scene.set("max_depth", 1)
    rest()
    assert "The scene has changed since" in text_of(explorer)


def test_the_dragon_without_an_accelerator_can_be_left_for_a_quick_one(explore, data):
    explorer = explore(data / "cse167/scenes/scene7.test", controls=["accelerator"], panels=[])
    quick = explorer.frame
    named(explorer, "accelerator").value = "none"
    until(lambda: any(getattr(each, "description", "") == "Stop" for each in visible(explorer)))
    named(explorer, "accelerator").value = "bvh"
    assert np.array_equal(explorer.frame.rgb, quick.rgb)


@pytest.mark.filterwarnings("ignore::rt_explorer.SceneWarning")
def test_an_unknown_shader_is_told_until_it_is_defined_and_then_has_sliders(explore, scene):
    explorer = explore(scene.set("materials.red.shader", "even_gray"), panels=[])
    explorer.pin(56, 24)
    assert "Unknown shader: even_gray" in text_of(explorer)
    assert np.array_equal(explorer.frame.rgb, rt.render(scene).rgb)

    @rt.shader(gray=(0, 2))
    def even_gray(hit, gray=0.125):
        return gray, gray, gray

    explorer.scene = explorer.scene
    assert "Unknown shader" not in text_of(explorer)
    before = explorer.frame.linear[24, 56]
    assert before[0] == before[2] > 0
    slider = named(explorer, "gray")
    assert (slider.value, slider.max) == (0.125, 2)
    slider.value = 0.25
    assert explorer.frame.linear[24, 56] == pytest.approx(2 * before)
    named(explorer, "shader").value = "off"
    assert explorer.scene == scene


def test_paths_converge_at_rest_and_can_be_wiped_against_whitted(explore):
    scene = rt.load("cornell-box").update({"width": 16, "height": 12, "sampling.samples": 1})
    explorer = explore(scene)
    explorer.session.edit({"integrator": "path"})
    assert explorer.frame.samples == 256
    assert np.array_equal(explorer.frame.rgb, rt.render(explorer.scene).rgb)
    explorer.session.pick(4, 10)
    plot = explorer.open_panel("plot")
    plot.draw(explorer.session.state, threading.Event())
    assert "the mean so far" in plot._image.value
    named(explorer, "compare with Whitted").value = True
    assert explorer.session.state.other.scene.integrator == "whitted"
    explorer.session.edit({"integrator": "whitted"})
    assert explorer.session.state.other is None
