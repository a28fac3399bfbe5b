"""The factor table: ground rules as rows of a sparse matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nutsbolts.solver.psl.compiled import Floats, Ints, Mask, compiled

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Shape(IntEnum):
    """What a row does with its distance, d = a·x + b."""

    LINEAR = 0  # costs max(0, d)
    SQUARED = 1  # costs max(0, d)²
    AT_MOST = 2  # d ≤ 0 must hold
    EQUAL = 3  # d = 0 must hold


class Rows(NamedTuple):
    """The columns of a factor table that compiled loops read."""

    shape: NDArray[np.int8]
    constant: Floats
    start: Ints
    variable: Ints
    coefficient: Floats


@dataclass(frozen=True)
class Factors:
    """Ground rules over `variables` unknowns in [0, 1].

    Row i has the coefficients `coefficient[start[i]:start[i + 1]]`, on the variables in the same slice of
    `variable`, each at most once. Its weight is `scale[i]` times that of rule number `rule[i]`, so one table
    serves every choice of weights.
    """

    variables: int
    rule: Ints
    shape: NDArray[np.int8]
    scale: Floats
    constant: Floats
    start: Ints
    variable: Ints
    coefficient: Floats

    def __len__(self) -> int:
        return len(self.rule)

    @cached_property
    def rows(self) -> Rows:
        # numba compiles anew for every mix of read-only and writable arrays, so it is given only the one.
        return Rows(*(np.require(getattr(self, name), requirements=("C", "W")) for name in Rows._fields))

    @cached_property
    def matrix(self) -> "csr_array":
        from scipy.sparse import csr_array

        return csr_array((self.coefficient, self.variable, self.start), shape=(len(self), self.variables))

    @property
    def hard(self) -> Mask:
        return self.shape >= Shape.AT_MOST

    def distances(self, values: Floats) -> Floats:
        return _distances(self.rows, np.array(values, np.float64))

    def costs(self, values: Floats, rules: int) -> Floats:
        """What each of `rules` rules costs per unit of its weight: the energy is `weights @ costs`."""
        hinge = self.distances(values).clip(0) * ~self.hard
        cost = self.scale * np.where(self.shape == Shape.SQUARED, hinge * hinge, hinge)
        return np.bincount(self.rule, cost, rules).astype(np.float64)

    def taken(self, rows: Ints) -> "Factors":
        """Some of the rows."""
        widths = self.start[rows + 1] - self.start[rows]
        start = np.append(0, widths.cumsum())
        entries = np.arange(start[-1]) + (self.start[rows] - start[:-1]).repeat(widths)
        return Factors(
            self.variables,
            self.rule[rows],
            self.shape[rows],
            self.scale[rows],
            self.constant[rows],
            start,
            self.variable[entries],
            self.coefficient[entries],
        )

    def renumbered(self, variables: int, variable: Ints | None = None, rule: Ints | None = None) -> "Factors":
        """The same rows, with variable j called `variable[j]` and rule k called `rule[k]`."""
        return replace(
            self,
            variables=variables,
            variable=self.variable if variable is None else variable[self.variable],
            rule=self.rule if rule is None else rule[self.rule],
        )


@compiled
def _distances(rows: Rows, values: Floats) -> Floats:
    _, constant, start, variable, coefficient = rows
    found = constant.copy()
    for i in range(len(found)):
        for k in range(start[i], start[i + 1]):
            found[i] += coefficient[k] * values[variable[k]]
    return found


def unary(
    variables: int, variable: Ints, rule: ArrayLike, shape: Shape, *, true: bool, scale: ArrayLike = 1.0
) -> Factors:
    """A row per entry of `variable` that draws it to 1 if `true`, else to 0."""
    rows = len(variable)
    return Factors(
        variables,
        rule=np.full(rows, rule, np.int64),
        shape=np.full(rows, shape, np.int8),
        scale=np.full(rows, scale, np.float64),
        constant=np.full(rows, float(true)),
        start=np.arange(rows + 1),
        variable=variable.astype(np.int64),
        coefficient=np.full(rows, -1.0 if true else 1.0),
    )


def stacked(variables: int, tables: Sequence[Factors]) -> Factors:
    """The rows of tables that share one numbering of variables and of rules."""
    tables = [unary(variables, np.arange(0), 0, Shape.LINEAR, true=True), *tables]
    widths = np.concatenate([np.diff(table.start) for table in tables])
    columns = ("rule", "shape", "scale", "constant", "variable", "coefficient")
    joined = {column: np.concatenate([getattr(table, column) for table in tables]) for column in columns}
    return Factors(variables, start=np.append(0, widths.cumsum()), **joined)
