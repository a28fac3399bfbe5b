"""Answers by chains of laws. A reading that uses its amounts, and assumes little, outweighs its rivals."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from scipy.special import logit

from nutsbolts.physics.answering.answer import Answer
from nutsbolts.physics.answering.readings import Beliefs, Meaning, Reading
from nutsbolts.physics.language.statements import Statement, Symbol
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.lawbook import Lawbook
from nutsbolts.physics.mechanics.search import Derivation
from nutsbolts.physics.mechanics.situation import Situation, situation
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.mechanics.working import solution
from nutsbolts.physics.text import choices
from nutsbolts.physics.text.claims import NO_LAW, OTHER, Implied, Role
from nutsbolts.physics.text.passage import Question
from nutsbolts.physics.text.tags import law_tags

Extra = Callable[[Reading], Sequence[Statement]]
"""Further statements that hold under a reading, such as a figure's."""

_MOST_READINGS = 160
_THOROUGH = 5  # So many of the first readings may be solved by a numeric root.
_DEAREST = 8.0  # in nats, as are the next five
_MARGIN = 3.0  # The search ends when readings cost this much more than the best one that gave an answer.
_ASSUMED, _SUPPOSED, _ECHO, _PER_LAW = 0.3, 1.2, 3.0, 0.03
_LEAST_ASKED = 0.03
_SURPRISE = 0.3  # The share of the surprise at a chain's laws that counts in its cost.
_UNLIKELY = 0.002
_MOST_ANSWERS = 4
_DIGITS = 3


@dataclass(frozen=True)
class _Solved:
    """`idle` are the amounts that it has no use for. `weight` is its unnormalised probability."""

    reading: Reading
    situation: Situation
    derivation: Derivation
    used: tuple[Meaning, ...]
    idle: tuple[Role, ...]
    weight: float
    choice: str


def by_laws(
    beliefs: Beliefs,
    question: Question,
    book: Lawbook,
    extra: Extra | None = None,
    most: int = _MOST_READINGS,
) -> dict[Answer, float]:
    """The likeliest answers, each with its share of the readings that give one."""
    asks = [beliefs.claims[ask] for ask in beliefs.asks(question) if ask.measure != OTHER]
    if sum(asks) < _LEAST_ASKED:
        return {}
    rivals: dict[object, list[_Solved]] = {}
    for solved in _solved(beliefs, question, book, extra, most):
        rivals.setdefault(solved.choice or f"{abs(solved.derivation.value):.{_DIGITS}g}", []).append(solved)
    weights = {key: sum(solved.weight for solved in own) for key, own in rivals.items()}
    total, answers = sum(weights.values()), dict[Answer, float]()
    for rank, key in enumerate(sorted(weights, key=lambda key: -weights[key])):
        best = max(rivals[key], key=lambda solved: solved.weight)
        if len(answers) == _MOST_ANSWERS or (beliefs.passage.choices and not best.choice):
            continue
        standing = {
            "rank": rank,
            "weight": math.log(weights[key]),
            "readings": len(rivals[key]),
            "asked": sum(asks),
        }
        evidence = standing | _evidence(beliefs, question, best)
        claims = tuple(claim for meaning in best.used for claim in meaning.claims)
        with suppress(Unsolved):
            worked = solution(best.situation, best.derivation)
            answer = Answer(worked, best.choice, best.reading.statements, claims, tuple(evidence.items()))
            answers[answer] = min(1.0, weights[key] / total)
    return answers


def _solved(
    beliefs: Beliefs, question: Question, book: Lawbook, extra: Extra | None, most: int
) -> Iterator[_Solved]:
    limit = _DEAREST
    for number, reading in enumerate(beliefs.likeliest(question, most)):
        if reading.cost > limit:
            return
        further = extra(reading) if extra else ()
        if extra and not further:
            continue
        with suppress(Unsolved):
            held = situation([*further, *reading.statements], reading.asked, book)
            derivation = held.derive(thorough=number < _THOROUGH)
            if derivation and set(further or reading.statements) & set(held.used(derivation)):
                solved = _weighed(beliefs, question, reading, held, derivation)
                limit = min(limit, _MARGIN - math.log(solved.weight))
                yield solved


