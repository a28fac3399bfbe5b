"""One variable at a time, with all the others held: conditional energies and pseudolikelihood."""

import numpy as np
from scipy.special import logsumexp

from nutsbolts.solver.psl.factors import Factors, Floats, Ints, Shape

GRID = np.linspace(0, 1, 21)
_SLACK = 1e-4


class Conditionals:
    """What each rule costs as each `chosen` variable alone moves from `values` across `grid`.

    Costs are linear in the weights, so they are tabulated once, for any number of weight vectors.
    """

    def __init__(self, factors: Factors, values: Floats, chosen: Ints, grid: Floats = GRID) -> None:
        entries = factors.matrix[:, chosen].tocoo()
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
            moved = now + coefficient * (point - values[chosen][column])
            change = scale * (moved.clip(0) ** power - now.clip(0) ** power)
            self._change[:, g] = np.bincount(pair, change, len(pairs))
            self._allowed[column[hard & (np.where(shape == Shape.EQUAL, abs(moved), moved) > _SLACK)], g] = (
                False
            )

    def energies(self, weights: Floats) -> Floats:
        """By variable and grid point, less the energy at `values`. Infinite where a hard rule would break."""
        energy = np.zeros(self._allowed.shape)
        np.add.at(energy, self._variable, weights[self._rule, None] * self._change)
        return np.where(self._allowed, energy, np.inf)

    def pseudolikelihood_loss(self, weights: Floats) -> tuple[float, Floats]:
        """−Σⱼ log P(xⱼ | all the others), and its gradient in the weights."""
        energy = self.energies(weights)
        pinned = np.count_nonzero(self._allowed, axis=1) == 0
        energy[pinned] = 0
        normaliser = logsumexp(-energy, axis=1, keepdims=True)
        probability = np.exp(-energy - normaliser) * ~pinned[:, None]
        expected = (probability[self._variable] * self._change).sum(axis=1)
        return float(normaliser.sum()), -np.bincount(self._rule, expected, len(weights)).astype(np.float64)
