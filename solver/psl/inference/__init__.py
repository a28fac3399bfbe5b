"""MAP inference: the values in [0, 1] that cost least and keep the hard rules."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from nutsbolts.solver.psl.factors import Factors, Floats, Shape
from nutsbolts.solver.psl.inference.descent import Table, descend


@dataclass(frozen=True)
class Solution:
    """A MAP state.

    `dual[i]` is the force with which row i pushes its distance down. `unclipped` is where each variable
    would lie, under those forces, if it weren't held to its bounds.
    """

    values: Floats
    dual: Floats
    unclipped: Floats
    converged: bool


def bounds(factors: Factors, clamped: Floats | None) -> tuple[Floats, Floats]:
    """The least and the most that each variable may be. `clamped` is NaN for a free one."""
    clamped = np.full(factors.variables, np.nan) if clamped is None else clamped
    return np.nan_to_num(clamped, nan=0.0), np.nan_to_num(clamped, nan=1.0)


def solve_map(
    factors: Factors,
    weights: Floats,
    clamped: Floats | None = None,
    *,
    warm: Solution | None = None,
    tolerance: float = 1e-6,
    max_sweeps: int = 100_000,
) -> Solution:
    """Minimise Σ wᵢ max(0, dᵢ)^p under the hard rows, by dual coordinate descent.

    `weights` has one entry, 0 or more, per rule; those of hard rules are not read. `warm` is a solution of
    the same table to start from. Where the hard rows can't all hold, the result has not converged, and
    `factors.violations` shows which are broken.
    """
    weight = np.where(factors.hard, 0.0, weights[factors.rule] * factors.scale)
    values = np.zeros(factors.variables) if warm is None else warm.values.copy()
    dual = np.zeros(len(factors)) if warm is None else warm.dual.copy()
    columns = factors.shape, weight, factors.constant, factors.start, factors.variable, factors.coefficient
    # numba compiles anew for every mix of read-only and writable arrays, so it is given only the one.
    table = cast(Table, tuple(np.require(column, requirements=("C", "W")) for column in columns))
    unclipped, converged = descend(table, *bounds(factors, clamped), values, dual, tolerance, max_sweeps)
    squared = factors.shape == Shape.SQUARED
    dual[squared] = (2 * weight * factors.distances(values).clip(0))[squared]
    return Solution(values, dual, unclipped, converged)
