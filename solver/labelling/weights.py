"""The weights of a one-stage model, and its MAP state in closed form.

A row's classes are variables y that add up to 1. Each rule for class k costs its weight times (1 − yₖ), and
anchors cost 2‖y‖². With sₖ the sum of those weights, the MAP state is the projection of s/4 on the simplex.
So the likeliest class has the largest score s, and beliefs are its softmax, as in a pipeline's stage.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from nutsbolts.solver.labelling.votes import Floats, Votes


@dataclass(frozen=True)
class Weights:
    """Log odds. `votes` has a row for each column of `Votes.matrix`, and a column for each class.

    `prior` counts on every row, and `silence` on those that have no vote.
    """

    votes: csr_array
    prior: Floats
    silence: Floats

    @classmethod
    def plain(cls, own: Floats, prior: Floats, silence: Floats) -> "Weights":
        """Each vote counts for its own class alone, by `own[function, class]`."""
        classes, entries = len(prior), np.arange(own.size)
        return cls(
            csr_array((own.ravel(), (entries, entries % classes)), (own.size, classes)), prior, silence
        )

    def scores(self, votes: Votes) -> Floats:
        return np.asarray(
            (votes.matrix @ self.votes).toarray() + self.prior + np.outer(votes.silent, self.silence)
        )


def on_simplex(points: Floats) -> Floats:
    """For each row, the nearest point whose coordinates are 0 or more, and add up to 1.

    >>> on_simplex(np.array([[0.5, 0.0], [3.0, 0.0]])).tolist()
    [[0.75, 0.25], [1.0, 0.0]]
    """
    falling = -np.sort(-points, axis=1)
    level = ((falling.cumsum(axis=1) - 1) / np.arange(1, points.shape[1] + 1)).max(axis=1, keepdims=True)
    return np.asarray((points - level).clip(0))
