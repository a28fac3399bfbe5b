"""Choosing among candidates under rows that must hold."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import LinearConstraint
from scipy.sparse import csr_array

from nutsbolts.solver.psl.compiled import Floats, Mask
from nutsbolts.solver.psl.factors import Factors, Shape
from nutsbolts.solver.psl.rounding import best_binary

_SLACK = 1e-9


@dataclass(frozen=True)
class Constraints:
    """`least <= matrix @ choice <= most`."""

    matrix: csr_array
    least: Floats
    most: Floats

    @classmethod
    def of(cls, factors: Factors, rows: Mask) -> "Constraints":
        most = -factors.constant[rows]
        least = np.where(factors.shape[rows] == Shape.EQUAL, most, -np.inf)
        return cls(factors.matrix[np.flatnonzero(rows)], least, most)

    def given(self, accepted: Mask, own: Mask, undecided: Mask) -> "Constraints":
        """On the `own` candidates alone: the rows that touch those, and nothing that is `undecided`."""
        size = abs(self.matrix)
        rows = np.flatnonzero((size @ own.astype(float) > 0) & (size @ undecided.astype(float) == 0))
        spent = self.matrix[rows] @ accepted.astype(float)
        return Constraints(
            self.matrix[rows][:, np.flatnonzero(own)], self.least[rows] - spent, self.most[rows] - spent
        )

    def possible(self) -> Mask:
        """The candidates that no single row forbids."""
        entries = self.matrix.tocoo()
        lowest = np.bincount(entries.row, entries.data.clip(max=0), len(self.most))
        barred = (entries.data > 0) & (lowest[entries.row] + entries.data > self.most[entries.row] + _SLACK)
        return ~np.isin(np.arange(self.matrix.shape[1]), entries.col[barred])

    def best(self, gain: Floats, items: "pd.Series[str]", exact: Mask) -> Mask:
        """The possible candidates that gain. An `exact` item that this fails gets its best valid choice."""
        choice, number = (gain > 0) & self.possible(), pd.factorize(items)[0]
        total, first = self.matrix @ choice.astype(float), self.matrix.indices[self.matrix.indptr[:-1]]
        broken = (total > self.most + _SLACK) | (total < self.least - _SLACK)
        for item in np.unique(number[first[broken & exact[first]]]):
            rows, own = np.flatnonzero(number[first] == item), np.flatnonzero(number == item)
            rules = LinearConstraint(self.matrix[rows][:, own], self.least[rows], self.most[rows])
            if (found := best_binary(gain[own], [rules])) is not None:
                choice[own] = found
        return choice
