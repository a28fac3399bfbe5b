"""Whether the hard rows can all hold, and if not, which of them conflict."""

import numpy as np

from nutsbolts.solver.psl.compiled import Ints
from nutsbolts.solver.psl.factors import Factors, Shape
from nutsbolts.solver.psl.inference import solve_map

_SLACK = 1e-6
_QUICK_SWEEPS = 300


def conflict(factors: Factors) -> Ints:
    """Hard rows that can't hold together; none if all can.

    A few sweeps settle most programs. For the others a linear program minimises the largest violation. At
    a vertex, the rows whose multipliers aren't 0 prove that minimum, and no fewer do.
    """
    numbers = np.flatnonzero(factors.hard)
    hard = factors.taken(numbers)
    unweighted = np.zeros(hard.rule.max(initial=0) + 1)
    if solve_map(hard, unweighted, tolerance=_SLACK, max_sweeps=_QUICK_SWEEPS).violation <= _SLACK:
        return numbers[:0]

    from scipy.optimize import linprog
    from scipy.sparse import diags_array, hstack

    both = np.append(np.arange(len(hard)), np.flatnonzero(hard.shape == Shape.EQUAL))
    sign = np.where(np.arange(len(both)) < len(hard), 1.0, -1.0)
    result = linprog(
        np.append(np.zeros(hard.variables), 1),
        A_ub=hstack([diags_array(sign) @ hard.matrix[both], -np.ones((len(both), 1))]),
        b_ub=-sign * hard.constant[both],
        bounds=[(0, 1)] * hard.variables + [(0, None)],
        method="highs-ds",
    )
    if not result.success or result.fun <= _SLACK:
        return numbers[:0]
    return np.asarray(numbers[np.unique(both[result.ineqlin.marginals < -_SLACK / len(both)])])