def _weighed(
    beliefs: Beliefs, question: Question, reading: Reading, held: Situation, derivation: Derivation
) -> _Solved:
    needed = held.used(derivation)
    used = tuple(meaning for meaning in reading.meanings if meaning.statement in (*needed, reading.asked))
    in_force = [m for m in reading.meanings if m.statement and m.statement.amount and m not in used]
    idle = tuple(
        role
        for meaning in in_force
        if isinstance(role := meaning.claims[0], Role) and not _is_replaced(meaning, held)
    )
    laws = [link.instance.law for link in derivation.links]
    cost = reading.cost + _ECHO * (not any(law.cost for law in laws) and not held.scalings)
    cost += sum(
        _SUPPOSED if law.supposed else _ASSUMED if law.assumed else _PER_LAW * law.cost for law in laws
    )
    cost += _SURPRISE * sum(map(sum, _surprises(beliefs.laws(question), derivation)))
    weight = math.exp(-cost) * math.prod(beliefs.idle_odds(role.mention, question) for role in idle)
    choice = _choice(beliefs.passage.choices, held, derivation, needed) or ""
    return _Solved(reading, held, derivation, used, idle, max(weight, 1e-300), choice)


def _surprises(expected: Mapping[str, float], derivation: Derivation) -> tuple[list[float], list[float]]:
    """In nats: at each standard law that it uses, and at each likely one that it doesn't."""
    names = {link.instance.law.name for link in derivation.links if link.instance.law.cost}
    used = [name for name in sorted(names) if (name,) in law_tags()]
    odds = {name: logit(min(p, 1 - _UNLIKELY)) for name, p in expected.items() if name != NO_LAW}
    return (
        [max(0, -odds.get(name, logit(_UNLIKELY))) for name in used],
        [max(0, each) for name, each in odds.items() if name not in names],
    )


def _is_replaced(meaning: Meaning, held: Situation) -> bool:
    """A later part has restated it."""
    statement = meaning.statement
    return bool(statement and statement.part != held.asked.part and statement not in held.statements.values())


def _choice(
    options: choices.Choices, held: Situation, derivation: Derivation, needed: Sequence[Statement]
) -> str | None:
    if not options:
        return None
    if held.asked.predicate == "factor":
        return choices.option_with_factor(options, abs(derivation.value))
    if any(isinstance(statement.amount, Symbol) for statement in needed):
        return choices.option_with_expression(options, derivation.value, held.symbol_values(derivation))
    unit = derivation.network.measure(derivation.wanted).unit
    named = getattr(held.asked.amount, "unit", "")
    return choices.option_with_value(options, derivation.value, dimension(unit), unit=named)


def _evidence(beliefs: Beliefs, question: Question, solved: _Solved) -> dict[str, float]:
    derivation, reading, passage = solved.derivation, solved.reading, beliefs.passage
    laws = [link.instance.law for link in derivation.links]
    firsts = [meaning.claims[0] for meaning in solved.used]
    spent = {claim.mention.start for claim in firsts if isinstance(claim, Role)}
    end = passage.part(question.part).end
    spare = {m.start: m for m in passage.mentions if m.start not in spent and m.start < end}.values()
    own = [m for m in spare if passage.part_at(m.start).letter == question.part]
    facts = [m for m in reading.meanings if m.claims and isinstance(m.claims[0], Implied)]
    strange, lacking = _surprises(beliefs.laws(question), derivation)
    return {
        "strange_laws": sum(strange),
        "strangest_law": max(strange, default=0),
        "lacking_laws": sum(lacking),
        "no_law": beliefs.laws(question).get(NO_LAW, 0),
        "cost": reading.cost,
        "best_weight": math.log(solved.weight),
        "question": reading.meanings[0].probability,
        "least_sure": min(meaning.probability for meaning in solved.used),
        "sure": sum(math.log(meaning.probability) for meaning in solved.used),
        "sure_of_all": sum(math.log(meaning.probability) for meaning in reading.meanings),
        "givens": len(spent),
        "borrowed": sum(start >= end for start in spent),
        "idle": len(solved.idle),
        "idle_own": sum(role.mention in own for role in solved.idle),
        "spare": sum(map(beliefs.matters, spare)),
        "spare_own": sum(map(beliefs.matters, own)),
        "spare_count": len(spare),
        "spare_unnamed": sum(beliefs.matters(mention, OTHER) for mention in spare),
        "used_unnamed": sum(beliefs.matters(c.mention, OTHER) for c in firsts if isinstance(c, Role)),
        "vectors": sum(bool(c.mention.components) for c in firsts if isinstance(c, Role)),
        "facts_used": sum(fact in solved.used for fact in facts),
        "facts_idle": sum(fact.probability for fact in facts if fact not in solved.used),
        "laws": sum(law.cost > 0 for law in laws),
        "assumed": sum(law.assumed for law in laws),
        "supposed": sum(law.supposed for law in laws),
        "by_root": derivation.matched is not None,
        "cancelled": len(derivation.cancelled),
        "bodies": len(solved.situation.bodies),
        "several": beliefs.several,
        "scalings": len(solved.situation.scalings),
    } | {f"law/{law.name}": 1.0 for law in laws if law.cost}
