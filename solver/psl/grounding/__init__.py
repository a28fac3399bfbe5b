"""Ground rules on tables of atoms, giving a factor table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from nutsbolts.solver.psl.factors import Factors, Shape
from nutsbolts.solver.psl.grounding.arithmetic import ground_arithmetic
from nutsbolts.solver.psl.grounding.atoms import Atoms
from nutsbolts.solver.psl.grounding.distances import Distances
from nutsbolts.solver.psl.grounding.logical import ground_logical
from nutsbolts.solver.psl.language.rules import ArithmeticRule, LogicalRule, Rule

Scalar = TypeVar("Scalar", np.int64, np.float64)


def ground(rules: Sequence[Rule], atoms: Mapping[str, pa.Table], *, partitioned: bool = False) -> Factors:
    """Ground each rule once; a repeat of an earlier rule gets no rows.

    A predicate's table has its arguments (strings or integers), then `value`, which is null for a target.
    With `partitioned` it starts with `item`, and no ground rule spans two items. Variables are numbered in
    the order of the tables, then of their target rows. Rows come rule by rule.

    >>> from nutsbolts.solver.psl.language.parser import parse_rules
    >>> seen = pa.table({"id": ["a", "b"], "value": [0.75, 0.0]})
    >>> line = pa.table({"id": ["a", "b"], "value": [None, None]})
    >>> factors = ground(parse_rules("1: Seen(L) -> Line(L)"), {"Seen": seen, "Line": line})
    >>> factors.constant, factors.variable, factors.coefficient
    (array([0.75]), array([0]), array([-1.]))
    """
    coded = Atoms(atoms, rules, partitioned=partitioned)
    blocks: list[tuple[int, Shape, Distances]] = []
    seen: set[Rule] = set()
    for number, rule in enumerate(rules):
        if rule in seen:
            continue
        seen.add(rule)
        try:
            blocks += [(number, shape, rows) for shape, rows in _ground_rule(rule, coded)]
        except ValueError as error:
            raise ValueError(f"in the rule `{rule}`: {error}") from error

    sizes = np.array([len(rows.constant) for _, _, rows in blocks], np.int64)
    lengths = _concatenated((rows.length for _, _, rows in blocks), np.int64)
    return Factors(
        variables=coded.variables,
        rule=np.array([number for number, _, _ in blocks], np.int64).repeat(sizes),
        shape=np.array([shape for _, shape, _ in blocks], np.int8).repeat(sizes),
        scale=np.ones(len(lengths)),
        constant=_concatenated((rows.constant for _, _, rows in blocks), np.float64),
        start=np.append(0, np.cumsum(lengths)),
        variable=_concatenated((rows.variable for _, _, rows in blocks), np.int64),
        coefficient=_concatenated((rows.coefficient for _, _, rows in blocks), np.float64),
    )


def _ground_rule(rule: Rule, atoms: Atoms) -> list[tuple[Shape, Distances]]:
    shape = Shape.AT_MOST if rule.weight is None else Shape.SQUARED if rule.squared else Shape.LINEAR
    if isinstance(rule, LogicalRule):
        return [(shape, ground_logical(rule, atoms))]
    assert isinstance(rule, ArithmeticRule)
    distances = ground_arithmetic(rule, atoms)
    if rule.comparator != "=":
        return [(shape, distances)]
    return [(Shape.EQUAL, distances)] if rule.weight is None else [(shape, distances), (shape, -distances)]


def _concatenated(parts: Iterable[NDArray[Scalar]], dtype: type[Scalar]) -> NDArray[Scalar]:
    return np.concatenate([np.empty(0, dtype), *parts])
