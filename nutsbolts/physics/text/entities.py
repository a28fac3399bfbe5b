"""The bodies that a text names, and which of them a phrase refers to."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.text.passage import Passage, stem
from nutsbolts.physics.text.quantities import Mention

BODY_NOUNS = frozenset(map(stem, Path(__file__).with_name("bodies.txt").read_text("utf-8").split()))
_WORD = re.compile(r"[A-Za-z]{2,}")
_TAG = re.compile(r"(?:'s)?,? \(?([A-HP-Z]|[1-4])\b(?![.,]\d|[ -]?[a-z]{1,2}/| kg| m\b)")
_RANKS = {"first": "1", "one": "1", "second": "2", "another": "2", "other": "2", "third": "3", "fourth": "4"}
_RANK = re.compile(rf"\b({'|'.join(_RANKS)})\b(?: [^ ]+){{0,3}} $", re.IGNORECASE)
_JOINING = (
    "an?|the|and|or|but|while|when|is|are|has|its|his|her|to|on|in|at|by|with|from|into|for|above|below"
)
_FOLLOWS = re.compile(rf" (?:(?!(?:{_JOINING}) )[\w-]+ ){{0,2}}")
_ASKED_OF = re.compile(r"\b(?:of|on|does|did|do|will|is|must|should|by|for) (?:[\w.-]+ ){0,4}$")
_CONTEXT = 40
_NAMELESS = "body"
_BYSTANDERS = "earth", "moon", "sun", "planet", "you", "pilot", "driver"


@dataclass(frozen=True)
class Reference:
    """Words that refer to the `body`, such as `car` or `block_b`."""

    body: str
    start: int
    end: int


@lru_cache(maxsize=8)
def references(passage: Passage) -> list[Reference]:
    """A noun that comes again is the same body, unless it has another tag, rank or mass."""
    plain, found = passage.plain, list[Reference]()
    masses: dict[str, Quantity] = {}
    for word in _WORD.finditer(plain):
        if stem(word[0]) not in BODY_NOUNS:
            continue
        noun, (start, end) = word[0].lower(), word.span()
        noun = next((old.body for old in found if stem(old.body) == stem(noun)), noun)
        if found and found[-1].end + 1 == start:  # In `tennis ball`, the last noun is the head.
            start = found.pop().start
        tag, rank = _TAG.match(plain, end), _RANK.search(plain[max(0, start - _CONTEXT) : start])
        mark = tag[1].lower() if tag else _RANKS[rank[1].lower()] if rank else ""
        body = f"{noun}_{mark}" if mark and (tag or mark != "1") else noun
        if mass := _mass_before(passage, start):
            body = next((old for old in masses if masses[old] == mass and old.startswith(noun)), body)
            body = f"{noun}_{len(masses) + 1}" if masses.get(body, mass) != mass else body
            masses[body] = mass
        found.append(Reference(body, start, end))
    return found


def referent(passage: Passage, start: int, end: int, asking: bool = False) -> str:
    """The body of the amount or question here: the noun that it leads up to, or else the last one."""
    plain, found = passage.plain, references(passage)
    for reference in found:
        if asking and start <= reference.start < end and _ASKED_OF.search(plain, start, reference.start):
            return reference.body
        if not asking and leads_up_to(plain, end, reference.start):
            return reference.body
    earlier = [reference for reference in found if reference.end <= (end if asking else start)]
    return earlier[-1].body if earlier else found[0].body if found else _NAMELESS


@lru_cache(maxsize=8)
def cast(passage: Passage) -> list[str]:
    """The bodies that own an amount, in the order of the text. Where two have a mass, those alone."""
    owners = [(referent(passage, m.start, m.end), is_mass(m)) for m in passage.mentions if _has_unit(m)]
    massive = {body for body, weighs in owners if weighs}
    return list(dict.fromkeys(body for body, _ in owners if body in massive or len(massive) < 2))


def names(passage: Passage, count: int) -> list[str]:
    """A name of its own for each of so many bodies. A lone one isn't named for a bystander."""
    known = [*cast(passage), *(reference.body for reference in references(passage))]
    known = [name for name in known if count > 1 or name not in _BYSTANDERS]
    spare = [_NAMELESS, *(f"{_NAMELESS}_{number + 1}" for number in range(1, count + 1))]
    return list(dict.fromkeys([*known, *spare]))[:count]


def leads_up_to(plain: str, end: int, noun: int) -> bool:
    """Whether only adjectives lie between an amount's end and a noun's start."""
    return bool(_FOLLOWS.fullmatch(plain, end, max(end, noun)))


def _has_unit(mention: Mention) -> bool:
    return not isinstance(mention.amount, Quantity) or bool(mention.amount.unit)


def is_mass(mention: Mention) -> bool:
    return isinstance(mention.amount, Quantity) and dimension(mention.amount.unit) == dimension("kg")


def _mass_before(passage: Passage, start: int) -> Quantity | None:
    for mention in filter(is_mass, passage.mentions):
        if leads_up_to(passage.plain, mention.end, start):
            return mention.amount if isinstance(mention.amount, Quantity) else None
    return None
