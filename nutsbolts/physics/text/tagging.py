"""The trained taggers, as proposers. Each pools the scores of a linear model and of the encoder.

With `held_out`, both use weights that never saw the problem.
"""

import gzip
import zlib
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Any, TypeVar

import numpy as np
from safetensors.numpy import load
from scipy.special import expit, softmax

from nutsbolts.physics.diagram.networks import network_file, network_version
from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.text import contexts
from nutsbolts.physics.text.claims import Ask, Implied, Needs, Owner, Role, When
from nutsbolts.physics.text.encoder_votes import ENCODER, FLOOR, encoder_votes
from nutsbolts.physics.text.passage import Passage, Question
from nutsbolts.physics.text.quantities import Mention
from nutsbolts.physics.text.tagger import INDEPENDENT, Context, Place, Tagger
from nutsbolts.physics.text.tags import NOTHING, RELATIVE, Tag

WEIGHTS = "taggers.safetensors.gz"
FOLDS = 5
_LEAST = 0.004
_MOST_TAGS = 8
_LINEAR_SHARE, _ENCODER_SHARE = 0.5, 0.5

_T = TypeVar("_T")
_Tags = dict[Tag, float]


@lru_cache(maxsize=32)
def fold_of(passage: Passage, folds: int = FOLDS) -> int:
    """By its numbers, so that one problem in two books' wordings falls in one fold."""
    amounts = [mention.amount for mention in passage.mentions]
    numbers = sorted({f"{a.value:.2g}" for a in amounts if isinstance(a, Quantity) and a.unit})
    return zlib.crc32((" ".join(numbers) or passage.plain).encode(errors="replace")) % folds


def version() -> str:
    return f"{network_version(WEIGHTS)}-{network_version(ENCODER)}"


def matters(passage: Passage, mention: Mention, held_out: bool = False) -> float:
    """The probability that a part needs this amount."""
    return min(1.0, sum(roles(passage, [mention], held_out).values()))


def roles(passage: Passage, quantity: Iterable[Mention], held_out: bool = False) -> dict[Role, float]:
    tagged = _roles(passage, held_out)
    return {
        Role(mention, tag[0], RELATIVE in tag): probability
        for mention in quantity
        for tag, probability in _likely(
            tagged.get(mention)
            or _tag("role", passage, contexts.role_context(passage, mention, _best(tagged)), held_out)
        )
    }


def asks(passage: Passage, held_out: bool = False) -> dict[Ask, float]:
    return {
        Ask(question, tag[0], RELATIVE in tag): probability
        for question, tags in _asks(passage, held_out).items()
        for tag, probability in _likely(tags)
    }


def facts(passage: Passage, held_out: bool = False) -> dict[Implied, float]:
    """A fact that no example had is left to the rules."""
    taught = set(_taggers()["fact"].facets)
    measures = contexts.measures(_best(_roles(passage, held_out)), _best(_asks(passage, held_out)))
    return {
        Implied(part.letter, tag[0]): probability
        for part in passage.parts
        if part.end > part.start
        for tag, probability in _tags(
            "fact", passage, contexts.fact_context(passage, part, measures), held_out
        )
        if tag[-1] in taught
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
    return {tag[0]: probability for tag, probability in found}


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


def laws(passage: Passage, held_out: bool = False) -> dict[Needs, float]:
    """By the encoder alone."""
    votes = encoder_votes(passage, held_out)
    return {
        Needs(question, law): float(expit(odds))
        for question in passage.questions
        for (law,), odds in sorted(votes.get(("law", Place("question", question.start)), {}).items())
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
    places: list[Mention | Question] = [*(each.mention for each in role), *(each.question for each in ask)]
    return [*dict.fromkeys(places), *fact] if list(cast) else []


@lru_cache(maxsize=32)
def _roles(passage: Passage, held_out: bool) -> dict[Mention, _Tags]:
    """From left to right, each with the likeliest tags of those before it."""
    found: dict[Mention, _Tags] = {}
    earlier: dict[Mention, Tag] = {}
    for mention in passage.mentions:
        found[mention] = _tag("role", passage, contexts.role_context(passage, mention, earlier), held_out)
        earlier |= _best({mention: found[mention]})
    return found


@lru_cache(maxsize=32)
def _asks(passage: Passage, held_out: bool) -> dict[Question, _Tags]:
    found: dict[Question, _Tags] = {}
    last, given = NOTHING, _best(_roles(passage, held_out))
    for question in passage.questions:
        found[question] = _tag("ask", passage, contexts.ask_context(passage, question, last, given), held_out)
        last = _best(found)[question]
    return found


def _best(tagged: Mapping[_T, _Tags]) -> dict[_T, Tag]:
    return {place: max(tags, key=tags.__getitem__) for place, tags in tagged.items()}


def _tags(name: str, passage: Passage, context: Context, held_out: bool) -> list[tuple[Tag, float]]:
    return _likely(_tag(name, passage, context, held_out))


def _tag(name: str, passage: Passage, context: Context, held_out: bool) -> _Tags:
    scores = _taggers()[name].scores(context, fold_of(passage) if held_out else None)
    if context.place and (encoded := encoder_votes(passage, held_out).get((name, context.place))):
        other = np.array([encoded.get(tag, FLOOR) for tag in context.tags])
        scores = _LINEAR_SHARE * scores + _ENCODER_SHARE * other
    return dict(zip(context.tags, (expit if name in INDEPENDENT else softmax)(scores).tolist(), strict=True))


def _likely(tags: _Tags) -> list[tuple[Tag, float]]:
    likely = [
        (tag, probability) for tag, probability in tags.items() if tag != NOTHING and probability >= _LEAST
    ]
    return sorted(likely, key=lambda pair: -pair[1])[:_MOST_TAGS]


@cache
def _taggers() -> dict[str, Tagger]:
    stored: dict[str, dict[str, Any]] = {}
    for key, array in load(gzip.decompress(network_file(WEIGHTS).read_bytes())).items():
        name, _, own = key.partition("/")
        stored.setdefault(name, {})[own] = array
    return {name: Tagger.from_arrays(arrays) for name, arrays in stored.items()}
