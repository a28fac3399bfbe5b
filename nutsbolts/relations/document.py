"""Documents, their labels, and the values of the three stages."""

from dataclasses import dataclass
from typing import NamedTuple

UNLINKED = "text:"
"""Starts the concept of an entity that has no identifier. Its name follows."""
CONCEPT_SEPARATOR = "|"


class Mention(NamedTuple):
    """The characters `start:end` of a document name an entity of this `type`.

    `concept` is its identifier. A phrase that names several has them all, joined by `|`.
    """

    start: int
    end: int
    type: str
    concept: str

    @property
    def concepts(self) -> list[str]:
        return self.concept.split(CONCEPT_SEPARATOR)

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


class Relation(NamedTuple):
    """The document says that the relation holds between two concepts."""

    subject: str
    object: str

    @property
    def linked(self) -> bool:
        """Whether both concepts are identifiers."""
        return not (self.subject.startswith(UNLINKED) or self.object.startswith(UNLINKED))


class Pair(NamedTuple):
    """The sentence at `start:end` names both concepts of a relation."""

    start: int
    end: int
    subject: str
    object: str

    @property
    def relation(self) -> Relation:
        return Relation(self.subject, self.object)


@dataclass(frozen=True)
class Document:
    """All that a prediction may see. `supplied` holds another tagger's mentions, or None if none ran."""

    text: str
    supplied: tuple[Mention, ...] | None = None
    id: str = ""

    def __post_init__(self) -> None:
        _check_spans(self.supplied or (), self.text)


@dataclass(frozen=True)
class LabelledDocument:
    """A document with all its true mentions and all its true relations. None is no label."""

    document: Document
    mentions: tuple[Mention, ...] | None = None
    relations: tuple[Relation, ...] | None = None

    def __post_init__(self) -> None:
        _check_spans(self.mentions or (), self.document.text)

    @property
    def best_mentions(self) -> tuple[Mention, ...] | None:
        """The labelled mentions, or else the supplied ones."""
        return self.document.supplied if self.mentions is None else self.mentions


def unlinked(name: str) -> str:
    """The concept of an entity that is known only by its name.

    >>> unlinked("Ann  Lee")
    'text:ann lee'
    """
    return UNLINKED + " ".join(name.replace(CONCEPT_SEPARATOR, " ").casefold().split())


def _check_spans(mentions: tuple[Mention, ...], text: str) -> None:
    for mention in mentions:
        if not 0 <= mention.start < mention.end <= len(text):
            raise ValueError(f"{mention} is not a span of its text, which has {len(text)} characters")
