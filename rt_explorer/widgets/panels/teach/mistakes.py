"""Mistakes as switches."""

import threading
from functools import partial
from html import escape
from itertools import islice
from typing import Any

from rt_explorer.coaching.mistakes import MISTAKE_STAGES, MISTAKES, applicable_mistakes
from rt_explorer.widgets.controls.stages import StageSlider
from rt_explorer.widgets.model.mistake_examples import changed_share, example_of
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.panels.panel import QuietPanel
from rt_explorer.widgets.parts import (
    button,
    column,
    heading,
    html,
    notice,
    put,
    row,
    set_class,
    set_visible,
    switch,
)

WIPE: dict[str, Any] = {"compare": "right", "wipe_labels": ("wrong", "reference"), "wipe": 0.5}
INVITATION = (
    "Turn a mistake on, and drag the divider across the picture. A pinned pixel shows the rays of "
    "the side that it is on."
)
NO_EFFECT = "“{}” changes nothing that you can see in this scene."


def explanation(name: str) -> str:
    mistake = MISTAKES[name]
    parts = {"Looks": mistake.looks, "Why": mistake.why, "Fix": mistake.mend}
    lines = "".join(f"<p><i>{label}:</i> {escape(text)}</p>" for label, text in parts.items())
    return f"<p><b>{escape(mistake.title)}.</b> <code>{name}</code></p>{lines}"


class MistakesPanel(QuietPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._stages = StageSlider(session)
        self._wipe = switch(
            "compare with the reference",
            lambda on: session.change(**WIPE if on else {"compare": None}),
        )
        self._clear = button("All off", partial(self._make, ()), "Turn every mistake off")
        self._about = html(classes="rt-about")
        self._no_effect = html(classes="rt-notice")
        self._example = button("Open a scene that shows it", self._open_example)
        self._unseen: dict[str, str | None] = {}
        """The last mistake that is on and cannot be seen, with a scene in which it can."""
        self._looked_at: State | None = None
        self._switches = {
            name: switch(each.title, partial(self._switch, name)) for name, each in MISTAKES.items()
        }
        listed = []
        for stage in MISTAKE_STAGES:
            listed.append(heading(stage.capitalize()))
            of_stage = (each for each in MISTAKES.values() if each.stage == stage)
            listed += [row(self._switches[each.id], tooltip=each.looks) for each in of_stage]
        tooltip = (
            "Show the reference picture beside the wrong one. The keys [ and ] move the divider"
        )
        self.widget = column(
            self._stages.widget,
            column(*listed, classes="rt-mistakes"),
            row(row(self._wipe, tooltip=tooltip), self._clear, classes="rt-apart"),
            self._no_effect,
            row(self._example),
            self._about,
        )

    def show(self, state: State) -> None:
        self._stages.show(state)
        for name, box in self._switches.items():
            put(box, value=name in state.mistakes)
        put(self._wipe, value=state.compare == "right", disabled=not (state.mistakes or state.quiz))
        put(self._clear, disabled=not state.mistakes)
        self._explain(state)
        super().show(state)

    def draw(self, state: State, cancel: threading.Event) -> None:
        scene = state.right.drawn
        applicable = applicable_mistakes(scene)
        for name, box in self._switches.items():
            set_class(box, "rt-faint", name not in applicable)
        if self._looked_at and self._looked_at.same_rays(state):
            return
        unseen = (it for it in reversed(state.mistakes) if not changed_share(scene, it, cancel))
        self._unseen = {name: example_of(name) for name in islice(unseen, 1)}
        self._looked_at = state
        with self.session.lock:
            self._explain(self.session.state)

    def _explain(self, state: State) -> None:
        """The one turned on last comes first."""
        explanations = "<hr>".join(map(explanation, reversed(state.mistakes)))
        put(self._about, value=explanations or f'<p class="rt-hint">{INVITATION}</p>')
        unseen = self._last_unseen(state)
        note = NO_EFFECT.format(MISTAKES[unseen].title) if unseen else ""
        put(self._no_effect, value=notice(note, "warning"))
        put(self._example, tooltip=f"Open {self._unseen.get(unseen)} with this mistake on")
        set_visible(self._example, self._unseen.get(unseen))

    def _last_unseen(self, state: State) -> str:
        return next((name for name in reversed(state.mistakes) if name in self._unseen), "")

    def _open_example(self) -> None:
        unseen = self._last_unseen(self.session.state)
        if example := self._unseen.get(unseen):
            self.session.saving.open(example, partial(self._make, (unseen,)))

    def _switch(self, name: str, on: bool) -> None:
        others = [each for each in self.session.state.mistakes if each != name]
        self._make((*others, *[name] * on))

    def _make(self, mistakes: tuple[str, ...]) -> None:
        """The wipe comes with the first mistake and goes with the last, unless it is in use."""
        state, wipe = self.session.state, dict[str, Any]()
        if mistakes and not state.mistakes and not isinstance(state.compare, State):
            wipe = WIPE
        elif not mistakes and state.compare == "right":
            wipe = {"compare": None}
        self.session.change(mistakes=mistakes, quiz=None, **wipe)
