"""What Windows, older Macs and shared servers do differently, as far as any system can show it."""

import io
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import rt_explorer as rt
from rt_explorer import writing
from rt_explorer.cli.app import main
from rt_explorer.cli.terminal import expanded
from rt_explorer.simd import caching

SCENE = rt.Scene(width=8, height=6, objects=[rt.Sphere(center=(0, 0, -3))])


def refuse(*_):
    raise PermissionError(13, "Access is denied")


def test_redirected_output_is_utf8_whatever_the_code_page(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", pipe)
    with pytest.raises(SystemExit):
        main(["inspect", "default", "350", "290"])
    assert "├─" in pipe.buffer.getvalue().decode()


def test_wildcards_stand_for_files_and_brackets_for_themselves(tmp_path):
    (folder := tmp_path / "hw[1]").mkdir()
    for name in "b.png", "a.png", "a.txt":
        (folder / name).touch()
    assert expanded(str(folder / "*.png")) == [str(folder / "a.png"), str(folder / "b.png")]
    assert expanded("title=Why?") == ["title=Why?"]


def test_a_save_waits_for_a_reader_to_close_the_file(tmp_path, busy_files):
    rt.save(SCENE, tmp_path / "a.toml")
    assert rt.load(tmp_path / "a.toml") == SCENE


def test_a_new_assignment_and_an_edited_table_wait_too(tmp_path, busy_files):
    rt.save(SCENE, file := tmp_path / "a.toml")
    with pytest.raises(SystemExit, match="0"):
        main(["assignment", str(file), "-o", str(tmp_path / "homework")])
    shutil.copytree(tmp_path / "homework/references", tmp_path / "class/student_a")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/grades.csv").write_bytes(b"edited")
    with pytest.warns(rt.SceneWarning, match="renamed to grades-edited"):
        rt.grade(tmp_path / "homework", tmp_path / "class", tmp_path / "out")
    assert (tmp_path / "out/grades-edited.csv").read_bytes() == b"edited"


def test_a_file_that_stays_open_is_named_and_kept(tmp_path, monkeypatch):
    (file := tmp_path / "a.txt").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr(writing.move.retry, "sleep", lambda _: None)
    with pytest.raises(PermissionError, match=r"a\.txt"):
        writing.write_text(file, "new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_saving_keeps_a_files_line_endings(tmp_path, ending):
    rt.save(SCENE, file := tmp_path / "a.toml")
    assert b"\r" not in file.read_bytes()
    file.write_bytes(before := file.read_bytes().replace(b"\n", ending))
    rt.save(SCENE.replace(width=9), file)
    assert file.read_bytes() == before.replace(b"width = 8", b"width = 9")


def test_a_protected_folder_is_noticed_though_access_allows_it(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "touch", refuse)
    with pytest.raises(rt.SceneError, match="is write-protected"):
        rt.save(SCENE, tmp_path / "a.toml")


def test_only_a_cache_that_can_be_written_promises_one_compile(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "cache_folder", lambda: tmp_path / "cache")
    assert "only once" in caching.compiling_message()
    (tmp_path / "file").touch()
    monkeypatch.setattr(caching, "cache_folder", lambda: tmp_path / "file" / "cache")
    assert "at every start" in caching.compiling_message()


def test_without_av_an_mp4_is_refused_with_advice(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(rt.SceneError, match="save a GIF instead"):
        rt.sweep(SCENE, {"max_depth": [0, 1]}).save(tmp_path / "a.mp4")


def test_an_old_jupyter_client_is_not_asked_to_encrypt(monkeypatch):
    from rt_explorer.cli import serving

    monkeypatch.setattr(serving, "KernelManager", object)
    assert "encryption" not in " ".join(serving.server_options(Path(), None, False))


@pytest.mark.skipif(not hasattr(psutil.Process, "cpu_affinity"), reason="macOS has no affinity")
def test_threads_are_counted_from_the_processors_that_may_be_used():
    code = (
        "import psutil; me = psutil.Process(); me.cpu_affinity(me.cpu_affinity()[:1]);"
        "from rt_explorer.rendering.threads import thread_count; print(thread_count(None))"
    )
    assert int(subprocess.check_output([sys.executable, "-c", code])) == 1
