"""Laws, as the files in `laws/` state them. `docs/laws.md` describes the format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from nutsbolts.physics.language.predicates import FACTS, MEASURES, Measure
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.algebra import Equation

SUFFIXES = {"i": "initial", "f": "final", "n": "now"}
ALONE = "alone"
"""A condition that holds where there is one body."""
MOST_BODIES = 4

_COSTS = {"exact": 1, "define": 0, "assume": 20, "suppose": 200}
_NAME = re.compile(r"(?:([AB]|b\d)\.)?([a-z_A-Z]+)(?:\.([ifn]))?(?::(\w+))?")
_TOTAL = re.compile(r"(total|others)\[(.*?)\]")


@dataclass(frozen=True)
class Name:
    """A variable or a condition, such as `B.speed.f` or `shape:disk`. Parts left out are empty."""

    body: str
    base: str
    state: str
    choice: str


@dataclass(frozen=True)
class Law:
    """Each of `needs` is a set of conditions of which one must hold, and none of `unless` may.

    `gives` are the variables that it may be solved for. The chain of least `cost` is taken. `bodies` is how
    many it sums over, or 0.
    """

    name: str
    equation: Equation
    variables: tuple[Name, ...]
    needs: tuple[tuple[Name, ...], ...]
    unless: tuple[Name, ...]
    gives: tuple[int, ...]
    cost: int
    bodies: int

    @property
    def assumed(self) -> bool:
        return self.cost >= _COSTS["assume"]

    @property
    def supposed(self) -> bool:
        return self.cost >= _COSTS["suppose"]


@dataclass(eq=False)
class Lawbook:
    """`terms` are the quantities that only laws use. `positive` ones are never below 0.

    `steady` are those that stay the same as others are scaled, each with conditions of which one must hold.
    """

    laws: list[Law] = field(default_factory=list)
    terms: dict[str, Measure] = field(default_factory=dict)
    positive: set[str] = field(default_factory=set)
    groups: dict[str, list[str]] = field(default_factory=dict)
    steady: list[tuple[str, tuple[Name, ...]]] = field(default_factory=list)

    def measure(self, name: str) -> Measure:
        return MEASURES.get(name) or self.terms[name]

    def constant(self, name: str) -> float:
        """The value in the first law that gives it one outright."""
        law = next(law for law in self.laws if [variable.base for variable in law.variables] == [name])
        return float(law.equation.solver(0)(None))

    def extended(self, text: str, source: str = "<laws>") -> "Lawbook":
        """A book with these laws too. Raises ValueError, naming the line, for a mistake."""
        book = Lawbook([*self.laws], {**self.terms}, {*self.positive}, {**self.groups}, [*self.steady])
        heading = ""
        for number, line in enumerate(text.splitlines(), 1):
            try:
                if line.startswith("["):
                    heading = line.strip("[] ")
                elif line.strip() and not line.startswith("#"):
                    book._read(heading, line)
            except ValueError as error:
                raise ValueError(f"{source}, line {number}: {error}") from None
        return book

    def _read(self, heading: str, line: str) -> None:
        keyword, *words = line.split()
        if keyword == "term":
            name, symbol, unit, *changes = words
            dimension(unit := unit.removeprefix("-"))
            self.terms[name] = Measure(name, bool(changes), unit, symbol, name.replace("_", " "))
        elif keyword == "positive":
            self.positive |= {self._name(word).base for word in words}
        elif keyword == "steady":
            measure, *conditions = map(self._name, self._expanded(words))
            self.steady.append((measure.base, tuple(conditions)))
        elif keyword.startswith("@"):
            self.groups[keyword] = self._expanded(words)
        else:
            counts = range(2, MOST_BODIES + 1) if _TOTAL.search(line) else [0]
            self.laws += [self._law(heading, line, bodies) for bodies in counts]

    def _law(self, heading: str, line: str, bodies: int) -> Law:
        text, *rest = line.split("|")
        clauses = {keyword: words for keyword, *words in map(str.split, rest)}
        if unknown := clauses.keys() - {"if", "unless", "gives", *_COSTS}:
            raise ValueError(f"{min(unknown)!r} is none of: if, unless, gives, {', '.join(_COSTS)}")
        equation = Equation(_TOTAL.sub(lambda match: _summed(match, bodies), text))
        variables = tuple(map(self._name, equation.variables))
        if wrong := [name.base for name in variables if name.base in FACTS or name.base == ALONE]:
            raise ValueError(f"{wrong[0]} is a fact, and has no value")
        wanted = clauses.get("gives", equation.variables)
        return Law(
            heading,
            equation,
            variables,
            tuple(tuple(map(self._name, self._expanded(need.split("/")))) for need in clauses.get("if", ())),
            tuple(map(self._name, self._expanded(clauses.get("unless", ())))),
            tuple(i for i, name in enumerate(equation.variables) if name in wanted and equation.isolated(i)),
            next((cost for keyword, cost in _COSTS.items() if keyword in clauses), _COSTS["exact"]),
            bodies,
        )

    def _expanded(self, words: Iterable[str]) -> list[str]:
        """`B.@group` is each of the group, of body B."""
        expanded = []
        for word in words:
            body, at, group = word.partition("@")
            if at and at + group not in self.groups:
                raise ValueError(f"there is no group {at + group}")
            expanded += [body + member for member in self.groups[at + group]] if at else [word]
        return expanded

    def _name(self, word: str) -> Name:
        match = _NAME.fullmatch(word)
        if not match or not (match[2] in MEASURES or match[2] in FACTS or match[2] in (*self.terms, ALONE)):
            raise ValueError(f"{word!r} is no measure, fact or term")
        body, base, state, choice = match.groups("")
        if state and (base in FACTS or not self.measure(base).changes):
            raise ValueError(f"{base} has no states")
        if choice and (base not in FACTS or choice not in FACTS[base].choices):
            raise ValueError(f"{choice!r} is no choice of {base}")
        return Name(body, base, SUFFIXES.get(state, ""), choice)


def _summed(match: re.Match[str], bodies: int) -> str:
    terms = (match[2].replace("B.", f"b{i}.") for i in range(match[1] == "others", bodies))
    return f"({' + '.join(terms)})"


@cache
def standard_laws() -> Lawbook:
    book = Lawbook()
    for file in sorted(Path(__file__).with_name("laws").glob("*.laws")):
        book = book.extended(file.read_text("utf-8"), file.name)
    return book
