"""Passages as TF-IDF vectors of their words, word pairs and word shapes, with facts of their layout."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from nutsbolts.labelling.passages import WORD, Passage

MOST_PHRASES = 50_000
_NEAR = 3  # Words from a span.
_LAYOUT = "\t"  # No word has this.
_RUNS = re.compile(r"([Aa])\1+")


@dataclass(frozen=True)
class Phrases:
    """Those that were in two passages or more, and the `rarity` of each."""

    names: list[str]
    rarity: NDArray[np.float32]

    @classmethod
    def of(cls, passages: Sequence[Passage]) -> "Phrases":
        uses = Counter(name for each in dict.fromkeys(passages) for name in dict.fromkeys(_phrases(each)))
        kept = {name: count for name, count in uses.most_common(MOST_PHRASES) if count > 1}
        return cls(list(kept), 1 + np.log(len(passages) / np.array(list(kept.values()), np.float32)))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    @cached_property
    def layout(self) -> NDArray[np.bool_]:
        """Which are facts of layout."""
        return np.array([name.startswith(_LAYOUT) for name in self.names], bool)

    def vectors(self, passages: Sequence[Passage]) -> csr_array:
        """A fact of layout is 1. The rest of a row has the length 1, or 0."""
        known, place = self._columns, {each: row for row, each in enumerate(dict.fromkeys(passages))}
        rows = [sorted({known[name] for name in _phrases(each) if name in known}) for each in place]
        counts = np.array([len(row) for row in rows], np.int64)
        columns = np.array([column for row in rows for column in row], np.int64)
        owners = np.arange(len(rows)).repeat(counts)
        layout = self.layout[columns]
        lengths = np.sqrt(np.bincount(owners, self.rarity[columns] ** 2 * ~layout))[owners]
        values = np.where(layout, 1, self.rarity[columns] / lengths.clip(1))
        distinct = csr_array((values, (owners, columns)), (len(rows), len(known)), dtype=np.float32)
        return distinct[np.array([place[each] for each in passages], np.int64)]


def _phrases(passage: Passage) -> Iterator[str]:
    """With spans, each is marked by its part, and in a pair a span's number stands for its words."""
    parts = [WORD.findall(part) for part in passage.parts]
    line: list[str] = []
    for place, words in enumerate(parts):
        if place % 2:
            line.append(f"<{passage.order[place // 2]}>")
            yield from (f"{line[-1]}= {word.lower()}" for word in words)
            continue
        line += map(str.lower, words)
        yield from (f"{place} {word.lower()}" for word in words)
        yield from (f"{place}~ {_shape(word)}" for word in words)
        if passage.order:
            yield from (f"{place}> {word.lower()}" for word in words[:_NEAR] if place)
            yield from (f"{place}< {word.lower()}" for word in words[-_NEAR:] if place < len(parts) - 1)
    yield from map(" ".join, pairwise(line))
    yield from (f"{_LAYOUT}{fact}" for fact in _layout(passage, parts))


def _layout(passage: Passage, parts: Sequence[Sequence[str]]) -> Iterator[str]:
    """Lengths, by powers of 2; and of spans, their order, what they share, and the capitals between them."""
    counts = {"words": len(parts[0])}
    if passage.order:
        spans = [[word.lower() for word in words] for words in parts[1::2]]
        counts = {f"gap {n}": size for n, size in enumerate(passage.gaps)}
        counts |= {f"span {n}": len(words) for n, words in enumerate(spans)}
        counts |= {f"capitals {n}": sum(map(str.istitle, words)) for n, words in enumerate(parts[2:-1:2])}
        yield f"order {passage.order}"
        for n, (one, other) in enumerate(pairwise(spans)):
            yield from (f"share {n} {end}" for end in (0, -1) if one and other and one[end] == other[end])
    yield from (f"{name} from {2**n}" for name, count in counts.items() for n in range(count.bit_length()))


@lru_cache(maxsize=MOST_PHRASES)
def _shape(word: str) -> str:
    """
    >>> _shape("McDuff"), _shape("150ppm")
    ('AaAaa', '000aa')
    """
    kinds = ("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in word)
    return _RUNS.sub(r"\1\1", "".join(kinds))
