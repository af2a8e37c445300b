import base64
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
import yaml

import rt_explorer as rt
from tests.coaching.grading.conftest import drawn, encoded, png, table, write_files, zipped

# It draws the flat scene, and crashes on the other.
TRACER = "import shutil, sys\nassert 'flat' in sys.argv[1]\nshutil.copy('mine.bin', 'out.png')"


@pytest.fixture(autouse=True)
def scene_files(run, scenes):
    Path("scenes").mkdir()
    for name, scene in scenes.items():
        rt.save(scene, f"scenes/{name}.toml")


def results(path="results.json"):
    found = json.loads(Path(path).read_text("utf-8"))
    return found["score"], [(each["status"], each["score"]) for each in found.get("tests", ())]


def test_autograde_says_right_wrong_or_bad_input_by_its_status(run):
    write_files(Path("a"), {"flat.png": png("flat"), "out/shadows.png": png("shadows")})
    assert run("autograde", "scenes", "a", "--gradescope", "results.json").status == 0
    assert results() == (20, [("passed", 10), ("passed", 10)])
    files = {
        "flat.png": encoded(drawn("flat")[::2, ::2]),
        "shadows.png": png("shadows", "no-shadows"),
    }
    Path("b.zip").write_bytes(zipped(files))
    status, out, _ = run("autograde", "scenes", "b.zip", "--gradescope", "results.json")
    assert (status, results()) == (1, (6, [("failed", 0), ("failed", 6)]))
    assert "48 × 36, and should be 96 × 72" in out
    assert rt.MISTAKES["no-shadows"].mend in out
    assert run("autograde", "scenes", "nobody").status == run("autograde", "scenes").status == 2


def test_autograde_runs_a_command_and_reports_to_github(run):
    write_files(Path("a"), {"tracer.py": TRACER.encode(), "mine.bin": png("flat")})
    command = "--", sys.executable, "tracer.py", "{scene}"
    status, out, _ = run("autograde", "scenes", "a", "--github", "output.txt", *command)
    assert (status, "AssertionError" in out) == (1, True)
    name, _, value = Path("output.txt").read_text().partition("=")
    found = json.loads(base64.b64decode(value))
    assert (name, found["status"], found["max_score"]) == ("result", "fail", 20)
    assert [each["score"] for each in found["tests"]] == [10, 0]


def test_a_copied_picture_is_recognized_as_whose_it_is(run):
    Path("export.csv").write_text("Student,ID\nPoints Possible,\nA,11\nB,12\nC,13\n")
    making = "assignment", "scenes", "--format", "cse167", "--adapt", "--students", "export.csv"
    assert run(*making, "-o", "hw").status == 0

    def picture(student, name):
        return encoded(rt.render(f"hw/students/{student}/{name}.test").rgb)

    files = {f"a_11_1_{name}.png": picture(11, name) for name in ("flat", "shadows")}
    files |= {"b_12_2_flat.png": picture(12, "flat"), "b_12_3_shadows.png": picture(11, "shadows")}
    files |= {"c_13_4_flat.png": Path("hw/references/flat.png").read_bytes()}
    Path("class.zip").write_bytes(zipped(files))
    out = run("grade", "hw", "class.zip", "--workers", 1).out
    assert [row[-1] for row in table(Path("grades/grades.csv"))[1:]] == ["100", "50", "0"]
    assert "The picture of shadows matches the variant for 11" in out
    assert "The picture of flat matches the shared scene" in out
    assert "variant for" not in Path("grades/feedback/b.html").read_text("utf-8")

    write_files(Path("a"), {name[7:]: files[name] for name in files if name.startswith("a")})
    statuses = [run("autograde", "hw", "a", "--student", id).status for id in (11, 12, 99)]
    assert statuses == [0, 1, 2]
    assert not Path("hw/github-classroom").exists()

    Path("export.csv").write_text("14\n12\n")
    assert run(*making, "-o", "hw").status == 2
    run(*making, "-o", "again")
    old, new = (Path(each, "students/12/flat.test").read_text() for each in ("hw", "again"))
    assert old == new


