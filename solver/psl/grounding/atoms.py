"""The atoms that rules are grounded on, checked, with their constants coded as integers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nutsbolts.solver.psl.factors import Floats, Ints
from nutsbolts.solver.psl.grounding.joins import Bindings, Mask, match, pack
from nutsbolts.solver.psl.language.rules import Atom, Comparison, Constant, Literal, Rule, Term, Variable

# Names of columns that no rule can spell. The first also sorts before any that one can.
ITEM = "#item"
ROW = "#row"
MISSING = -1


@dataclass(frozen=True)
class Predicate:
    """A predicate's atoms. `value` and `variable` end with one more entry, for row MISSING."""

    arguments: list[Ints]
    integer: list[bool]
    value: Floats  # 0 for a target
    variable: Ints  # MISSING for an observation
    closed: bool

    @property
    def size(self) -> int:
        return len(self.value) - 1


class Atoms:
    """Tables of atoms, queried by the atoms of rules. Codes sort as the constants' text does."""

    def __init__(self, tables: Mapping[str, pa.Table], rules: Iterable[Rule], *, partitioned: bool) -> None:
        self.partitioned = partitioned
        self.variables = 0
        self._predicates: dict[str, Predicate] = {}
        encoded = {name: _encode(name, table) for name, table in tables.items()}
        named = sorted({constant for rule in rules for constant in rule.constants})
        texts = [column.dictionary.cast(pa.string()) for columns in encoded.values() for column in columns]
        constants = (
            pa.chunked_array([pa.array(named, pa.string()), *texts]).combine_chunks().dictionary_encode()
        )
        order = pc.sort_indices(constants.dictionary)
        self._constants = constants.dictionary.take(order)
        codes = np.argsort(order.to_numpy())[constants.indices.to_numpy()]
        own, *others = np.split(codes, np.cumsum([len(named), *map(len, texts)]))
        self._codes = dict(zip(named, own, strict=True))
        recodings = iter(others)
        for name, columns in encoded.items():
            self._add(name, tables[name], [next(recodings)[column.indices.to_numpy()] for column in columns])

    def __getitem__(self, atom: Atom) -> Predicate:
        predicate = self._predicates.get(atom.predicate.lower())
        if predicate is None:
            known = ", ".join(sorted(self._predicates)) or "none"
            raise ValueError(f"there is no table for {atom.predicate} (known predicates: {known})")
        if len(predicate.arguments) != len(self._terms(atom)):
            arity = len(predicate.arguments) - self.partitioned
            raise ValueError(f"{atom.predicate} has {arity} argument columns, which does not fit {atom}")
        return predicate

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
        present = self.select(atom, numbered=True)
        row = present.columns.pop(ROW)
        left, right = match(bindings, present)
        rows = np.full(bindings.size, MISSING)
        rows[left] = row[right]
        return rows

    def holds(self, literal: Literal, bindings: Bindings, rule: Rule) -> Mask:
        """Whether a comparison, or an atom of a closed predicate, is true under each binding."""
        subject = literal.subject
        if isinstance(subject, Atom):
            true = self[subject].value[self.find(subject, bindings)] > 0
        else:
            true = self._compare(subject, bindings, rule)
        return ~true if literal.negated else true

    def column(self, term: Term, bindings: Bindings) -> Ints:
        """A term's code under each binding."""
        if isinstance(term, Variable):
            return bindings.columns[term.name]
        return np.full(bindings.size, self._codes[term.value])

    def spell(self, predicate: str, codes: Iterable[int]) -> str:
        """A ground atom as a rule would write it."""
        return str(Atom(predicate, tuple(Constant(self._constants[int(code)].as_py()) for code in codes)))

    def _compare(self, test: Comparison, bindings: Bindings, rule: Rule) -> Mask:
        left, right = (self.column(term, bindings) for term in test.terms)
        if test.operator != "%":
            return np.asarray(left == right if test.operator == "==" else left != right)
        if all(self._is_integer(term, rule) for term in test.terms):
            return self._numbers[left] < self._numbers[right]
        return left < right

    def _is_integer(self, term: Term, rule: Rule) -> bool:
        if isinstance(term, Constant):
            return term.value.removeprefix("-").isdecimal()
        return any(
            integer and isinstance(argument, Variable) and argument.name == term.name
            for atom in rule.atoms
            for argument, integer in zip(self._terms(atom), self[atom].integer, strict=True)
        )

    @cached_property
    def _numbers(self) -> Floats:
        """The rank of each constant among the integers."""
        whole = pc.match_substring_regex(self._constants, r"^-?[0-9]{1,38}$")
        numbers = pc.if_else(whole, self._constants, "0").cast(pa.decimal128(38))
        return np.asarray(pc.rank(numbers, tiebreaker="dense"), np.float64)

    def _terms(self, atom: Atom) -> tuple[Term, ...]:
        return (Variable(ITEM), *atom.terms) if self.partitioned else atom.terms

    def _add(self, name: str, table: pa.Table, arguments: list[Ints]) -> None:
        if name.lower() in self._predicates:
            raise ValueError(f"there are two tables for {name}: predicate names are case-insensitive")
        if self.partitioned and table.column_names[0] != "item":
            raise ValueError(f"the first column of {name} must be 'item'")
        values = table.column(table.num_columns - 1).cast(pa.float64())
        target = values.is_null().to_numpy()
        value = np.where(target, 0.0, values.to_numpy())
        repeated = np.ones(len(value), bool)
        repeated[np.unique(pack(arguments, len(value)), return_index=True)[1]] = False
        faults = {"is listed twice": repeated, "has a value outside [0, 1]": ~((value >= 0) & (value <= 1))}
        for fault, rows in faults.items():
            if rows.any():
                row = int(rows.argmax())
                atom = self.spell(name, (column[row] for column in arguments))
                raise ValueError(f"row {row + 1} of {name}: {atom} {fault}")
        variable = np.where(target, self.variables + np.cumsum(target) - 1, MISSING)
        self.variables += int(target.sum())
        integer = [len(value) > 0 and pa.types.is_integer(kind) for kind in table.schema.types[:-1]]
        self._predicates[name.lower()] = Predicate(
            arguments, integer, np.append(value, 0.0), np.append(variable, MISSING), closed=not target.any()
        )


def _encode(name: str, table: pa.Table) -> list[pa.DictionaryArray]:
    """A table's argument columns, each as its different constants and indices into them."""
    if table.column_names[-1:] != ["value"]:
        raise ValueError(f"the last column of {name} must be 'value'")
    columns = [column.combine_chunks() for column in table.columns[:-1]]
    for heading, column in zip(table.column_names, columns, strict=False):
        if column.null_count:
            row = pc.index(column.is_null(), True).as_py()
            raise ValueError(f"row {row + 1} of {name}: the argument {heading!r} is empty")
    return [column.dictionary_encode() for column in columns]
