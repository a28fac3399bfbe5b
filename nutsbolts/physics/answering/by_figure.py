"""Answers that need the figure, which is reconciled with each of the likeliest readings of the text."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from nutsbolts.physics.answering.answer import Answer, worked_answer
from nutsbolts.physics.answering.by_laws import by_laws
from nutsbolts.physics.answering.readings import Beliefs, Reading
from nutsbolts.physics.arrangement.solving import solve_arrangement
from nutsbolts.physics.language.statements import Quantity, Statement
from nutsbolts.physics.mechanics.lawbook import Lawbook
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.reconcile import Reconciled, reconcile
from nutsbolts.physics.text.passage import Passage, Question
from nutsbolts.physics.text.quantities.mention import NAME, subscripted

if TYPE_CHECKING:
    from nutsbolts.physics.diagram.parse import Parse

_MOST_READINGS = 8
_MOVES = re.compile(
    r"\b(?:mov|slid|travel|accelerat|displace|go)\w* (?:\S+ ){0,5}?(left|right|up|down)(?:wards?)?\b",
    re.IGNORECASE,
)
_ASKED_SYMBOL = re.compile(rf"\b(?:tension|force|mass|weight) ({NAME})(?![\w ]=|\w| =)")


def with_figure(
    beliefs: Beliefs, question: Question, figures: Sequence["Parse"], book: Lawbook
) -> dict[Answer, float]:
    """By the laws, from the text and from what only a figure gives."""

    @cache
    def further(reading: Reading) -> list[Statement]:
        return [
            said
            for figure in figures
            for said in reconciled(beliefs.passage, reading.statements, figure).statements
        ]

    return by_laws(beliefs, question, book, further, _MOST_READINGS) if figures else {}


def by_arrangement(beliefs: Beliefs, question: Question, figures: Sequence["Parse"]) -> dict[Answer, float]:
    """By the force, torque and constraint equations of what a figure shows."""
    answers: dict[Answer, float] = {}
    for reading in beliefs.likeliest(question, _MOST_READINGS) if figures else ():
        for answer in _arranged(beliefs.passage, question, reading, figures):
            answers.setdefault(answer, math.exp(-reading.cost))
    return answers


def reconciled(passage: Passage, statements: Sequence[Statement], figure: "Parse") -> Reconciled:
    named = {m.symbol: m.amount for m in passage.mentions if m.symbol and isinstance(m.amount, Quantity)}
    return reconcile(figure.scene, statements, named, figure.confidence)


def _arranged(
    passage: Passage, question: Question, reading: Reading, figures: Sequence["Parse"]
) -> Iterator[Answer]:
    moves = _MOVES.search(passage.plain, 0, passage.part(question.part).end)
    symbol = _ASKED_SYMBOL.search(passage.plain, question.start, question.end)
    for figure in figures:
        with suppress(Unsolved):
            solution = solve_arrangement(
                reconciled(passage, reading.statements, figure),
                reading.asked,
                subscripted(symbol[1]) if symbol else "",
                moves[1].lower() if moves else "",
            )
            yield from worked_answer(passage, reading, solution)
