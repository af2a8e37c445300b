import re
import shutil
import sys
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from urllib.parse import quote

import numpy as np
import pytest
from PIL import Image

import rt_explorer as rt
from tests.coaching.grading.conftest import drawn, png, table

# Windows allows no < in the name of a file.
ODD_NAME = "=1+1 &#é" if sys.platform == "win32" else "=1+1 <b>&#é"
REPORTS = "grades.csv", "pictures.csv", "overview.html", "feedback/flips.html"


@pytest.fixture
def course(tmp_path, scenes):
    """Scene files, and five students' pictures from the independent tracer."""

    def hand_in(path, rgb):
        (file := tmp_path / "students" / path).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(rgb).save(file)

    (tmp_path / "scenes").mkdir()
    for name, scene in scenes.items():
        rt.save(scene, tmp_path / "scenes" / f"{name}.toml")
        hand_in(f"careful/hw/out/{name.upper()}.PPM", drawn(name))
        hand_in(f"flips/{name}.png", drawn(name, "flipped-vertically"))
        hand_in(f"{ODD_NAME}/{name}.toml.bmp", drawn(name, "no-shadows"))
    hand_in("hasty/flat.png", drawn("flat")[:, :48])
    (tmp_path / "students/hasty/shadows.png").write_bytes(b"\x89PNG\r\n\x1a\n and no more")
    (tmp_path / "students/absent").mkdir()
    (tmp_path / "students/late.zip").touch()
    return tmp_path


def graded(course, out="out", **options):
    return rt.grade(course / "scenes", course / "students", course / out, progress=False, **options)


def test_each_student_and_scene_has_a_verdict_and_no_name_is_a_formula(course):
    graded(course)
    assert table(course / "out/grades.csv") == [
        ["student", "flat", "shadows", "right", "id", "score"],
        [f"'{ODD_NAME}", "right", "wrong", "1", "", "80"],
        ["absent", "missing", "missing", "0", "", "0"],
        ["careful", "right", "right", "2", "", "100"],
        ["flips", "wrong", "wrong", "0", "", "95"],
        ["hasty", "wrong size", "unreadable", "0", "", "0"],
    ]
    assert len(table(course / "out/pictures.csv")) == 1 + 5 * 2


def test_the_overview_groups_students_by_finding(course):
    grades = graded(course)
    groups = {group.id: group.scenes_by_student for group in grades.by_finding}
    assert groups["flipped-vertically"] == {"flips": ["flat", "shadows"]}
    assert groups["no-shadows"] == {ODD_NAME: ["shadows"]}
    assert groups["missing"] == {"absent": ["flat", "shadows"]}
    page = (course / "out/overview.html").read_text("utf-8")
    assert "<b>&#" not in page
    assert f'href="feedback/{quote(ODD_NAME)}.html"' in page
    assert "late.zip" in page
    assert "flipped-vertically" in grades._repr_html_()


def test_a_feedback_page_speaks_of_its_student_alone(course, symlinks):
    (course / "students/absent/flat.png").symlink_to(course / "students/flips/flat.png")
    graded(course)
    pages = {each.stem: each.read_text("utf-8") for each in (course / "out/feedback").iterdir()}
    assert len(pages) == 5
    assert rt.MISTAKES["flipped-vertically"].mend in pages["flips"]
    assert "data:image" in pages["flips"]
    assert "data:image" not in pages["absent"]
    for student, page in pages.items():
        words = re.sub('data:image[^"]*', "", page)
        assert not any(other in words for other in pages if other != student)
        assert str(course) not in page


def test_the_settings_set_the_verdict_and_are_printed(course):
    sky = np.zeros((72, 96), np.uint8)
    sky[:4] = 255
    Image.fromarray(sky).save(course / "sky.png")

    def verdict(**options):
        return graded(course, **options).by_student[ODD_NAME][1].verdict

    assert verdict(levels=5) == "wrong"
    assert verdict(levels=255) == verdict(max_pixels=2000) == "right"
    assert verdict(mask=course / "sky.png", max_pixels=17, levels=3) == "right"
    for report in "overview.html", "feedback/careful.html":
        page = (course / "out" / report).read_text("utf-8")
        assert all(text in page for text in ("allowed: <b>17<", "255: <b>3<", "<b>sky.png<"))


class Interrupted(Executor):
    """Does two tasks, and is then stopped as by Ctrl+C."""

    done = 0

    def submit(self, task, *arguments):
        if self.done == 2:
            raise KeyboardInterrupt
        self.done += 1
        (future := Future()).set_result(task(*arguments))
        return future


def test_a_run_resumes_where_it_was_interrupted(course):
    whole = graded(course, "whole")
    with pytest.raises(KeyboardInterrupt):
        graded(course, executor=Interrupted())
    resumed = graded(course)
    assert resumed.judged == whole.judged - 2
    for report in REPORTS:
        assert (course / "out" / report).read_bytes() == (course / "whole" / report).read_bytes()


