"""Answers that need the figure, which is reconciled with each of the likeliest readings of the text."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from nutsbolts.physics.answering.answer import Answer, worked_answer
from nutsbolts.physics.answering.by_laws import by_laws
from nutsbolts.physics.answering.exercise import Exercise
from nutsbolts.physics.answering.readings import Beliefs, Reading
from nutsbolts.physics.answering.recasting import recast
from nutsbolts.physics.arrangement.answers import SIDES
from nutsbolts.physics.arrangement.drawing import Drawing
from nutsbolts.physics.arrangement.lever import solve_lever
from nutsbolts.physics.arrangement.solving import consequences, solve_arrangement
from nutsbolts.physics.language.statements import Quantity, Statement, Unknown
from nutsbolts.physics.mechanics.lawbook import Lawbook
from nutsbolts.physics.mechanics.parts import in_force
from nutsbolts.physics.mechanics.solution import Solution, Unsolved
from nutsbolts.physics.reconcile import Reconciled, reconcile
from nutsbolts.physics.text.passage import Passage, Question
from nutsbolts.physics.text.quantities.mention import NAME, subscripted

if TYPE_CHECKING:
    from nutsbolts.physics.diagram.parse import Parse

_MOST_READINGS = 12
_MOVES = re.compile(
    r"\b(?:mov|slid|travel|accelerat|displace|go)\w* (?:\S+ ){0,5}?(left|right|up|down)(?:wards?)?\b",
    re.IGNORECASE,
)
_ASKED_SYMBOL = re.compile(rf"\b(?:tension|force|mass|weight) ({NAME})(?![\w ]=|\w| =)")
_ROPE = "(?:string|rope|cable|cord|wire|chain|spring)"
_ASKED_ROPE = re.compile(rf"\b{_ROPE} ([1-9A-D])\b|\b({'|'.join(SIDES)})(?:most|-hand)? (?:\w+ )?{_ROPE}\b")


def with_figure(
    exercise: Exercise, beliefs: Beliefs, question: Question, book: Lawbook
) -> dict[Answer, float]:
    """By the laws, from the text, from what only a figure gives, and from what its equations determine."""
    found: dict[Statement, Solution] = {}

    def further(reading: Reading) -> list[Statement]:
        aligned = for_question(exercise, reading.statements, reading.asked)
        following = [pair for each in aligned for pair in consequences(each, _moves(exercise, question))]
        found.update(following)
        return [*(said for each in aligned for said in each.statements), *(said for said, _ in following)]

    answers = by_laws(beliefs, question, book, further, _MOST_READINGS) if exercise.diagrams else {}
    return {replace(a, solution=_spliced(a.solution, found)): vote for a, vote in answers.items()}


def by_arrangement(exercise: Exercise, beliefs: Beliefs, question: Question) -> dict[Answer, float]:
    """By the force, torque and constraint equations of what a figure shows.

    The bodies are those of the text's nouns or, if that gives no answer, the taggers'.
    """
    tagged = [*beliefs.likeliest(question, _MOST_READINGS)] if exercise.diagrams else []
    named = [recast(exercise, question, reading, _on_levers(exercise)) for reading in tagged]
    answers: dict[Answer, float] = {}
    for readings in ([reading for reading in named if not _confuses(reading)], tagged):
        for reading in () if answers else readings:
            for answer in _arranged(exercise, question, reading):
                answers.setdefault(answer, math.exp(-reading.cost))
    return answers


def by_lever(exercise: Exercise, beliefs: Beliefs, question: Question) -> dict[Answer, float]:
    """By the balance of torques, for the first reading that fits a figure's loads and lengths."""
    words = exercise.plain[question.start : question.end]
    for reading in beliefs.likeliest(question, _MOST_READINGS) if exercise.diagrams else ():
        for aligned in for_question(exercise, reading.statements, reading.asked):
            with suppress(Unsolved):
                solution = solve_lever(aligned, reading.asked, words)
                answers = worked_answer(exercise, reading, solution, "lever")
                return dict.fromkeys(answers, math.exp(-reading.cost))
    return {}


def for_question(exercise: Exercise, statements: Sequence[Statement], asked: Statement) -> list[Reconciled]:
    """Each figure, aligned with the statements that are in force where `asked` is."""
    if not exercise.diagrams:
        return []
    bodies = list(dict.fromkeys(said.body for said in statements))
    plain = [said for said in statements if said.predicate not in ("scaled", "factor")]
    held = [said for said in in_force(plain, bodies).values() if not isinstance(said.amount, Unknown)]
    return [reconciled(exercise, (*held, asked), figure) for figure in exercise.diagrams]


@lru_cache(maxsize=128)
def reconciled(passage: Passage, statements: tuple[Statement, ...], figure: "Parse") -> Reconciled:
    named = {m.symbol: m.amount for m in passage.mentions if m.symbol and isinstance(m.amount, Quantity)}
    return reconcile(figure.scene, statements, named, figure.confidence)


def _arranged(exercise: Exercise, question: Question, reading: Reading) -> Iterator[Answer]:
    symbol = _force_named(exercise.plain[question.start : question.end])
    for aligned in for_question(exercise, reading.statements, reading.asked):
        with suppress(Unsolved):
            solution = solve_arrangement(aligned, reading.asked, symbol, _moves(exercise, question))
            yield from worked_answer(exercise, reading, solution, "arrangement")


def _confuses(reading: Reading) -> bool:
    """Whether it gives one body two masses or weights."""
    weighed = [
        (s.part, s.body)
        for s in reading.statements
        if s.predicate in ("mass", "weight") and s != reading.asked
    ]
    return len({*weighed}) < len(weighed)


def _on_levers(exercise: Exercise) -> list[Quantity]:
    """The labels of the figures that have a rod."""
    drawings = [drawing for parse in exercise.diagrams if (drawing := Drawing(parse.scene)).all("rod")]
    return [length for each in drawings for e in each.scene.elements if (length := each.quantity(e, "m"))]


def _force_named(words: str) -> str:
    """
    >>> [_force_named(words) for words in ("Find the tension T2.", "in cord B?", "in the left-hand cable?")]
    ['T_2', 'B', 'left']
    """
    named = _ASKED_SYMBOL.search(words) or _ASKED_ROPE.search(words)
    return subscripted(named[named.lastindex or 0]) if named else ""


def _moves(passage: Passage, question: Question) -> str:
    moves = _MOVES.search(passage.plain, 0, passage.part(question.part).end)
    return moves[1].lower() if moves else ""


def _spliced(solution: Solution, found: Mapping[Statement, Solution]) -> Solution:
    """With the working of each given that was itself found, in place of that given."""
    earlier = [found[said] for said in solution.givens if said in found]
    whole = [*earlier, replace(solution, givens=tuple(s for s in solution.givens if s not in found))]
    return replace(
        solution,
        givens=tuple(dict.fromkeys(said for each in whole for said in each.givens)),
        steps=tuple(dict.fromkeys(step for each in whole for step in each.steps)),
        assumptions=tuple(dict.fromkeys(words for each in whole for words in each.assumptions)),
    )
