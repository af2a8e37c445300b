"""Trying a student's function against the tracer."""

import inspect
import io
import reprlib
import sysconfig
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from rt_explorer.coaching.checks.bounces import ReflectSubject, RefractSubject
from rt_explorer.coaching.checks.camera import CameraSubject
from rt_explorer.coaching.checks.intersections import SphereSubject, TriangleSubject
from rt_explorer.coaching.checks.phong import PhongSubject
from rt_explorer.coaching.checks.result import Check, Failure
from rt_explorer.coaching.checks.returned import Unreadable
from rt_explorer.coaching.checks.subject import BROKEN, NUDGE, Answer, Case, Subject, Suspect
from rt_explorer.files import FilePath
from rt_explorer.formats.conventions_file import load_conventions
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.errors import SceneError, unknown

_KINDS: tuple[type[Subject], ...] = (
    CameraSubject,
    SphereSubject,
    TriangleSubject,
    ReflectSubject,
    RefractSubject,
    PhongSubject,
)
SUBJECTS = {kind.name: kind for kind in _KINDS}
FOV_AXES = "horizontal", "vertical"
RANDOM_CASES = 60
# A mistake is named if the function answers as it does on this share of the inputs where it shows.
# Less than all, since there may be a second one.
LEAST_EVIDENCE = 0.5
LONGEST_PRINT = 500
LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


class Trial(NamedTuple):
    case: Case
    ours: Answer
    accepted: list[Answer]


class Attempt(NamedTuple):
    answer: Answer
    told: str
    printed: str
    place: str = ""


def check(
    kind: str,
    function: Callable[..., Any],
    conventions: Conventions | FilePath = "default",
    *,
    fov_axis: Literal["horizontal", "vertical"] = "horizontal",
    unit_directions: bool = False,
    vector: Callable[[float, float, float], Any] | None = None,
) -> Check:
    """Test one Python function of your tracer, and find the simplest input that it gets wrong.

    These are the kinds of function, with their arguments and results::

        camera_ray(x, y, width, height, eye, look_at, up, fov) -> direction
        sphere(origin, direction, center, radius) -> t or None
        triangle(origin, direction, a, b, c) -> t or None
        reflect(direction, normal) -> direction
        refract(direction, normal, ior) -> direction or None
        phong(normal, to_light, to_eye, light, diffuse, specular, shininess) -> color

    Args:
        kind: One of the names above, such as "sphere".
        function: Your function.
        conventions: Your course's rules, as for `load_conventions`.
        fov_axis: Whether `fov`, which is in degrees, is "horizontal" or "vertical".
        unit_directions: If true, every direction that your function gets has length 1.
        vector: Your own vector class, which is called as `vector(x, y, z)`. By default, your
            function gets NumPy arrays.

    Returns:
        A report that you can print. `passed` is true if every answer is right. `mistake` is the id
        of the known mistake that gives your answers, or None.
    """
    if not isinstance(kind, str) or kind not in SUBJECTS:
        raise SceneError(unknown("kind of function", kind, SUBJECTS))
    if fov_axis not in FOV_AXES:
        raise SceneError(unknown("axis", fov_axis, FOV_AXES), "fov_axis")
    subject = SUBJECTS[kind](load_conventions(conventions), fov_axis, bool(unit_directions))
    _check_signature(subject, function)
    if vector is not None:
        _check_vector(vector)

    notes: set[str] = set()
    with np.errstate(all="ignore"):
        trials = _trials(subject)
        attempts = [_attempt(subject, function, vector, trial.case, notes) for trial in trials]
        wrong = [
            number
            for number, (trial, attempt) in enumerate(zip(trials, attempts, strict=True))
            if not _accepts(subject, trial, attempt.answer)
        ]
        if not wrong:
            return Check(kind, len(trials), 0, tuple(sorted(notes)))
        suspect = _likeliest(subject, trials, attempts, wrong[0])
        failure = _failure(subject, trials[wrong[0]], attempts[wrong[0]])
    named = (suspect.id, suspect.hint) if suspect else (None, "")
    return Check(kind, len(trials), len(wrong), (), failure, *named)


def _check_signature(subject: Subject, function: Any) -> None:
    wanted = f"{subject.name}({', '.join(subject.parameters)})"
    if not callable(function):
        raise SceneError(f"expected a function like {wanted}, not {reprlib.repr(function)}")
    try:
        signature = inspect.signature(function)
    except ValueError:  # A compiled function may not tell.
        return
    try:
        signature.bind(*subject.parameters)
    except TypeError:
        raise SceneError(
            f"your function takes {signature}, and will be called as {wanted}; "
            "wrap it in a lambda that takes those"
        ) from None


