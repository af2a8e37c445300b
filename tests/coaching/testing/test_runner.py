"""Programs with the habits of real ones."""

import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

import rt_explorer as rt
from rt_explorer.coaching.testing import processes
from rt_explorer.coaching.testing.runner import Program
from rt_explorer.formats.saving import FORMATS
from rt_explorer.scene.errors import collecting_warnings

PPM = r"'P3 1 2 255 255 0 0 0 0 255\n'"
RED_AND_BLUE = [[[255, 0, 0]], [[0, 0, 255]]]


@pytest.fixture
def run(tmp_path):
    """Runs a Python program that is kept in the student's folder, beside a scene."""
    file = tmp_path / "tiny.test"
    file.write_text("size 2 1\ncamera 0 0 1 0 0 0 0 1 0 45\n")

    def run(source, *words, cancel=None, **options):
        (tmp_path / "tracer.py").write_text(f"import os, subprocess, sys, time\n{source}")
        program = Program([sys.executable, "-S", "tracer.py", *words], home=tmp_path)
        return replace(program, **options).run(file, rt.load(file), cancel)

    return run


@pytest.mark.parametrize(
    "name", ["'out.ppm'", "sys.argv[1] + '.png'", "'../up.ppm'", "'no-ending'", "1"]
)
def test_a_picture_is_found_under_any_name_or_on_stdout(run, name):
    outcome = run(f"open({name}, 'w').write({PPM})")
    assert outcome.picture.rgb.tolist() == RED_AND_BLUE
    assert not outcome.problem


def test_the_students_files_are_never_overwritten(run, tmp_path):
    for name in "out.ppm", "log.txt":
        (tmp_path / name).write_text("mine")
    source = f"for name in sys.argv[1:]: open(name, 'w').write({PPM})"
    for copies_home in False, True:
        outcome = run(source, "out.ppm", "log.txt", "{scene}", copies_home=copies_home)
        assert outcome.picture is not None
    assert (tmp_path / "out.ppm").read_text() == (tmp_path / "log.txt").read_text() == "mine"
    assert (tmp_path / "tiny.test").read_text().startswith("size")


def test_an_old_picture_in_the_students_folder_is_not_taken_for_a_new_one(run, tmp_path):
    (tmp_path / "old.ppm").write_text(eval(PPM))
    assert run("open('old.ppm')", copies_home=True).problem.endswith("wrote no picture.")


def test_placeholders_are_filled_in(run):
    outcome = run("sys.exit(' '.join(sys.argv[1:]))", "file={scene}", "{width}x{height}", "{depth}")
    assert outcome.printed == "file=tiny.test 2x1 5"


def test_a_program_with_a_fixed_path_finds_the_scene_there(run):
    outcome = run("sys.exit(open('../scenes/a.test').readline())", scene_as="../scenes/a.test")
    assert outcome.printed == "size 2 1"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("print('all done')", ["wrote no picture", "| all done"]),
        ("1 / 0", ["exit status 1", "| ZeroDivisionError"]),
        ("input()", ["exit status 1", "EOFError"]),
        ("open('a.png', 'w').write('oops')", ["wrote a.png, but it cannot be read"]),
        ("import ctypes; ctypes.cast(8, ctypes.POINTER(ctypes.c_int))[0] = 1", ["bad pointer"]),
        ("print('\\x1b[31mx\\a' * 2_000_000)", ["wrote no picture", "x?x?"]),
    ],
)
def test_each_way_of_failing_gets_a_short_plain_report(run, source, words):
    outcome = run(source)
    assert outcome.picture is None
    assert all(each in outcome.report for each in words), outcome.report
    assert len(outcome.report) < 1500


def test_endless_printing_is_ended(run, monkeypatch):
    monkeypatch.setattr(processes, "MOST_PRINTED_BYTES", 2**20)
    assert "printed over" in run("while True: print('x' * 99)", time_limit=60).problem


def test_a_program_that_waits_after_drawing_is_ended_and_its_picture_kept(run):
    outcome = run(f"with open('a.ppm', 'w') as f: f.write({PPM})\ntime.sleep(99)", time_limit=60)
    assert outcome.picture.rgb.tolist() == RED_AND_BLUE
    assert "wrote a picture but did not exit" in outcome.problem


def test_a_misspelled_script_is_bad_input_and_no_failed_check(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    with pytest.raises(rt.SceneError, match=r"tracr\.py: no such file"):
        Program([Path(sys.executable).name, "tracr.py"], home=tmp_path)


def test_the_time_limit_ends_a_program(run):
    outcome = run("while True: pass", time_limit=0.2)
    assert outcome.timed_out
    assert "still running after 0.2 s" in outcome.problem


def test_a_process_whose_parent_has_gone_is_ended_too(run):
    sleeper = "[sys.executable, '-c', 'import time; time.sleep(99)']"
    outcome = run(f"print(subprocess.Popen({sleeper}, start_new_session=True).pid)")
    try:
        orphan = psutil.Process(int(outcome.printed))
        while orphan.status() != psutil.STATUS_ZOMBIE:
            assert orphan.create_time() > time.time() - 60
    except psutil.NoSuchProcess:
        pass


@pytest.mark.parametrize("format", ["toronto", "brown", "mit", "challenge"])
def test_a_scenes_meshes_go_with_it_into_the_scratch_folder(tmp_path, format):
    mesh = rt.Mesh(vertices=[(0, 0, -1), (1, 0, -1), (0, 1, -1)], faces=[(0, 1, 2)])
    file = tmp_path / f"scene{FORMATS[format].suffixes[0]}"
    with collecting_warnings():
        rt.save(rt.adapt(rt.Scene(objects=[mesh]), format), file, format)
    (companion,) = set(tmp_path.iterdir()) - {file}
    source = f"print(len(open('../{tmp_path.name}/{companion.name}', 'rb').read()))"
    outcome = Program([sys.executable, "-S", "-c", source]).run(file, rt.load(file))
    assert outcome.printed == str(companion.stat().st_size)


def test_a_run_can_be_cancelled(run):
    cancel = threading.Event()
    cancel.set()
    assert "cancelled" in run("time.sleep(99)", cancel=cancel, time_limit=60).problem


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ([], "give the command"),
        (["./absent"], "no such program"),
        (["a.py"], "interpreter"),
        # What PowerShell makes of a bare {scene}.
        (["a.py", "-encodedCommand", "cwBjAGUAbgBlAA==", "-inputFormat", "xml"], "in quotes"),
    ],
)
def test_a_command_that_cannot_run_is_bad_input(tmp_path, command, message):
    (tmp_path / "a.py").touch()
    with pytest.raises(rt.SceneError, match=message):
        Program(command, home=tmp_path)
