"""The candidates of the last stage."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from nutsbolts.physics.answering.readings import Claim, Reading
from nutsbolts.physics.language.statements import Quantity, Statement
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.display import number
from nutsbolts.physics.mechanics.solution import Solution, Step
from nutsbolts.physics.text.choices import option_with_value
from nutsbolts.physics.text.passage import Passage, Question

SPECIALISED = "specialised"
_DRAWN = "arrangement", "lever", "graph"
_SAME = 0.004
_MAGNITUDE = re.compile(r"\b(?:magnitudes?|size)\b|\bhow (?:large|big)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Answer:
    """An answer to one part, and the reading of the text behind it.

    `choice` is the letter of the option that it matches. `claims` are those that the solution rests on.
    `evidence` holds features for the learned judge.
    """

    solution: Solution
    choice: str = ""
    reading: tuple[Statement, ...] = field(default=(), repr=False)
    claims: tuple[Claim, ...] = field(default=(), repr=False)
    evidence: tuple[tuple[str, float], ...] = field(default=(), repr=False, compare=False)

    @property
    def part(self) -> str:
        return self.solution.asked.part

    @property
    def form(self) -> str:
        return "choice" if self.choice else "number" if self.solution.quantity else "expression"


def worked_answer(passage: Passage, reading: Reading, solution: Solution, method: str) -> Iterator[Answer]:
    """The answer that a specialised method's solution makes, unless there are options and it fits none."""
    found, choice = solution.quantity, None
    if passage.choices and found:
        choice = option_with_value(passage.choices, found.si, dimension(found.unit), unit=found.unit)
    if choice or not passage.choices:
        used = [m for m in reading.meanings if m.statement in (*solution.givens, reading.asked)]
        evidence = {
            SPECIALISED: 1,
            "drawn": method in _DRAWN,
            f"{method}_cost": reading.cost,
            "question": reading.meanings[0].probability,
            "assumed": len(solution.assumptions),
            "laws": len(solution.steps),
        }
        claims = tuple(claim for meaning in used for claim in meaning.claims)
        yield Answer(solution, choice or "", reading.statements, claims, tuple(evidence.items()))


def as_asked(passage: Passage, question: Question, answer: Answer) -> Answer:
    """Without its minus sign, if the question asks for a magnitude and no direction."""
    worked, found = answer.solution, answer.solution.quantity
    words = passage.plain[slice(*passage.lead_in(question))] + passage.plain[question.start : question.end]
    if not found or found.value >= 0 or worked.expression or "direction" in words:
        return answer
    if not _MAGNITUDE.search(words):
        return answer
    size = replace(found, value=-found.value)
    step = Step("Its magnitude", "", "", f"{number(size.value)} {size.unit}".replace("*", "·").rstrip())
    return replace(answer, solution=replace(worked, quantity=size, steps=(*worked.steps, step)))


def same_answer(one: Answer, other: Answer) -> bool:
    if (one.part, one.choice) != (other.part, other.choice):
        return False
    if one.solution.quantity and other.solution.quantity:
        return bool(one.choice) or same_size(one.solution.quantity, other.solution.quantity, _SAME)
    return bool(one.choice) or one.solution.expression == other.solution.expression


def same_size(one: Quantity, other: Quantity, tolerance: float) -> bool:
    """Whatever their signs. An angle counts as a pure number, and 0 fits any unit."""
    alike = dimension(one.unit)[:-1] == dimension(other.unit)[:-1] or not one.value
    return alike and math.isclose(abs(one.si), abs(other.si), rel_tol=tolerance, abs_tol=1e-40)


def merged(answers: Sequence[Answer]) -> Answer:
    """With the evidence of all. The working is a specialised method's, which shows more of the givens."""
    evidence = {name: value for answer in reversed(answers) for name, value in answer.evidence}
    shown = max(answers, key=lambda answer: SPECIALISED in dict(answer.evidence))
    return replace(shown, evidence=tuple(evidence.items()))
