"""Dual coordinate descent on a factor table, compiled by numba.

Row i has one dual yᵢ: in [0, w] for a linear hinge, in [0, ∞) at a price of y²/4w for a squared one, in
[0, ∞) for an inequality, and free for an equality. Given the duals, each variable has a closed form,
x = clip(pull / curvature), so a step on one dual touches only its own row.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

from nutsbolts.solver.psl.factors import Floats, Ints, Shape

_LINEAR, _SQUARED, _AT_MOST, _EQUAL = map(int, Shape)
_PROXIMAL_STEP = 3.0
_EAGER_SWEEPS = 200  # Recentring after every sweep is fast but unproven; after these, it waits for the duals.

Table = tuple[NDArray[np.int8], Floats, Floats, Ints, Ints, Floats]
"""Shape, weight, constant, start, variable and coefficient."""

F = TypeVar("F", bound=Callable[..., Any])


def _compiled(function: F) -> F:
    return cast(F, njit(cache=True, nogil=True)(function))


@_compiled
def descend(
    table: Table, lower: Floats, upper: Floats, x: Floats, dual: Floats, tolerance: float, max_sweeps: int
) -> tuple[Floats, bool]:
    """Improve `x` and `dual` in place. Returns x before it is clipped, and whether all of it converged."""
    shape, weight, _, start, variable, coefficient = table
    pull, curvature, rows = _presolve(table, lower, upper, dual)

    # A variable that no row curves is tied to its last value, more stiffly the heavier its rows.
    stiffness = np.zeros(len(x))
    typical = weight.max() if len(weight) and weight.max() > 0 else 1.0
    for i in rows:
        for k in range(start[i], start[i + 1]):
            stiffness[variable[k]] += (weight[i] if shape[i] < _AT_MOST else typical) * abs(coefficient[k])
    for j in range(len(x)):
        stiffness[j] = 0.0 if curvature[j] > 0 else (stiffness[j] + abs(pull[j]) or 1.0) / _PROXIMAL_STEP
        curvature[j] += stiffness[j]
        pull[j] += stiffness[j] * x[j]

    lipschitz = np.zeros(len(shape))
    for i in rows:
        for k in range(start[i], start[i + 1]):
            j = variable[k]
            pull[j] -= coefficient[k] * dual[i]
            if lower[j] < upper[j]:
                lipschitz[i] += coefficient[k] ** 2 / curvature[j]

    # Independent components converge at their own pace.
    root = _components(rows, start, variable, lower < upper)
    row_root = np.zeros(len(rows), np.int64)
    for n, i in enumerate(rows):
        for k in range(start[i], start[i + 1]):
            if lower[variable[k]] < upper[variable[k]]:
                row_root[n] = root[variable[k]]
    row_order, row_start = _grouped(row_root, len(x))
    members, member_start = _grouped(root, len(x))
    rows = rows[row_order]
    converged = True
    for c in range(len(x)):
        own_rows = rows[row_start[c] : row_start[c + 1]]
        own = members[member_start[c] : member_start[c + 1]]
        settled = False
        for sweep in range(max_sweeps):
            residual = _sweep(table, own_rows, lipschitz, lower, upper, pull, curvature, dual)
            drift = 0.0
            for j in own:
                if stiffness[j] > 0:
                    drift = max(drift, abs(min(max(pull[j] / curvature[j], lower[j]), upper[j]) - x[j]))
            settled = max(residual, drift) <= tolerance
            if settled:
                break
            if sweep < _EAGER_SWEEPS or residual <= drift / 2:
                for j in own:
                    value = min(max(pull[j] / curvature[j], lower[j]), upper[j])
                    pull[j] += stiffness[j] * (value - x[j])
                    x[j] = value
        converged &= settled
    for j in range(len(x)):
        pull[j] /= curvature[j]
        x[j] = min(max(pull[j], lower[j]), upper[j])
    return pull, converged


@_compiled
def _presolve(table: Table, lower: Floats, upper: Floats, dual: Floats) -> tuple[Floats, Floats, Ints]:
    """Fold rows that are always active on one variable into it, and list the rows that need a dual."""
    shape, weight, constant, start, variable, coefficient = table
    pull, curvature = np.zeros(len(lower)), np.zeros(len(lower))
    rows, count = np.empty(len(shape), np.int64), 0
    for i in range(len(shape)):
        least = most = constant[i]
        for k in range(start[i], start[i + 1]):
            ends = coefficient[k] * lower[variable[k]], coefficient[k] * upper[variable[k]]
            least, most = least + min(ends), most + max(ends)
        weighted = shape[i] < _AT_MOST
        if weighted and least >= 0 and start[i + 1] - start[i] == 1:
            j, a = variable[start[i]], coefficient[start[i]]
            if shape[i] == _LINEAR:
                pull[j] -= weight[i] * a
            else:
                pull[j] -= 2 * weight[i] * a * constant[i]
                curvature[j] += 2 * weight[i] * a * a
            dual[i] = weight[i]
        elif least == most or (most <= 0 and shape[i] != _EQUAL) or (weighted and weight[i] == 0):
            dual[i] = weight[i] if weighted and least > 0 else 0.0
        else:
            dual[i] = min(dual[i], weight[i]) if shape[i] == _LINEAR else dual[i]
            rows[count] = i
            count += 1
    return pull, curvature, rows[:count]


@_compiled
def _sweep(
    table: Table,
    rows: Ints,
    lipschitz: Floats,
    lower: Floats,
    upper: Floats,
    pull: Floats,
    curvature: Floats,
    dual: Floats,
) -> float:
    """Step each row's dual once. Returns the largest distance that a step corrected."""
    shape, weight, constant, start, variable, coefficient = table
    residual = 0.0
    for i in rows:
        slope, bend = constant[i], lipschitz[i]
        for k in range(start[i], start[i + 1]):
            j = variable[k]
            slope += coefficient[k] * min(max(pull[j] / curvature[j], lower[j]), upper[j])
        if shape[i] == _SQUARED:
            slope, bend = slope - dual[i] / (2 * weight[i]), bend + 1 / (2 * weight[i])
        stepped = dual[i] + slope / bend
        if shape[i] != _EQUAL:
            stepped = max(stepped, 0.0)
        if shape[i] == _LINEAR:
            stepped = min(stepped, weight[i])
        step = stepped - dual[i]
        if step != 0:
            dual[i] = stepped
            residual = max(residual, abs(step) * bend)
            for k in range(start[i], start[i + 1]):
                pull[variable[k]] -= coefficient[k] * step
    return residual


@_compiled
def _components(rows: Ints, start: Ints, variable: Ints, free: NDArray[np.bool_]) -> Ints:
    """For each variable, the lowest one that rows join it to through free variables."""
    parent = np.arange(len(free))
    for i in rows:
        joined = -1
        for j in variable[start[i] : start[i + 1]]:
            if free[j]:
                while parent[j] != j:
                    parent[j] = parent[parent[j]]
                    j = parent[j]
                joined = j if joined < 0 else joined
                parent[max(j, joined)] = min(j, joined)
                joined = min(j, joined)
    for j in range(len(free)):
        parent[j] = parent[parent[j]]
    return parent


@_compiled
def _grouped(group: Ints, groups: int) -> tuple[Ints, Ints]:
    """A counting sort: the positions in order of their group, and where each group starts."""
    start = np.zeros(groups + 2, np.int64)
    for g in group:
        start[g + 2] += 1
    for g in range(groups):
        start[g + 2] += start[g + 1]
    order = np.empty(len(group), np.int64)
    for position, g in enumerate(group):
        order[start[g + 1]] = position
        start[g + 1] += 1
    return order, start
