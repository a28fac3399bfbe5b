"""Answers that are the share of the kinetic energy that is lost, or that is left."""

import math
import re
from contextlib import suppress
from itertools import islice

from nutsbolts.physics.answering.answer import Answer, worked_answer
from nutsbolts.physics.answering.readings import Beliefs, Reading
from nutsbolts.physics.language.statements import Quantity, Statement, Unknown
from nutsbolts.physics.language.units import size
from nutsbolts.physics.mechanics.display import number
from nutsbolts.physics.mechanics.lawbook import Lawbook
from nutsbolts.physics.mechanics.parts import clashes
from nutsbolts.physics.mechanics.situation import situation
from nutsbolts.physics.mechanics.solution import Solution, Step, Unsolved
from nutsbolts.physics.mechanics.working import solution
from nutsbolts.physics.text.claims import OTHER
from nutsbolts.physics.text.passage import Question

_MOST_READINGS = 12
_SHARE = re.compile(
    r"\b(percent|fraction)\w* of (?:[\w']+ ){1,5}?energy (?:[\w']+ ){0,5}?"
    r"(?:(lost|lose|dissipated)|left|remains?|retain(?:ed)?|keep|kept)\b",
    re.IGNORECASE,
)
_OF_HEIGHT = {"rise", "drop", "height", "max_height", "slope", "spring_constant"}
"""With these, the kinetic energy is not the whole."""


def by_shares(beliefs: Beliefs, question: Question, book: Lawbook) -> dict[Answer, float]:
    """By the first reading that gives each body's kinetic energy before and after."""
    passage = beliefs.passage
    if not (share := _SHARE.search(passage.plain, question.start, question.end)):
        return {}
    unit = "percent" if share[1].lower() == "percent" else ""
    for reading in islice(beliefs.readings(question), _MOST_READINGS):
        with suppress(Unsolved):
            found = _share(reading, bool(share[2]), unit, book)
            return dict.fromkeys(worked_answer(passage, reading, found, "share"), math.exp(-reading.cost))
    return {}


def _share(reading: Reading, lost: bool, unit: str, book: Lawbook) -> Solution:
    told = [said for said in reading.statements if not isinstance(said.amount, Unknown)]
    bodies = list(dict.fromkeys(said.body for said in told if said.amount))
    joined = any(said.predicate == "sticks" for said in told)
    if clashes(told) or any(said.predicate in _OF_HEIGHT for said in told):
        raise Unsolved("it is not clear which energy is meant")
    if len(bodies) > 1 and not joined and any(said.predicate == "elastic" for said in told):
        raise Unsolved("it is not clear whose energy is meant")
    before, after = (
        [_energy(told, body, state, reading.asked.part, book) for body in bodies]
        for state in ("initial", "final")
    )
    start, end = (math.fsum(e.quantity.si for e in each if e.quantity) for each in (before, after))
    if not 0 < end < start:
        raise Unsolved("no share of the energy is lost")
    value = (1 - end / start if lost else end / start) / size(unit)
    lead, fate = ("1 - ", "lost") if lost else ("", "left")
    result = number(value) + "%" * bool(unit)
    last = Step(f"The share that is {fate}", f"{lead}K_f/K_i", f"{lead}{number(end)}/{number(start)}", result)
    whole = [*before, *after]
    return Solution(
        Statement(OTHER, (f"energy_{fate}", Unknown(unit)), reading.asked.part),
        Quantity(value, unit),
        tuple(dict.fromkeys(said for each in whole for said in each.givens)),
        (*dict.fromkeys(step for each in whole for step in each.steps), last),
        tuple(dict.fromkeys(words for each in whole for words in each.assumptions)),
    )


def _energy(told: list[Statement], body: str, state: str, part: str, book: Lawbook) -> Solution:
    asked = Statement("kinetic_energy", (body, state, Unknown()), part)
    held = situation([*told, asked], asked, book)
    if held.symbolic or not (derivation := held.derive(thorough=False)) or derivation.supposed:
        raise Unsolved(f"the {state} kinetic energy of {body} is not determined")
    return solution(held, derivation)
