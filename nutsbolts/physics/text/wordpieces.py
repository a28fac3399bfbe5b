"""A passage as the encoder's input: pieces of words, with what the rules know of each as its marks."""

import math
import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.text.passage import Passage, sort_of
from nutsbolts.physics.text.quantities import Mention
from nutsbolts.physics.text.tagger import Place

LONGEST = 320
"""In pieces. The encoder says nothing about places beyond."""
OPENING, BREAK, MASK, UNKNOWN = "[CLS]", "[SEP]", "[MASK]", "[UNK]"

_WORD = re.compile(r"[^\W_]+|\S")
_LONGEST_WORD = 30
_OPTION_PIECES = 6


class Piece(NamedTuple):
    """`kind` and `start` are those of the place that it stands for, if any."""

    text: str
    start: int
    marks: tuple[str, ...] = ()
    kind: str = ""


@dataclass(frozen=True)
class Pieces:
    all: list[Piece]

    @classmethod
    def of(cls, passage: Passage, vocabulary: Container[str]) -> "Pieces":
        """A whole amount is one piece, and one more stands before each part and question."""
        pieces = [Piece(OPENING, 0, kind="text")]
        pieces += [Piece(BREAK, p.start, ("part",), "part") for p in passage.parts if p.end > p.start]
        pieces += [Piece("?", q.start, ("question",), "question") for q in passage.questions]
        reached = 0
        for mention in (*passage.mentions, None):
            pieces += _words(passage, reached, mention.start if mention else len(passage.plain), vocabulary)
            if mention and mention.start >= reached:
                pieces.append(_amount(mention, vocabulary))
                reached = mention.end
        pieces.sort(key=lambda piece: piece.start)
        for _, option in passage.choices:
            own = [BREAK, *(piece for word in _WORD.findall(option) for piece in split(word, vocabulary))]
            pieces += [Piece(text, len(passage.plain), ("option",)) for text in own[:_OPTION_PIECES]]
        return cls([*pieces, Piece(BREAK, len(passage.plain))][:LONGEST])

    def index(self, place: Place) -> int | None:
        """An amount within another shares its piece."""
        kind = "amount" if place.kind.startswith("<") else place.kind
        end = bisect_right(self.all, place.start, key=lambda piece: piece.start)
        if end == LONGEST:
            return None
        return next((i for i in reversed(range(end)) if self.all[i].kind == kind), None)


def split(word: str, vocabulary: Container[str]) -> list[str]:
    """WordPiece: the longest known start, again and again.

    >>> split("Skaters", {"skate", "##r", "##rs"}), split("sled", {"s"})
    (['skate', '##rs'], ['[UNK]'])
    """
    rest, pieces = word.lower()[:_LONGEST_WORD], list[str]()
    while rest:
        prefix = "##" if pieces else ""
        length = next((n for n in range(len(rest), 0, -1) if prefix + rest[:n] in vocabulary), 0)
        if not length:
            return [UNKNOWN]
        pieces.append(prefix + rest[:length])
        rest = rest[length:]
    return pieces


def _words(passage: Passage, start: int, end: int, vocabulary: Container[str]) -> Iterator[Piece]:
    for word in _WORD.finditer(passage.plain, start, end):
        marks = [cue.name for cue in passage.cues if cue.start < word.end() and word.start() < cue.end]
        marks += ["asking" for q in passage.questions if q.start <= word.start() < q.end]
        yield from (Piece(text, word.start(), tuple(marks)) for text in split(word[0], vocabulary))


def _amount(mention: Mention, vocabulary: Container[str]) -> Piece:
    amount, sort = mention.amount, sort_of(mention)
    if isinstance(amount, Quantity):
        size = round(math.log10(abs(amount.si))) if amount.si else None
        word, name = _noun(amount.unit) or f"{abs(amount.value):g}"[:1], mention.symbol
        marks = [f"unit {amount.unit}", f"size {sort} {size}", f"negative {amount.value < 0}"]
    else:
        word, name, marks = amount.name[0], amount.name, [f"multiple {amount.times != 1}"]
    marks += [f"letter {name[:1]}", f"subscript {name.partition('_')[2]}"] if name else []
    return Piece(split(word, vocabulary)[0], mention.start, ("amount", sort, *marks), "amount")


@cache
def _noun(unit: str) -> str:
    """The last word of the most basic measure of its dimension."""
    names = (name for name, measure in MEASURES.items() if dimension(measure.unit) == dimension(unit))
    return next(names, "").rpartition("_")[2] if unit else ""
