"""What a notebook shows for each view, a worked sum and a diagnosis; and the pages for a class."""

import rt_explorer as rt
from docs.pictures.browser import page_and_folder, screenshot
from docs.pictures.figures import PIXEL
from docs.pictures.files import save_png
from rt_explorer.inspection.views import KINDS, PATH_TERMS

VIEW_SIZE = 288, 216
# For the views that have little to show in the default scene.
VIEW_SCENES = {
    "uv": "textures",
    "cost": "acceleration",
    "specular": "probe-3-highlights",
    "emission": "cornell-box",
    **dict.fromkeys(PATH_TERMS, "color-bleeding"),
}
GRADED_SCENES = "probe-3-highlights", "probe-4-shadows", "probe-5-mirrors", "probe-6-glass"
# Canvas starts each file's name with the student's name and id, and the submission's id.
CLASS = {
    "studenta_4021_1": [],
    "studentb_LATE_4022_2": ["flipped-vertically"],
    "studentc_4023_3": ["no-shadows"],
}


def as_in_a_notebook(page, result, width):
    style = f"font: 14px sans-serif; width: {width}px; padding: 4px; display: flow-root"
    page.set_content(f'<main style="{style}">{result._repr_html_()}</main>')
    return screenshot(page.locator("main"))


def views(page):
    for name in KINDS.keys() - {"light"}:
        scene = rt.load(VIEW_SCENES.get(name, "default"))
        if name in PATH_TERMS:
            scene = scene.set("sampling.samples", 64)
        view = rt.view(scene, name, *VIEW_SIZE)
        save_png(as_in_a_notebook(page, view, VIEW_SIZE[0]), f"views/{name}")


def worked_sum(page):
    """Only its first sections, as far as the normal."""
    whole = as_in_a_notebook(page, rt.inspect("default", *PIXEL).explain(), 760)
    end = page.locator("summary", has_text="Light").first.bounding_box()["y"]
    top = page.locator("main").bounding_box()["y"]
    save_png(whole.crop((0, 0, whole.width, end - top - 6)), "worked-sum", palette=True)


def diagnosis(page):
    scene = rt.load("default").replace(width=320, height=240)
    found = rt.diagnose(scene, rt.render(rt.with_mistakes(scene, "no-shadows")))
    save_png(as_in_a_notebook(page, found, 920), "diagnosis")


def grading(page, folder):
    scenes = {name.split("-")[-1]: rt.load(name) for name in GRADED_SCENES}
    (submissions := folder / "submissions").mkdir()
    for student, mistakes in CLASS.items():
        for name, scene in scenes.items():
            picture = rt.render(rt.with_mistakes(scene, mistakes))
            picture.save(submissions / f"{student}_{name}.png")
    rt.grade(scenes, submissions, folder / "grades", progress=False)
    page.set_viewport_size({"width": 780, "height": 600})
    page.goto((folder / "grades" / "overview.html").as_uri(), wait_until="networkidle")
    save_png(screenshot(page, full_page=True), "grading")


def handout(page, folder):
    rt.handout([rt.load_bookmarks("spheres-to-glass")[8]], folder / "handout.html", progress=False)
    page.set_viewport_size({"width": 1240, "height": 760})
    page.goto((folder / "handout.html").as_uri() + "#step-1", wait_until="networkidle")
    save_png(screenshot(page), "handout")


def draw():
    with page_and_folder() as (page, folder):
        views(page)
        worked_sum(page)
        diagnosis(page)
        grading(page, folder)
        handout(page, folder)
