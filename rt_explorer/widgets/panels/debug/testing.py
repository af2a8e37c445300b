"""The checklist of `rt.test`, and its smallest scene beside the student's picture."""

import threading
from functools import partial
from html import escape
from pathlib import Path

import ipywidgets as ipw

from rt_explorer.coaching.testing.report import Report
from rt_explorer.coaching.testing.results import load_results
from rt_explorer.coaching.testing.suite import test
from rt_explorer.figures.html.markup import fill
from rt_explorer.files import FilePath, user_path
from rt_explorer.formats.saving import FORMATS
from rt_explorer.lecture.look import PLAIN_VIEW
from rt_explorer.scene.errors import SceneError
from rt_explorer.widgets.controls.stages import StageSlider
from rt_explorer.widgets.model.judging import wipe_beside
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.panels.panel import Panel
from rt_explorer.widgets.parts import (
    button,
    column,
    html,
    make,
    notice,
    on_enter,
    put,
    row,
    set_visible,
    text_box,
    typed_path,
)

UNASKED = (
    "<div class='rt-hint'>Type the command that runs your tracer, with {scene} for the scene's "
    "file. It is run on many tiny scenes, to find the smallest one that it gets wrong.</div>"
)


class TestingPanel(Panel):
    """It runs only what the user types. No scene and no folder of results can fill that in."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.report: Report | None = None
        self._worker = session.workers.add("rt-explorer test")
        self._stages = StageSlider(session)
        self._command = text_box(description="command", placeholder="./tracer {scene}")
        self._homework = make(
            ipw.Text,
            "rt-field",
            description="homework",
            placeholder="a scene file (optional)",
            value=str(session.document.file or ""),
        )
        formats = [
            ("automatic", ""),
            *((it.title, name) for name, it in FORMATS.items()),
        ]
        self._format = make(ipw.Dropdown, "rt-field", description="format", options=formats)
        self._run = button("Run", self._start, "Run the checks on your tracer")
        self._stop = button("Stop", self._worker.cancel, "End the test")
        self._again = button("Smallest scene", self._lay_out, "Show it beside your picture again")
        self._bar = make(ipw.FloatProgress, "rt-field", max=1)
        self._checklist = html(UNASKED, "rt-about")
        for hidden in self._stop, self._bar, self._again:
            set_visible(hidden, False)
        self.widget = column(
            row(
                on_enter(self._command, self._start),
                tooltip="The command runs in the notebook's folder",
            ),
            row(
                self._homework,
                tooltip=(
                    "This scene is checked too. If it fails, it is reduced to the smallest scene "
                    "that still fails"
                ),
            ),
            row(
                self._format,
                tooltip=(
                    "The format that your tracer reads. Automatic uses the homework's format, or "
                    "else CSE 167"
                ),
            ),
            self._stages.widget,
            row(self._run, self._stop, self._bar, self._again),
            self._checklist,
            classes="rt-diagnose",
        )

    def show(self, state: State) -> None:
        self._stages.show(state)

    def open(self, results: Report | FilePath) -> None:
        """Show what `rt.test` returned, or the folder that `rt-explorer test` left."""
        report = results if isinstance(results, Report) else load_results(user_path(results))
        self.report, smallest = report, report.smallest
        lines = [smallest.headline, *smallest.contrasts, smallest.pixel_story] if smallest else []
        story = "".join(f"<p>{escape(line)}</p>" for line in lines)
        put(self._checklist, value=story + fill("test_checklist", report=report))
        set_visible(self._again, smallest)
        self._lay_out()

    def _start(self) -> None:
        homework = typed_path(self._homework) if self._homework.value.strip() else None
        self._worker.submit(partial(self._test, self._command.value, homework))

    def _test(self, command: str, homework: Path | None, cancel: threading.Event) -> None:
        self._show_running(True)
        try:
            report = test(
                command,
                homework,
                format=self._format.value or None,
                upto=self.session.state.upto,
                progress=lambda done: put(self._bar, value=round(done, 2)),
                cancel=cancel,
            )
        except SceneError as error:
            put(self._checklist, value=notice(str(error), "error"))
        else:
            self.open(report)
        finally:
            self._show_running(False)

    def _show_running(self, running: bool) -> None:
        put(self._bar, value=0)
        for widget, visible in (
            (self._run, not running),
            (self._stop, running),
            (self._bar, running),
        ):
            set_visible(widget, visible)

    def _lay_out(self) -> None:
        if not (self.report and (smallest := self.report.smallest)):
            return
        scene, pixel = smallest.scene, smallest.pixel

        def compare() -> None:
            self.session.change(
                compare=None
                if smallest.picture is None
                else State(scene, picture=smallest.picture),
                wipe=wipe_beside(pixel, scene.width),
                wipe_labels=("reference", "yours"),
                view=PLAIN_VIEW,
                mistakes=(),
            )
            if pixel:
                self.session.pick(*pixel)

        with self.session.lock:
            self.session.saving.visit(scene, "the smallest scene that fails the test", compare)
