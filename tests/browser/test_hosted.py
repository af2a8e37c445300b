"""The explorer as hosted notebooks have it."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import NOTEBOOK_7, PICTURE, STOCK_LAB, Lab, serving, write_notebook

pytestmark = pytest.mark.browser

FULL = """
import rt_explorer as rt
small = rt.load("default").replace(width=320, height=240)
full = rt.explore(small, controls=["max_depth"], panels=[])
full"""
PLAIN = """
import os
os.environ["RT_EXPLORER_PLAIN"] = "1"
plain = rt.explore(small)
plain"""


@pytest.mark.parametrize(
    ("program", "path"),
    [(STOCK_LAB, "lab/tree"), (NOTEBOOK_7, "notebooks")],
    ids=["lab", "notebook"],
)
def test_both_explorers_work_under_a_hubs_base_url(page, tmp_path, program, path):
    write_notebook(tmp_path / "a.ipynb", FULL, PLAIN)
    with serving([*program, "--ServerApp.base_url=/user/student_a/"], tmp_path) as server:
        page.goto(server.url(f"user/student_a/{path}/a.ipynb"))
        lab = Lab(page)
        lab.run_all()
        page.get_by_text("rays ·").wait_for()
        page.locator(PICTURE).click()
        lab.wait_for("full.tree is not None")

        picture = page.get_by_alt_text("The picture")
        before = picture.get_attribute("src")
        depth = page.locator(".widget-slider", has_text="depth").locator(".widget-readout").last
        depth.fill("0")
        depth.press("Enter")
        expect(picture).not_to_have_attribute("src", before)
