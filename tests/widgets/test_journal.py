"""The journal by itself. test_no_work_is_lost.py mixes it with everything else."""

import pytest

from rt_explorer.widgets.model.files import journal
from rt_explorer.widgets.model.session import Session
from tests.browser.lab import until


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "journal_folder", lambda: tmp_path / "journal")
    journals = []

    def make(source, slot):
        session = Session(source)
        session.journal = journal.Journal(session, session.document, slot, "the cell")
        session.observers.append(session.journal.show)
        journals.append(session.journal)
        return session

    yield make
    for each in journals:
        each.close()


def entries(tmp_path):
    return list(tmp_path.glob("journal/*.unsaved"))


def test_work_is_written_unasked_and_is_offered_only_once_its_explorer_is_gone(
    start, scene, tmp_path
):
    first = start(scene, "one kernel")
    first.edit({"max_depth": 1})
    until(lambda: entries(tmp_path))
    assert not start(scene, "another").lasting
    first.journal.close()
    later = start(scene, "a third")
    assert later.state.scene == scene
    later.lasting["recovery"].actions["Discard"]()
    assert not (later.lasting or entries(tmp_path))


@pytest.mark.usefixtures("busy_files")
def test_a_cell_that_now_makes_another_scene_shows_that_and_offers_the_old_work(start, scene):
    first = start(scene, "one kernel")
    first.edit({"max_depth": 1})
    first.journal.close()
    second = start(edited := scene.set("width", 20), "one kernel")
    assert second.state.scene == edited
    second.lasting["recovery"].actions["Restore"]()
    assert second.state.scene == scene.set("max_depth", 1)


def test_a_damaged_entry_does_not_stop_the_explorer(start, scene, tmp_path):
    first = start(scene, "one kernel")
    first.edit({"max_depth": 1})
    first.journal.close()
    (entry,) = entries(tmp_path)
    entry.write_bytes(entry.read_bytes()[:100])
    second = start(scene, "one kernel")
    assert (second.state.scene, second.notice.text, second.lasting) == (scene, "", {})


def test_a_journal_that_cannot_be_written_says_so(start, scene, tmp_path):
    (tmp_path / "journal").write_text("A file stands where the folder should.")
    session = start(scene, "one kernel")
    session.edit({"max_depth": 1})
    until(lambda: "journal" in session.lasting)
    assert "save often" in session.lasting["journal"].text
