"""The handout, opened from disk with the network off."""

import base64
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import rt_explorer as rt
from tests.browser.lab import not_in_firefox

pytestmark = pytest.mark.browser

FORMULA = r"A **root** is $\frac{-B}{2A}$. ![](http://localhost/picture.png)"
IOR = "materials.glass.ior"
MARKUP = '</title><script>window.ran = 1</script><img src=x onerror="window.ran = 1"> {{ 1 + 1 }}'


@pytest.fixture(scope="module")
def scene():
    return rt.load("default").update({"width": 160, "height": 120, "objects.0.name": MARKUP})


@pytest.fixture(scope="module")
def file(scene, tmp_path_factory):
    steps = [
        rt.Bookmark(
            name="Glass", scene=scene, pin=(80, 50), pixels=[(35, 55)], sweep={IOR: [1, 1.5, 2]}
        ),
        rt.Bookmark(name=MARKUP, caption=MARKUP, scene=scene, controls="max_depth", view="depth"),
        rt.Bookmark(name="Still", scene=scene, mistakes="shadow-acne"),
        rt.Bookmark(name="Moved", scene=scene, controls="objects.0.center", caption=FORMULA),
    ]
    path = tmp_path_factory.mktemp("handout") / "handout.html"
    rt.handout(rt.Bookmarks(steps, MARKUP), path)
    return path


@pytest.fixture
def handout(page, file):
    trouble = []
    page.context.set_offline(True)
    page.on("request", lambda sent: sent.url == file.as_uri() or trouble.append(sent.url))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.goto(file.as_uri())
    yield page
    assert trouble == []


def picture(section):
    image = section.locator(".picture:visible")
    assert image.evaluate("image => image.naturalWidth") == 160
    content = base64.b64decode(image.get_attribute("src").partition(",")[2])
    return np.asarray(Image.open(io.BytesIO(content)))


def test_the_slider_scrubs_the_picture_and_the_pixels_rays(handout, scene):
    section = handout.locator("#step-1")
    assert np.array_equal(picture(section), rt.render(scene).rgb)
    section.get_by_text("Every ray, as text").click()
    section.get_by_role("slider").press("ArrowRight")
    expect(section.locator("output:visible")).to_have_text("ior = 2")
    assert np.array_equal(picture(section), rt.render(scene.set(IOR, 2)).rgb)
    expect(section.locator("pre:visible")).to_contain_text("n 1 → 2")
    expect(section.locator("figure:visible img")).to_have_js_property("naturalWidth", 920)


def test_a_click_on_a_ring_shows_that_pixels_rays(handout):
    section = handout.locator("#step-1")
    expect(section.locator("figcaption:visible")).to_contain_text("Pixel (80, 50)")
    section.get_by_title("Show the rays of pixel (35, 55)").click()
    expect(section.locator("figcaption:visible")).to_contain_text("Pixel (35, 55)")


def test_a_control_becomes_the_slider_and_a_view_has_its_legend(handout):
    expect(handout.locator("#step-2 output:visible")).to_have_text("max_depth = 5")
    expect(handout.locator("#step-2 .legend:visible")).to_contain_text("Recursion depth")
    expect(handout.locator("#step-3").get_by_role("slider")).to_have_count(0)


def test_a_lecturers_text_stays_text(handout):
    assert handout.title() == MARKUP
    expect(handout.locator("#step-2 .caption")).to_have_text(MARKUP)
    assert handout.evaluate("window.ran") is None


def test_a_position_has_a_slider_that_moves_the_ball_across_the_picture(handout, scene):
    section = handout.locator("#step-4")
    assert np.array_equal(picture(section), rt.render(scene).rgb)
    section.get_by_role("slider").press("ArrowRight")
    name, _, value = section.locator("output:visible").inner_text().partition(" = ")
    x = float(value.replace("−", "-"))
    assert name == "center.x"
    assert x > scene.objects[0].center[0]
    assert np.array_equal(picture(section), rt.render(scene.set("objects.0.center.x", x)).rgb)


def test_a_caption_is_set_as_markdown_and_math(handout):
    caption = handout.locator("#step-4 .caption")
    expect(caption.locator("strong")).to_have_text("root")
    above, below = (part.bounding_box() for part in caption.locator("mfrac > *").all())
    assert above["y"] + above["height"] / 2 < below["y"]  # Firefox's boxes include line spacing.


@not_in_firefox("emulate paper")
def test_on_paper_the_figure_is_beside_the_picture_and_no_control_shows(handout):
    handout.set_viewport_size({"width": 670, "height": 1000})  # A4, less its margins.
    handout.emulate_media(media="print")
    left, right = (handout.locator(f"#step-1 .{side}").bounding_box() for side in ("left", "right"))
    assert left["y"] == right["y"]
    assert right["x"] + right["width"] <= 670
    expect(handout.locator("input:visible, summary:visible, nav:visible")).to_have_count(0)
    expect(handout.locator("#step-1 output:visible")).to_have_text("ior = 1.5")
