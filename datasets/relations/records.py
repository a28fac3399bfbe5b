"""What the readers have in common: numbered lines, and documents that are still being read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nutsbolts.relations.document import CONCEPT_SEPARATOR, Mention, Relation, unlinked

_LINE_END = re.compile(r"\r*\n|\r")
_NO_CONCEPT = {"", "-", "-1"}


class Place(NamedTuple):
    path: Path
    line: int

    def __str__(self) -> str:
        return f"{self.path}, line {self.line}"


class Span(NamedTuple):
    """A mention as a file gives it. `name` is its text, if the file repeats that."""

    place: Place
    start: int
    end: int
    name: str | None
    type: str
    concept: str

    def within(self, text: str) -> Mention:
        """Raises ValueError unless the offsets fit the text."""
        found, where = text[self.start : self.end], f"{self.place}: the offsets {self.start} to {self.end}"
        if not 0 <= self.start < self.end <= len(text):
            raise ValueError(f"{where} are no span of the document, which has {len(text)} characters")
        if self.name is not None and _letters(self.name) != _letters(found):
            raise ValueError(f"{where} hold {found!r}, not {self.name!r}; they count characters from 0")
        concepts = [each.strip() for each in self.concept.split(CONCEPT_SEPARATOR)]
        concept = CONCEPT_SEPARATOR.join(dict.fromkeys(c for c in concepts if c not in _NO_CONCEPT))
        return Mention(self.start, self.end, self.type, concept or unlinked(found))


@dataclass
class Record:
    """A document as a file gives it. None is no label. A relation's type is None if it is not stated."""

    place: Place
    id: str
    text: str
    mentions: list[Span] | None = None
    relations: list[tuple[str | None, Relation]] | None = None
    supplied: list[Span] | None = None


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{Place(path, line)}: it is not UTF-8; save the file as UTF-8") from None


def numbered_lines(path: Path) -> Iterator[tuple[Place, str]]:
    """The lines that are not blank. Files that were joined may have a byte order mark on any."""
    for number, line in enumerate(_LINE_END.split(read_text(path)), start=1):
        if (line := line.removeprefix("\ufeff")).strip():
            yield Place(path, number), line


def _letters(name: str) -> str:
    """Corpora blank out quotation marks in the names that they repeat."""
    return "".join(filter(str.isalnum, name))
