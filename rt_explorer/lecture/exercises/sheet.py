"""A set of questions, as a question sheet and an answer sheet."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from random import Random
from string import ascii_lowercase

from rt_explorer.figures.html.markup import templates_of
from rt_explorer.files import FilePath, output_path
from rt_explorer.formats.conventions_file import load_conventions
from rt_explorer.lecture.captions import markdown_html
from rt_explorer.lecture.exercises.geometry import (
    camera_question,
    sphere_question,
    triangle_question,
)
from rt_explorer.lecture.exercises.light import phong_question, reflection_question, snell_question
from rt_explorer.lecture.exercises.question import Question
from rt_explorer.scene import limits
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.writing import write_text

TOPICS: dict[str, Callable[[Random, Conventions], Question]] = {
    "camera": camera_question,
    "sphere": sphere_question,
    "triangle": triangle_question,
    "phong": phong_question,
    "reflection": reflection_question,
    "snell": snell_question,
}
# Snell's law has only a few hundred round cases.
MOST_OF_A_TOPIC = 100
SUFFIXES = ".html", ".md", ".tex"
NOTE = (
    "Coordinates are right-handed. Round angles to 0.1 degree, and other numbers to three decimals."
)

_templates = templates_of("rt_explorer.lecture")


@dataclass(frozen=True, eq=False, repr=False)
class Exercises:
    """A question sheet and its answer sheet, from `exercises`. A notebook shows the questions.

    Each method gives the question sheet, or with `answers=True` the answer sheet.
    """

    questions: tuple[Question, ...]
    seed: int

    def to_markdown(self, answers: bool = False) -> str:
        """Return the sheet as Markdown, with TeX between dollar signs."""
        title, note = self._heading(answers)
        return "\n\n".join([f"# {title}", note, *self._markdown_questions(answers)]) + "\n"

    def to_latex(self, answers: bool = False) -> str:
        """Return the sheet as a whole LaTeX document."""
        title, note = self._heading(answers)
        lines = [
            r"\documentclass[11pt]{article}",
            r"\usepackage[margin=25mm]{geometry}",
            r"\renewcommand{\labelenumi}{(\alph{enumi})}",
            r"\setlength{\parindent}{0pt}",
            r"\raggedright",
            r"\begin{document}",
            rf"\section*{{{title}}}",
            note,
        ]
        for number, question in enumerate(self.questions, 1):
            lines += ["", rf"\subsection*{{{number}. {question.title}}}", question.text]
            lines.append(r"\begin{enumerate}")
            for task, answer in question.parts:
                lines.append(rf"\item {task}" + rf" \par \textbf{{Answer.}} {answer}" * answers)
            lines.append(r"\end{enumerate}")
        return "\n".join([*lines, r"\end{document}", ""])

    def to_html(self, answers: bool = False) -> str:
        """Return the sheet as a web page that needs no network and prints well."""
        title, note = self._heading(answers)
        sections = map(markdown_html, self._markdown_questions(answers))
        return _templates.get_template("sheet.html").render(
            title=title, note=note, sections=sections
        )

    def save(self, path: FilePath, *, answers: bool = False) -> None:
        """Write the sheet as .html, .md or .tex."""
        target = output_path(path, SUFFIXES)
        forms = dict(zip(SUFFIXES, (self.to_html, self.to_markdown, self.to_latex), strict=True))
        write_text(target, forms[target.suffix.lower()](answers))

    def _heading(self, answers: bool) -> tuple[str, str]:
        """The question sheet does not show the seed, with which anyone can make the answers."""
        return (
            ("Answers", f"These are the answers for seed {self.seed}.")
            if answers
            else ("Exercises", NOTE)
        )

    def _markdown_questions(self, answers: bool) -> Iterator[str]:
        for number, question in enumerate(self.questions, 1):
            paragraphs = [f"## {number}. {question.title}", question.text]
            for letter, (task, answer) in zip(ascii_lowercase, question.parts, strict=False):
                paragraphs += [f"**({letter})** {task}", *[f"> {answer}"] * answers]
            yield "\n\n".join(paragraphs)

    def __repr__(self) -> str:
        return f"<Exercises of seed {self.seed}: {len(self.questions)} questions>"

    def _repr_markdown_(self) -> str:
        return self.to_markdown()


def exercises(
    seed: int | None = None,
    topics: str | Iterable[str] | None = None,
    count: int = 1,
    *,
    conventions: FilePath | Conventions = "default",
) -> Exercises:
    """Make pencil-and-paper questions with their answers, and return them as `Exercises`.

    Args:
        seed: The same seed always gives the same questions. By default, the seed is random.
        topics: Any of "camera", "sphere", "triangle", "phong", "reflection" and "snell". By
            default, all of them.
        count: The number of questions on each topic.
        conventions: Your course's rules. They choose between Phong's highlight and Blinn's.
    """
    seed = secrets.randbelow(10**6) if seed is None else limits.whole_number(seed, "seed", least=0)
    count = limits.whole_number(count, "count", most=MOST_OF_A_TOPIC)
    rules = load_conventions(conventions)
    questions: dict[str, Question] = {}
    for topic in _chosen(topics):
        # A topic's questions do not depend on which other topics are asked for.
        random, wanted = Random(f"{seed} {topic}"), len(questions) + count
        while len(questions) < wanted:
            question = TOPICS[topic](random, rules)
            questions.setdefault(question.text + question.parts[-1].task, question)
    return Exercises(tuple(questions.values()), seed)


def _chosen(topics: str | Iterable[str] | None) -> list[str]:
    listed = topics.split(",") if isinstance(topics, str) else topics or TOPICS
    if not isinstance(listed, Iterable):
        raise SceneError(f"should be a list of names, not {topics!r:.60}", "topics")
    names = list(dict.fromkeys(str(each).strip().lower() for each in listed))
    if strangers := [name for name in names if name not in TOPICS]:
        raise SceneError(unknown("topic", strangers[0], TOPICS))
    return names
