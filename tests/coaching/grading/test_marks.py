import numpy as np
import pytest

import rt_explorer as rt
from rt_explorer.coaching.grading.marks.mark import mark
from rt_explorer.coaching.grading.marks.rubric import Rubric
from rt_explorer.coaching.grading.verdicts.judging import Judgment
from tests.coaching.grading.conftest import drawn, encoded, png, small, table, write_files

NAMES = "flat", "shadows"
FLIPPED = {f"a/{name}.png": png(name, "flipped-vertically") for name in NAMES}


def scores(grades):
    return {name: each.score for name, each in grades.marks.items()}


def blotted(rgb):
    blot = rgb.copy()
    blot[30:40, 30:60] = np.random.default_rng(0).integers(256, size=(10, 30, 3))
    return blot


def test_scores_follow_how_much_of_the_tracer_works(grade):
    pictures = {
        "right": drawn,
        "flipped": lambda name: drawn(name)[::-1],
        "blotted": lambda name: blotted(drawn(name)),
        "black": lambda name: drawn(name) * 0,
        "noise": lambda _: np.random.default_rng(0).integers(256, size=(72, 96, 3), dtype=np.uint8),
    }
    files = {f"{s}/{name}.png": encoded(f(name)) for s, f in pictures.items() for name in NAMES}
    found = scores(grade(files))
    assert (found["right"], found["flipped"], found["black"]) == (100, 95, 0)
    assert 25 < found["blotted"] < 50
    assert found["noise"] < 1


