"""The best choice of true and false that keeps the hard rules."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array

from nutsbolts.solver.psl.compiled import Floats, Ints
from nutsbolts.solver.psl.factors import Factors, Shape

_SLACK = 1e-9


class HardRows:
    """The hard rows that touch some variables, which no row joins to any other variable."""

    def __init__(self, factors: Factors, variables: Ints) -> None:
        hard = np.flatnonzero(factors.hard)
        matrix = factors.matrix[hard][:, variables]
        touched = np.diff(matrix.indptr) > 0
        rows = hard[touched]
        self.rule: Ints = factors.rule[rows]
        self.matrix: csr_array = matrix[touched]
        self.most: Floats = -factors.constant[rows]
        self.least: Floats = np.where(factors.shape[rows] == Shape.EQUAL, self.most, -np.inf)

    def broken(self, choice: NDArray[np.bool_]) -> NDArray[np.bool_]:
        total = self.matrix @ choice.astype(np.float64)
        return np.asarray((total > self.most + _SLACK) | (total < self.least - _SLACK))

    def best(self, gain: Floats) -> NDArray[np.bool_] | None:
        """The choice whose true variables gain most; None if no choice keeps the rows."""
        if not self.broken(gain > 0).any():
            return gain > 0
        return best_binary(gain, [LinearConstraint(self.matrix, self.least, self.most)])


def best_binary(gain: Floats, constraints: list[LinearConstraint]) -> NDArray[np.bool_] | None:
    result = milp(-gain, constraints=constraints, integrality=np.ones(len(gain)), bounds=Bounds(0, 1))
    return None if result.x is None else np.asarray(result.x > 0.5)
