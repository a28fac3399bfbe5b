"""Every predicate, with the types of its arguments. The tables beside this file declare those of the text."""

import csv
from dataclasses import dataclass
from pathlib import Path

from nutsbolts.physics.language.units import dimension

STATES = "initial", "final", "now"
"""`now` is the only moment of a problem that has no before and after."""


@dataclass(frozen=True)
class Measure:
    """`name(body, amount)`, or `name(body, state, amount)` if it `changes`. `unit` is the SI one."""

    name: str
    changes: bool
    unit: str
    symbol: str
    meaning: str

    @property
    def types(self) -> tuple[str, ...]:
        return ("body", "state", "amount") if self.changes else ("body", "amount")


@dataclass(frozen=True)
class Fact:
    """`name(body)`, or `name(body, choice)` if it has `choices`."""

    name: str
    choices: tuple[str, ...]
    meaning: str

    @property
    def types(self) -> tuple[str, ...]:
        return ("body", "choice") if self.choices else ("body",)


@dataclass(frozen=True)
class Relation:
    name: str
    types: tuple[str, ...]
    meaning: str


def _rows(table: str) -> list[dict[str, str]]:
    return list(csv.DictReader(Path(__file__).with_name(table).read_text("utf-8").splitlines()))


MEASURES = {
    row["name"]: Measure(row["name"], bool(row["changes"]), row["unit"], row["symbol"], row["meaning"])
    for row in _rows("measures.csv")
}
FACTS = {
    row["name"]: Fact(row["name"], tuple(row["choices"].split()), row["meaning"])
    for row in _rows("facts.csv")
}
RELATIONS = (
    Relation("scaled", ("body", "measure", "amount"), "The measure becomes this many times what it was"),
    Relation(
        "factor", ("body", "measure", "amount"), "How many times the measure grows as others are scaled"
    ),
    Relation("other", ("body", "amount"), "An amount that matters, and that no predicate names"),
    Relation("depicts", ("element", "body"), "An element of the figure shows a body of the text"),
    Relation("body", ("element",), "A block, ball, rod or object"),
    *(
        Relation(vector, ("element",), f"The arrow is a {vector}")
        for vector in ("force", "velocity", "acceleration", "displacement", "momentum")
    ),
    Relation("direction", ("element", "word"), "Where the arrow points"),
    Relation("acts_on", ("element", "element"), "The force acts on the body, pulley or point"),
    Relation("motion_of", ("element", "element"), "The vector is that body's"),
    Relation("rests_on", ("element", "element"), "The body is carried from below"),
    Relation("touches", ("element", "element"), "Side contact"),
    Relation("attached", ("element", "element"), "The rope, spring or rod ends on the other"),
    Relation("between", ("element", "element", "element"), "The angle lies between the two"),
    Relation("symbol", ("element", "text"), "A label gives it this symbol"),
    Relation("value", ("element", "text"), "A label gives it this number and unit"),
)


def predicates() -> list[Measure | Fact | Relation]:
    """Two may share a name, if they take different numbers of arguments."""
    return [*MEASURES.values(), *FACTS.values(), *RELATIONS]


def register_predicate(predicate: Measure | Fact) -> None:
    """Add a measure or a fact, for laws of your own."""
    if any(predicate.name == known.name for known in predicates()):
        raise ValueError(f"there is already a predicate named {predicate.name!r}")
    if isinstance(predicate, Measure):
        dimension(predicate.unit)
        MEASURES[predicate.name] = predicate
    else:
        FACTS[predicate.name] = predicate