def _check_vector(vector: Callable[[float, float, float], Any]) -> None:
    """Or its failure would be blamed on the student's function."""
    try:
        vector(1.0, 2.0, 3.0)
    except TypeError as error:
        raise SceneError(f"is called as vector(x, y, z), and says: {error}", "vector") from None


@lru_cache(maxsize=32)
def _trials(subject: Subject) -> list[Trial]:
    """On a borderline, a chosen input accepts either answer; a random one is dropped."""
    random = np.random.default_rng(0)
    chosen = list(subject.chosen_cases())
    drawn = (subject.random_arguments(random) for _ in range(RANDOM_CASES))
    cases = chosen + [Case("a random input", each) for each in drawn if subject.is_fair(each)]
    trials = []
    for number, case in enumerate(cases):
        ours, *nearby = (subject.answer(case.arguments, nudge) for nudge in (0, NUDGE, -NUDGE))
        if number < len(chosen) or all(subject.agree(ours, each) for each in nearby):
            accepted = [ours, *nearby, *subject.also_right(case.arguments, ours)]
            trials.append(Trial(case, ours, accepted))
    return trials


def _accepts(subject: Subject, trial: Trial, answer: Answer) -> bool:
    return any(subject.agree(answer, right) for right in trial.accepted)


def _attempt(
    subject: Subject, function: Callable[..., Any], vector: Any, case: Case, notes: set[str]
) -> Attempt:
    def handed(value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return value
        return vector(*value.tolist()) if vector else value.copy()

    with redirect_stdout(io.StringIO()) as printed:
        try:
            returned = function(*map(handed, case.arguments))
        except (Exception, SystemExit) as error:
            told = f"{type(error).__name__}: {error}"
            return Attempt(BROKEN, told, printed.getvalue(), _their_line(error))
    shown = reprlib.repr(returned.tolist() if isinstance(returned, np.generic) else returned)
    try:
        answer = subject.read(returned, case.arguments, notes)
    except Unreadable:
        # Infinite, so that it is not taken for the NaN of a known mistake.
        told = f"{shown}, where it should return {subject.returns}"
        return Attempt(np.array([np.inf]), told, printed.getvalue())
    if answer is None:
        told = f"{subject.spell(None)} (it returned {shown})"
    else:
        told = subject.spell(answer) if np.isfinite(answer).all() else "not a real number"
    return Attempt(answer, told, printed.getvalue())


def _their_line(error: BaseException) -> str:
    """The innermost line that is not a library's."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if not frame.filename.startswith(LIBRARIES)]
    return "".join(f"{f.filename}, line {f.lineno}, in {f.name}: {f.line}" for f in own[-1:])


def _likeliest(
    subject: Subject, trials: list[Trial], attempts: list[Attempt], shown: int
) -> Suspect | None:
    """Of the mistakes that give the answer to the input shown, the one that best gives the rest."""

    def evidence(suspect: Suspect) -> tuple[float, int]:
        def predicted(trial: Trial) -> Answer:
            return suspect.answer(trial.ours, *trial.case.arguments)

        if not subject.agree(predicted(trials[shown]), attempts[shown].answer):
            return 0, 0
        alike = [
            subject.agree(answer, attempt.answer)
            for trial, attempt in zip(trials, attempts, strict=True)
            if not _accepts(subject, trial, answer := predicted(trial))
        ]
        return sum(alike) / max(len(alike), 1), sum(alike)

    weighed = [(evidence(suspect), suspect) for suspect in subject.suspects()]
    (share, _), suspect = max(weighed, key=lambda pair: pair[0])
    return suspect if share >= LEAST_EVIDENCE else None


def _failure(subject: Subject, trial: Trial, attempt: Attempt) -> Failure:
    story, arguments = trial.case
    plain = (np.asarray(each).tolist() for each in arguments)
    return Failure(
        story=story,
        arguments=dict(zip(subject.parameters, plain, strict=True)),
        expected=subject.spell(trial.ours),
        got=attempt.told,
        place=attempt.place,
        printed=attempt.printed.strip()[:LONGEST_PRINT],
        sketch=subject.sketch(arguments, trial.ours, attempt.answer),
    )
