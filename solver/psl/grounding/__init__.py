"""Ground rules on tables of atoms, giving a factor table."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nutsbolts.solver.psl.factors import Factors, Shape
from nutsbolts.solver.psl.grounding.arithmetic import ArithmeticGrounder
from nutsbolts.solver.psl.grounding.atoms import Atoms
from nutsbolts.solver.psl.grounding.bindings import Bindings
from nutsbolts.solver.psl.grounding.data import from_arrow
from nutsbolts.solver.psl.grounding.limit import MAX_GROUND_RULES, TooLargeError, check_size
from nutsbolts.solver.psl.grounding.logical import LogicalGrounder
from nutsbolts.solver.psl.grounding.table import GrowingTable
from nutsbolts.solver.psl.language.rules import ArithmeticRule, LogicalRule, Rule, substituted

if TYPE_CHECKING:
    import pyarrow as pa


class _Source(NamedTuple):
    """The bindings behind the rows from number `first` on."""

    first: int
    bindings: Bindings


@dataclass(frozen=True)
class Grounding:
    """A factor table that remembers where its rows came from."""

    rules: Sequence[Rule]
    atoms: Atoms
    factors: Factors
    _sources: Sequence[_Source]

    def ground_rule(self, row: int) -> Rule:
        """The rule behind a row, with its constants filled in."""
        first, bindings = self._sources[bisect_right(self._sources, row, key=lambda each: each.first) - 1]
        return substituted(
            self.rules[int(self.factors.rule[row])], self.atoms.spelling(bindings, row - first)
        )


def ground(rules: Sequence[Rule], atoms: Mapping[str, "pa.Table"], *, partitioned: bool = False) -> Factors:
    """Ground rules on Arrow tables.

    A predicate's table has its arguments (strings or integers), then `value`, which is null for a target.
    With `partitioned` it starts with `item`, and no ground rule spans two items. Variables are numbered in
    the order of the tables, then of their target rows.

    >>> import pyarrow as pa
    >>> from nutsbolts.solver.psl.language.parser import parse_rules
    >>> seen = pa.table({"id": ["a", "b"], "value": [0.75, 0.0]})
    >>> line = pa.table({"id": ["a", "b"], "value": [None, None]})
    >>> factors = ground(parse_rules("1: Seen(L) -> Line(L)"), {"Seen": seen, "Line": line})
    >>> factors.constant, factors.variable, factors.coefficient
    (array([0.75]), array([0]), array([-1.]))
    """
    for name, table in atoms.items():
        if partitioned and table.column_names[0] != "item":
            raise ValueError(f"the first column of {name} must be 'item'")
    data = {name: [from_arrow(name, table)] for name, table in atoms.items()}
    return Plan(rules, Atoms(data, rules, partitioned=partitioned)).ground().factors


class Plan:
    """Rules, ready to be ground. `estimates` says how many rows each will give: none, for a repeat."""

    def __init__(self, rules: Sequence[Rule], atoms: Atoms) -> None:
        self._rules, self._atoms = rules, atoms
        self._grounders: dict[int, LogicalGrounder | ArithmeticGrounder] = {}
        self.estimates = [0] * len(rules)
        for rule in dict.fromkeys(rules):
            number = rules.index(rule)
            with _blaming(rule):
                grounder = self._grounders[number] = _grounder(rule, atoms)
                self.estimates[number] = round(grounder.estimate)

    def ground(self, limit: int = MAX_GROUND_RULES) -> Grounding:
        """Rows come rule by rule. Raises TooLargeError if the estimate, or then the count, passes `limit`."""
        if sum(self.estimates) > limit:
            with _blaming(self._rules[int(np.argmax(self.estimates))]):
                check_size(sum(self.estimates), limit, "with the other rules', the number of ground rules")
        table, sources = GrowingTable(), []
        for number, grounder in self._grounders.items():
            rule = self._rules[number]
            with _blaming(rule):
                for rows in grounder.ground(limit):
                    sources.append(_Source(table.size, rows.bindings.narrowed()))
                    table.add(number, _shape(rule), rows)
                    check_size(table.size, limit, "the number of ground rules so far")
        return Grounding(self._rules, self._atoms, table.finished(self._atoms.variables), sources)


def _grounder(rule: Rule, atoms: Atoms) -> LogicalGrounder | ArithmeticGrounder:
    if isinstance(rule, LogicalRule):
        return LogicalGrounder(rule, atoms)
    assert isinstance(rule, ArithmeticRule)
    return ArithmeticGrounder(rule, atoms)


def _shape(rule: Rule) -> Shape:
    if rule.weight is None:
        return Shape.EQUAL if isinstance(rule, ArithmeticRule) and rule.comparator == "=" else Shape.AT_MOST
    return Shape.SQUARED if rule.squared else Shape.LINEAR


@contextmanager
def _blaming(rule: Rule) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        kind = TooLargeError if isinstance(error, TooLargeError) else ValueError
        raise kind(f"in the rule `{rule}`: {error}") from error
