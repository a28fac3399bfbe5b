"""Whether the hard rows can all hold, and if not, which of them conflict."""

import numpy as np

from nutsbolts.solver.psl.compiled import Ints
from nutsbolts.solver.psl.factors import Factors, Shape
from nutsbolts.solver.psl.inference import solve_map

_SLACK = 1e-6
_QUICK_SWEEPS = 300
_MOST_TRIED = 200  # Rows, of which each costs a linear program to spare.


def conflict(factors: Factors) -> Ints:
    """Hard rows that can't hold together; none if all can. Unless they are hundreds, each one is needed.

    A few sweeps settle most programs, and linear programs the others.
    """
    numbers = np.flatnonzero(factors.hard)
    hard = factors.taken(numbers)
    unweighted = np.zeros(hard.rule.max(initial=0) + 1)
    if solve_map(hard, unweighted, tolerance=_SLACK, max_sweeps=_QUICK_SWEEPS).violation <= _SLACK:
        return numbers[:0]
    rows = _proof(factors, numbers)
    for spared in rows if len(rows) <= _MOST_TRIED else ():
        if spared in rows and len(rows) > 1 and len(fewer := _proof(factors, rows[rows != spared])):
            rows = fewer
    return rows


def _proof(factors: Factors, rows: Ints) -> Ints:
    """Minimise the largest violation of `rows`. If it isn't 0, those that have a multiplier prove it."""
    from scipy.optimize import linprog
    from scipy.sparse import diags_array, hstack

    both = np.append(rows, rows[factors.shape[rows] == Shape.EQUAL])
    sign = np.where(np.arange(len(both)) < len(rows), 1.0, -1.0)
    table = factors.taken(both)
    matrix = table.matrix[:, np.unique(table.variable)]
    result = linprog(
        np.append(np.zeros(matrix.shape[1]), 1),
        A_ub=hstack([diags_array(sign) @ matrix, -np.ones((len(both), 1))]),
        b_ub=-sign * table.constant,
        bounds=[(0, 1)] * matrix.shape[1] + [(0, None)],
        method="highs-ds",
    )
    if not result.success or result.fun <= _SLACK:
        return rows[:0]
    return np.asarray(np.unique(both[result.ineqlin.marginals < -_SLACK / len(both)]))
