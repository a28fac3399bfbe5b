"""One variable at a time, with all the others held: conditional energies and pseudolikelihood."""

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.special import logsumexp

from nutsbolts.solver.psl.compiled import Floats, Ints
from nutsbolts.solver.psl.factors import Factors, Shape

GRID = np.linspace(0, 1, 21)
_SLACK = 1e-4


class Conditionals:
    """What each rule costs as each `chosen` variable alone moves from `values` across `grid`.

    A variable in a hard equation can't move alone. If `paired`, one partner moves with it, to keep the
    equation. Column j of `followers` says how far other variables move, for each unit that j does. Costs are
    linear in the weights, so they are tabulated once, for any number of weight vectors.
    """

    def __init__(
        self,
        factors: Factors,
        values: Floats,
        chosen: Ints,
        grid: Floats = GRID,
        *,
        paired: bool = False,
        followers: csr_array | None = None,
    ) -> None:
        moves = _paired_moves(factors, values) if paired else eye_array(factors.variables, format="csr")
        moves = moves[:, chosen]
        entries = (factors.matrix @ (moves if followers is None else moves + followers @ moves)).tocoo()
        moved = moves.tocoo()
        row, column, coefficient = entries.row, entries.col.astype(np.int64), entries.data
        rules = int(factors.rule.max(initial=0)) + 1
        pairs, pair = np.unique(column * rules + factors.rule[row], return_inverse=True)
        self._variable, self._rule = np.divmod(pairs, rules)
        self._change = np.zeros((len(pairs), len(grid)))
        self._allowed = np.ones((len(chosen), len(grid)), bool)

        hard, shape = factors.hard[row], factors.shape[row]
        scale, power = factors.scale[row] * ~hard, np.where(shape == Shape.SQUARED, 2, 1)
        now = factors.distances(values)[row]
        for g, point in enumerate(grid):
            step = point - values[chosen]
            then = now + coefficient * step[column]
            change = scale * (then.clip(0) ** power - now.clip(0) ** power)
            self._change[:, g] = np.bincount(pair, change, len(pairs))
            broken = hard & (np.where(shape == Shape.EQUAL, abs(then), then) > _SLACK)
            outside = abs(values[moved.row] + moved.data * step[moved.col] - 0.5) > 0.5 + _SLACK
            self._allowed[np.append(column[broken], moved.col[outside]), g] = False

    def energies(self, weights: Floats) -> Floats:
        """By variable and grid point, less the energy at `values`. Infinite where a hard rule would break."""
        shape = len(self._allowed), len(self._change)
        summing = csr_array((weights[self._rule], (self._variable, np.arange(shape[1]))), shape)
        return np.where(self._allowed, summing @ self._change, np.inf)

    def pseudolikelihood_loss(self, weights: Floats) -> tuple[float, Floats]:
        """−Σⱼ log P(xⱼ | all the others), and its gradient in the weights."""
        energy = self.energies(weights)
        pinned = np.count_nonzero(self._allowed, axis=1) == 0
        energy[pinned] = 0
        normaliser = logsumexp(-energy, axis=1, keepdims=True)
        probability = np.exp(-energy - normaliser) * ~pinned[:, None]
        expected = np.einsum("pg,pg->p", probability[self._variable], self._change)
        return float(normaliser.sum()), -np.bincount(self._rule, expected, len(weights)).astype(np.float64)


def _paired_moves(factors: Factors, values: Floats) -> csr_array:
    """Column j is the change in all variables, per unit of change in j.

    The partner is the truest other variable of j's first equation: under `Class(X, +C) = 1`, the true class.
    """
    equations = factors.matrix[factors.shape == Shape.EQUAL].tocoo()
    order = np.lexsort((-values[equations.col], equations.row))
    row, variable, coefficient = equations.row[order], equations.col[order], equations.data[order]
    truest = np.searchsorted(row, row)
    partner = np.where(truest == np.arange(len(row)), truest + 1, truest)
    entries = np.flatnonzero(np.bincount(row)[row] > 1)
    own = entries[np.unique(variable[entries], return_index=True)[1]]
    shifts = -coefficient[own] / coefficient[partner[own]], (variable[partner[own]], variable[own])
    return csr_array(shifts, (factors.variables,) * 2) + eye_array(factors.variables, format="csr")