def test_the_rubric_is_edited_without_judging_again(grade, tmp_path):
    grade(FLIPPED | {"b/flat.png": png("flat")})
    rubric = tmp_path / "out/rubric.toml"
    text = rubric.read_text("utf-8").replace("flat = 10", "flat = 30")
    edited = text.replace("flipped-vertically = 5", "flipped-vertically = 12")
    rubric.write_text(edited, "utf-8")
    again = grade()
    assert (again.judged, scores(again)) == (0, {"a": 88, "b": 75})
    assert rubric.read_text("utf-8") == edited
    lines = [row[3:5] for row in table(tmp_path / "out/marks.csv") if row[0] == "a"]
    assert lines == [["flat", "30.0"], ["shadows", "10.0"], ["flipped-vertically", "-4.8"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[deductions]\nno-shadow = 5", 'did you mean "no-shadows"'),
        ("lat = 10", 'did you mean "late"'),
        ("[deductions]\nno-shadows = 120", "no-shadows: should be less than or equal to 100"),
        ("[points]\nflat = 0\nshadows = 0", "at least one scene"),
    ],
)
def test_a_faulty_rubric_is_refused(grade, tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(rt.SceneError, match=message):
        grade(FLIPPED, rubric=tmp_path / "mine.toml")


def explained_by(name, *twins, **more):
    details = {"findings": [{"id": name, "same_picture": twins}]}
    return Judgment("wrong", "", {name: name}, details, explained=True, share=1, **more)


def test_a_mistake_costs_once_under_whichever_name_a_scene_gives_it():
    judgments = {
        "a": explained_by("no-cosine", "inward-normal"),
        "b": explained_by("inward-normal"),
    }
    assert mark(judgments, Rubric()).score == 90


def test_a_mistake_never_costs_more_for_having_a_name():
    judgments = {"a": explained_by("no-shadows"), "b": Judgment("right", "")}
    marked = mark(judgments, Rubric(deductions={"no-shadows": 80}, late=10), late=True)
    assert (marked.scenes, marked.score) == ({"a": 5, "b": 10}, 67.5)


def test_a_mistake_that_hides_the_work_does_not_vouch_for_it(tmp_path):
    scene = rt.load("probe-2-diffuse").replace(width=400, height=300)
    unshaded = encoded(rt.render(rt.with_mistakes(scene, "no-cosine")).rgb)
    write_files(tmp_path, {"class/a/ball.png": unshaded})
    assert scores(rt.grade({"ball": scene}, tmp_path / "class", tmp_path / "out")) == {"a": 25}
    flat = explained_by("no-cosine", shows_little=True)
    assert mark({"a": flat, "b": explained_by("no-cosine")}, Rubric()).score == 90


def test_overrides_survive_a_regrade_and_say_so(grade, tmp_path):
    grade(FLIPPED | {"b/flat.png": png("flat"), "c/flat.png": png("flat")})
    overrides, grades = tmp_path / "out/overrides.csv", tmp_path / "out/grades.csv"
    overrides.write_text("Student;Scene;Score;Comment\nB;shadows;50,5;Sent by mail.\n", "utf-8-sig")
    grades.write_bytes(grades.read_bytes().replace(b",95", b",99"))
    with pytest.warns(UserWarning, match="1 score that you changed|renamed to grades-edited.csv"):
        assert scores(grade()) == {"a": 99, "b": 75.25, "c": 50}
    assert scores(grade({"c/shadows.png": png("shadows")})) == {"a": 99, "b": 75.25, "c": 100}
    assert "Sent by mail." in (tmp_path / "out/feedback/b.html").read_text("utf-8")


@pytest.mark.parametrize("second", ["hw2/other.toml", "hw2/scene.toml"])
def test_one_assignments_overrides_never_reach_another(tmp_path, second):
    def grade(file):
        return rt.grade(tmp_path / file, tmp_path / "class", tmp_path / "out", progress=False)

    write_files(tmp_path, {"class/a/scene.png": png("flat"), "hw1/.keep": b"", "hw2/.keep": b""})
    rt.save(small("flat"), tmp_path / "hw1/scene.toml")
    rt.save(small("shadows"), tmp_path / second)
    grade("hw1/scene.toml")
    (tmp_path / "out/overrides.csv").write_text("student,score\na,40\n")
    with pytest.raises(rt.SceneError, match="out: holds the grades of another assignment"):
        grade(second)

    rt.save(small("flat").replace(max_depth=1), tmp_path / "hw1/scene.toml")
    assert "sets a score for 1 student" in repr(grade("hw1/scene.toml"))
    (tmp_path / "hw1").rename(tmp_path / "moved")
    assert scores(grade("moved/scene.toml")) == {"a": 40}


def test_an_override_that_cannot_be_used_is_named(grade, tmp_path):
    write_files(tmp_path, {"out/overrides.csv": b"student,score\nnobody,50\n"})
    with pytest.warns(UserWarning, match="line 2 is not used"):
        grade(FLIPPED)
    write_files(tmp_path, {"out/overrides.csv": b"student,score\n\na,A+\n"})
    with pytest.raises(rt.SceneError, match="line 3: the score should be a number"):
        grade()


def test_the_lecturers_pictures_are_the_truth_and_a_disagreement_comes_first(grade, tmp_path):
    theirs = {name: 255 - drawn(name) for name in NAMES}
    folder = write_files(tmp_path / "refs", {f"{n}.png": encoded(theirs[n]) for n in NAMES})
    files = {f"copies/{name}.png": encoded(theirs[name]) for name in NAMES}
    files |= {f"flips/{name}.bmp": encoded(theirs[name][::-1], "bmp") for name in NAMES}
    files |= {f"ours/{name}.png": png(name) for name in NAMES}
    with pytest.warns(UserWarning, match="differs from rt-explorer's picture"):
        grades = grade(files, references=folder)
    assert scores(grades) == {"copies": 100, "flips": 95, "ours": pytest.approx(0, abs=1)}
    assert grades.identical[0] == ("flat", ["copies"], "flat.png")
    page = (tmp_path / "out/overview.html").read_text("utf-8")
    assert page.index("differs from") < page.index("3 students")


def test_mistakes_are_named_where_the_references_agree_with_ours(grade, tmp_path):
    def stamped(rgb):
        return encoded(np.vstack([np.full_like(rgb[:3], 77), rgb[3:]]))

    folder = write_files(tmp_path / "refs", {"shadows.png": stamped(drawn("shadows"))})
    files = {"a/shadows.png": stamped(drawn("shadows", "no-shadows")), "a/flat.png": png("flat")}
    with pytest.warns(UserWarning) as warned:
        grades = grade(files, references=folder)
    assert "flat has no reference picture" in str(warned[0].message)
    assert (list(grades.by_student["a"][1].findings), scores(grades)) == (["no-shadows"], {"a": 80})


def test_the_references_settle_a_rule_that_the_scene_leaves_open(grade, tmp_path):
    theirs = {n: encoded(rt.render(small(n).set("conventions.gamma", 2.2)).rgb) for n in NAMES}
    folder = write_files(tmp_path / "refs", {f"{name}.png": theirs[name] for name in NAMES})
    with pytest.warns(UserWarning, match="differs from rt-explorer's picture.*gamma 2.2"):
        grades = grade({"a/shadows.png": png("shadows")}, references=folder)
    assert list(grades.by_student["a"][1].findings) == ["missing-gamma"]
