"""One explorer, opened by the launcher with no click. Each test starts from the default scene."""

import numpy as np
import pytest
from playwright.sync_api import expect

import rt_explorer as rt
from rt_explorer.widgets.panels.table import PANELS
from tests.browser.lab import LAPTOP, not_in_firefox, until

pytestmark = pytest.mark.browser


@pytest.fixture
def lab(launched):
    launched.explorer().wait_for()
    launched.python(after="explorer.scene = 'default'; explorer.open_panel('main')")
    launched.python(after="explorer.session.notify('')")
    launched.wait_for_picture(rt.render("default").rgb)
    return launched


def pixel_on_glass(scene):
    pixels = ((x, y) for y in range(200, 400, 20) for x in range(200, 600, 20))
    return next(p for p in pixels if (hit := rt.inspect(scene, *p).root.hit) and hit.snell)


def test_a_drag_a_click_and_a_reload(lab):
    lab.drag_slider("focal length", to=0.5)
    # Halfway along a logarithmic slider from 0.2 to 8.
    lab.wait_for("abs(explorer.scene.camera.focal_length - 1.265) < 0.05")
    handle = lab.slider("focal length").locator(".noUi-target")
    length = float(f"{10 ** handle.evaluate('it => it.noUiSlider.get(true)'):.3g}")
    lab.wait_for(f"explorer.scene.camera.focal_length == {length}")
    expect(lab.number("focal length")).to_have_value(str(length))
    scene = rt.load("default").set("camera.focal_length", length)
    lab.wait_for_picture(rt.render(scene).rgb)

    x, y = pixel_on_glass(scene)
    lab.click_pixel(x, y)
    assert lab.wait_for("explorer.tree and explorer.tree.to_dict()") == (
        rt.inspect(scene, x, y).to_dict()
    )
    lab.explorer().get_by_text(str(rt.inspect(scene, x, y).rgb)).wait_for()
    until(lambda: lab.explorer().locator(".rt-figure svg:visible").count() == 2)
    assert not lab.page.locator(".jupyter-widgets-error-widget").count()
    for part in (lab.slider("refraction index"), *lab.explorer().locator("canvas:visible").all()):
        box = part.bounding_box()
        assert 0 <= box["y"] < box["y"] + box["height"] <= LAPTOP["height"]
        assert 0 <= box["x"] < box["x"] + box["width"] <= LAPTOP["width"]

    lab.page.reload()
    lab.wait_for_picture(rt.render(scene).rgb)
    lab.press("Undo")
    lab.wait_for_picture(rt.render("default").rgb)


def test_the_scene_follows_a_slider_that_is_still_held_and_one_undo_takes_it_back(lab):
    slider, mouse = lab.slider("focal length"), lab.page.mouse
    track = slider.locator(".noUi-base").bounding_box()
    slider.locator(".noUi-handle").hover()
    mouse.down()
    mouse.move(track["x"] + track["width"] + 20, track["y"], steps=30)
    lab.wait_for("explorer.scene.camera.focal_length == 8")
    mouse.up()
    lab.page.keyboard.press("Control+z")
    lab.wait_for("explorer.scene is explorer.session.opened")


def test_a_one_pixel_checkerboard_arrives_exactly(lab):
    # At distance 1 and focal length 1, each of 64 pixels covers one square.
    lab.python(
        after="""
checker = rt.Checker(first=(1, 0, 1), second=(0, 1, 0), size=1 / 64)
wall = rt.Plane(point=(0, 0, -1), normal=(0, 0, 1), material=rt.Material(emission=checker))
explorer.scene = rt.Scene(width=64, height=48, objects=[wall])"""
    )
    odd = np.indices((48, 64)).sum(axis=0)[..., None] % 2
    boards = [np.where(odd == side, (255, 0, 255), (0, 255, 0)) for side in (0, 1)]
    until(lambda: any(np.array_equal(lab.pixels(), board) for board in boards))


def test_showing_a_scenes_values_does_not_change_them(lab):
    odd = "{'camera.focal_length': 1.23456789, 'materials.glass.ior': 1.3330001}"
    lab.python(after=f"explorer.scene = given = explorer.scene.update({odd})")
    expect(lab.number("refraction index")).to_have_value("1.333")
    lab.press("Camera")
    lab.slider("field of view").wait_for()
    assert lab.python("explorer.scene is given")


def test_dragging_orbits_and_arrow_keys_move_the_pin(lab):
    lab.drag(lab.place_of(100, 100), lab.place_of(200, 100))
    lab.wait_for("explorer.scene.camera.position[0] < -3")
    lab.click_pixel(300, 200)
    lab.page.keyboard.press("ArrowRight")
    lab.wait_for("explorer.session.state.pin == (301, 200)")


def test_a_ray_is_selected_in_the_tree_and_the_diagram_turns(lab):
    lab.click_pixel(*pixel_on_glass(rt.load("default")))
    lab.wait_for("explorer.session.state.pin")
    lab.python(after="for name in 'tree', 'geometry': explorer.open_panel(name).wait()")
    until(lambda: lab.explorer().locator(".rt-figure svg:visible").count() == 2)
    x, y = lab.python(
        "next([x, y] for x in range(0, 390, 3) for y in range(0, 260, 3) if all("
        "explorer.open_panel('tree').diagram.ray_at(x + d, y + d) == 2 for d in (-2, 2)))"
    )
    box = lab.explorer().locator(".rt-diagram-tree canvas").bounding_box()
    lab.page.mouse.click(box["x"] + x * box["width"] / 390, box["y"] + y * box["height"] / 260)
    lab.wait_for("explorer.session.state.ray == 2")

    # The canvas over the figure stays, while the figure itself is replaced at each drawing.
    box = lab.explorer().locator(".rt-diagram-geometry canvas").bounding_box()
    lab.drag((box["x"] + 100, box["y"] + 100), (box["x"] + 200, box["y"] + 120))
    lab.wait_for("explorer.session.state.turn")
    lab.page.keyboard.press("Shift+ArrowUp")
    lab.wait_for("explorer.session.state.diagram_zoom > 1")
    lab.press("Best view")
    lab.wait_for("explorer.session.state.turn is None and explorer.session.state.ray == 2")


