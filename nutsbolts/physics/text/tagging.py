"""The trained taggers, as proposers. With `held_out`, each uses the weights that never saw the problem."""

import zlib
from collections.abc import Iterable
from functools import cache

from safetensors.numpy import load_file

from nutsbolts.physics.diagram.networks import network_file
from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.text import contexts
from nutsbolts.physics.text.claims import Ask, Implied, Owner, Role, When
from nutsbolts.physics.text.contexts import NOTHING, RELATIVE, SEVERAL, Tag
from nutsbolts.physics.text.passage import Passage, Question
from nutsbolts.physics.text.quantities import Mention
from nutsbolts.physics.text.tagger import Context, Tagger

WEIGHTS = "taggers.safetensors"
FOLDS = 5
_LEAST = 0.004
_LEAST_FACT = 0.015
_MOST_TAGS = 8


def fold_of(passage: Passage) -> int:
    """By its numbers, so that one problem in two books' wordings falls in one fold."""
    amounts = [mention.amount for mention in passage.mentions]
    numbers = sorted({f"{a.value:.2g}" for a in amounts if isinstance(a, Quantity) and a.unit})
    return zlib.crc32((" ".join(numbers) or passage.plain).encode(errors="replace")) % FOLDS


def matters(passage: Passage, mention: Mention, held_out: bool = False) -> float:
    """The probability that a part needs this amount."""
    return min(1.0, sum(roles(passage, [mention], held_out).values()))


def roles(passage: Passage, quantity: Iterable[Mention], held_out: bool = False) -> dict[Role, float]:
    return {
        Role(mention, tag[0], RELATIVE in tag): probability
        for mention in quantity
        for tag, probability in _tags("role", passage, contexts.role_context(passage, mention), held_out)
    }


def asks(passage: Passage, held_out: bool = False) -> dict[Ask, float]:
    return {
        Ask(question, tag[0], RELATIVE in tag): probability
        for question in passage.questions
        for tag, probability in _tags("ask", passage, contexts.ask_context(passage, question), held_out)
    }


def facts(passage: Passage, held_out: bool = False) -> dict[Implied, float]:
    return {
        Implied(part.letter, tag[0]): probability
        for part in passage.parts
        if part.end > part.start
        for tag, probability in _tags("fact", passage, contexts.fact_context(passage, part), held_out)
        if probability >= _LEAST_FACT
    }


def states(
    passage: Passage, role: Iterable[Role], ask: Iterable[Ask], held_out: bool = False
) -> dict[When, float]:
    return {
        When(subject, tag[0]): probability
        for subject in changing(role, ask)
        for tag, probability in _tags("state", passage, contexts.state_context(passage, subject), held_out)
    }


def several(passage: Passage, held_out: bool = False) -> dict[str, float]:
    found = _tags("cast", passage, contexts.cast_context(passage), held_out)
    return {SEVERAL[0]: probability for _, probability in found}


def owners(
    passage: Passage,
    cast: Iterable[str],
    role: Iterable[Role],
    ask: Iterable[Ask],
    fact: Iterable[Implied],
    held_out: bool = False,
) -> dict[Owner, float]:
    return {
        Owner(subject, int(tag[0])): probability
        for subject in owned(cast, role, ask, fact)
        for tag, probability in _tags("owner", passage, contexts.owner_context(passage, subject), held_out)
    }


def changing(role: Iterable[Role], ask: Iterable[Ask]) -> list[Mention | Question]:
    """The amounts and questions that may be of a measure that has states."""
    claims: list[Role | Ask] = [*role, *ask]
    own = (c for c in claims if c.measure in MEASURES and MEASURES[c.measure].changes and not c.relative)
    return list(dict.fromkeys(c.mention if isinstance(c, Role) else c.question for c in own))


def owned(
    cast: Iterable[str], role: Iterable[Role], ask: Iterable[Ask], fact: Iterable[Implied]
) -> list[Mention | Question | Implied]:
    """What needs an owner: nothing, unless there may be several bodies."""
    subjects = [*(each.mention for each in role), *(each.question for each in ask), *fact]
    return list(dict.fromkeys(subjects)) if list(cast) else []


def _tags(name: str, passage: Passage, context: Context, held_out: bool) -> list[tuple[Tag, float]]:
    found = _taggers()[name].tag(context, fold_of(passage) if held_out else None)
    likely = [
        (tag, probability) for tag, probability in found.items() if tag != NOTHING and probability >= _LEAST
    ]
    return sorted(likely, key=lambda pair: -pair[1])[:_MOST_TAGS]


@cache
def _taggers() -> dict[str, Tagger]:
    stored: dict[str, dict[str, object]] = {}
    for key, array in load_file(network_file(WEIGHTS)).items():
        name, _, own = key.partition("/")
        stored.setdefault(name, {})[own] = array
    return {name: Tagger.from_arrays(arrays) for name, arrays in stored.items()}
