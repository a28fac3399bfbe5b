"""From a problem's statements to the claims that would make them: the labels of the text's stages."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from nutsbolts.physics.language.predicates import FACTS, MEASURES
from nutsbolts.physics.language.statements import Quantity, Statement, Symbol, Unknown
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.lawbook import standard_laws
from nutsbolts.physics.mechanics.situation import situations
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.text.claims import NO_LAW, OTHER, Ask, Implied, Needs, Owner, Role, When
from nutsbolts.physics.text.passage import Passage, Question
from nutsbolts.physics.text.quantities import Mention

_ROUNDING = 2e-3


@dataclass
class Claims:
    """`owners` is empty where there is one body."""

    roles: list[Role] = field(default_factory=list)
    asks: list[Ask] = field(default_factory=list)
    facts: list[Implied] = field(default_factory=list)
    states: list[When] = field(default_factory=list)
    owners: list[Owner] = field(default_factory=list)


def aligned(passage: Passage, statements: Sequence[Statement]) -> Claims:
    """A statement is left out if the text has no such amount or part."""
    claims, letters = Claims(), [part.letter for part in passage.parts]
    bodies = list(dict.fromkeys(statement.body for statement in statements))
    for statement in statements:
        relative = statement.predicate in ("scaled", "factor")
        measure = str(statement.arguments[1]) if relative else statement.predicate
        subject: Mention | Question | Implied | None = None
        if statement.predicate in FACTS and statement.part in letters:
            subject = Implied(statement.part, ":".join(map(str, (measure, *statement.arguments[1:]))))
            claims.facts += [subject] * (subject not in claims.facts)
        elif measure not in MEASURES and measure != OTHER:
            continue
        elif isinstance(statement.amount, Unknown):
            asked = [ask.question for ask in claims.asks]
            subject = next(
                (q for q in passage.questions if q.part == statement.part and q not in asked), None
            )
            claims.asks += [Ask(subject, measure, relative)] if subject else []
        else:
            subject = _mention(passage, statement, [role.mention for role in claims.roles])
            claims.roles += [Role(subject, measure, relative)] if subject else []
        if statement.state and isinstance(subject, Mention | Question):
            claims.states.append(When(subject, statement.state))
        if subject and len(bodies) > 1 and all(owner.subject != subject for owner in claims.owners):
            claims.owners.append(Owner(subject, bodies.index(statement.body)))
    return claims


def needed_laws(passage: Passage, statements: Sequence[Statement]) -> list[Needs]:
    """Those that answer each question from these statements, or `NO_LAW` if none do or one is unnamed."""
    laws: dict[str, list[str]] = {}
    with suppress(Unsolved):
        for held in situations(statements, standard_laws()):
            unnamed = any(s.predicate == OTHER and s.part in ("", held.asked.part) for s in statements)
            if not unnamed and (derivation := held.derive()):
                used = (link.instance.law for link in derivation.links)
                laws.setdefault(held.asked.part, sorted({law.name for law in used if law.cost}))
    return [
        Needs(question, law) for question in passage.questions for law in laws.get(question.part, [NO_LAW])
    ]


def _mention(passage: Passage, statement: Statement, taken: Sequence[Mention]) -> Mention | None:
    """The first free one with that amount, from the statement's own part if it has one."""
    starts = {mention.start for mention in taken}
    free = [m for m in passage.mentions if m.start not in starts and same_amount(m.amount, statement.amount)]
    return min(free, key=lambda m: passage.part_at(m.start).letter != statement.part, default=None)


def same_amount(one: object, other: object) -> bool:
    """Whatever their signs and units."""
    if isinstance(one, Symbol) and isinstance(other, Symbol):
        same_name = one.name.replace("_", "") == other.name.replace("_", "")
        return same_name and math.isclose(abs(one.times), abs(other.times), rel_tol=_ROUNDING)
    if isinstance(one, Quantity) and isinstance(other, Quantity):
        same_size = math.isclose(abs(one.si), abs(other.si), rel_tol=_ROUNDING)
        return same_size and dimension(one.unit) == dimension(other.unit)
    return isinstance(one, Unknown) and isinstance(other, Unknown)
