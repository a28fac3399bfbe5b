"""MAP inference by cvxpy's interior-point solver: slow, and the reference for the descent."""

import cvxpy as cp
import numpy as np
from cvxpy.atoms.elementwise.pos import pos

from nutsbolts.solver.psl.factors import Factors, Floats, Shape
from nutsbolts.solver.psl.inference import bounds


def solve_exactly(factors: Factors, weights: Floats, clamped: Floats | None = None) -> Floats:
    """The values that `solve_map` approaches. Raises ValueError if the hard rows can't all hold."""
    if not factors.variables:
        return np.zeros(0)
    lower, upper = bounds(factors, clamped)
    x = cp.Variable(factors.variables)
    energy: cp.Expression = cp.Constant(0)
    constraints = [x >= lower, x <= upper]
    for shape in np.unique(factors.shape):
        rows = np.flatnonzero(factors.shape == shape)
        distance = factors.matrix[rows] @ x + factors.constant[rows]
        if shape == Shape.AT_MOST:
            constraints.append(distance <= 0)
        elif shape == Shape.EQUAL:
            constraints.append(distance == 0)
        else:
            hinge = pos(distance) ** 2 if shape == Shape.SQUARED else pos(distance)
            energy += (weights[factors.rule[rows]] * factors.scale[rows]) @ hinge
    problem = cp.Problem(cp.Minimize(energy), constraints)
    problem.solve(solver=cp.CLARABEL)
    if x.value is None:
        raise ValueError(f"the hard rules can't all hold: the problem is {problem.status}")
    return np.asarray(x.value).clip(lower, upper)
