"""The grading's overview, opened from disk."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

import rt_explorer as rt
from tests.browser.lab import not_in_firefox
from tests.coaching.grading.conftest import png, small, write_files

pytestmark = pytest.mark.browser


@pytest.fixture
def overview(page, tmp_path):
    files = {
        "a_1_1_shadows.png": png("shadows"),
        "b_LATE_2_2_shadows.png": png("shadows", "no-shadows"),
        "c_3_3_shadows.png": png("shadows", "flipped-vertically"),
    }
    rt.grade({"shadows": small("shadows")}, write_files(tmp_path / "in", files), tmp_path / "out")
    page.goto((tmp_path / "out/overview.html").as_uri())


@not_in_firefox("emulate a dark theme")
def test_the_overview_follows_a_dark_theme(page, overview):
    page.emulate_media(color_scheme="dark")
    assert max(Image.open(io.BytesIO(page.screenshot())).convert("RGB").getpixel((2, 2))) < 64
    expect(page.locator("h1")).to_have_css("color", "rgb(255, 255, 255)")


def test_the_overview_sorts_filters_and_leads_to_the_pictures(page, overview):
    names = page.locator("#students tbody tr:visible td:first-child a")
    page.get_by_role("button", name="score").click()
    expect(names).to_have_text(["b", "c", "a"])
    page.get_by_label("Show").select_option("flipped-vertically")
    expect(names).to_have_text(["c"])
    page.get_by_label("Show").select_option("")
    page.get_by_label("Find").fill("2")
    expect(names).to_have_text(["b"])
    page.locator("#students img:visible").click()
    expect(page.get_by_alt_text("Expected")).to_be_visible()
