from datetime import UTC, datetime
from random import Random

import numpy as np
import pytest
from traitlets import Bunch

import rt_explorer as rt
from rt_explorer.coaching.quiz import pose
from rt_explorer.rendering.frame import png_bytes
from rt_explorer.widgets.model.pointer import Pointer
from tests.oracle.tracer import render as independent_render
from tests.widgets.finding import named, press, rest, text_of, visible

INVERTED = rt.MISTAKES["inverted-ior"]


@pytest.fixture
def explorer(explore):
    return explore(rt.load("probe-6-glass").replace(width=96, height=72))


def on_screen(explorer):
    rest()
    return explorer.session.finished.rgb


def halves(left, right, split=48):
    return np.hstack([left[:, :split], right[:, split:]])


def test_a_switch_wipes_between_the_mistake_and_the_right_picture(explorer):
    explorer.open_panel("mistakes")
    scene = explorer.scene
    named(explorer, INVERTED.title).value = True
    wrong = rt.with_mistakes(scene, "inverted-ior")
    assert np.array_equal(on_screen(explorer), halves(rt.render(wrong).rgb, rt.render(scene).rgb))
    assert INVERTED.mend in text_of(explorer)

    explorer.pin(33, 36)
    assert explorer.tree.root.hit.snell.ior_after == pytest.approx(1 / 1.5)
    explorer.session.change(wipe=0.1)
    assert explorer.tree.root.hit.snell.ior_after == pytest.approx(1.5)

    named(explorer, "All off").click()
    assert explorer.session.state.compare is None
    named(explorer, "Undo").click()
    assert named(explorer, INVERTED.title).value


def test_every_mistake_has_a_switch_and_an_idle_one_says_so(explorer):
    explorer.open_panel("mistakes")
    for mistake in rt.MISTAKES.values():
        named(explorer, mistake.title).value = True
    rest()
    assert explorer.session.state.mistakes == tuple(rt.MISTAKES)
    assert not explorer.session.notice.text
    named(explorer, "All off").click()
    named(explorer, rt.MISTAKES["transform-order"].title).value = True
    rest()
    assert "changes nothing" in text_of(explorer)


@pytest.mark.parametrize("mistake", ["normal-matrix", "shadow-past-light", "black-tir"])
def test_a_mistake_that_changes_no_pixel_offers_a_scene_in_which_it_does(explore, mistake):
    explorer = explore(rt.load("default").replace(width=96, height=72), panels=["mistakes"])
    named(explorer.open_panel("mistakes").widget, rt.MISTAKES[mistake].title).value = True
    rest()
    press(explorer, "Open a scene that shows it")
    assert explorer.session.state.mistakes == (mistake,)
    assert not np.array_equal(explorer.frame.rgb, rt.render(explorer.scene).rgb)
    rest()
    assert "changes nothing" not in text_of(explorer)


def test_the_slider_builds_the_picture_up(explorer):
    explorer.open_panel("mistakes")
    for stage in rt.STAGES:
        named(explorer, "built up to").value = stage
        assert np.array_equal(on_screen(explorer), rt.render(rt.upto(explorer.scene, stage)).rgb)


def test_every_choice_of_a_quiz_shows_and_any_place_may_hold_the_answer(explorer):
    right, random, places = rt.render(explorer.scene).rgb, Random(0), set()
    for _ in range(16):
        quiz = pose(explorer.scene, random)
        places.add(quiz.choices.index(quiz.answer))
        pictures = [rt.render(rt.with_mistakes(explorer.scene, each)).rgb for each in quiz.choices]
        assert len({each.tobytes() for each in [right, *pictures]}) == 5
    assert places == {0, 1, 2, 3}


def test_no_panel_gives_the_answer_away(explorer):
    def everything_written():
        written = []
        for name in "main", "conventions", "mistakes", "code", "bookmarks", "quiz":
            explorer.open_panel(name)
            rest()
            written += [
                (each._dom_classes, getattr(each, "description", ""), getattr(each, "value", None))
                for each in visible(explorer)
                if "rt-status" not in each._dom_classes and not hasattr(each, "sync_image_data")
            ]
        return written

    explorer.open_panel("quiz")
    named(explorer, "New question").click()
    rest()
    quiz = explorer.session.state.quiz
    first, picture = everything_written(), on_screen(explorer)
    other = next(each for each in quiz.choices if each != quiz.answer)
    explorer.session.change(quiz=type(quiz)(quiz.choices, other))
    assert everything_written() == first
    assert np.array_equal(
        picture[:, :48], rt.render(rt.with_mistakes(explorer.scene, quiz.answer)).rgb[:, :48]
    )


