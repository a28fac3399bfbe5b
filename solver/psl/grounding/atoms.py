"""The atoms that rules are grounded on, checked, with their constants coded as integers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial

import numpy as np

from nutsbolts.solver.psl.compiled import Floats, Ints, Mask
from nutsbolts.solver.psl.grounding.bindings import Bindings
from nutsbolts.solver.psl.grounding.data import AtomTable
from nutsbolts.solver.psl.grounding.index import MISSING, Index
from nutsbolts.solver.psl.grounding.joins import Condition
from nutsbolts.solver.psl.language.rules import (
    Atom,
    Comparison,
    Constant,
    Literal,
    Rule,
    Term,
    Variable,
    variables,
)

# Names of columns that no rule can spell. The first also sorts before any that one can.
ITEM = "#item"
ROW = "#row"
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+][0-9]{1,3})?")

Data = Mapping[str, Sequence[AtomTable]]
"""One table or more for each predicate."""


@dataclass(frozen=True)
class Predicate:
    """A predicate's atoms. `value` and `variable` end with one more entry, for row MISSING."""

    name: str
    arguments: list[Ints]
    numeric: list[bool]
    index: Index
    value: Floats  # 0 for a target
    variable: Ints  # MISSING for an observation
    closed: bool

    @property
    def size(self) -> int:
        return len(self.value) - 1

    @property
    def targets(self) -> Ints:
        """Their rows."""
        return np.flatnonzero(self.variable != MISSING)


