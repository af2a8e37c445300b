"""Screenshots of the real explorer and of a presentation."""

import shutil
import subprocess
from contextlib import contextmanager

from PIL import ImageOps

import rt_explorer as rt
from docs.pictures.browser import at_rest, page_and_folder
from docs.pictures.files import DOCS, save_png
from docs.pictures.tour import GLASS, record_tour
from tests.browser.lab import LAUNCHER, Lab, serving

LECTURE = "spheres-to-glass"


@contextmanager
def launched(page, folder, *arguments):
    with serving([*LAUNCHER, *arguments], folder) as server:
        lab = Lab(page)
        page.goto(server.url())
        lab.explorer().wait_for()
        yield lab
        page.goto("about:blank")


def save(lab, name):
    lab.page.mouse.move(0, 0)
    save_png(ImageOps.expand(at_rest(lab), 6, "white"), name)


def tour(page, folder):
    with launched(page, folder) as lab:
        lab.wait_for_picture(rt.render("default").rgb)
        record_tour(lab)


def explorer(page, folder):
    with launched(page, folder) as lab:
        lab.wait_for_picture(rt.render("default").rgb)
        lab.click_pixel(*GLASS)
        save(lab, "explorer")

        mistake = rt.MISTAKES["shadow-acne"]
        lab.click_pixel(200, 400)
        lab.press("Teach")
        lab.press("Mistakes")
        lab.explorer().get_by_text(mistake.title, exact=True).click()
        lab.explorer().get_by_text(mistake.mend).wait_for()
        save(lab, "explorer-mistakes")


def tutorial(page, folder):
    scene = rt.load(shutil.copy(DOCS / "tutorial" / "homework.test", folder))
    rt.render(rt.with_mistakes(scene, "shadow-past-light")).save(folder / "mine.ppm")
    with launched(page, folder, "homework.test") as lab:
        lab.wait_for_picture(rt.render(scene).rgb)
        lab.click_pixel(150, 102)
        lab.press("Sum")
        save(lab, "tutorial-pixel")

        lab.press("3D")
        lab.press("Debug")
        with page.expect_file_chooser() as chooser:
            lab.explorer().locator(".rt-diagnose button.widget-upload").click()
        chooser.value.set_files(folder / "mine.ppm")
        lab.explorer().get_by_text("Look at pixel").wait_for()
        save(lab, "tutorial-diagnose")


def checklist(page, folder):
    """The tests' C++ tracer, with its normals moved by the wrong matrix."""
    source = (DOCS.parent / "tests/coaching/testing/tracer.cpp").read_bytes()
    source = source.replace(b"transpose(sphere.inverse)", b"sphere.inverse")
    subprocess.run(
        ["g++", "-w", "-x", "c++", "-", "-o", folder / "tracer"], input=source, check=True
    )
    with launched(page, folder) as lab:
        lab.press("Debug")
        lab.press("Test")
        lab.explorer().get_by_placeholder("./tracer {scene}").fill("./tracer {scene}")
        lab.page.keyboard.press("Tab")
        lab.press("Run")
        lab.explorer().get_by_text("This is the smallest scene").wait_for()
        save(lab, "test")


def bookmarks(page, folder):
    step = rt.load_bookmarks(LECTURE)[0]
    with launched(page, folder, LECTURE) as lab:
        lab.wait_for_picture(step.render())
        lab.press("Teach")
        lab.press("Bookmarks")
        save(lab, "explorer-bookmarks")


def presentation(page, folder):
    steps = rt.load_bookmarks(LECTURE)
    with launched(page, folder, "present", LECTURE) as lab:
        lab.wait_for_picture(steps[0].render())
        page.locator(".rt-steps select").select_option(index=8)
        lab.wait_for_picture(steps[8].render())
        save(lab, "presentation")


SCENARIOS = tour, explorer, tutorial, checklist, bookmarks, presentation


def play(scenario):
    with page_and_folder() as (page, folder):
        scenario(page, folder)
