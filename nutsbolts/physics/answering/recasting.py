"""A reading whose bodies are named as a figure would tell them apart.

The taggers count bodies, and the laws need no more. A figure needs to know which is the beam and which the
load, or which block is the larger.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from nutsbolts.physics.answering.readings import Meaning, Reading
from nutsbolts.physics.arrangement.evidence import NOUNS
from nutsbolts.physics.arrangement.labels import same, tag
from nutsbolts.physics.language.statements import Quantity, Statement
from nutsbolts.physics.text.claims import Role
from nutsbolts.physics.text.entities import BODY_NOUNS, leads_up_to
from nutsbolts.physics.text.passage import Passage, Question, stem
from nutsbolts.physics.text.quantities.mention import Mention, before

_NAMELESS = "body"
_MEASURE_NOUNS = {"mass", "weight"}
"""These name a body only with a place or a tag, as in `the hanging mass`."""
_DRAWN = {stem(noun) for kind in ("block", "ball", "rod") for noun in NOUNS[kind].split()}
_NOUNS = (BODY_NOUNS | _DRAWN) - {stem(noun) for noun in (*_MEASURE_NOUNS, "wire", "you", "earth")}
_SEATS = {stem(noun) for noun in ("surface", "slope", "incline", "ramp")}
_PLACE = r"\b(left|right|top|upper|bottom|lower|larger?|big|smaller|small|hanging|suspended)(?:most|-hand)? "
_PHRASE = re.compile(rf"(?:{_PLACE})?\b([A-Za-z]{{3,}})\b(?: ([A-D1-4])\b(?![.,]\d| k?[gmN]\b))?")
_OF_A_BODY = {"mass", "weight", "length", "lever_arm", "kinetic_coefficient", "static_coefficient"}
_OF_A_RULER = {"lever_arm", "span", "distance", "height", "rise", "drop"}


def recast(passage: Passage, question: Question, reading: Reading, marked: Sequence[Quantity]) -> Reading:
    """With each mass, length and coefficient given to the noun that it is said of.

    The other statements follow their bodies' first amounts. The `marked` lengths are left to the figure,
    which also shows what they lie between.
    """
    kept = {m: m.statement for m in reading.meanings if m.statement and not _is_marked(m.statement, marked)}
    own = {meaning: name for meaning in kept if (name := _owner(passage, meaning))}
    heirs = {kept[meaning].body: name for meaning, name in reversed(own.items())}
    asking = reading.meanings[0]
    if subject := next(_phrases(passage, question.start, question.end), None):
        own[asking] = subject[0]
    new = {}
    for meaning, said in kept.items():
        name = _in_full(own.get(meaning) or heirs.get(said.body, said.body), [*own.values()])
        new[meaning] = replace(said, arguments=(name, *said.arguments[1:]))
    in_order = sorted(kept, key=lambda meaning: reading.statements.index(kept[meaning]))
    meanings = tuple(replace(meaning, statement=said) for meaning, said in new.items())
    return Reading(meanings, tuple(new[meaning] for meaning in in_order), new[asking], reading.cost)


def _is_marked(said: Statement, marked: Sequence[Quantity]) -> bool:
    length = said.amount
    return (
        said.predicate in _OF_A_RULER
        and isinstance(length, Quantity)
        and any(same(length, each) for each in marked)
    )


def _owner(passage: Passage, meaning: Meaning) -> str | None:
    claim = meaning.claims[0]
    return (
        _said_of(passage, claim.mention) if isinstance(claim, Role) and claim.measure in _OF_A_BODY else None
    )


@lru_cache(maxsize=128)
def _said_of(passage: Passage, mention: Mention) -> str | None:
    """By its subscript, or else the noun that it leads up to, or else the last one before it."""
    if re.search(r"_[1-4A-D]$", mention.symbol):
        return f"{_NAMELESS}_{tag(mention.symbol)}"
    for name, start in _phrases(passage, mention.end, passage.sentence_at(mention.start)[1]):
        if leads_up_to(passage.plain, mention.end, start):
            place = re.search(f"{_PLACE}$", before(passage.plain, mention.start))
            return f"{place[1]}_{name}" if place else name
    return [None, *(name for name, _ in _phrases(passage, 0, mention.start))][-1]


def _phrases(passage: Passage, start: int, end: int) -> Iterator[tuple[str, int]]:
    """Each name, such as `larger_block` or `cart_a`, and its offset. `The left slope` names its rider."""
    for found in _PHRASE.finditer(passage.plain, start, end):
        place, noun, mark = ((word or "").lower() for word in found.groups())
        is_body = stem(noun) in _NOUNS or (noun in _MEASURE_NOUNS and bool(place or mark))
        if not re.search("[^su]s$", noun) and (is_body or (place and stem(noun) in _SEATS)):
            yield "_".join(filter(None, (place, noun if is_body else _NAMELESS, mark))), found.start()


def _in_full(name: str, known: Sequence[str]) -> str:
    """
    >>> _in_full("block", ["hanging_block", "cart"]), _in_full("body_1", ["body_1", "cart_1"])
    ('hanging_block', 'cart_1')
    """
    if tagged := [other for other in known if tag(name) and tag(other) == tag(name)]:
        return min(tagged, key=lambda other: other.startswith(_NAMELESS))
    alike = {other for other in known if other != name and name in other.split("_")}
    return alike.pop() if len(alike) == 1 else name