def test_the_quiz_keeps_the_score_of_first_answers(explorer):
    explorer.open_panel("quiz")
    named(explorer, "New question").click()
    rest()
    quiz = explorer.session.state.quiz
    wrong = next(each for each in quiz.choices if each != quiz.answer)
    named(explorer, rt.MISTAKES[wrong].title).click()
    assert explorer.session.state.mistakes == (quiz.answer,)
    named(explorer, "Undo").click()
    named(explorer, rt.MISTAKES[quiz.answer].title).click()
    assert "0 of 1 right" in text_of(explorer)

    named(explorer, "New question").click()
    rest()
    named(explorer, rt.MISTAKES[explorer.session.state.quiz.answer].title).click()
    assert "1 of 2 right" in text_of(explorer)
    press(explorer, "Start over")
    assert "of 2 right" not in text_of(explorer)
    named(explorer, "End").click()
    assert np.array_equal(on_screen(explorer), rt.render(explorer.scene).rgb)


def test_an_empty_scene_has_no_quiz():
    with pytest.raises(rt.SceneError, match="Too few mistakes"):
        pose(rt.Scene(), Random(0))


def upload(explorer, name, content):
    panel = explorer.open_panel("diagnosis")
    sent = Bunch(
        name=name,
        type="",
        size=len(content),
        content=memoryview(content),
        last_modified=datetime.now(UTC),
    )
    named(panel.widget, "Upload").value = (sent,)
    rest()
    verdict = explorer.session.state.verdict
    return verdict and verdict.diagnosis


def png_of(scene, *mistakes):
    return png_bytes(np.ascontiguousarray(independent_render(scene, mistakes)))


def test_an_upload_is_diagnosed_at_its_own_size_and_its_pixel_is_pinned(explorer):
    scene = explorer.scene.replace(width=128, height=96)
    found = upload(explorer, "<i>mine.png", png_of(scene, "inverted-ior"))
    state = explorer.session.state
    assert (found.mistakes, state.pin, state.size) == (["inverted-ior"], found.pixel, (128, 96))
    assert INVERTED.title in text_of(explorer)
    assert "&lt;i&gt;mine.png" in text_of(explorer)
    expected = halves(rt.render(scene).rgb, found.picture, round(state.wipe * 128))
    assert np.array_equal(on_screen(explorer), expected)

    assert explorer.tree.rgb == tuple(found.right_picture[found.pixel[::-1]])
    named(explorer, "compare with").value = "With the mistakes"
    assert explorer.tree.rgb == pytest.approx(found.picture[found.pixel[::-1]].tolist(), abs=2)

    named(explorer, "compare with").value = "Yours"
    assert not explorer.session.document.is_modified
    explorer.session.edit({"width": 64})
    assert on_screen(explorer).shape == (72, 64, 3)


def test_one_pictures_size_and_choices_do_not_bind_the_next(explorer):
    scene = explorer.scene
    other = scene.update({"conventions.shadows": "opaque", "width": 64})
    assert upload(explorer, "a.png", png_of(other)).matches
    assert named(explorer.open_panel("conventions").widget, "shadows").value == "opaque"
    found = upload(explorer, "b.png", png_of(scene))
    assert (found.matches, found.choices, found.notes) == (True, {}, ())
    assert explorer.scene is scene


def test_a_picture_is_judged_against_the_scene_as_opened_unless_the_user_chooses(explorer):
    right = png_of(explorer.scene)
    Pointer(explorer.session).wheel(0, -100)
    assert upload(explorer, "right.png", right).matches
    assert explorer.session.state.labels == ("changed", "yours")
    named(explorer, "use my changes").value = True
    rest()
    assert not explorer.session.state.verdict.diagnosis.matches


def test_a_verdict_follows_the_stage_and_goes_with_a_mistake_or_another_scene(explorer):
    half_built = png_bytes(rt.render(rt.upto(explorer.scene, "diffuse")).rgb)
    assert not upload(explorer, "half.png", half_built).matches
    named(explorer, "built up to").value = "diffuse"
    rest()
    assert explorer.session.state.verdict.diagnosis.matches

    named(explorer.open_panel("mistakes").widget, INVERTED.title).value = True
    state = explorer.session.state
    assert (state.verdict, state.labels, state.wipe) == (None, ("wrong", "reference"), 0.5)
    upload(explorer, "half.png", half_built)
    explorer.scene = "probe-1-camera"
    assert explorer.session.state.other is None
    assert "half.png" not in text_of(explorer)


def test_a_file_that_is_no_picture_changes_nothing(explorer):
    before = explorer.session.state
    upload(explorer, "notes.txt", b"to do")
    assert "notes.txt: its format is not one of" in text_of(explorer)
    assert explorer.session.state is before
