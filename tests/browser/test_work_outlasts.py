"""Unsaved work outlasts a second browser, a re-run, a kernel's restart and a killed server."""

import pytest
from playwright.sync_api import expect

import rt_explorer as rt
from tests.browser.lab import LAPTOP, LAUNCHER, Lab, serving, until

pytestmark = pytest.mark.browser

SMALL = rt.load("default").replace(width=160, height=120)


def picture(depth):
    return rt.render(SMALL.set("max_depth", depth)).rgb


def opened(page, url, depth):
    lab = Lab(page)
    page.goto(url)
    lab.wait_for_picture(picture(depth))
    return lab


def test_unsaved_work_outlasts_everything(browser, page, tmp_path):
    rt.save(SMALL, homework := tmp_path / "homework.toml")
    command = [*LAUNCHER, homework.name]
    with serving(command, tmp_path) as server:
        lab = opened(page, server.url(), 5)
        lab.type_number("depth", "1")
        lab.wait_for_picture(picture(1))
        lab.press("Teach")
        lab.press("Add bookmark")
        page.locator(".rt-edit-name input").click()
        page.keyboard.type("Shallow\n")  # It replaces the suggested name.
        lab.wait_for("[each.name for each in explorer.bookmarks] == ['Shallow']")
        lab.press("Explore")

        lab.command("notebook:run-all-cells")
        lab.explorer().get_by_text("changes are still here").wait_for()
        with browser.new_context(viewport=LAPTOP) as elsewhere:
            second = opened(elsewhere.new_page(), server.url().replace("127.0.0.1", "localhost"), 1)
            second.drag_slider("depth", to=0)
            lab.wait_for_picture(picture(0))
            expect(lab.number("depth")).to_have_value("0")
        lab.python(after="explorer._journal.flush(); old_kernel = True")

        page.evaluate("[...jupyterapp.shell.widgets('main')][0].sessionContext.restartKernel()")
        lab.wait_for("'explorer' in dir() and 'old_kernel' not in dir()")
        lab.explorer().get_by_text("changes are still here").wait_for()
        lab.wait_for_picture(picture(0))
        page.reload()
        lab.wait_for_picture(picture(0))
        lab.press("Undo")
        lab.wait_for("explorer.scene.max_depth > 0")

        lab.type_number("depth", "2")
        lab.wait_for("explorer.scene.max_depth == 2 and not explorer._journal._due")
        lab.python(after="explorer._journal._worker.wait()")
        server.kill()
    assert rt.load(homework) == SMALL

    with serving(command, tmp_path) as server:
        lab = opened(page, server.url(), 5)
        lab.press("Restore")
        lab.wait_for_picture(picture(2))
        assert lab.python("[each.name for each in explorer.bookmarks]") == ["Shallow"]

        cell = "[...jupyterapp.shell.widgets('main')][0].content.model.cells.get(1)"
        page.evaluate(f"{cell}.sharedModel.setSource('My answer')")
        notebook = tmp_path / "explorer-homework.ipynb"
        until(lambda: "My answer" in notebook.read_text(), "the notebook to save itself")
