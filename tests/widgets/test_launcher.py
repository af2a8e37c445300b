import json
from pathlib import Path

import pytest

import rt_explorer as rt
from rt_explorer.cli import lab_server
from rt_explorer.cli.app import main


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """Runs the command up to the server, and gives the notebook that it would serve."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        served = []
        monkeypatch.setattr(lab_server, "serve", lambda file, *_, run: served.append(file))
        with pytest.raises(SystemExit) as ending:
            main(arguments)
        assert ending.value.code == status
        return served[0] if served else None

    return run


def test_an_untouched_copy_is_used_again_and_an_edited_one_is_left_alone(launch):
    first = launch()
    assert launch() == first
    first.write_text(edited := first.read_text().replace("import rt_explorer", "import mine"))
    assert launch() != first
    assert first.read_text() == edited


def test_a_file_of_that_name_that_is_no_notebook_is_left_alone(launch, tmp_path):
    (tmp_path / "explorer.ipynb").write_text("my notes")
    assert launch().name == "explorer-2.ipynb"
    assert (tmp_path / "explorer.ipynb").read_text() == "my notes"


def test_the_notebook_opens_the_scene_with_the_options_whatever_its_name(
    launch, scene, monkeypatch
):
    # On Windows, the backslash puts the scene in a folder.
    name = "it's a\\{scene}.toml"
    Path(name).parent.mkdir(exist_ok=True)
    rt.save(scene, name)
    notebook = launch(name, "--set", "max_depth=2", "--conventions", "additive")
    monkeypatch.setattr(rt, "explore", lambda scene: scene)
    exec("".join(json.loads(notebook.read_text())["cells"][0]["source"]), found := {})
    assert found["explorer"] == scene.replace(max_depth=2, conventions="additive")


def test_a_missing_scene_is_told_before_anything_is_written(launch, tmp_path, capsys):
    launch("nowhere.toml", status=2)
    assert "nowhere.toml" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
