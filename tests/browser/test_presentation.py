"""`rt-explorer present`, with the shipped demonstration."""

import pytest
from playwright.sync_api import expect

import rt_explorer as rt
from tests.browser.lab import LAPTOP, LAUNCHER, PATIENCE, Lab, serving

pytestmark = pytest.mark.browser

TRAP = "import pathlib; pathlib.Path(__file__).with_name('ran').touch()"


@pytest.fixture(scope="module")
def example():
    return rt.load_bookmarks("spheres-to-glass")


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("presenting")
    (folder / "voila.py").write_text(TRAP)
    with serving([*LAUNCHER, "present", "spheres-to-glass"], folder) as running:
        running.folder = folder
        yield running


@pytest.fixture(scope="module")
def hall(browser, server):
    with browser.new_context(viewport=LAPTOP) as context:
        lab = Lab(context.new_page())
        lab.page.goto(server.url())
        yield lab


def arrives_at(hall, step):
    expect(hall.page.locator(".rt-title")).to_have_text(step.name, timeout=PATIENCE * 1000)
    hall.wait_for_picture(step.render())


def go_to(hall, example, index):
    hall.page.locator(".rt-steps select").select_option(index=index)
    arrives_at(hall, example[index])


def test_a_clicker_steps_through_all_ten_with_no_code_and_no_scrolling(hall, example):
    go_to(hall, example, 0)
    for step in example[1:]:
        hall.page.keyboard.press("PageDown")
        arrives_at(hall, step)
        box = hall.explorer().bounding_box()
        assert box["y"] + box["height"] <= LAPTOP["height"]
    assert hall.page.locator(".rt-picture").bounding_box()["width"] >= 800
    assert "rt_explorer" not in hall.page.locator("body").inner_text()


def test_the_clicker_still_works_after_a_click_on_the_picture_or_a_slider(hall, example):
    go_to(hall, example, 2)
    hall.click_pixel(400, 300)
    hall.page.keyboard.press("PageDown")
    arrives_at(hall, example[3])
    hall.slider("shininess").locator(".noUi-handle").click()
    hall.page.keyboard.press("PageUp")
    arrives_at(hall, example[2])


def test_a_reload_comes_back_to_the_same_step(hall, example):
    go_to(hall, example, 4)
    hall.page.reload()
    arrives_at(hall, example[4])


def test_the_page_has_the_cookie_that_voila_needs_to_end_its_kernel_on_a_reload(hall, example):
    go_to(hall, example, 1)
    assert "_xsrf" in [cookie["name"] for cookie in hall.page.context.cookies()]


def test_the_terminal_shows_no_warning_from_the_kernel(hall, example, server):
    go_to(hall, example, 0)
    assert "without encryption" not in (server.runtime.parent / "log").read_text()


def test_the_page_asks_for_the_token(page, server):
    page.goto(f"{server.address}/voila/render/presentation.ipynb")
    assert "/login" in page.url


def test_a_voila_py_in_the_folder_is_not_run(server, tmp_path):
    (tmp_path / "voila.py").write_text(TRAP)
    with serving(LAUNCHER, tmp_path):
        assert not (tmp_path / "ran").exists()
    assert not (server.folder / "ran").exists()


def test_reset_restores_the_figure(hall, example):
    go_to(hall, example, 0)
    figure = hall.page.locator(".rt-figure:visible svg")
    expect(figure).to_have_count(1)
    before = figure.text_content()
    hall.click_pixel(400, 300)
    hall.press("Ray tree")
    # While tabs change, two figures show for a moment. With a list, `expect` waits that out.
    expect(figure).to_contain_text(["Ray tree"])
    hall.press("Reset")
    expect(figure).to_have_text([before])


# For each text that shows, how large its letters are on the screen and whether any is cut off.
TEXTS = """() => [...document.querySelectorAll(".rt-presenting *")]
    .filter((each) => [...each.childNodes].some((node) => node.nodeValue?.trim()))
    .filter((each) => each.checkVisibility() && !each.closest("math, select"))
    .map((each) => {
        const range = document.createRange();
        range.selectNodeContents(each);
        const box = range.getBoundingClientRect();
        let cut = box.right > innerWidth || box.bottom > innerHeight;
        for (let around = each; around.closest(".rt-presenting"); around = around.parentElement) {
            const room = around.getBoundingClientRect();
            const clips = getComputedStyle(around).overflowY != "visible";
            cut ||= clips && (box.right > room.right + 2 || box.bottom > room.bottom + 2);
        }
        const size = parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().d ?? 1);
        return { text: each.textContent, size, cut };
    })"""


def test_a_crowded_slide_fits_and_can_be_read(page, example, tmp_path):
    step = example[1].replace(
        name="Why does the floor appear upside down when it is seen through a ball of solid glass?",
        caption=("A ray bends toward the **normal**, so $n \\sin\\theta$ stays. " * 5)[:290],
        controls=["materials.middle.ior", "lights.0.azimuth", "camera.focal_length"],
    )
    rt.Bookmarks([step]).save(tmp_path / "crowded.bookmarks")
    with serving([*LAUNCHER, "present", "crowded.bookmarks"], tmp_path) as server:
        page.goto(server.url())
        arrives_at(Lab(page), step)
        for part in ".rt-figure svg", ".rt-caption math", ".rt-viewport .rt-text b":
            page.wait_for_selector(part)
        for screen in LAPTOP, {"width": 1920, "height": 1080}:
            page.set_viewport_size(screen)
            texts = page.evaluate(TEXTS)
            assert step.name in [each["text"] for each in texts]
            assert [each["text"] for each in texts if each["cut"]] == []
            assert min(each["size"] for each in texts) >= screen["height"] / 77
