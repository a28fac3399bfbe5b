"""MAP inference: the values in [0, 1] that cost least and keep the hard rules."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from nutsbolts.solver.psl.compiled import Floats
from nutsbolts.solver.psl.factors import Factors, Shape
from nutsbolts.solver.psl.inference.admm import consent
from nutsbolts.solver.psl.inference.descent import descend
from nutsbolts.solver.psl.inference.duality import NEGLIGIBLE_COST, Stop, row_terms, variable_terms
from nutsbolts.solver.psl.inference.parallel import solve_components
from nutsbolts.solver.psl.inference.problem import reduced

Method = Literal["descent", "admm", "cvxpy"]

TOLERANCE = 1e-5
MAX_SWEEPS = 100_000
_UNCURVED_STEP = 3.0  # A variable without curvature gives this far under the full weight of its rows.


class State(NamedTuple):
    """Where a solver starts: a value for each variable, and a dual for each row."""

    values: Floats
    dual: Floats


@dataclass(frozen=True)
class Solution:
    """A MAP state. Its `objective` is at most `gap` above the optimum, by weak duality.

    `dual[i]` is the force with which row i pushes its distance down. `unclipped` is where each variable
    would lie, under those forces, if it weren't held to [0, 1]. `violation` is that of the worst hard row.
    """

    values: Floats
    dual: Floats
    unclipped: Floats
    objective: float
    gap: float
    violation: float
    converged: bool


def solve_map(
    factors: Factors,
    weights: Floats,
    clamped: Floats | None = None,
    *,
    method: Method = "descent",
    warm: Solution | State | None = None,
    tolerance: float = TOLERANCE,
    max_sweeps: int = MAX_SWEEPS,
    threads: int | None = None,
) -> Solution:
    """Minimise Σ wᵢ max(0, dᵢ)^p under the hard rows.

    `weights` has one entry, 0 or more, per rule; those of hard rules are not read. `clamped` is NaN for a
    free variable. The solver stops when its steps, its relative gap and its violation are all within
    `tolerance`. Where the hard rows can't all hold, the result has not converged.
    """
    if method not in get_args(Method):
        raise ValueError(
            f"there is no inference method {method!r}: choose from {', '.join(get_args(Method))}"
        )
    weight, unit = _row_weights(factors, weights)
    x = np.zeros(factors.variables) if warm is None else warm.values.copy()
    dual = np.zeros(len(factors)) if warm is None else warm.dual / unit
    free = np.ones(len(x), bool) if clamped is None else np.isnan(clamped)
    if clamped is not None:
        x[~free] = clamped[~free]

    problem, origin = reduced(factors.rows, weight, x, free, dual)
    spring = (problem.degree + abs(problem.pull)) / _UNCURVED_STEP
    curvature = np.where(problem.curvature > 0, problem.curvature, np.where(spring > 0, spring, 1.0))
    if method == "cvxpy":
        from nutsbolts.solver.psl.inference.exact import solve_exactly

        converged = solve_exactly(factors, weight, x, free, dual, tolerance * NEGLIGIBLE_COST)
    else:
        live, stop = dual[origin], Stop(float(tolerance), int(max_sweeps), np.zeros(1, bool))
        converged = solve_components(
            descend if method == "descent" else consent, problem, x, live, stop, threads
        )
        del problem  # It is as large as the table.
        np.copyto(dual, 2 * weight * factors.distances(x).clip(0), where=factors.shape == Shape.SQUARED)
        dual[origin] = live

    slope = np.zeros(len(x))
    cost, gap, violation = row_terms(factors.rows, weight, 0, len(factors), x, dual, slope)
    gap = max(0.0, gap + variable_terms(np.flatnonzero(free), x, slope))
    if method == "cvxpy":
        converged &= violation <= tolerance and gap <= tolerance * max(cost, NEGLIGIBLE_COST)
    return Solution(x, dual * unit, x - slope / curvature, cost * unit, gap * unit, violation, converged)


def _row_weights(factors: Factors, weights: Floats) -> tuple[Floats, float]:
    """Each row's weight in units of the largest, which a hard row also gets; and that unit."""
    hard = factors.hard
    weight = np.where(hard, 0.0, weights[factors.rule] * factors.scale)
    unit = float(weight.max(initial=0)) or 1.0
    return np.where(hard, 1.0, weight / unit), unit
