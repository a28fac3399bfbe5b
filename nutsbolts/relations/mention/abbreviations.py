"""Short forms that a text defines in brackets, found by matching their letters to the words before them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_BRACKETED = re.compile(r"\s*\((?P<short>[^\W_][\w-]{1,9})[);,]")
_LETTERS_PER_INITIAL = 20  # How far back the long form may start.


class Definition(NamedTuple):
    """The long form is at `start:end`."""

    short: str
    start: int
    end: int


def definitions(text: str) -> Iterator[Definition]:
    """
    >>> list(definitions("an acute renal failure (ARF) in rats (male)"))
    [Definition(short='ARF', start=3, end=22)]
    """
    for found in _BRACKETED.finditer(text):
        short, end = found["short"], found.start()
        if any(letter.isupper() for letter in short) and (start := _long_form(text, short, end)) is not None:
            yield Definition(short, start, end)


def occurrences(text: str, name: str) -> Iterator[tuple[int, int]]:
    """The spans at which a name stands as whole words."""
    start = text.find(name)
    while start >= 0:
        end = start + len(name)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            yield start, end
        start = text.find(name, start + 1)


def _long_form(text: str, short: str, end: int) -> int | None:
    """The nearest start of a word from which the short form's letters follow in order."""
    letters = [letter.lower() for letter in short if letter.isalpha()]
    for at in reversed(range(max(end - _LETTERS_PER_INITIAL * len(letters), 0), end)):
        if text[at].lower() == letters[-1] and (len(letters) > 1 or not text[at - 1 : at].isalpha()):
            letters.pop()
            if not letters:
                return at
    return None