def test_only_what_has_changed_is_judged_again(course, scenes):
    graded(course)
    assert graded(course).judged == 0
    with Image.open(course / "students/flips/flat.png") as picture:
        picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(course / "students/flips/flat.png")
    mended = graded(course)
    assert (mended.judged, mended.by_student["flips"][0].verdict) == (1, "right")
    rt.save(scenes["shadows"].set("conventions.shadows", "off"), course / "scenes/shadows.toml")
    changed = graded(course)
    assert (changed.judged, changed.by_student[ODD_NAME][1].verdict) == (4, "right")
    for kept in (course / "out/.judged").glob("*.json"):
        kept.write_text("{")
    assert graded(course).rows == changed.rows


def test_a_change_in_a_mesh_file_is_a_change_in_its_scene(course):
    (course / "scenes/flat.toml").write_text(
        'width = 96\nheight = 72\n[[objects]]\ntype = "mesh"\nfile = "part.obj"\n'
    )
    for depth in -3, -4:
        (course / "scenes/part.obj").write_text(f"v 0 0 {depth}\nv 1 0 -3\nv 0 1 -3\nf 1 2 3\n")
        assert graded(course).judged >= 4


def test_threads_and_a_dask_cluster_write_the_same_reports(course):
    from dask.distributed import Client

    alone = graded(course, "alone")
    with ThreadPoolExecutor(2) as threads:
        assert graded(course, "threads", executor=threads).rows == alone.rows
    cluster = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1"}
    with Client(**cluster, dashboard_address=None) as client:
        assert graded(course, "dask", executor=client.get_executor()).rows == alone.rows
    for report in REPORTS:
        assert (course / "dask" / report).read_bytes() == (course / "alone" / report).read_bytes()


def test_a_picture_may_have_the_name_that_its_scene_asks_for(course, scenes):
    named = {"first": scenes["flat"].replace(output="flat.png")}
    grades = rt.grade(named, course / "students", course / "students/reports", progress=False)
    assert grades.by_student["careful"][0][2:4] == ("hw/out/FLAT.PPM", "right")
    again = rt.grade(named, course / "students", course / "students/reports", progress=False)
    assert again.rows == grades.rows


def test_a_shipped_scene_is_graded_by_its_name_and_any_other_needs_one(course, scenes):
    grades = rt.grade("probe-1-camera", course / "students", course / "out", progress=False)
    assert list(grades.by_scene) == ["probe-1-camera"]
    with pytest.raises(rt.SceneError, match="give the scene the name of its pictures"):
        rt.grade(scenes["flat"], course / "students", course / "out")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"levels": -1}, "levels: should be a whole number"),
        ({"mask": np.ones((5, 5), bool)}, "flat: the mask is 5 × 5"),
        ({"upto": "mirror"}, 'did you mean "mirrors"'),
        ({"out": "students"}, "a folder of their own"),
        ({"out": "students/late.zip"}, "a folder of their own"),
        ({"executor": 2}, "executor: should be a concurrent.futures.Executor"),
    ],
)
def test_bad_settings_stop_the_run_before_it_writes(course, options, message):
    with pytest.raises(rt.SceneError, match=message):
        graded(course, **options)
    assert not (course / "out").exists()


def test_marks_entered_by_hand_outlive_the_next_run(course):
    graded(course)
    (course / "students/late").mkdir()
    graded(course)
    assert not list(course.glob("out/*-edited*"))
    (course / "out/grades.csv").write_text("careful,10 points")
    with pytest.warns(UserWarning, match="renamed to grades-edited.csv"):
        graded(course)
    assert (course / "out/grades-edited.csv").read_text() == "careful,10 points"
    assert table(course / "out/grades.csv")[0][:2] == ["student", "flat"]


def test_a_rerun_leaves_no_page_or_judgment_of_a_student_who_has_gone(course):
    graded(course)
    (course / "out/feedback/notes.html").write_text("The lecturer's own.")
    kept = len([*course.glob("out/.judged/*.json")])
    shutil.rmtree(course / "students/flips")
    graded(course)
    assert not (course / "out/feedback/flips.html").exists()
    assert (course / "out/feedback/notes.html").exists()
    assert len([*course.glob("out/.judged/*.json")]) == kept - 2


def test_a_ppm_written_in_text_mode_is_judged_as_it_was_meant(grade):
    binary = b"P6\n96 72\n255\n" + drawn("shadows").tobytes()
    row = grade({"a/shadows.ppm": binary.replace(b"\n", b"\r\n")}).by_student["a"][1]
    assert row.verdict == "right"
    assert "text mode" in row.summary


def test_identical_files_are_listed_and_cost_nothing(grade, tmp_path):
    files = {"a/flat.png": png("flat"), "b/flat.png": png("flat"), "c/flat.png": png("flat") + b"."}
    grades = grade(files)
    assert grades.identical == [("flat", ["a", "b"], "")]
    assert {each.score for each in grades.marks.values()} == {50}
    assert [row[3] for row in table(tmp_path / "out/files.csv")[1:]] == ["b", "a", ""]
