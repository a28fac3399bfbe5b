"""The ways to read a problem, likeliest first. Each picks one meaning for each amount and question."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product

from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Amount, Statement, Unknown
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.lawbook import MOST_BODIES
from nutsbolts.physics.text.claims import OTHER, Ask, Implied, Needs, Owner, Role, When
from nutsbolts.physics.text.entities import names
from nutsbolts.physics.text.passage import Passage, Question
from nutsbolts.physics.text.quantities import Mention

Claim = Role | Ask | Implied | When | Owner | Needs

_NONE = (None,)
_LEAST = 1e-3
_PATIENCE = 4
_BORROWED = 0.05  # The odds that a part needs an amount from a later one.
_TRAILING = 0.5  # The same, for an amount that comes after the last question.
_IDLE = 0.08
"""The odds that an amount which matters is not needed for the answer to its own part."""
_IDLE_ELSEWHERE = 0.5
"""The same, for an amount that other parts may need."""


@dataclass(frozen=True)
class Meaning:
    """A statement, the claims that make it, and its probability. With none, the subject is left out."""

    statement: Statement | None
    claims: tuple[Claim, ...]
    probability: float


@dataclass(frozen=True)
class Reading:
    """`meanings` start with the question's. `cost` is in nats, above that of the likeliest reading."""

    meanings: tuple[Meaning, ...]
    statements: tuple[Statement, ...]
    asked: Statement
    cost: float