class Atoms:
    """Tables of atoms, queried by the atoms of rules. Codes sort as the constants' text does."""

    def __init__(self, data: Data, rules: Iterable[Rule] = (), *, partitioned: bool = False) -> None:
        self.partitioned = partitioned
        self.variables = 0
        self.predicates: dict[str, Predicate] = {}
        words = (column.words for tables in data.values() for table in tables for column in table.columns)
        self.constants: list[str] = sorted(set().union(*words, *(rule.constants for rule in rules)))
        self._codes = {constant: code for code, constant in enumerate(self.constants)}
        for name, tables in data.items():
            self._add(name, tables)

    def __getitem__(self, atom: Atom) -> Predicate:
        predicate = self.named(atom.predicate)
        if len(predicate.arguments) != len(self._terms(atom)):
            arity = len(predicate.arguments) - self.partitioned
            raise ValueError(f"{atom.predicate} has {arity} argument columns, which does not fit {atom}")
        return predicate

    def named(self, name: str) -> Predicate:
        if name.lower() not in self.predicates:
            known = ", ".join(sorted(self.predicates)) or "none"
            raise ValueError(f"there is no table for {name} (known predicates: {known})")
        return self.predicates[name.lower()]

    def select(self, atom: Atom, *, nonzero: bool = False, numbered: bool = False) -> Bindings:
        """The bindings for which the atom exists, and if `nonzero` may be true. `numbered` adds ROW."""
        predicate = self[atom]
        fits = np.ones(predicate.size, bool)
        if nonzero:
            fits = ((predicate.value > 0) | (predicate.variable != MISSING))[:-1]
        columns = {ROW: np.arange(predicate.size)} if numbered else {}
        for term, column in zip(self._terms(atom), predicate.arguments, strict=True):
            if isinstance(term, Constant):
                fits &= column == self._codes[term.value]
            else:
                fits &= column == columns.setdefault(term.name, column)
        return Bindings(predicate.size, columns).where(fits)

    def find(self, atom: Atom, bindings: Bindings) -> Ints:
        """The atom's row under each binding, or MISSING."""
        keys = [self._column(term, bindings) for term in self._terms(atom)]
        return self[atom].index.find(keys, bindings.size)

    def counterparts(self, name: str, other: "Atoms") -> Ints:
        """For each row of a predicate in `other`, the row of the same atom here, or MISSING."""
        own, theirs, codes = self.named(name), other.named(name), self._coded(other.constants)
        if len(own.arguments) != len(theirs.arguments):
            raise ValueError(f"{name} has {len(own.arguments)} arguments, not {len(theirs.arguments)}")
        return own.index.find([codes[column] for column in theirs.arguments], theirs.size)

    def condition(self, literal: Literal, rule: Rule) -> Condition:
        """That a comparison, or an atom of a closed predicate, is true."""
        item = {ITEM} if self.partitioned and isinstance(literal.subject, Atom) else set()
        return Condition(variables([literal.subject]) | item, partial(self._holds, literal, rule))

    def identities(self, literals: Iterable[Literal]) -> list[Bindings]:
        """For each test that two variables are equal, a table that lets a join go from one to the other."""
        codes = np.arange(len(self.constants))
        return [
            Bindings(len(codes), dict.fromkeys(sorted(variables([each.subject])), codes))
            for each in literals
            if isinstance(each.subject, Comparison)
            and each.subject.operator == ("!=" if each.negated else "==")
            and len(variables([each.subject])) == 2
        ]

    def spelling(self, bindings: Bindings, row: int) -> dict[str, str]:
        """The constant that each variable has in a row."""
        return {name: self.constants[column[row]] for name, column in bindings.columns.items()}

    def _coded(self, words: Sequence[str]) -> Ints:
        return np.fromiter((self._codes.get(word, MISSING) for word in words), np.int64, len(words))

    def _column(self, term: Term, bindings: Bindings) -> Ints:
        if isinstance(term, Variable):
            return bindings.columns[term.name]
        return np.full(bindings.size, self._codes.get(term.value, MISSING))

    def _holds(self, literal: Literal, rule: Rule, bindings: Bindings) -> Mask:
        subject = literal.subject
        if isinstance(subject, Atom):
            true = self[subject].value[self.find(subject, bindings)] > 0
        else:
            true = self._compare(subject, bindings, rule)
        return ~true if literal.negated else true

    def _compare(self, test: Comparison, bindings: Bindings, rule: Rule) -> Mask:
        left, right = (self._column(term, bindings) for term in test.terms)
        if test.operator != "%":
            return np.asarray(left == right if test.operator == "==" else left != right)
        if all(self._is_numeric(term, rule) for term in test.terms):
            return self._ranks[left] < self._ranks[right]
        return left < right

    def _is_numeric(self, term: Term, rule: Rule) -> bool:
        if isinstance(term, Constant):
            return bool(_NUMBER.fullmatch(term.value))
        return any(
            numeric and isinstance(argument, Variable) and argument.name == term.name
            for atom in rule.atoms
            for argument, numeric in zip(self._terms(atom), self[atom].numeric, strict=True)
        )

    @cached_property
    def _ranks(self) -> Ints:
        """The rank of each constant among the numbers."""
        numbers = [Decimal(word if _NUMBER.fullmatch(word) else 0) for word in self.constants]
        rank = {number: position for position, number in enumerate(sorted(set(numbers)))}
        return np.array([rank[number] for number in numbers], np.int64)

    def _terms(self, atom: Atom) -> tuple[Term, ...]:
        return (Variable(ITEM), *atom.terms) if self.partitioned else atom.terms

    def _add(self, name: str, tables: Sequence[AtomTable]) -> None:
        if name.lower() in self.predicates:
            raise ValueError(f"there are two tables for {name}: predicate names are case-insensitive")
        for table in tables:
            if len(table.columns) != len(tables[0].columns):
                widths = (f"{each.origin} has {len(each.columns)}" for each in (tables[0], table))
                raise ValueError(f"the numbers of argument columns differ: {', and '.join(widths)}")
        positions = list(zip(*(table.columns for table in tables), strict=True))
        arguments = [np.concatenate([self._coded(c.words)[c.index] for c in own]) for own in positions]
        numeric = [{c.numeric for c in own if c.words} == {True} for own in positions]
        value = np.concatenate([*(table.value for table in tables), [0.0]])
        target = np.concatenate([*(table.target for table in tables), [False]])
        variable = np.where(target, self.variables + np.cumsum(target) - 1, MISSING)
        closed = not (target.any() or any(table.opens for table in tables))
        index = Index(arguments, len(value) - 1)
        predicate = Predicate(name, arguments, numeric, index, value, variable, closed)
        self._check(predicate, tables)
        self.variables += int(target.sum())
        self.predicates[name.lower()] = predicate

    def _check(self, predicate: Predicate, tables: Sequence[AtomTable]) -> None:
        def refusal(row: int, fault: str) -> ValueError:
            terms = tuple(Constant(self.constants[column[row]]) for column in predicate.arguments)
            return ValueError(f"{_place(tables, row)}: {Atom(predicate.name, terms)} {fault}")

        for row in np.flatnonzero(~((predicate.value >= 0) & (predicate.value <= 1))):
            raise refusal(int(row), f"has a value outside [0, 1]: {predicate.value[row]}")
        for row in np.flatnonzero(predicate.index.leader != np.arange(predicate.size)):
            first = predicate.index.leader[row]
            mixed = (predicate.variable[row] == MISSING) != (predicate.variable[first] == MISSING)
            fault = "is both observed and a target" if mixed else "is listed twice"
            raise refusal(int(row), f"{fault}: see {_place(tables, first)}")


def _place(tables: Sequence[AtomTable], row: int) -> str:
    table, *later = tables
    return table.place(row) if row < len(table.value) else _place(later, row - len(table.value))
