"""A browser, and JupyterLab both as the launcher starts it and as it comes."""

import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

from rt_explorer.rendering.render import warm_up
from tests.browser.lab import (
    BROWSER,
    LAPTOP,
    LAUNCHER,
    PATIENCE,
    STOCK_LAB,
    Lab,
    chromium,
    firefox,
    serving,
    write_notebook,
)


@pytest.fixture(scope="package")
def browser():
    # That channel drives an ordinary Firefox, in place of Playwright's own build.
    program, channel = (firefox(), "moz-firefox") if BROWSER == "firefox" else (chromium(), None)
    if not program:
        pytest.skip(f"no {BROWSER} on PATH")
    warm_up()
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright[BROWSER].launch(executable_path=program, channel=channel)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport=LAPTOP) as context:
        yield context.new_page()


@pytest.fixture(scope="module")
def launched(browser, tmp_path_factory):
    """`rt-explorer` in an empty folder, with nothing clicked. A module's tests share it."""
    folder = tmp_path_factory.mktemp("launched")
    with serving(LAUNCHER, folder) as server, browser.new_context(viewport=LAPTOP) as context:
        lab = Lab(context.new_page())
        lab.folder, lab.server = folder, server
        lab.page.goto(server.url())
        yield lab


@pytest.fixture
def notebook(page, tmp_path):
    """`notebook(cell, ...)` runs those cells on a stock server, and gives the `Lab`."""
    with serving(STOCK_LAB, tmp_path) as server:

        def run(*cells):
            name = f"{uuid.uuid4().hex}.ipynb"
            write_notebook(tmp_path / name, *cells)
            page.goto(server.url(f"lab/tree/{name}"))
            lab = Lab(page)
            lab.run_all()
            return lab

        yield run
