"""Passages as TF-IDF vectors of their words, word pairs and word shapes."""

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

    def vectors(self, passages: Sequence[Passage]) -> csr_array:
        """Of length 1, or 0."""
        known, place = self._columns, {each: row for row, each in enumerate(dict.fromkeys(passages))}
        rows = [sorted({known[name] for name in _phrases(each) if name in known}) for each in place]
        counts = np.array([len(row) for row in rows], np.int64)
        columns = np.array([column for row in rows for column in row], np.int64)
        owners = np.arange(len(rows)).repeat(counts)
        values = self.rarity[columns] / np.sqrt(np.bincount(owners, self.rarity[columns] ** 2))[owners]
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
    for sizes in [passage.gaps] if passage.order else [[len(line)]]:
        yield from (
            f"{n}# over {2**power}" for n, size in enumerate(sizes) for power in range(size.bit_length())
        )
        yield f"# {passage.order} {[size.bit_length() for size in sizes]}"


@lru_cache(maxsize=MOST_PHRASES)
def _shape(word: str) -> str:
    """
    >>> _shape("McDuff"), _shape("150ppm")
    ('AaAaa', '000aa')
    """
    kinds = ("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in word)
    return _RUNS.sub(r"\1\1", "".join(kinds))
