"""A student's own picture: what is wrong with it, and where to look."""

import threading
from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Any

import ipywidgets as ipw

from rt_explorer.coaching.diagnosis.result import Diagnosis
from rt_explorer.coaching.mistakes import MISTAKES
from rt_explorer.widgets.controls.stages import StageSlider
from rt_explorer.widgets.model import judging
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State, Submission, same_scene
from rt_explorer.widgets.panels.panel import Panel
from rt_explorer.widgets.parts import (
    button,
    column,
    hint,
    html,
    make,
    notice,
    offer,
    on_change,
    on_enter,
    put,
    row,
    set_visible,
    switch,
    text_box,
    typed_path,
)

UNASKED = (
    "<div class='rt-hint'>Open the scene that your tracer drew, and upload your picture here "
    "(PNG, PPM, BMP or JPEG). If your tracer is not finished, first set “built up to” to its last "
    "stage.</div>"
)
NOTHING = "Nothing"


class DiagnosisPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._worker = session.workers.add("rt-explorer diagnosis", interruptible=False)
        self._judging: object = None
        self._stages = StageSlider(session)
        self._name = text_box(placeholder="or type a path, then Enter")
        put(self._name, tooltip="A picture on the computer that runs Jupyter")
        self._upload = make(ipw.FileUpload, "rt-button", description="Upload")
        put(self._upload, tooltip="Choose the picture that your tracer drew")
        self._changes = switch("use my changes", partial(judging.judge_changes, session))
        self._against = hint()
        back = button(
            "Show it", self._show_judged, "Show that scene. Undo brings the current one back"
        )
        self._other_scene = row(self._against, back)
        self._choice = row(
            self._changes, tooltip="Compare with the scene on screen, including your changes"
        )
        self._behind = make(ipw.Dropdown, "rt-field", description="compare with")
        on_change(self._behind, lambda side: session.change(verdict_side=side))
        self._sides = row(self._behind, tooltip="What shows to the right of the divider")
        self._report = html(UNASKED, "rt-about rt-report")
        self.widget = column(
            self._stages.widget,
            row(on_change(self._upload, self._receive), on_enter(self._name, self._open)),
            self._choice,
            self._other_scene,
            self._sides,
            self._report,
            classes="rt-diagnose",
        )

    def show(self, state: State) -> None:
        submission, verdict = state.submission, state.verdict
        self._stages.show(state)
        put(self._changes, value=state.judge_changes)
        set_visible(self._choice, state.judge_changes or state.scene is not self.session.opened)
        put(self._against, value=self._judged_scene(state))
        set_visible(self._other_scene, self._against.value)
        set_visible(self._sides, verdict)
        if verdict:
            offer(self._behind, [*verdict.sides, NOTHING], state.verdict_side)
            put(self._report, value=_report(verdict.submission.name, verdict.diagnosis))
        elif submission:
            put(self._report, value=notice(f"Diagnosing {submission.name}…", "info"))
            if self._judging != (asked := (submission, state.upto)):
                self._judging = asked
                self._worker.submit(partial(self._judge, *asked))
        else:
            put(self._report, value=UNASKED)

    def _judged_scene(self, state: State) -> str:
        if not state.submission or same_scene(state.submission.scene, state.scene):
            return ""
        if state.judge_changes:
            return "Your picture is compared with the scene as it was when you uploaded it."
        return "Your picture is compared with the scene as you opened it, without your changes."

    def _show_judged(self) -> None:
        if submission := self.session.state.submission:
            self.session.change(scene=submission.scene)

    def _receive(self, sent: Sequence[Any]) -> None:
        if sent:
            with self.session.reporting():
                judging.submit(self.session, sent[0].name, bytes(sent[0].content))
            put(self._upload, value=())

    def _open(self) -> None:
        with self.session.reporting():
            path = typed_path(self._name)
            judging.submit(self.session, path.name, path)

    def _judge(self, submission: Submission, upto: str | None, cancel: threading.Event) -> None:
        try:
            judging.judge(self.session, submission, upto)
        except Exception:
            self.session.change(submission=None)
            raise
        finally:
            self._judging = self._judging if cancel.is_set() else None


def _report(name: str, found: Diagnosis) -> str:
    def paragraph(text: str, classes: str = "") -> str:
        return f'<div class="{classes}">{escape(text)}</div>' if text else ""

    level = "rt-info" if found.matches else "rt-warning"
    parts = [f'<p class="{level}"><b>{escape(name)}</b><br>{escape(found.verdict)}</p>']
    parts += map(paragraph, found.notes)
    for each in found.findings:
        known = MISTAKES.get(each.id)
        parts.append(f"<div><b>{escape(each.title)}.</b></div>")
        parts += [
            paragraph(f"{known.why} {known.mend}" if known else ""),
            paragraph(each.proof, "rt-hint"),
        ]
    parts += [paragraph(found.remainder), paragraph(found.advice)]
    if not found.matches:
        parts.append(
            paragraph(
                "To see all wrong pixels, choose “The difference” above. Blue ones are explained, "
                "and orange ones are not.",
                "rt-hint",
            )
        )
    return "".join(parts)
