import json
import multiprocessing
import time
from pathlib import Path

import rt_explorer as rt

HER_FILE = """
from her_vectors import dot
print("loading")

def reflect(d, n):
    return [a - 2 * dot(d, n) * b for a, b in zip(d, n)]

def bend(d, n, ior):
    return d / undefined
"""
HER_BLINN = """
def unit(v):
    return v / (v @ v) ** 0.5

def phong(n, to_light, to_eye, light, diffuse, specular, shininess):
    cosine, half = n @ unit(to_light), unit(unit(to_light) + unit(to_eye))
    shine = max(n @ half, 0) ** shininess
    return light * (diffuse * cosine + specular * shine) if cosine > 0 else 0 * light
"""


def test_numbers_prints_both_angles_of_the_view(run):
    status, out, _ = run("numbers", "probe-1-camera", "--size", "100x100")
    assert status == 0
    assert out.count(" 60\n") == 2


def test_check_finds_functions_by_name_and_points_at_her_line(run, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    Path("her_vectors.py").write_text("def dot(a, b): return sum(a * b)")
    Path("mine.py").write_text(HER_FILE)
    assert json.loads(run("check", "mine.py", "--json").out)["passed"]
    assert "mine.py, line 9, in bend" in run("check", "mine.py", "refract=bend").out
    status, _, err = run("check", "mine.py", "refract=bent")
    assert (status, 'did you mean "bend"' in err) == (2, True)


def test_divergence_names_the_line_and_the_value(run):
    Path("rays.csv").write_text("kind,t\neye,7\n")
    found = json.loads(run("divergence", "probe-2-diffuse", 100, 100, "rays.csv", "--json").out)
    assert (found["field"], found["line"], found["yours"]) == ("t", 2, 7)
    assert run("divergence", "probe-2-diffuse", 100, 100, "none.csv")[::2] == (
        2,
        "none.csv: no such file\n",
    )


def test_grade_prints_its_settings_and_draws_no_bar_into_a_pipe(run):
    for folder in "scenes", "class/first", "class/second":
        Path(folder).mkdir(parents=True)
    rt.save(rt.load("probe-2-diffuse"), "scenes/ball.toml")
    rt.render("probe-2-diffuse", 40, 30).save("class/first/ball.png")
    status, out, err = run(
        "grade", "scenes", "class", "--size", "40x30", "--levels", 3, "--workers", 2
    )
    assert status == 0
    assert "2 students, 1 scene: 1 right, 1 missing." in out
    assert "levels of 255: 3" in out
    assert "\r" not in err
    assert Path("grades/feedback/second.html").is_file()


def test_scenes_that_lie_beside_the_students_are_not_a_student(run):
    for folder in "scenes", "first":
        Path(folder).mkdir()
    rt.save(rt.load("probe-2-diffuse"), "scenes/ball.toml")
    assert run("grade", "scenes", ".").out.startswith("1 student, 1 scene: 1 missing.")


def test_check_takes_a_convention_from_set(run):
    Path("mine.py").write_text(HER_BLINN)
    assert not json.loads(run("check", "mine.py", "--json").out)["passed"]
    blinn = "--set", "conventions.highlight=blinn"
    assert json.loads(run("check", "mine.py", "--json", *blinn).out)["passed"]


def test_diagnose_keeps_a_file_names_control_characters_from_the_terminal(run):
    status, _, err = run("diagnose", "probe-2-diffuse", "\x1b[2Jgone.png")
    assert (status, "\x1b" in err, r"\x1b[2Jgone.png" in err) == (2, False, True)


def test_ctrl_c_ends_the_workers_without_waiting_for_their_pictures(run, monkeypatch):
    workers = []

    def interrupt(pending, *_):
        while not any(future.running() for future in pending):
            time.sleep(0.01)
        workers.extend(multiprocessing.active_children())
        raise KeyboardInterrupt

    Path("class/a").mkdir(parents=True)
    rt.save(rt.load("default").set("sampling.samples", 4096), "slow.toml")
    rt.render("default").save("class/a/slow.png")
    monkeypatch.setattr("rt_explorer.coaching.grading.verdicts.batch.wait", interrupt)
    status, _, err = run("grade", "slow.toml", "class", "--workers", 2)
    assert (status, "again to continue" in err) == (130, True)
    # The pool's own thread may be the one that reaps it. Left to finish, it would exit with 0.
    while workers[-1].exitcode is None:
        workers[-1].join()
    assert workers[-1].exitcode < 0


def test_check_passes_over_a_variable_that_is_named_like_a_function(run):
    Path("mine.py").write_text("sphere = 0, 0, 1\ndef reflect(d, n): return d - 2 * (d @ n) * n")
    status, out, _ = run("check", "mine.py")
    assert (status, out.startswith("reflect: correct")) == (0, True)


def test_a_function_with_other_arguments_does_not_stop_the_next_check(run):
    Path("mine.py").write_text("def sphere(ray): ...\ndef reflect(d, n): return d")
    status, out, err = run("check", "mine.py")
    assert (status, "takes (ray)" in err, out.startswith("reflect: wrong")) == (2, True, True)


def test_her_script_is_not_given_our_arguments_to_write_to(run, monkeypatch):
    monkeypatch.setattr("sys.argv", ["rt-explorer", "check", "mine.py"])
    Path("mine.py").write_text(script := "import sys\nopen(sys.argv[2], 'w')")
    assert "line 2: IndexError" in run("check", "mine.py").err
    assert Path("mine.py").read_text() == script


def test_reports_do_not_take_a_students_folder(run):
    for student in "a", "b":
        Path("class", student).mkdir(parents=True)
        Path("class", student, "default.png").touch()
    status, _, err = run("grade", "default", "class", "-o", "class/a")
    assert (status, "a student's folder" in err) == (2, True)


def test_grade_mends_a_misspelt_scene(run):
    assert 'did you mean "probe-4-shadows"' in run("grade", "probe-4-shadow", ".").err
