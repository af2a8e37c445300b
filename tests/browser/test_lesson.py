"""A lesson, as a student meets it."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import LAUNCHER, PATIENCE, Lab, serving, until

pytestmark = pytest.mark.browser

ANSWER = "return direction - 2 * (normal @ direction) * normal  # mine"


def test_an_answer_is_saved_as_it_is_typed_and_is_there_the_next_time(page, tmp_path):
    command, copy = [*LAUNCHER, "--lesson", "4"], tmp_path / "4-shadows-and-mirrors.ipynb"
    with serving(command, tmp_path) as server:
        page.goto(server.url())
        Lab(page).explorer().wait_for()
        line = page.locator(".jp-CodeCell .cm-line", has_text="return -direction")
        Lab(page).command("notebook:select-last-run-cell")
        line.click()
        for key in "End", "Shift+Home":
            page.keyboard.press(key)
        page.keyboard.insert_text(ANSWER)
        until(lambda: ANSWER in copy.read_text(encoding="utf-8"), "the answer to be saved")
    with serving(command, tmp_path) as server:
        page.goto(server.url())
        Lab(page).explorer().wait_for()
        Lab(page).command("notebook:select-last-run-cell")
        expect(page.locator(".cm-line", has_text=ANSWER)).to_be_visible(timeout=PATIENCE * 1000)
    assert list(tmp_path.glob("*.ipynb")) == [copy]
