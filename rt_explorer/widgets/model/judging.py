"""Diagnosing the user's own picture. The scene is never changed by it."""

from dataclasses import replace
from pathlib import Path

from rt_explorer.coaching.diagnosis.diagnose import diagnose
from rt_explorer.coaching.diagnosis.page import difference
from rt_explorer.coaching.given_pictures import read_student_picture
from rt_explorer.lecture.look import PLAIN_VIEW
from rt_explorer.scene.errors import SceneError
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import Pixel, State, Submission, Verdict

# The wipe starts this share of the width left of the pin, which then lies in the user's picture.
ROOM_AROUND_PIN = 0.12
LEFTMOST_WIPE = 0.1


def submit(session: Session, name: str, picture: bytes | Path) -> None:
    try:
        read = read_student_picture(picture)
    except SceneError as error:
        raise (error if name in str(error) else SceneError(str(error), name)) from None

    def hand_in() -> None:
        scene = session.state.scene if session.state.judge_changes else session.opened
        submission = Submission(name, read, scene)
        session.change(submission=submission, view=PLAIN_VIEW, mistakes=(), quiz=None, compare=None)

    with session.lock:
        if (read.width, read.height) == session.state.size:
            hand_in()
        else:  # It is no picture of the scene that a test has put in the homework's place.
            session.saving.end_visit(hand_in)


def wipe_beside(pin: Pixel | None, width: int) -> float:
    return max(pin[0] / width - ROOM_AROUND_PIN, min(LEFTMOST_WIPE, pin[0] / width)) if pin else 0.5


def judge_changes(session: Session, wanted: bool) -> None:
    submission = session.state.submission
    scene = session.state.scene if wanted else session.opened
    session.change(judge_changes=wanted, submission=submission and replace(submission, scene=scene))


def judge(session: Session, submission: Submission, upto: str | None) -> None:
    """Put our picture beside theirs, with the telling pixel pinned. It can take seconds."""
    found = diagnose(submission.scene, submission.picture, upto=upto)
    right = found.scene
    settings = {"width": right.width, "height": right.height, "sampling.samples": 1}
    settings |= {f"conventions.{name}": value for name, value in found.choices.items()}
    sides = {
        "Yours": State(right, picture=found.picture),
        "The difference": State(right, picture=difference(replace(found, pixel=None))),
    }
    if found.findings:
        sides["With the mistakes"] = State(found.mistaken_scene)
    verdict = Verdict(submission, found, tuple(settings.items()), sides)
    wipe = wipe_beside(found.pixel, right.width)
    with session.lock:
        if (session.state.submission, session.state.upto) == (submission, upto):
            session.change(
                verdict=verdict, verdict_side="Yours", wipe=wipe, pin=None, kept_pin=None
            )
            if found.pixel:
                session.pick(*found.pixel)
