"""Laws, as the files in `laws/` state them. `docs/physics/laws.md` describes the format."""

import re
from collections.abc import Collection, Iterable
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from nutsbolts.physics.language.predicates import FACTS, MEASURES, Measure
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.algebra import Equation

SUFFIXES = {"i": "initial", "f": "final", "n": "now"}
COMPANIES = {1: "alone", 2: "pair"}
"""Conditions that hold where there are so many bodies."""
ASKED = "asked"
"""`speed:asked` holds where the speed is what is wanted."""
MOST_BODIES = 4
COSTS = {"exact": 1, "define": 0, "assume": 20, "suppose": 200}

_NAME = re.compile(r"(?:([AB]|b\d)\.)?([a-z_A-Z]+)(?:\.([ifn]))?(?::(\w+))?")
_TOTAL = re.compile(r"(total|others)\[([^][]*)\]")


@dataclass(frozen=True)
class Name:
    """A variable or a condition, such as `B.speed.f` or `shape:disk`. Parts left out are empty."""

    body: str
    base: str
    state: str
    choice: str


@dataclass(frozen=True)
class Guard:
    """Each of `needs` is a set of conditions of which one must hold, and none of `unless` may."""

    needs: tuple[tuple[Name, ...], ...]
    unless: tuple[Name, ...]

    @property
    def names(self) -> tuple[Name, ...]:
        return (*self.unless, *(name for need in self.needs for name in need))


@dataclass(frozen=True)
class Law:
    """`gives` are the variables that it may be solved for. The chain of least `cost` is taken.

    `bodies` is how many it sums over, or 0.
    """

    name: str
    equation: Equation
    variables: tuple[Name, ...]
    guard: Guard
    gives: tuple[int, ...]
    cost: int
    bodies: int

    @property
    def assumed(self) -> bool:
        return self.cost >= COSTS["assume"]

    @property
    def supposed(self) -> bool:
        return self.cost >= COSTS["suppose"]