@dataclass(frozen=True)
class Beliefs:
    """The probability of each claim about a passage, and that it has `several` bodies."""

    passage: Passage
    claims: Mapping[Claim, float]
    several: float

    def readings(self, question: Question) -> Iterator[Reading]:
        """Every reading of the text up to this question in which it asks for something."""
        casts = [
            (many, odds) for many, odds in ((False, 1 - self.several), (True, self.several)) if odds > _LEAST
        ]
        likeliest = max(odds for _, odds in casts)
        each = (self._readings(question, many, math.log(likeliest / odds)) for many, odds in casts)
        return heapq.merge(*each, key=lambda reading: reading.cost)

    def likeliest(self, question: Question, most: int) -> Iterator[Reading]:
        """The first readings that ask for something with a name."""
        first = islice(self.readings(question), _PATIENCE * most)
        return islice((reading for reading in first if reading.asked.predicate != OTHER), most)

    def meaning(self, claim: Role | Ask | Implied) -> Meaning:
        """With its likeliest state and owner."""
        return max(self._meanings(claim, self.several > 0.5), key=lambda meaning: meaning.probability)

    def matters(self, mention: Mention, measure: str | None = None) -> float:
        """The probability that what starts there is this measure, or any."""
        return sum(self.claims[r] for r in self._roles.get(mention.start, ()) if measure in (None, r.measure))

    def asks(self, question: Question) -> list[Ask]:
        return [claim for claim in self.claims if isinstance(claim, Ask) and claim.question == question]

    def laws(self, question: Question) -> dict[str, float]:
        """The probability that its answer uses each law, for those that are at all likely."""
        return {c.law: p for c, p in self.claims.items() if isinstance(c, Needs) and c.question == question}

    def _readings(self, question: Question, several: bool, cost: float) -> Iterator[Reading]:
        asks = [meaning for ask in self.asks(question) for meaning in self._meanings(ask, several)]
        if not asks:
            return
        letters = [part.letter for part in self.passage.parts]
        so_far = letters[: letters.index(question.part) + 1]
        choices = [asks, *(self._amount(roles, question, several) for roles in self._roles.values())]
        for claim, probability in self.claims.items():
            if isinstance(claim, Implied) and claim.part in so_far:
                choices.append(
                    [Meaning(None, (), max(1 - probability, _LEAST)), *self._meanings(claim, several)]
                )
        for earlier in self.passage.questions[: self.passage.questions.index(question)]:
            for ask in [ask for ask in self.asks(earlier) if self.claims[ask] > 0.5]:
                choices.append([max(self._meanings(ask, several), key=lambda meaning: meaning.probability)])

        def order(statement: Statement) -> tuple[int, int]:
            return letters.index(statement.part), self._names[several].index(statement.body)

        for own_cost, meanings in _likeliest(choices):
            statements = sorted((meaning.statement for meaning in meanings if meaning.statement), key=order)
            if asked := meanings[0].statement:
                yield Reading(meanings, tuple(statements), asked, cost + own_cost)

    def _amount(self, roles: Sequence[Role], question: Question, several: bool) -> list[Meaning]:
        mention = roles[0].mention
        meanings = [m for role in roles if role.measure != OTHER for m in self._meanings(role, several)]
        if mention.start >= self.passage.part(question.part).end:
            odds = _TRAILING if mention.start >= self.passage.questions[-1].end else _BORROWED
            early = (replace(m, statement=m.statement and replace(m.statement, part="")) for m in meanings)
            return [Meaning(None, (), 1.0), *(replace(m, probability=odds * m.probability) for m in early)]
        is_own = self.passage.part_at(mention.start).letter == question.part
        unnamed = (_IDLE if is_own else _IDLE_ELSEWHERE) * self.matters(mention, OTHER)
        return [Meaning(None, (), max(1 - self.matters(mention) + unnamed, _LEAST)), *meanings]

    def _meanings(self, claim: Role | Ask | Implied, several: bool) -> Iterator[Meaning]:
        subject = (
            claim.mention if isinstance(claim, Role) else claim.question if isinstance(claim, Ask) else claim
        )
        measure = None if isinstance(claim, Implied) or claim.relative else MEASURES.get(claim.measure)
        states = [c for c in self._details[subject] if isinstance(c, When) and measure and measure.changes]
        owners = [c for c in self._details[subject] if isinstance(c, Owner) and several]
        for when, owner in product([*states] or _NONE, [*owners] or _NONE):
            claims = tuple(each for each in (claim, when, owner) if each)
            statement = self._statement(
                claim, when.state if when else "now", self._names[several][owner.body if owner else 0]
            )
            yield Meaning(statement, claims, math.prod(self.claims[each] for each in claims))

    def _statement(self, claim: Role | Ask | Implied, state: str, body: str) -> Statement:
        if isinstance(claim, Implied):
            name, *choice = claim.fact.split(":")
            return Statement(name, (body, *choice), claim.part)
        amount: Amount
        if isinstance(claim, Role):
            part, amount = self.passage.part_at(claim.mention.start).letter, claim.mention.amount
        else:
            part, unit = claim.question.part, self.passage.unit_asked(claim.question)
            natural = MEASURES[claim.measure].unit if claim.measure != OTHER else unit
            amount = Unknown(unit if dimension(unit) == dimension("" if claim.relative else natural) else "")
        if claim.relative:
            return Statement(
                "scaled" if isinstance(claim, Role) else "factor", (body, claim.measure, amount), part
            )
        changes = claim.measure != OTHER and MEASURES[claim.measure].changes
        return Statement(claim.measure, (body, state, amount) if changes else (body, amount), part)

    @cached_property
    def _names(self) -> tuple[list[str], list[str]]:
        """Of one body, and of several."""
        return names(self.passage, 1), names(self.passage, MOST_BODIES)

    @cached_property
    def _roles(self) -> dict[int, list[Role]]:
        """By where their mention starts, in the order of the text."""
        found = defaultdict(list)
        for claim in self.claims:
            if isinstance(claim, Role):
                found[claim.mention.start].append(claim)
        return dict(sorted(found.items()))

    @cached_property
    def _details(self) -> dict[object, list[When | Owner]]:
        found = defaultdict[object, list[When | Owner]](list)
        for claim in self.claims:
            if isinstance(claim, When | Owner):
                found[claim.subject].append(claim)
        return found


def _likeliest(choices: Sequence[Sequence[Meaning]]) -> Iterator[tuple[float, tuple[Meaning, ...]]]:
    """Each way to pick one of every list, by rising cost. Steps are taken in order, so none comes twice."""
    ranked = [sorted((m for m in own if m.probability > 0), key=lambda m: -m.probability) for own in choices]
    agenda = [(0.0, (0,) * len(ranked), 0)] if all(ranked) else []
    while agenda:
        cost, picks, last = heapq.heappop(agenda)
        yield cost, tuple(own[pick] for own, pick in zip(ranked, picks, strict=True))
        for i in range(last, len(ranked)):
            if (pick := picks[i] + 1) < len(ranked[i]):
                step = math.log(ranked[i][pick - 1].probability / ranked[i][pick].probability)
                heapq.heappush(agenda, (cost + step, (*picks[:i], pick, *picks[i + 1 :]), i))
