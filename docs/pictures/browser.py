"""A page of Chromium, and screenshots of it."""

import io
import tempfile
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.lab import LAPTOP, chromium


@contextmanager
def page_and_folder():
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=chromium())
        yield browser.new_page(viewport=LAPTOP), Path(folder)


def screenshot(page_or_element, **options):
    return Image.open(io.BytesIO(page_or_element.screenshot(**options)))


def at_rest(lab, milliseconds=1500):
    """A screenshot of the explorer, once it has not changed for a while."""
    earlier, latest = None, screenshot(lab.explorer())
    while latest != earlier:
        lab.page.wait_for_timeout(milliseconds)
        earlier, latest = latest, screenshot(lab.explorer())
    return latest