def test_an_uploaded_mesh_opens_with_its_material(lab, tmp_path):
    obj, mtl = tmp_path / "flag.obj", tmp_path / "flag.mtl"
    obj.write_text("mtllib flag.mtl\nusemtl green\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    mtl.write_text("newmtl green\nKd 0 1 0\n")
    lab.press("Open…")
    expect(lab.explorer().locator(".rt-dialog input[type=text]:visible")).to_be_focused()
    with lab.page.expect_file_chooser() as chooser:
        lab.explorer().locator(".widget-upload:visible").click()
    chooser.value.set_files([obj, mtl])
    lab.wait_for_picture(rt.render(obj).rgb)


CELLS = """[...[...jupyterapp.shell.widgets("main")][0].content.model.cells].map(
    (cell) => [cell.type, cell.executionCount, cell.sharedModel.source])"""


def test_no_notebook_shortcut_fires_while_the_focus_is_in_the_explorer(lab):
    cells = lab.page.evaluate(CELLS)
    for use in (
        lambda: lab.drag_slider("depth", to=0.1),
        lambda: lab.press("Main"),
        lambda: lab.click_pixel(300, 200),
        lambda: lab.explorer().locator(".rt-status").click(),
        lambda: lab.explorer().get_by_title("Choose a light").focus(),
        lambda: lab.press("Undo"),  # It is then disabled, and cannot keep the focus.
    ):
        use()
        for key in "x", "m", "d", "d", "a", "Shift+Enter", "Control+Enter", "Escape":
            lab.page.keyboard.press(key)
        lab.python()
        assert lab.page.evaluate(CELLS) == cells
    lab.page.keyboard.press("Control+Shift+z")
    lab.wait_for("explorer.scene.max_depth < 5")
    lab.page.locator(".jp-MarkdownCell").click()
    lab.page.keyboard.press("b")
    assert len(lab.page.evaluate(CELLS)) == len(cells) + 1
    lab.page.keyboard.press("x")


def test_the_keyboard_alone_types_nudges_undoes_and_saves(lab):
    keys = lab.page.keyboard
    lab.type_number("refraction index", "1,33")
    lab.wait_for("explorer.scene.materials['glass'].ior == 1.33")
    lab.type_number("refraction index", "2")
    keys.press("Control+z")
    expect(lab.number("refraction index")).to_have_value("1.33")
    keys.type("7")
    keys.press("Escape")
    expect(lab.number("refraction index")).to_have_value("1.33")
    lab.type_number("azimuth", "north")
    lab.explorer().get_by_text("is not a number").wait_for()
    expect(lab.number("azimuth")).to_have_value("-45.0")

    lab.number("focal length").focus()
    keys.press("Tab")
    keys.press("ArrowRight")
    lab.wait_for("explorer.scene.max_depth == 6")
    keys.press("Control+z")
    lab.wait_for("explorer.scene.max_depth == 5")

    keys.press("Control+s")
    name = lab.explorer().locator(".rt-dialog input:visible")
    expect(name).to_be_focused()
    keys.press("Escape")
    expect(name).to_be_hidden()
    keys.press("Control+s")
    expect(name).to_be_focused()
    keys.type("week 4.1")
    keys.press("Enter")
    until((saved := lab.folder / "week 4.1.toml").exists)
    assert rt.load(saved).materials["glass"].ior == 1.33

    lab.number("depth").click()
    keys.type("2")
    keys.press("Control+s")
    until(lambda: rt.load(saved).max_depth == 2)


@not_in_firefox("double-click")
def test_a_double_click_deletes_one_and_replaces_nothing(lab):
    lab.press("Build")
    objects = lab.python("len(explorer.scene.objects)")
    lab.explorer().get_by_title("Delete this object").dblclick()
    lab.wait_for(f"len(explorer.scene.objects) < {objects}")
    (lab.folder / "scene.toml").write_text("width = 9")
    lab.press("Save As…")
    lab.explorer().get_by_title("Save this file").dblclick(delay=200)
    lab.explorer().get_by_text("exists already").wait_for()
    lab.press("Cancel")
    assert lab.python("len(explorer.scene.objects)") == objects - 1
    assert (lab.folder / "scene.toml").read_text() == "width = 9"


WITHOUT_A_TOOLTIP = """(explorer) => [...explorer.querySelectorAll(
    "button, select, textarea, input:not([type=file]), .noUi-handle")]
    .filter((each) => each.checkVisibility({visibilityProperty: true}))
    .filter((each) => !each.closest("[title]:not([title='']):not([title=null])"))
    .length"""


def test_every_control_and_tab_has_a_tooltip(lab):
    lab.python(after="explorer.pin(356, 318); explorer.session.deck.add()")
    for name in PANELS:
        lab.python(after=f"explorer.open_panel({name!r}).widget.add_class('under-test-{name}')")
        lab.explorer().locator(f".under-test-{name} > *").first.wait_for(state="attached")
        until(lambda: not lab.explorer().evaluate(WITHOUT_A_TOOLTIP), f"every tooltip in {name}")
