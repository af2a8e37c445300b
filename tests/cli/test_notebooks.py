import subprocess
import sys
from pathlib import Path

from rt_explorer.cli.python_files import lines_that_run


def test_a_kernel_in_another_folder_finds_what_the_shaders_file_imports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("palette.py").write_text("GREEN = 'green'")
    Path("mine.py").write_text("import palette\nprint(palette.GREEN)")
    cell = "\n".join(lines_that_run(Path("mine.py")))
    assert subprocess.check_output([sys.executable, "-c", cell], cwd="..").strip() == b"green"


def test_a_scene_beside_a_lesson_is_refused_and_not_ignored(run):
    status, _, err = run("snowman", "--lesson", "3")
    assert (status, "scenes of its own" in err, list(Path().iterdir())) == (2, True, [])
