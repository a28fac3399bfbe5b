"""Readings that the laws solve, and how much each is worth."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from scipy.special import logit

from nutsbolts.physics.answering.readings import Beliefs, Meaning, Reading
from nutsbolts.physics.language.statements import Quantity, Statement
from nutsbolts.physics.mechanics.lawbook import Lawbook
from nutsbolts.physics.mechanics.parts import clashes
from nutsbolts.physics.mechanics.search import Derivation
from nutsbolts.physics.mechanics.situation import Situation, situation
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.text.claims import NO_LAW, Implied, Role
from nutsbolts.physics.text.passage import Question
from nutsbolts.physics.text.tags import law_tags

Extra = Callable[[Reading], Sequence[Statement]]
"""Further statements that hold under a reading, such as a figure's."""

WEIGHTS = {
    "cost": -0.73,
    "givens": 0.74,
    "own_givens": 0.74,
    "facts_used": 0.97,
    "idle_own": -0.23,
    "clashes": -1.58,
    "strange_laws": -0.02,
    "lacking_laws": -0.05,
    "supposed": -0.3,
    "by_root": -0.49,
    "echo": -0.74,
    "repeats": -0.61,
}
"""Log odds for each of a reading's `traits`. `scripts/reading_weights.py` fits them to answer keys."""

MOST_READINGS = 160
_THOROUGH = 5  # So many of the first readings may be solved by a numeric root.
_DEAREST = 8.5  # in nats
_MARGIN = 4.5  # The search ends this many nats after the first reading that needs every amount of its part.
_UNLIKELY = 0.002


@dataclass(frozen=True)
class Solved:
    beliefs: Beliefs
    question: Question
    reading: Reading
    situation: Situation
    derivation: Derivation

    @cached_property
    def needed(self) -> list[Statement]:
        return self.situation.used(self.derivation)

    @cached_property
    def used(self) -> list[Meaning]:
        return [m for m in self.reading.meanings if m.statement in (*self.needed, self.reading.asked)]

    @cached_property
    def traits(self) -> dict[str, float]:
        """An amount is idle if the reading has it, and the answer has no use for it."""
        passage, held, derivation = self.beliefs.passage, self.situation, self.derivation
        laws = [link.instance.law for link in derivation.links]
        givens = [m.statement for m in self.used if m.statement and isinstance(m.claims[0], Role)]
        amounts = [
            m.statement for m in self.reading.meanings if m.statement and isinstance(m.claims[0], Role)
        ]
        idle = [said for said in amounts if said not in givens]
        sizes = [abs(m.amount.si) for m in passage.mentions if isinstance(m.amount, Quantity)]
        strange, lacking = _surprises(self.beliefs.laws(self.question), derivation)
        return {
            "cost": self.reading.cost,
            "givens": len(givens),
            "own_givens": sum(said.part == held.asked.part for said in givens),
            "facts_used": sum(isinstance(m.claims[0], Implied) for m in self.used),
            "idle": sum(said in held.statements.values() for said in idle),
            "idle_own": sum(said.part == held.asked.part for said in idle),
            "clashes": clashes(self.reading.statements),
            "strange_laws": sum(strange),
            "strangest_law": max(strange, default=0),
            "lacking_laws": sum(lacking),
            "laws": sum(law.cost > 0 for law in laws),
            "assumed": sum(law.assumed for law in laws),
            "supposed": sum(law.supposed for law in laws),
            "by_root": derivation.matched is not None,
            "echo": not any(law.cost for law in laws) and not held.scalings,
            "repeats": any(math.isclose(size, abs(derivation.value)) for size in sizes),
        }

    @property
    def weight(self) -> float:
        """Its unnormalised probability."""
        return math.exp(sum(weight * self.traits[name] for name, weight in WEIGHTS.items()))


def solved_readings(
    beliefs: Beliefs, question: Question, book: Lawbook, extra: Extra | None = None, most: int = MOST_READINGS
) -> Iterator[Solved]:
    """With `extra`, only those whose answer needs some of it."""
    limit = _DEAREST
    for number, reading in enumerate(beliefs.likeliest(question, most)):
        if reading.cost > limit:
            return
        further = extra(reading) if extra else ()
        if extra and not further:
            continue
        with suppress(Unsolved):
            held = situation([*further, *reading.statements], reading.asked, book)
            if derivation := held.derive(thorough=number < _THOROUGH):
                solved = Solved(beliefs, question, reading, held, derivation)
                if set(further or reading.statements) & set(solved.needed):
                    limit = limit if solved.traits["idle_own"] else min(limit, reading.cost + _MARGIN)
                    yield solved


def _surprises(expected: Mapping[str, float], derivation: Derivation) -> tuple[list[float], list[float]]:
    """In nats: at each standard law that it uses, and at each likely one that it doesn't."""
    names = {link.instance.law.name for link in derivation.links if link.instance.law.cost}
    used = [name for name in sorted(names) if (name,) in law_tags()]
    odds = {name: logit(min(p, 1 - _UNLIKELY)) for name, p in expected.items() if name != NO_LAW}
    return (
        [max(0, -odds.get(name, logit(_UNLIKELY))) for name in used],
        [max(0, each) for name, each in odds.items() if name not in names],
    )