@dataclass(eq=False)
class Lawbook:
    """Laws, and the declarations that they rest on, each field under its keyword in a law file."""

    laws: list[Law] = field(default_factory=list)
    terms: dict[str, Measure] = field(default_factory=dict)
    positive: set[str] = field(default_factory=set)
    nonzero: set[str] = field(default_factory=set)
    groups: dict[str, list[str]] = field(default_factory=dict)
    cases: list[tuple[Name, Guard]] = field(default_factory=list)
    steady: list[tuple[Name, Guard]] = field(default_factory=list)
    opposed: list[tuple[Name, Guard]] = field(default_factory=list)

    def measure(self, name: str) -> Measure:
        return MEASURES.get(name) or self.terms[name]

    def constant(self, name: str) -> float:
        """The value in the first law that gives it one outright."""
        law = next(law for law in self.laws if len(law.variables) == 1 and law.variables[0].base == name)
        return float(law.equation.solver(0)(None))

    def extended(self, text: str, source: str = "<laws>") -> "Lawbook":
        """A book with these laws too. Raises ValueError, naming the line, for a mistake."""
        book = Lawbook(**{name: copy(value) for name, value in vars(self).items()})
        heading = ""
        for number, line in enumerate(text.splitlines(), 1):
            try:
                if (line := line.strip()).startswith("["):
                    heading = line.strip("[] ")
                elif line and not line.startswith("#"):
                    book._read(heading, line)
            except ValueError as error:
                raise ValueError(f"{source}, line {number}: {error}") from None
        return book

    def _read(self, heading: str, line: str) -> None:
        keyword, *words = line.partition("|")[0].split() or [""]
        if keyword == "term":
            self._term(words)
        elif keyword in ("positive", "nonzero"):
            getattr(self, keyword).update(self._variable(word).base for word in words)
        elif keyword.startswith("@"):
            self.groups[keyword] = self._expanded(words)
        elif keyword == "case":
            guard = self._guard(_clauses(line, ()))
            self.cases += [(self._case(word), guard) for word in words]
        elif keyword in ("steady", "opposed"):
            guard = self._guard(_clauses(line, ()))
            getattr(self, keyword).extend((self._variable(word), guard) for word in words)
        elif not heading:
            raise ValueError("a law needs a [name] on a line above it")
        else:
            counts = range(2, MOST_BODIES + 1) if _TOTAL.search(line) else [0]
            self.laws += [self._law(heading, line, bodies) for bodies in counts]

    def _term(self, words: list[str]) -> None:
        if len(words) < 3 or words[3:] not in ([], ["changes"]):
            raise ValueError("a term is written: term NAME SYMBOL UNIT [changes]")
        name, symbol, unit = words[0], words[1], words[2].removeprefix("-")
        if name in MEASURES or name in FACTS or name in self.terms:
            raise ValueError(f"the name {name!r} is taken")
        dimension(unit)
        self.terms[name] = Measure(name, bool(words[3:]), unit, symbol, name.replace("_", " "))

    def _case(self, word: str) -> Name:
        match = _NAME.fullmatch(word)
        if not match or match[3] or match[4] or match[2] in (*MEASURES, *FACTS, *self.terms):
            raise ValueError(f"{word!r} can't name a case")
        return Name(match[1] or "", match[2], "", "")

    def _law(self, heading: str, line: str, bodies: int) -> Law:
        clauses = _clauses(line, ("gives", "while", *COSTS))
        text = _TOTAL.sub(lambda match: _summed(match, bodies), line.partition("|")[0])
        equation = Equation(text, clauses.get("while", ()))
        wanted = clauses.get("gives", equation.variables)
        gives = tuple(
            i for i, name in enumerate(equation.variables) if name in wanted and equation.isolated(i)
        )
        variables = tuple(map(self._variable, equation.variables))
        if not gives or ("gives" in clauses and len(gives) < len(wanted)):
            raise ValueError(f"the equation can't be solved for {', '.join(wanted) or 'anything'}")
        cost = next((cost for keyword, cost in COSTS.items() if keyword in clauses), COSTS["exact"])
        return Law(heading, equation, variables, self._guard(clauses), gives, cost, bodies)

    def _guard(self, clauses: dict[str, list[str]]) -> Guard:
        needs = (tuple(map(self._name, self._expanded(need.split("/")))) for need in clauses.get("if", ()))
        return Guard(tuple(needs), tuple(map(self._name, self._expanded(clauses.get("unless", ())))))

    def _expanded(self, words: Iterable[str]) -> list[str]:
        """`B.@group` is each of the group, of body B."""
        expanded = []
        for word in words:
            body, at, group = word.partition("@")
            if at and at + group not in self.groups:
                raise ValueError(f"there is no group {at + group}")
            expanded += [body + member for member in self.groups[at + group]] if at else [word]
        return expanded

    def _variable(self, word: str) -> Name:
        name = self._name(word)
        if name.choice or not (name.base in MEASURES or name.base in self.terms):
            raise ValueError(f"{word} is a condition, and has no value")
        return name

    def _name(self, word: str) -> Name:
        match = _NAME.fullmatch(word)
        body, base, state, choice = match.groups("") if match else ("", "", "", "")
        measure = MEASURES.get(base) or self.terms.get(base)
        if not (
            measure
            or base in FACTS
            or base in COMPANIES.values()
            or any(base == c.base for c, _ in self.cases)
        ):
            raise ValueError(f"{word!r} is no measure, fact, term or case")
        if state and not (measure and measure.changes):
            raise ValueError(f"{base} has no states")
        if choice and choice not in (FACTS[base].choices if base in FACTS else [ASKED] if measure else []):
            raise ValueError(f"{choice!r} is no choice of {base}")
        return Name(body, base, SUFFIXES.get(state, ""), choice)


def _clauses(line: str, more: Collection[str]) -> dict[str, list[str]]:
    clauses = {words[0]: words[1:] for words in map(str.split, line.split("|")[1:]) if words}
    if unknown := clauses.keys() - {"if", "unless", *more}:
        raise ValueError(f"{min(unknown)!r} is none of: {', '.join(['if', 'unless', *more])}")
    return clauses


def _summed(match: re.Match[str], bodies: int) -> str:
    terms = (match[2].replace("B.", f"b{i}.") for i in range(match[1] == "others", bodies))
    return f"({' + '.join(terms)})"


@cache
def standard_laws() -> Lawbook:
    """The laws that come with the package."""
    book = Lawbook()
    for file in sorted(Path(__file__).with_name("laws").glob("*.laws")):
        book = book.extended(file.read_text("utf-8"), file.name)
    return book
