"""Telling from a word's spelling and neighbours whether it is part of a name."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from nutsbolts.relations.document import Mention
from nutsbolts.relations.linear import Bag
from nutsbolts.relations.passage import Passage
from nutsbolts.solver.psl.compiled import Floats

_LEAST_PROBABILITY = 0.3
_SUFFIXES, _PREFIXES = (2, 3, 4, 5), (3, 4, 5)
_GRAM = 4
_REMEMBERED_WORDS = 2**15


def word_bags(passage: Passage) -> list[Bag]:
    """The features of each word."""
    near = ["", "", *passage.lower, "", ""]
    return [
        (
            *_spelling(word),
            f"-2 {near[i]}",
            f"-1 {near[i + 1]}",
            f"+1 {near[i + 3]}",
            f"+2 {near[i + 4]}",
            f"-1 ends {near[i + 1][-3:]}",
            f"+1 ends {near[i + 3][-3:]}",
            f"-1 0 {near[i + 1]} {near[i + 2]}",
            f"0 +1 {near[i + 2]} {near[i + 3]}",
            f"+1 +2 {near[i + 3]} {near[i + 4]}",
            f"-2 -1 {near[i]} {near[i + 1]}",
        )
        for i, word in enumerate(passage.words)
    ]


def words_inside(passage: Passage, mentions: Collection[Mention], type_: str) -> NDArray[np.bool_]:
    inside = np.zeros(len(passage.words), bool)
    for mention in mentions:
        if mention.type == type_:
            inside[passage.words_in(mention.start, mention.end)] = True
    return inside


def likely_spans(passage: Passage, probability: Floats) -> Iterator[tuple[int, int, float]]:
    """The start, end and mean probability of each run of likely words, less punctuation at its ends."""
    for likely, run in groupby(range(len(probability)), lambda i: probability[i] >= _LEAST_PROBABILITY):
        if likely and (own := [i for i in run if passage.words[i].isalnum()]):
            yield passage.starts[own[0]], passage.ends[own[-1]], float(probability[own].mean())


@lru_cache(_REMEMBERED_WORDS)
def _spelling(word: str) -> Bag:
    lower = word.lower()
    shape = "".join("A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word)
    return (
        f"is {lower}",
        "shape " + re.sub(r"(.)\1\1+", r"\1\1", shape),
        *(f"ends {lower[-n:]}" for n in _SUFFIXES if len(lower) > n),
        *(f"starts {lower[:n]}" for n in _PREFIXES if len(lower) > n),
        *(f"has {lower[i : i + _GRAM]}" for i in range(1, len(lower) - _GRAM)),
    )
