"""Answers from two cases of one situation: the first is given whole, and the second lacks one amount."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, product

from nutsbolts.physics.answering.answer import Answer, worked_answer
from nutsbolts.physics.answering.readings import Beliefs, Meaning, Reading
from nutsbolts.physics.answering.solved_readings import solved_readings
from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity, Statement, Unknown
from nutsbolts.physics.language.units import Dimension, dimension, size
from nutsbolts.physics.mechanics.display import number, spelled
from nutsbolts.physics.mechanics.lawbook import Lawbook
from nutsbolts.physics.mechanics.search import SAME
from nutsbolts.physics.mechanics.solution import Solution, Step, Unsolved
from nutsbolts.physics.mechanics.solving import solve_statements
from nutsbolts.physics.text.claims import OTHER, Ask, Implied, Role
from nutsbolts.physics.text.passage import Passage, Question
from nutsbolts.physics.text.quantities import Mention

_LIKELY, _LEAST_ASKED = 0.5, 0.1
_MOST_READINGS = 24
_MOST_MEASURES, _MOST_TRIALS, _MOST_CHANGES = 2, 4, 2
_BETWEEN_BODIES = {
    "collides", "elastic", "sticks", "recoils", "meets", "atwood", "hangs_over_pulley", "tows", "balanced",
    "spins_freely", "rocket",
}  # fmt: skip
_INCREMENT = re.compile(
    r"\b(?:additional|extra|further|more|add(?:s|ed)?|(?:in|de)creased? by|change[sd]? by|as well|also|both"
    r"|together|combined|twice|half|doubled?|tripled?|times|up to|by \d\S* \w+\?)",
    re.IGNORECASE,
)
"""With these words, the second amount does not simply replace the first."""
_JOURNEY = re.compile(r"\b(?:then|t =|ap(?:ogee|helion)|peri(?:gee|helion)|closest|farthest|hill)", re.I)
"""With these, the two amounts belong to one motion."""
_ROUGH = re.compile(r"\b(?:rough|friction(?:al)?|drag|resist\w+)\b", re.IGNORECASE)
_OF_A_PATH = {"clock", "position", "height", "altitude", "heading", "slope", "swing_angle", "force_angle"}
"""Nothing is in proportion to these, as their zero is a matter of choice."""

_Pair = tuple[Mention, Mention]


def by_proportion(beliefs: Beliefs, question: Question, book: Lawbook) -> dict[Answer, float]:
    """By the likeliest measures for which the laws fix the ratio of the two cases."""
    passage, part = beliefs.passage, beliefs.passage.part(question.part)
    words = passage.plain[: passage.parts[0].end] + passage.plain[part.start : part.end]
    likely = (claim for claim, probability in beliefs.claims.items() if probability > _LIKELY)
    facts = [claim for claim in likely if isinstance(claim, Implied) and claim.part in ("", question.part)]
    asks = (ask for ask in beliefs.asks(question) if ask.measure != OTHER and not ask.relative)
    ask = max(asks, key=beliefs.claims.__getitem__, default=None)
    if not ask or beliefs.claims[ask] < _LEAST_ASKED or ask.measure in _OF_A_PATH:
        return {}
    is_other = _INCREMENT.search(words) or _JOURNEY.search(words)
    if is_other or any(fact.fact in _BETWEEN_BODIES for fact in facts) or not (cases := _cases(passage, ask)):
        return {}
    known, pairs = cases
    for measures in islice(product(*(_measures(beliefs, pair) for pair in pairs)), _MOST_TRIALS):
        if _ROUGH.search(words) and "applied_force" in (ask.measure, *measures):
            return {}
        with suppress(Unsolved):
            changes = dict(zip(measures, pairs, strict=True))
            solution = _solution(ask, passage.unit_asked(question), known, changes, facts, book)
            if _has_rival(beliefs, question, pairs[0], solution, book):
                return {}
            asking = Meaning(solution.asked, (ask,), beliefs.claims[ask])
            reading = Reading((asking,), (*solution.givens, solution.asked), solution.asked, 0.0)
            return dict.fromkeys(worked_answer(passage, reading, solution, "proportion"), 1.0)
    return {}


def _has_rival(beliefs: Beliefs, question: Question, pair: _Pair, found: Solution, book: Lawbook) -> bool:
    """Whether the laws take the two amounts for the ends of one motion, and then give another value."""
    for solved in solved_readings(beliefs, question, book, most=_MOST_READINGS):
        roles = ((m.claims[0], s) for m in solved.used if (s := m.statement) and s.predicate != "stretch")
        states = {said.state for role, said in roles if isinstance(role, Role) and role.mention in pair}
        if states == {"initial", "final"} and found.quantity:
            return not math.isclose(abs(solved.derivation.value), found.quantity.si, rel_tol=SAME)
    return False


def _quantity(mention: Mention) -> Quantity:
    if not isinstance(mention.amount, Quantity) or mention.amount.value <= 0 or mention.components:
        raise Unsolved("only positive numbers are in proportion")
    return mention.amount


def _cases(passage: Passage, ask: Ask) -> tuple[Mention, list[_Pair]] | None:
    """The first case's value of what is asked, and each amount that changes. Only a mass may be left over."""
    part, groups = passage.part(ask.question.part), defaultdict[Dimension, list[Mention]](list)
    for mention in passage.mentions:
        if mention.start < passage.parts[0].end or part.start <= mention.start < part.end:
            if not isinstance(mention.amount, Quantity):
                return None
            groups[dimension(mention.amount.unit)].append(mention)
    known = groups.pop(dimension(MEASURES[ask.measure].unit), [])
    if len(groups.get(dimension("kg"), ())) == 1:
        del groups[dimension("kg")]
    if (
        len(known) != 1
        or not 0 < len(groups) <= _MOST_CHANGES
        or any(len(own) != 2 for own in groups.values())
    ):
        return None
    pairs = [(first, second) for first, second in groups.values()]
    last = max(known[0].start, *(first.start for first, _ in pairs))
    turn = min(passage.sentence_at(last)[1], ask.question.start)
    return (known[0], pairs) if last < turn <= min(second.start for _, second in pairs) else None


