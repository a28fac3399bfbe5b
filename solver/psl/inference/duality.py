"""The dual of MAP inference: how one dual is improved, and how far from the optimum a state can be.

Row i has one dual yᵢ: in [0, w] for a linear hinge, in [0, ∞) at a price of y²/4w for a squared one, in
[0, ∞) for an inequality, and free for an equality. Any such y bounds the optimum from below.
"""

from typing import NamedTuple

from nutsbolts.solver.psl.compiled import Floats, Ints, Mask, compiled
from nutsbolts.solver.psl.factors import Rows
from nutsbolts.solver.psl.inference.problem import AT_MOST, EQUAL, LINEAR, SQUARED, Problem

NEGLIGIBLE_COST = 1e-3  # Of the largest weight. A gap is relative to this, if the objective is less.


class Stop(NamedTuple):
    """When a solver stops. Another thread may set `now[0]`."""

    tolerance: float
    max_sweeps: int
    now: Mask


@compiled
def stepped(shape: int, weight: float, dual: float, slope: float, rate: float) -> float:
    """The y that maximises slope·y − (y − dual)² / (2·rate), less its price."""
    y = dual + rate * slope
    if shape == EQUAL:
        return y
    if shape == SQUARED:
        y *= 2 * weight / (2 * weight + rate)
    return min(max(y, 0.0), weight) if shape == LINEAR else max(y, 0.0)


@compiled
def row_terms(
    rows: Rows, weight: Floats, first: int, last: int, x: Floats, dual: Floats, slope: Floats
) -> tuple[float, float, float]:
    """Some rows' cost, their share of the duality gap, and their worst violation. Adds Aᵀy to `slope`."""
    shapes, constant, start, variable, coefficient = rows
    cost = gap = violation = 0.0
    for i in range(first, last):
        d, y, w, shape = constant[i], dual[i], weight[i], shapes[i]
        for k in range(start[i], start[i + 1]):
            d += coefficient[k] * x[variable[k]]
            slope[variable[k]] += coefficient[k] * y
        if shape >= AT_MOST:
            gap += abs(y * d)
            violation = max(violation, abs(d) if shape == EQUAL else d)
        elif w > 0:
            own = w * max(d, 0.0) * (d if shape == SQUARED else 1.0)
            cost += own
            gap += own - y * d + (y * y / (4 * w) if shape == SQUARED else 0.0)
    return cost, gap, violation


@compiled
def variable_terms(members: Ints, x: Floats, slope: Floats) -> float:
    """Some variables' share of the duality gap: what each would gain by following its slope to a bound."""
    gap = 0.0
    for j in members:
        gap += slope[j] * x[j] - min(slope[j], 0.0)
    return gap


@compiled
def is_optimal(problem: Problem, c: int, x: Floats, dual: Floats, slope: Floats, tolerance: float) -> bool:
    """Whether a component's relative gap and its violation are within the tolerance. `slope` is scratch."""
    members, own = problem.members[problem.first_member[c] : problem.first_member[c + 1]], 0.0
    for j in members:
        slope[j] = problem.curvature[j] * x[j] - problem.pull[j]
        own += (problem.curvature[j] * x[j] / 2 - problem.pull[j]) * x[j] + problem.offset[j]
    first, last = problem.first_row[c], problem.first_row[c + 1]
    cost, gap, violation = row_terms(problem.rows, problem.weight, first, last, x, dual, slope)
    gap += variable_terms(members, x, slope)
    return violation <= tolerance and gap <= tolerance * max(cost + own, NEGLIGIBLE_COST)
