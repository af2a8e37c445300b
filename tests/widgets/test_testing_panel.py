import sys

import numpy as np
import pytest

import rt_explorer as rt
from rt_explorer.widgets.model import judging
from tests.widgets.finding import named, rest, text_of

GRAY = "open('a.ppm', 'w').write('P3 64 64 255 ' + '77 ' * 3 * 64 * 64)"


def test_a_typed_command_gives_the_checklist_and_the_smallest_scene(explore, scene):
    explorer = explore(scene)
    explorer.open_panel("test")
    named(explorer, "command").value = f'"{sys.executable}" -S -c "{GRAY}"'
    named(explorer, "built up to").value = "silhouettes"
    named(explorer, "Run").click()
    rest()
    assert "needs sphere" in text_of(explorer)
    assert explorer.scene.objects.shape_count == 1
    assert (explorer.session.state.other.picture == 77).all()
    x, y = explorer.session.state.pin
    assert np.array_equal(explorer.tree.rgb, rt.render(explorer.scene).rgb[y, x])


@pytest.fixture
def after_a_test(explore, scene, tmp_path):
    rt.save(scene, tmp_path / "homework.toml")
    explorer = explore(tmp_path / "homework.toml")
    explorer.open_panel("test")
    named(explorer, "command").value = f'"{sys.executable}" -S -c "{GRAY}"'
    named(explorer, "homework").value = ""
    named(explorer, "built up to").value = "silhouettes"
    named(explorer, "Run").click()
    rest()
    named(explorer, "Smallest scene").click()
    assert explorer.scene != scene
    return explorer


def test_one_click_leads_back_from_the_smallest_scene(after_a_test, scene):
    named(after_a_test, "Back to homework.toml").click()
    assert after_a_test.scene == scene
    assert "This is the smallest scene" not in text_of(after_a_test)


def test_a_picture_of_the_homework_is_not_compared_with_the_smallest_scene(
    after_a_test, scene, tmp_path
):
    rt.render(scene).save(tmp_path / "mine.png")
    judging.submit(after_a_test.session, "mine.png", tmp_path / "mine.png")
    assert after_a_test.session.state.submission.scene == scene


def test_a_command_that_cannot_run_is_told_as_text(explore, scene):
    explorer = explore(scene)
    explorer.open_panel("test")
    named(explorer, "command").value = "./<b>absent"
    named(explorer, "Run").click()
    rest()
    assert "&lt;b&gt;absent: no such program" in text_of(explorer)
    assert explorer.scene == scene