def _measures(beliefs: Beliefs, pair: _Pair) -> list[str]:
    votes = defaultdict[str, float](float)
    for claim, probability in beliefs.claims.items():
        if (
            isinstance(claim, Role)
            and claim.mention in pair
            and claim.measure != OTHER
            and not claim.relative
        ):
            votes[claim.measure] += probability
    likeliest = sorted(votes, key=lambda measure: -votes[measure])[:_MOST_MEASURES]
    return [] if _OF_A_PATH & {*likeliest[:1]} else [m for m in likeliest if m not in _OF_A_PATH]


def _solution(
    ask: Ask, unit: str, known: Mention, changes: dict[str, _Pair], facts: Sequence[Implied], book: Lawbook
) -> Solution:
    """The answer is in `unit` if that fits, and else in that of the first case."""
    measure, part = MEASURES[ask.measure], ask.question.part

    def stating(name: str, body: str, amount: Quantity | Unknown) -> Statement:
        return Statement(name, (body, *["now"] * MEASURES[name].changes, amount), part)

    givens, scalings, steps = [stating(measure.name, "first_case", _quantity(known))], [], []
    for name, pair in changes.items():
        before, after = map(_quantity, pair)
        givens += [stating(name, "first_case", before), stating(name, "second_case", after)]
        scalings.append(Statement("scaled", ("body", name, Quantity(after.si / before.si))))
        letter, ratio = MEASURES[name].symbol, f"{number(after.si)}/{number(before.si)}"
        steps.append(Step("From the first case to the second", "", "", f"{letter}'/{letter} = {ratio}"))
    implied = [
        Statement(name, ("body", *choice)) for name, *choice in (fact.fact.split(":") for fact in facts)
    ]
    (growth,) = solve_statements(
        [*implied, *scalings, Statement("factor", ("body", measure.name, Unknown()))], book
    )
    if not growth.quantity or math.isclose(growth.quantity.si, 1):
        raise Unsolved("the change makes no difference")
    unit = unit if unit and dimension(unit) == dimension(measure.unit) else _quantity(known).unit
    first, factor = _quantity(known).si / size(unit), growth.quantity.si
    filled, result = f"{number(factor)}·{number(first)}", f"{number(factor * first)} {spelled(unit)}".rstrip()
    last = Step("The second case", "", f"{measure.symbol}' = {filled}", f"{measure.symbol}' = {result}")
    return Solution(
        stating(measure.name, "second_case", Unknown(unit)),
        Quantity(factor * first, unit),
        (*sorted(givens, key=lambda said: said.body), *(said for said in implied if said in growth.givens)),
        (*steps, *growth.steps, last),
        ("all else is the same in both cases", *growth.assumptions),
    )
