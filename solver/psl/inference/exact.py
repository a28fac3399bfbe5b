"""MAP inference by cvxpy's interior-point solver: slow, and the reference for the others."""

import cvxpy as cp
import numpy as np
from cvxpy.atoms.elementwise.square import square

from nutsbolts.solver.psl.compiled import Floats, Mask
from nutsbolts.solver.psl.factors import Factors, Shape


def solve_exactly(factors: Factors, weight: Floats, x: Floats, free: Mask, dual: Floats) -> bool:
    """Set `dual`, and `x` where it is free, given each row's weight. Returns whether there is an optimum."""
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
    problem.solve(solver=cp.CLARABEL)
    if unknown.value is None:
        return False
    x[:] = np.clip(unknown.value, lower, upper)
    for rows, constraint in blocks:
        dual[rows] = constraint.dual_value
    np.minimum(dual, weight, out=dual, where=factors.shape == Shape.LINEAR)
    return bool(problem.status == cp.OPTIMAL)
