"""MAP inference by cvxpy's interior-point solver: slow, and the reference for the others."""

import warnings
from contextlib import suppress

import cvxpy as cp
import numpy as np
from cvxpy.atoms.elementwise.square import square
from scipy.sparse import block_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

from nutsbolts.solver.psl.compiled import Floats, Mask
from nutsbolts.solver.psl.factors import Factors, Shape

_MARGIN = 0.01  # Clarabel measures its gap and its violation on a rescaled problem.
_MOST_ROWS = 200_000
_MOST_WORK = 1e10  # Multiplications in one step: some seconds.


def is_tractable(factors: Factors) -> bool:
    """Whether the table is small, and its variables can be lined up so that rows join only near ones."""
    if len(factors) > _MOST_ROWS:
        return False
    graph = block_array([[None, factors.matrix.T], [factors.matrix, None]], format="csr")
    order = reverse_cuthill_mckee(graph, symmetric_mode=True)
    place = np.argsort(order[order < factors.variables])[factors.variable]
    reach = place - np.minimum.reduceat(place, factors.start[:-1]).repeat(np.diff(factors.start))
    width = np.zeros(factors.variables)
    np.maximum.at(width, place, reach)
    return bool(width @ width <= _MOST_WORK)


def solve_exactly(factors: Factors, weight: Floats, x: Floats, free: Mask, dual: Floats, gap: float) -> bool:
    """Set `dual`, and `x` where it is free, aiming within `gap` of the optimum. False if none is found."""
    if not factors.variables:
        return True
    lower, upper = np.where(free, 0, x), np.where(free, 1, x)
    unknown = cp.Variable(factors.variables)
    energy: cp.Expression = cp.Constant(0)
    blocks: list[tuple[Mask, cp.Constraint]] = []
    for shape in np.unique(factors.shape):
        rows = factors.shape == shape
        distance = factors.matrix[rows] @ unknown + factors.constant[rows]
        if shape >= Shape.AT_MOST:
            blocks.append((rows, distance == 0 if shape == Shape.EQUAL else distance <= 0))
        else:
            hinge = cp.Variable(int(rows.sum()), nonneg=True)
            blocks.append((rows, distance <= hinge))
            energy += weight[rows] @ (square(hinge) if shape == Shape.SQUARED else hinge)
    problem = cp.Problem(cp.Minimize(energy), [unknown >= lower, unknown <= upper, *(c for _, c in blocks)])
    aims = dict.fromkeys(("tol_gap_abs", "tol_gap_rel", "tol_feas"), gap * _MARGIN)
    with (
        warnings.catch_warnings(action="ignore"),
        suppress(cp.SolverError),
    ):  # The caller measures the result.
        problem.solve(solver=cp.CLARABEL, **aims)
    if unknown.value is None:
        return False
    x[:] = np.clip(unknown.value, lower, upper)
    for rows, constraint in blocks:
        dual[rows] = constraint.dual_value
    np.minimum(dual, weight, out=dual, where=factors.shape == Shape.LINEAR)
    return True
