"""Answers by chains of laws. The readings that give one value pool their weight."""

import math
from contextlib import suppress
from itertools import filterfalse

from nutsbolts.physics.answering.answer import Answer
from nutsbolts.physics.answering.presumptions import misreads, presumes_too_much
from nutsbolts.physics.answering.readings import Beliefs
from nutsbolts.physics.answering.solved_readings import MOST_READINGS, Extra, Solved, solved_readings
from nutsbolts.physics.language.statements import Symbol
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.lawbook import Lawbook
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.mechanics.working import solution
from nutsbolts.physics.text import choices
from nutsbolts.physics.text.claims import NO_LAW, OTHER, Implied, Role
from nutsbolts.physics.text.passage import Question

_LEAST_ASKED = 0.03
_MOST_ANSWERS = 4
_DIGITS = 3


def by_laws(
    beliefs: Beliefs, question: Question, book: Lawbook, extra: Extra | None = None, most: int = MOST_READINGS
) -> dict[Answer, float]:
    """The likeliest answers, each with its share of the readings that give one."""
    asked = sum(beliefs.claims[ask] for ask in beliefs.asks(question) if ask.measure != OTHER)
    if asked < _LEAST_ASKED:
        return {}
    rivals: dict[tuple[str, str], list[Solved]] = {}
    for solved in filterfalse(misreads, solved_readings(beliefs, question, book, extra, most)):
        choice = _choice(solved) or ""
        rivals.setdefault((choice, choice or f"{abs(solved.derivation.value):.{_DIGITS}g}"), []).append(
            solved
        )
    weights = {key: sum(solved.weight for solved in own) for key, own in rivals.items()}
    total, answers = sum(weights.values()), dict[Answer, float]()
    for rank, key in enumerate(sorted(weights, key=lambda key: -weights[key])):
        best, choice = max(rivals[key], key=lambda solved: solved.weight), key[0]
        if len(answers) == _MOST_ANSWERS or (beliefs.passage.choices and not choice):
            continue
        if presumes_too_much(best):
            continue
        costs = [solved.reading.cost for solved in rivals[key]]
        evidence = _evidence(best) | {
            "rank": rank,
            "weight": math.log(weights[key]),
            "mass": math.log(sum(math.exp(-cost) for cost in costs)),
            "readings": len(costs),
            "asked": asked,
        }
        claims = tuple(claim for meaning in best.used for claim in meaning.claims)
        with suppress(Unsolved):
            worked = solution(best.situation, best.derivation)
            answer = Answer(worked, choice, best.reading.statements, claims, tuple(evidence.items()))
            answers[answer] = min(1.0, weights[key] / total)
    return answers


def _choice(solved: Solved) -> str | None:
    options, held, derivation = solved.beliefs.passage.choices, solved.situation, solved.derivation
    if not options:
        return None
    if held.asked.predicate == "factor":
        return choices.option_with_factor(options, abs(derivation.value))
    if any(isinstance(statement.amount, Symbol) for statement in solved.needed):
        return choices.option_with_expression(options, derivation.value, held.symbol_values(derivation))
    unit, named = derivation.network.measure(derivation.wanted).unit, getattr(held.asked.amount, "unit", "")
    return choices.option_with_value(options, derivation.value, dimension(unit), unit=named)


def _evidence(solved: Solved) -> dict[str, float]:
    """An amount is spare if it comes before the part's end, and the answer doesn't use it."""
    beliefs, question, reading, passage = (
        solved.beliefs,
        solved.question,
        solved.reading,
        solved.beliefs.passage,
    )
    mentions = [m.claims[0].mention for m in solved.used if isinstance(m.claims[0], Role)]
    spent, end = {mention.start for mention in mentions}, passage.part(question.part).end
    spare = {m.start: m for m in passage.mentions if m.start not in spent and m.start < end}.values()
    own = [m for m in spare if passage.part_at(m.start).letter == question.part]
    facts = {m.claims[0]: m for m in reading.meanings if m.claims and isinstance(m.claims[0], Implied)}
    left_out = [
        c for c in beliefs.claims if isinstance(c, Implied) and c.part <= question.part and c not in facts
    ]
    unheeded = {cue.name for cue in passage.cues if cue.start < end} & {fact.fact for fact in left_out}
    laws = [link.instance.law for link in solved.derivation.links]
    return {
        **solved.traits,
        **{f"law/{law.name}": 1.0 for law in laws if law.cost},
        "no_law": beliefs.laws(question).get(NO_LAW, 0),
        "question": reading.meanings[0].probability,
        "least_sure": min(meaning.probability for meaning in solved.used),
        "sure": sum(math.log(meaning.probability) for meaning in solved.used),
        "sure_of_all": sum(math.log(meaning.probability) for meaning in reading.meanings),
        "borrowed": sum(start >= end for start in spent),
        "spare": sum(map(beliefs.matters, spare)),
        "spare_own": sum(map(beliefs.matters, own)),
        "spare_count": len(spare),
        "spare_unnamed": sum(beliefs.matters(mention, OTHER) for mention in spare),
        "used_unnamed": sum(beliefs.matters(mention, OTHER) for mention in mentions),
        "vectors": sum(bool(mention.components) for mention in mentions),
        "facts_idle": sum(fact.probability for fact in facts.values() if fact not in solved.used),
        "facts_left_out": sum(beliefs.claims[fact] for fact in left_out),
        "cues_unheeded": len(unheeded),
        "cancelled": len(solved.derivation.cancelled),
        "bodies": len(solved.situation.bodies),
        "several": beliefs.several,
        "scalings": len(solved.situation.scalings),
    }
