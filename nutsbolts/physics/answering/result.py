"""A solved problem."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from nutsbolts.physics.answering.by_figure import reconciled
from nutsbolts.physics.answering.decisions import SURE, given_answers, parse_of
from nutsbolts.physics.answering.exercise import Exercise
from nutsbolts.physics.answering.refusals import why_unanswered
from nutsbolts.physics.language.statements import Statement
from nutsbolts.physics.mechanics.lawbook import Lawbook
from nutsbolts.physics.mechanics.solution import Solution
from nutsbolts.physics.problem import Problem
from nutsbolts.physics.text.claims import Role
from nutsbolts.physics.text.wording import first_of_two
from nutsbolts.solver.pipeline.prediction import Prediction

if TYPE_CHECKING:
    from nutsbolts.physics.diagram.parse import Parse


@dataclass(frozen=True)
class PartResult:
    """`status` is "answered", with a `solution` and any option's letter, or "unanswered", with a `reason`.

    `confidence` is the probability that the answer, or the best one that was withheld, is right.
    """

    part: str
    solution: Solution | None
    choice: str
    confidence: float
    reason: str

    @property
    def status(self) -> str:
        return "answered" if self.solution else "unanswered"


@dataclass(frozen=True)
class Result:
    """`text` is the problem in plain form, and `choices` are its options.

    `statements` are what the text says, and `from_figures` what its figures add, each with its confidence.
    `spans` are the offsets in `text` of each statement's amount. `warnings` name what was left out.
    """

    problem: Problem
    text: str
    choices: tuple[tuple[str, str], ...]
    parts: tuple[PartResult, ...]
    statements: dict[Statement, float]
    spans: dict[Statement, tuple[int, int]]
    figures: dict[Path, "Parse"]
    from_figures: dict[Statement, float]
    warnings: tuple[str, ...]


def result_of(exercise: Exercise, prediction: Prediction, book: Lawbook, sure: float = SURE) -> Result:
    meanings = {each.statement: each for each in parse_of(exercise, prediction, sure) if each.statement}
    answers, ranked = given_answers(prediction, sure), prediction.candidates("answer")
    parts = []
    for question in exercise.questions:
        part = question.part
        confidence = max((p for answer, p in ranked.items() if answer.part == part), default=0.0)
        if answer := answers.get(part):
            parts.append(PartResult(part, answer.solution, answer.choice, confidence, ""))
        else:
            reason = why_unanswered(exercise, question, [*meanings], book, confidence)
            parts.append(PartResult(part, None, "", confidence, reason))
    aligned = [reconciled(exercise, (*meanings,), figure) for figure in exercise.diagrams]
    roles = {said: each.claims[0] for said, each in meanings.items()}
    twofold = (q.part for q in exercise.questions if q.part in answers and first_of_two(exercise, q))
    subjects = (f"part ({part})" if part else "the problem" for part in twofold)
    halves = [f"{subject} asks for two things, and only one is answered" for subject in subjects]
    failures = [f"{name} failed: {error}" for name, error in prediction.failures.items()]
    return Result(
        exercise.problem,
        exercise.plain,
        exercise.choices,
        tuple(parts),
        {said: meaning.probability for said, meaning in meanings.items()},
        {said: (r.mention.start, r.mention.end) for said, r in roles.items() if isinstance(r, Role)},
        exercise.figures,
        {said: p for each in aligned for said, p in (*each.depicts.items(), *each.statements.items())},
        (*exercise.unread, *halves, *failures),
    )