def test_an_assignment_that_cannot_be_written_leaves_nothing(run):
    status, _, err = run("assignment", "scenes", "--format", "cse167")
    assert (status, "--adapt" in err, [*Path().iterdir()]) == (2, True, [Path("scenes")])


@pytest.mark.skipif(os.name == "nt", reason="the autograders run on Linux")
def test_the_shipped_setups_mark_a_submission(run):
    build = "cp 'my picture' mine.bin"
    run("assignment", "scenes", "--build", build, "--", sys.executable, "tracer.py", "{scene}")
    top = Path("autograder").resolve()
    zipfile.ZipFile("assignment/gradescope.zip").extractall(top / "source")
    python = f'#!/bin/sh\nexec "{sys.executable}" "$@"'.encode()
    write_files(top, {"source/venv/bin/python": python, "submission/tracer.py": TRACER.encode()})
    (top / "source/venv/bin/python").chmod(0o755)
    (top / "results").mkdir()
    subprocess.run(["bash", "source/run_autograder"], cwd=top, check=True)
    assert "my picture" in json.loads((top / "results/results.json").read_text())["output"]
    write_files(top, {"submission/my picture": png("flat")})
    subprocess.run(["bash", "source/run_autograder"], cwd=top, check=True)
    assert results(top / "results/results.json") == (10, [("passed", 10), ("failed", 0)])

    repository = Path("assignment/github-classroom")
    workflow = yaml.safe_load((repository / ".github/workflows/classroom.yml").read_text())
    *_, building, judging, reporting = workflow["jobs"]["run-autograding-tests"]["steps"]
    write_files(repository, {"tracer.py": TRACER.encode(), "my picture": png("flat")})
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"GITHUB_OUTPUT": str(top / "output"), "PATH": path}
    for step in building, judging:
        subprocess.run(["bash", "-ec", step["run"]], cwd=repository, env=environment, check=True)
    assert (top / "output").read_text().startswith("result=")
    assert reporting["env"] == {
        "TRACER_RESULTS": f"${{{{ steps.{judging['id']}.outputs.result }}}}"
    }


def test_killing_the_command_leaves_no_worker():
    script = (
        "import multiprocessing, os, time\n"
        "from concurrent.futures import ProcessPoolExecutor\n"
        "from rt_explorer.cli.grade import _start_worker\n"
        "pool = ProcessPoolExecutor(1, multiprocessing.get_context('spawn'), _start_worker)\n"
        "print(pool.submit(os.getpid).result(), flush=True)\n"
        "pool.submit(time.sleep, 600).result()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as command:
        worker = psutil.Process(int(command.stdout.readline()))
        command.kill()
        try:
            command.communicate(timeout=120)  # The pipe closes when its last holder has ended.
        except subprocess.TimeoutExpired:
            worker.kill()
            raise


@pytest.mark.parametrize("rules", [("--conventions", "own.toml"), ("--set", "conventions.gamma=2")])
def test_a_course_may_have_its_own_rules_in_another_courses_format(run, rules):
    Path("own.toml").write_text("gamma = 2")
    making = "assignment", "scenes", "--format", "cse167", "--adapt", *rules
    assert run(*making, "-o", "hw").status == 0
    scene = rt.load("hw/scenes/shadows.test")
    own = rt.render(scene.replace(conventions=rt.Conventions(gamma=2)))
    write_files(Path("own"), {"shadows.png": encoded(own.rgb)})
    write_files(Path("preset"), {"shadows.png": encoded(rt.render(scene).rgb)})
    for student, verdict in ("own", "passed"), ("preset", "failed"):
        run("autograde", "hw", student, "--gradescope", "results.json")
        assert results()[1][1][0] == verdict
