"""Labels and scores for problems, from their answer keys and their labelled parses."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from nutsbolts.physics.answering.answer import Answer, same_size
from nutsbolts.physics.language.predicates import STATES
from nutsbolts.physics.language.statements import Quantity, Statement, Symbol, Unknown
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.lawbook import MOST_BODIES
from nutsbolts.physics.text.alignment import aligned, needed_laws
from nutsbolts.physics.text.claims import Owner, When
from nutsbolts.physics.text.passage import Passage
from nutsbolts.physics.text.tags import SEVERAL
from nutsbolts.solver.pipeline.labels import Partial
from nutsbolts.solver.pipeline.scores import Score

TOLERANCE = 0.025
_NOUGHT = 1e-40


@dataclass(frozen=True)
class Truth:
    """What is known of a problem: answers by part, where a string is an option's letter, and any parse."""

    answers: Mapping[str, Quantity | str] = field(default_factory=dict)
    statements: Sequence[Statement] | None = None


@dataclass(frozen=True)
class Key:
    """As a label, it matches the right answers to a part or, with `inverted`, all the others."""

    part: str
    answer: Quantity | str | None
    inverted: bool = False


def matches(key: Key, answer: Answer) -> bool:
    return key.part == answer.part and is_right(key.answer, answer) != key.inverted


def is_right(key: Quantity | str | None, answer: Answer) -> bool:
    if isinstance(key, Quantity):
        return answer.solution.quantity is not None and same_size(key, answer.solution.quantity, TOLERANCE)
    return key == answer.choice


def is_marked_right(key: Quantity | str, answer: Answer) -> bool:
    """Stricter than a label: the tolerance is a share of the key, and even 0 needs the key's dimension."""
    found = answer.solution.quantity
    if not isinstance(key, Quantity) or not found:
        return is_right(key, answer)
    alike = dimension(key.unit)[:-1] == dimension(found.unit)[:-1]
    return alike and abs(abs(found.si) - abs(key.si)) <= TOLERANCE * abs(key.si) + _NOUGHT


def labels(passage: Passage, truth: Truth) -> dict[str, object]:
    """By stage. A parsed part with no key has no right number, unless a figure or a symbol may give one."""
    keys: dict[str, Quantity | str | None] = dict(truth.answers)
    found: dict[str, object] = {}
    if truth.statements is not None:
        claims = aligned(passage, truth.statements)
        found |= {
            "quantity": [role.mention for role in claims.roles],
            "role": claims.roles,
            "ask": claims.asks,
        }
        found |= {"fact": claims.facts, "cast": [*SEVERAL] * bool(claims.owners)}
        found["law"] = needed_laws(passage, truth.statements)
        states = [
            When(when.subject, state) for when in claims.states for state in STATES if state != when.state
        ]
        owners = [Owner(own.subject, n) for own in claims.owners for n in range(MOST_BODIES) if n != own.body]
        found |= {"state": Partial(claims.states, states), "owner": Partial(claims.owners, owners)}
        asking = {ask.question.part for ask in claims.asks}
        is_open = passage.problem.figures or any(isinstance(each.amount, Symbol) for each in truth.statements)
        keys = {q.part: None for q in passage.questions if not (is_open and q.part in asking)} | keys
    right = [Key(part, answer) for part, answer in keys.items() if answer is not None]
    return found | {"answer": Partial(right, [Key(part, answer, True) for part, answer in keys.items()])}


def answer_scores(
    passage: Passage, keys: Mapping[str, Quantity | str], answers: Mapping[str, Answer]
) -> dict[str, Score]:
    """Only parts with a key count, so recall is accuracy."""
    scores: dict[str, Score] = {}
    for part, key in keys.items():
        form, answer = "choice" if isinstance(key, str) else "numeric", answers.get(part)
        own = Score(is_marked_right(key, answer), 1, answer.form != "expression") if answer else Score(gold=1)
        for name in (form, *[f"{form}_with_figure"] * bool(passage.problem.figures)):
            scores[name] = scores.get(name, Score()) + own
    return scores


def parse_score(true: Sequence[Statement], found: Sequence[Statement]) -> Score:
    """Statements match whatever their bodies are named, and whatever the signs and units of their amounts."""
    return Score((_canonical(true) & _canonical(found)).total(), len(true), len(found))


def _canonical(statements: Sequence[Statement]) -> Counter[tuple[object, ...]]:
    bodies = list(dict.fromkeys(statement.body for statement in statements))

    def plain(argument: object) -> object:
        if isinstance(argument, Quantity):
            return f"{abs(argument.si):.3g}"
        return "?" if isinstance(argument, Unknown) else argument

    return Counter(
        (s.part, s.predicate, bodies.index(s.body), *map(plain, s.arguments[1:])) for s in statements
    )
