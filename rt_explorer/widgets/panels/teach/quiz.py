"""The quiz: a hidden mistake, and a few to choose from."""

import threading
from functools import partial
from random import Random

from rt_explorer.coaching.mistakes import MISTAKES
from rt_explorer.coaching.quiz import CHOICES, pose
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.panels.panel import Panel
from rt_explorer.widgets.panels.teach.mistakes import WIPE, explanation
from rt_explorer.widgets.parts import button, column, hint, html, put, row, set_visible

INVITATION = "One mistake is turned on in secret. Find it from the picture and from its rays."
QUESTION = (
    "What is wrong? Drag the divider to see the reference picture, and click pixels for their rays."
)
# Nearly all of the picture starts out mistaken, wherever the mistake may show.
FIRST_WIPE = 0.9


class QuizPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._worker = session.workers.add("rt-explorer quiz")
        self._random = Random()
        self._lead, self._score, self._about = hint(), hint(), html(classes="rt-about")
        self._choices = [button("", partial(self._guess, place)) for place in range(CHOICES)]
        self._stop = button("End", self._end, "Back to the reference picture")
        self._restart = button("Start over", lambda: session.change(guesses=()), "Clear the score")
        self.widget = column(
            row(
                button("New question", lambda: self._worker.submit(self._ask), "Hide a mistake"),
                self._stop,
                self._restart,
            ),
            self._score,
            self._lead,
            column(*self._choices, classes="rt-choices"),
            self._about,
        )

    def show(self, state: State) -> None:
        choices = state.quiz.choices if state.quiz else ()
        for place, widget in enumerate(self._choices):
            set_visible(widget, place < len(choices))
            if place < len(choices):
                put(widget, description=MISTAKES[choices[place]].title, tooltip="Guess this one")
        right = sum(quiz.answer == guess for quiz, guess in state.guesses)
        put(self._restart, disabled=not state.guesses)
        outcome = "" if state.quiz else self._outcome(state)
        put(self._score, value=f"{right} of {len(state.guesses)} right" if state.guesses else "")
        put(self._lead, value=QUESTION if state.quiz else "" if outcome else INVITATION)
        put(self._about, value=outcome)
        put(self._stop, disabled=not (state.quiz or outcome))

    def _outcome(self, state: State) -> str:
        """Of the last question, for as long as its mistake is the one that shows."""
        quiz, guess = next(reversed(state.guesses), (None, ""))
        if quiz is None or state.mistakes != (quiz.answer,):
            return ""
        if guess == quiz.answer:
            return f"<p><b>✓ Right.</b></p>{explanation(guess)}"
        chosen = f"<hr><p>You chose:</p>{explanation(guess)}"
        return f"<p><b>✗ No. It was:</b></p>{explanation(quiz.answer)}{chosen}"

    def _ask(self, cancel: threading.Event) -> None:
        seen = frozenset(quiz.answer for quiz, _ in self.session.state.guesses)
        quiz = pose(self.session.state.right.drawn, self._random, seen)
        if not cancel.is_set():
            self.session.change(quiz=quiz, mistakes=(), **WIPE | {"wipe": FIRST_WIPE})

    def _guess(self, place: int) -> None:
        if quiz := self.session.state.quiz:
            # Undo brings a question back, but its first answer is the one that counts.
            guesses = dict(self.session.state.guesses)
            guesses[quiz] = guesses.pop(quiz, quiz.choices[place])
            self.session.change(quiz=None, mistakes=(quiz.answer,), guesses=tuple(guesses.items()))

    def _end(self) -> None:
        self.session.change(quiz=None, mistakes=(), compare=None)
