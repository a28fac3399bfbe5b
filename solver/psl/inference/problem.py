"""What the iterative solvers work on: a factor table with all that is easy taken out."""

from typing import NamedTuple

import numpy as np

from nutsbolts.solver.psl.compiled import Floats, Ints, Mask, compiled, grouped
from nutsbolts.solver.psl.factors import Rows, Shape

LINEAR, SQUARED, AT_MOST, EQUAL = map(int, Shape)


class Problem(NamedTuple):
    """Minimise the rows' costs plus ½·curvature·x² − pull·x + offset for each variable, over [0, 1].

    Component c has the rows `first_row[c]:first_row[c + 1]`, and its variables lie likewise in `members`,
    by `first_member`. No row joins two components. `degree` sums the weights of a variable's rows;
    a hard row's weight serves only for that.
    """

    rows: Rows
    weight: Floats
    curvature: Floats
    pull: Floats
    offset: Floats
    degree: Floats
    members: Ints
    first_member: Ints
    first_row: Ints


def reduced(rows: Rows, weight: Floats, x: Floats, free: Mask, dual: Floats) -> tuple[Problem, Ints]:
    """The problem, and the number that each of its rows has in `rows`. Sets the duals of the rows left out.

    Left out are clamped variables, which keep their value in `x`; rows that can't cost anything, or can't
    change; and rows that always pull on a single variable, which become part of its own cost.
    """
    live, curvature, pull, offset = _fold(rows, weight, x, free, dual)
    root, row_root = _components(rows, live, free)
    roots, component = np.unique(root[free], return_inverse=True)
    order, first_member = grouped(component, len(roots))
    number = np.zeros(len(x), np.int64)
    number[roots] = np.arange(len(roots))
    row_order, first_row = grouped(number[row_root], len(roots))
    origin = live[row_order]
    own, degree = _compacted(rows, weight, origin, x, free)
    members = np.flatnonzero(free)[order]
    return Problem(
        own, weight[origin], curvature, pull, offset, degree, members, first_member, first_row
    ), origin


@compiled
def _fold(
    rows: Rows, weight: Floats, x: Floats, free: Mask, dual: Floats
) -> tuple[Ints, Floats, Floats, Floats]:
    """The rows that need a dual; then the curvature, pull and offset that the others amount to."""
    curvature, pull, offset = np.zeros(len(x)), np.zeros(len(x)), np.zeros(len(x))
    live, count = np.empty(len(weight), np.int64), 0
    for i, shape in enumerate(rows.shape):
        b, w, down, up, width, j, a = rows.constant[i], weight[i], 0.0, 0.0, 0, 0, 0.0
        for k in range(rows.start[i], rows.start[i + 1]):
            if free[rows.variable[k]]:
                j, a, width = rows.variable[k], rows.coefficient[k], width + 1
                down, up = down + min(a, 0.0), up + max(a, 0.0)
            else:
                b += rows.coefficient[k] * x[rows.variable[k]]
        if shape < AT_MOST and width == 1 and b + down >= 0:
            dual[i] = w
            if shape == LINEAR:
                pull[j] -= w * a
                offset[j] += w * b
            else:
                curvature[j] += 2 * w * a * a
                pull[j] -= 2 * w * a * b
                offset[j] += w * b * b
        elif down == up or (b + up <= 0 and shape != EQUAL) or (shape < AT_MOST and w == 0):
            dual[i] = w if shape < AT_MOST and b + down > 0 else 0.0
        else:
            dual[i] = min(dual[i], w) if shape == LINEAR else dual[i]
            live[count] = i
            count += 1
    return live[:count], curvature, pull, offset


@compiled
def _components(rows: Rows, live: Ints, free: Mask) -> tuple[Ints, Ints]:
    """For each variable, and each live row, the lowest variable that live rows join it to."""
    parent, joined = np.arange(len(free)), np.full(len(live), -1)
    for n, i in enumerate(live):
        for k in range(rows.start[i], rows.start[i + 1]):
            j = rows.variable[k]
            if free[j]:
                while parent[j] != j:
                    parent[j] = parent[parent[j]]
                    j = parent[j]
                other = j if joined[n] < 0 else joined[n]
                joined[n] = parent[max(j, other)] = min(j, other)
    for j in range(len(free)):
        parent[j] = parent[parent[j]]
    for n in range(len(live)):
        joined[n] = parent[joined[n]]
    return parent, joined


@compiled
def _compacted(rows: Rows, weight: Floats, origin: Ints, x: Floats, free: Mask) -> tuple[Rows, Floats]:
    """The rows `origin`, with clamped variables put into their constants; and each variable's degree."""
    size = 0
    for i in origin:
        size += rows.start[i + 1] - rows.start[i]
    variable, coefficient = np.empty(size, np.int64), np.empty(size)
    shape, constant = np.empty(len(origin), np.int8), np.empty(len(origin))
    start, degree, count = np.zeros(len(origin) + 1, np.int64), np.zeros(len(x)), 0
    for n, i in enumerate(origin):
        shape[n], constant[n] = rows.shape[i], rows.constant[i]
        for k in range(rows.start[i], rows.start[i + 1]):
            j, a = rows.variable[k], rows.coefficient[k]
            if free[j]:
                variable[count], coefficient[count] = j, a
                degree[j] += weight[i] * abs(a)
                count += 1
            else:
                constant[n] += a * x[j]
        start[n + 1] = count
    return Rows(shape, constant, start, variable[:count], coefficient[:count]), degree
