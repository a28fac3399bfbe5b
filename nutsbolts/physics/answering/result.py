"""A solved problem."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from nutsbolts.physics.answering.by_figure import reconciled
from nutsbolts.physics.answering.decisions import SURE, given_answers, parse_of
from nutsbolts.physics.answering.exercise import Exercise
from nutsbolts.physics.language.statements import Statement, Unknown
from nutsbolts.physics.mechanics.lawbook import Lawbook
from nutsbolts.physics.mechanics.situation import situations
from nutsbolts.physics.mechanics.solution import Solution, Unsolved
from nutsbolts.physics.mechanics.solving import missing
from nutsbolts.physics.problem import Problem
from nutsbolts.physics.text.claims import OTHER, Role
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
    `spans` are the offsets in `text` of each statement's amount. `warnings` name what could not be read.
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
    for part in (question.part for question in exercise.questions):
        confidence = max((p for answer, p in ranked.items() if answer.part == part), default=0.0)
        if answer := answers.get(part):
            parts.append(PartResult(part, answer.solution, answer.choice, confidence, ""))
        else:
            parts.append(PartResult(part, None, "", confidence, _reason(exercise, part, [*meanings], book)))
    aligned = [reconciled(exercise, (*meanings,), figure) for figure in exercise.diagrams]
    roles = {said: each.claims[0] for said, each in meanings.items()}
    return Result(
        exercise.problem,
        exercise.plain,
        exercise.choices,
        tuple(parts),
        {said: meaning.probability for said, meaning in meanings.items()},
        {said: (r.mention.start, r.mention.end) for said, r in roles.items() if isinstance(r, Role)},
        exercise.figures,
        {said: p for each in aligned for said, p in (*each.depicts.items(), *each.statements.items())},
        (*exercise.unread, *(f"{name} failed: {error}" for name, error in prediction.failures.items())),
    )


def _reason(exercise: Exercise, part: str, statements: Sequence[Statement], book: Lawbook) -> str:
    asked = next((s for s in statements if s.part == part and isinstance(s.amount, Unknown)), None)
    if not asked:
        return "it asks for no number or formula that could be made out"
    if asked.predicate == OTHER:
        return "it asks for a quantity that no law names"
    name = str(asked.arguments[1] if asked.predicate == "factor" else asked.predicate).replace("_", " ")
    with suppress(Unsolved):
        for held in situations(statements, book):
            if held.asked == asked and not held.derive():
                return f"the {name} {missing(held)}"
    if unnamed := [
        str(s.amount) for s in statements if s.predicate == OTHER and not isinstance(s.amount, Unknown)
    ]:
        return f"it is not clear how the {name} depends on {' and '.join(unnamed)}"
    doubt = "fits just one option with enough confidence" if exercise.choices else "is sure enough"
    return f"no reading that gives the {name} {doubt}"
