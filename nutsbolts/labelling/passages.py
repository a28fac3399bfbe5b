"""A row's text, cut at the spans that the row is about."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

MOST_CHARACTERS = 5000  # Of a text without spans; the rest is not read.
WORD = re.compile(r"\w+|[^\w\s]")
_OUTER_WORDS, _INNER_WORDS = 8, 24


@dataclass(frozen=True)
class Passage:
    """`parts` are by turns the text around the spans and the spans, as they lie in the text.

    `order` says which of the given spans each is, and `gaps` how many words lay between them. Long stretches
    are cut to the words nearest a span. Without spans there is one part.

    >>> Passage.cut("Ann met her husband, Bob.", [(21, 24), (0, 3)])
    Passage(parts=('', 'Ann', 'met her husband ,', 'Bob', '.'), order=(1, 0), gaps=(4,))
    """

    text: str = field(compare=False, repr=False)
    parts: tuple[str, ...]
    order: tuple[int, ...] = ()
    gaps: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        return any(self.parts)

    @classmethod
    def cut(cls, text: str, spans: Sequence[Sequence[int]]) -> "Passage":
        order = sorted(range(len(spans)), key=lambda number: tuple(spans[number]))
        edges = [0, *(edge for number in order for edge in spans[number]), len(text)]
        words = [WORD.findall(text[start:end][:MOST_CHARACTERS]) for start, end in pairwise(edges)]
        words[0] = WORD.findall(text[: edges[1]][-MOST_CHARACTERS:])
        left, *inner, right = words
        kept = [left[-_OUTER_WORDS:], *map(_ends, inner), right[:_OUTER_WORDS]]
        return cls(text, tuple(map(" ".join, kept)), tuple(order), tuple(map(len, inner[1::2])))


def passages(texts: Iterable[str | None], spans: ArrayLike | None, rows: int) -> list[Passage]:
    """A missing text is an empty one. `spans` has the bounds of a slice, for each span of each row."""
    if isinstance(texts, str | bytes | pd.DataFrame):
        raise ValueError(f"texts must be one text for each row, not a {type(texts).__name__}")
    given = [_checked(row, text) for row, text in enumerate(texts)]
    if len(given) != rows:
        raise ValueError(f"there are {len(given):,} texts for {rows:,} rows of votes")
    if spans is None:
        whole = {text: Passage(text, (" ".join(text[:MOST_CHARACTERS].split()),)) for text in set(given)}
        return [whole[text] for text in given]
    offsets = np.asarray(spans, float)
    if offsets.ndim < 2 or len(offsets) != rows or not offsets.size or offsets[0].size % 2:
        raise ValueError(f"spans must give a start and an end for each span, in each of {rows:,} rows")
    offsets = offsets.reshape(rows, -1, 2)
    for row, span in stray_spans(given, offsets):
        start, end = offsets[row, span]
        raise ValueError(
            f"row {row}: the span from {start:g} to {end:g} "
            f"is not within its text of {len(given[row])} characters"
        )
    bounds = np.where(np.array([bool(text) for text in given])[:, None, None], offsets, 0).astype(int)
    return [Passage.cut(text, own) for text, own in zip(given, bounds.tolist(), strict=True)]


def stray_spans(texts: Sequence[str], offsets: NDArray[np.float64]) -> NDArray[np.intp]:
    """The row and number of each span that is no slice of its text. A missing text needs no spans."""
    start, end, length = offsets[..., 0], offsets[..., 1], np.array([[len(text)] for text in texts])
    within = (start >= 0) & (start <= end) & (start <= length) & (start % 1 + end % 1 == 0)
    return np.argwhere(~within & (length > 0))


def _checked(row: int, text: object) -> str:
    if isinstance(text, str):
        return text.encode(errors="replace").decode()  # A tokenizer refuses lone surrogates.
    if text is None or text is pd.NA or (isinstance(text, float) and np.isnan(text)):
        return ""
    raise ValueError(f"row {row}: a text must be a string, unlike {text!r:.40}")


def _ends(words: list[str]) -> list[str]:
    half = _INNER_WORDS // 2
    return words if len(words) <= _INNER_WORDS else [*words[:half], "…", *words[-half:]]
