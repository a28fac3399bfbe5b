"""Answers to problems whose givens are functions or vectors."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice

from nutsbolts.physics.answering.answer import Answer, worked_answer
from nutsbolts.physics.answering.readings import Beliefs
from nutsbolts.physics.language.statements import Statement
from nutsbolts.physics.mechanics.solution import Solution, Unsolved
from nutsbolts.physics.text.parts import Part
from nutsbolts.physics.text.passage import Question

Method = Callable[[str, Part, Sequence[Statement], Statement], Solution]

_MOST_READINGS = 3


def by_formulas(beliefs: Beliefs, question: Question, method: Method) -> dict[Answer, float]:
    """By the first reading that the method can solve."""
    passage = beliefs.passage
    for reading in islice(beliefs.readings(question), _MOST_READINGS):
        with suppress(Unsolved):
            solution = method(passage.plain, passage.part(question.part), reading.statements, reading.asked)
            return dict.fromkeys(
                worked_answer(passage, reading, solution, "formula"), math.exp(-reading.cost)
            )
    return {}
