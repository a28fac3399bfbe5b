"""The candidates of the text's stages. Together they make statements."""

from dataclasses import dataclass

from nutsbolts.physics.text.passage import Question
from nutsbolts.physics.text.quantities import Mention

OTHER = "other"
"""The measure of an amount that matters, and that the language has no name for."""
NO_LAW = "No chain of laws"
"""Stands for the law of a question that the laws can't answer."""


@dataclass(frozen=True)
class Role:
    """The mention is this measure or, if `relative`, the number of times that the measure is scaled."""

    mention: Mention
    measure: str
    relative: bool = False


@dataclass(frozen=True)
class Ask:
    """The question wants this measure or, if `relative`, the factor by which it grows."""

    question: Question
    measure: str
    relative: bool = False


@dataclass(frozen=True)
class Implied:
    """The text of a part states or implies a fact, named as `dropped` or `shape:disk`."""

    part: str
    fact: str


@dataclass(frozen=True)
class Needs:
    """The answer to the question uses the law of this name."""

    question: Question
    law: str


@dataclass(frozen=True)
class When:
    """The state that an amount or a question is about, should its measure change."""

    subject: Mention | Question
    state: str


@dataclass(frozen=True)
class Owner:
    """Whose the subject is, should there be several bodies. They count from 0, in the order of the text."""

    subject: Mention | Question | Implied
    body: int
