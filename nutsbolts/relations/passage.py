"""A text cut into words and sentences."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import pairwise

_WORD = re.compile(r"[^\W_]+|\S")
_SENTENCE_END = re.compile(r"[.!?][\"')\]]*\s+(?=[\"'(\[]?(?:[A-Z0-9]|[a-z]+-[A-Z]))|\n\s*\n\s*")
_NO_END = re.compile(r"\b(?:[A-Z]|Dr|Mrs?|Ms|Prof|St|Fig|No|vs|al|approx|e\.g|i\.e|i\.[pvm]|s\.c|p\.o)$")
_LONGEST_ABBREVIATION = 7
_LONGEST_ACRONYM = 4
_PLURAL = re.compile(r"(?<=\w{3})(?<![siu])s$")
_SPELLINGS = (("ae", "e"), ("oe", "e"), ("our", "or"), ("ph", "f"))
_REMEMBERED_WORDS = 2**16


class Passage:
    """`words` run in step with `starts` and `ends`. `sentences` are spans of characters.

    >>> passage = Passage("Dr. Lee came. She left.")
    >>> [passage.text[start:end] for start, end in passage.sentences]
    ['Dr. Lee came.', 'She left.']
    """

    def __init__(self, text: str) -> None:
        found = list(_WORD.finditer(text))
        self.text = text
        self.words = [word[0] for word in found]
        self.lower = [word.lower() for word in self.words]
        self.starts, self.ends = [word.start() for word in found], [word.end() for word in found]
        self._breaks = [0] + [
            end.end()
            for end in _SENTENCE_END.finditer(text)
            if not (
                end[0].startswith(".")
                and _NO_END.search(text, max(end.start() - _LONGEST_ABBREVIATION, 0), end.start())
            )
        ]
        self.sentences = [(a, a + len(text[a:b].rstrip())) for a, b in pairwise([*self._breaks, len(text)])]

    def sentence_at(self, character: int) -> int:
        return bisect_right(self._breaks, character) - 1

    def words_in(self, start: int, end: int) -> range:
        """The positions of the words that a span of characters touches."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))


def name_key(name: str) -> str:
    """The form in which names are compared.

    >>> name_key("Haemolytic-Anaemias"), name_key("NO")
    ('hemolytic anemia', 'NO')
    """
    return " ".join(filter(None, map(word_key, _WORD.findall(name))))


@lru_cache(_REMEMBERED_WORDS)
def word_key(word: str) -> str:
    """Empty for punctuation. An acronym keeps its case."""
    if not word.isalnum():
        return ""
    if len(word) <= _LONGEST_ACRONYM and not word[1:].islower():
        return word
    word = _PLURAL.sub("", word.casefold())
    for variant, plain in _SPELLINGS:
        word = word.replace(variant, plain)
    return word
