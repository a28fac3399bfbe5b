"""Consensus ADMM, the method of the paper and of Java PSL.

Every row keeps copies z of its variables, with multipliers λ and a penalty ρ. A round sets each row's copies
to their own optimum, each variable to the consensus of its copies, and λ += ρ(z − x). A row's cost depends on
its copies only through a·z, so it moves them along a, by a multiple y, and then λ = ρ(x_before − x) − y·a.
Copies and multipliers are therefore not stored: y, which is the row's dual, and the last two x imply them.
"""

import numpy as np

from nutsbolts.solver.psl.compiled import Floats, compiled
from nutsbolts.solver.psl.inference.duality import Stop, is_optimal, stepped
from nutsbolts.solver.psl.inference.problem import Problem

_PENALTY = 0.5  # ρ, per unit of the row's weight.
_LONE_STIFFNESS = 1e-9  # Holds a variable that nothing pulls on where it is.


@compiled
def consent(problem: Problem, first: int, last: int, x: Floats, dual: Floats, stop: Stop) -> bool:
    """Improve `x` and `dual` in place, for a range of components. Returns whether all converged."""
    shape, constant, start, variable, coefficient = problem.rows
    weight, converged = problem.weight, True
    stiffness, ahead, force = [np.empty(len(x)) for _ in range(3)]
    for c in range(first, last):
        members = problem.members[problem.first_member[c] : problem.first_member[c + 1]]
        top, end = problem.first_row[c], problem.first_row[c + 1]
        for j in members:
            stiffness[j], ahead[j] = _LONE_STIFFNESS, x[j]
        for i in range(top, end):
            for k in range(start[i], start[i + 1]):
                stiffness[variable[k]] += _PENALTY * weight[i]

        settled = False
        for _ in range(stop.max_sweeps):
            residual = 0.0
            for j in members:
                force[j] = problem.pull[j]
            for i in range(top, end):
                slope, norm = constant[i], 0.0
                for k in range(start[i], start[i + 1]):
                    slope += coefficient[k] * ahead[variable[k]]
                    norm += coefficient[k] ** 2
                rate = _PENALTY * weight[i] / norm
                y = stepped(shape[i], weight[i], dual[i], slope, rate)
                residual, dual[i] = max(residual, abs(y - dual[i]) / rate), y
                for k in range(start[i], start[i + 1]):
                    force[variable[k]] -= coefficient[k] * y
            for j in members:
                mean = (force[j] + stiffness[j] * x[j]) / (problem.curvature[j] + stiffness[j])
                value = min(max(mean, 0.0), 1.0)
                residual, ahead[j], x[j] = max(residual, abs(value - x[j])), 2 * value - x[j], value
            settled = residual <= stop.tolerance and is_optimal(problem, c, x, dual, force, stop.tolerance)
            if settled or stop.now[0]:
                break
        converged &= settled
    return converged
