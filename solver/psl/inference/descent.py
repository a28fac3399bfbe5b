"""Proximal dual coordinate descent.

Each variable is tied by a spring to a centre. Given the duals it then has a closed form, the clipped point
where the forces on it balance, so a step on one dual touches only its own row. The centres follow.

Stiff springs make the duals settle fast and the centres creep; soft ones do the opposite. So after each
epoch the springs are retuned, toward where the two have had equally far to go.
"""

from typing import NamedTuple

import numpy as np

from nutsbolts.solver.psl.compiled import Floats, Ints, compiled, prefetch
from nutsbolts.solver.psl.inference.duality import Stop, is_optimal, stepped
from nutsbolts.solver.psl.inference.problem import Problem

_FIRST_SOFTNESS = 6.0  # How far a variable gives under the full weight of its rows.
_STIFFEST, _SOFTEST = 1e-6, 1e8
_FIRST_EPOCH, _EPOCH_GROWTH = 10, 1.3  # In sweeps.
_MOST_RETUNING = 8.0
_LOOK_AHEAD = 32  # Entries. On a large program, a sweep would else spend most of its time waiting for memory.
_EAGER_SWEEPS = 2000  # Recentring every sweep is fast but unproven; after these, it waits for the duals.


class _Springs(NamedTuple):
    """By variable: how far a unit of force moves it, its spring's share of that, and its unclipped place."""

    give: Floats
    share: Floats
    position: Floats


@compiled
def descend(problem: Problem, first: int, last: int, x: Floats, dual: Floats, stop: Stop) -> bool:
    """Improve `x` and `dual` in place, for a range of components. Returns whether all converged."""
    pairs = np.empty((len(x), 2))  # A step reads both of these, at random: one cache miss will do.
    springs, scratch = _Springs(pairs[:, 0], np.empty(len(x)), pairs[:, 1]), np.empty(len(x))
    converged = True
    for c in range(first, last):
        converged &= _descend(problem, c, springs, scratch, x, dual, stop)
    return converged


@compiled
def _descend(
    problem: Problem, c: int, springs: _Springs, scratch: Floats, x: Floats, dual: Floats, stop: Stop
) -> bool:
    members = problem.members[problem.first_member[c] : problem.first_member[c + 1]]
    top, end = problem.first_row[c], problem.first_row[c + 1]
    give, share, position = springs
    rate, dual_before = np.empty(end - top), np.empty(end - top)
    softness, epoch, sweeps = _FIRST_SOFTNESS, float(_FIRST_EPOCH), 0
    while sweeps < stop.max_sweeps and not stop.now[0]:
        _tie(problem, members, top, rate, softness, springs, x, dual)
        x_before = x[members]
        for n in range(end - top):
            dual_before[n] = dual[top + n]
        for _ in range(min(int(epoch), stop.max_sweeps - sweeps)):
            sweeps += 1
            residual, drift = _sweep(problem, top, rate, give, position, dual), 0.0
            for j in members:
                drift = max(drift, abs(min(max(position[j], 0.0), 1.0) - x[j]))
            still = max(residual, drift) <= stop.tolerance
            if still or residual <= drift / 2 or sweeps < _EAGER_SWEEPS or sweeps == stop.max_sweeps:
                for j in members:
                    value = min(max(position[j], 0.0), 1.0)
                    position[j] += share[j] * (value - x[j])
                    x[j] = value
            if stop.now[0] or (still and is_optimal(problem, c, x, dual, scratch, stop.tolerance)):
                return not stop.now[0]
        primal_way = dual_way = 0.0
        for n, j in enumerate(members):
            primal_way += (x[j] - x_before[n]) ** 2 * share[j] / give[j]
        for n in range(end - top):
            dual_way += (dual[top + n] - dual_before[n]) ** 2 / rate[n]
        if primal_way + dual_way > 0:
            softness *= min(max(np.sqrt(primal_way / dual_way), 1 / _MOST_RETUNING), _MOST_RETUNING)
            softness = min(max(softness, _STIFFEST), _SOFTEST)
        epoch *= _EPOCH_GROWTH
    return False


@compiled
def _tie(
    problem: Problem,
    members: Ints,
    top: int,
    rate: Floats,
    softness: float,
    springs: _Springs,
    x: Floats,
    dual: Floats,
) -> None:
    """Set some variables' springs, centred on `x`, and the step size `rate` of their rows, from `top` on."""
    _, _, start, variable, coefficient = problem.rows
    give, share, position = springs
    for j in members:
        stiffness = max(
            (problem.degree[j] + abs(problem.pull[j]) or 1.0) / softness - problem.curvature[j], 0.0
        )
        give[j] = 1 / (problem.curvature[j] + stiffness)
        share[j] = stiffness * give[j]
        position[j] = problem.pull[j] * give[j] + share[j] * x[j]
    for i in range(top, top + len(rate)):
        bend = 0.0
        for k in range(start[i], start[i + 1]):
            position[variable[k]] -= coefficient[k] * dual[i] * give[variable[k]]
            bend += coefficient[k] ** 2 * give[variable[k]]
        rate[i - top] = 1 / bend


@compiled
def _sweep(problem: Problem, top: int, rate: Floats, give: Floats, position: Floats, dual: Floats) -> float:
    """Step the dual of each row from `top` on, once. Returns the largest distance that a step corrected."""
    shape, constant, start, variable, coefficient = problem.rows
    weight, residual, last = problem.weight, 0.0, len(variable) - 1
    origin, stride = np.intp(position.ctypes.data), position.strides[0]
    for n in range(len(rate)):
        i = top + n
        slope = constant[i]
        for k in range(start[i], start[i + 1]):
            prefetch(origin + stride * variable[min(k + _LOOK_AHEAD, last)])
            slope += coefficient[k] * min(max(position[variable[k]], 0.0), 1.0)
        y = stepped(shape[i], weight[i], dual[i], slope, rate[n])
        step = y - dual[i]
        if step != 0:
            dual[i] = y
            residual = max(residual, abs(step) / rate[n])
            for k in range(start[i], start[i + 1]):
                position[variable[k]] -= coefficient[k] * step * give[variable[k]]
    return residual
