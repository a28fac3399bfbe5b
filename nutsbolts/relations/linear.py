"""Logistic regression on bags of named features, as one array."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from nutsbolts.solver.psl.compiled import Floats

SLOTS = 2**18
_BIAS = ""
_TOLERANCE = 0.1
_MOST_PASSES = 30

Bag = Sequence[str]


def hashed(bags: Sequence[Bag]) -> csr_array:
    """A row of 0s and 1s per bag."""
    rows = [{crc32(name.encode(errors="replace")) % SLOTS for name in (_BIAS, *bag)} for bag in bags]
    columns = np.array([slot for row in rows for slot in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), SLOTS))


@dataclass(frozen=True)
class Linear:
    weights: NDArray[np.float32]

    @classmethod
    def fit(cls, rows: csr_array, right: NDArray[np.bool_], looseness: float, seed: int) -> "Linear | None":
        """None unless there are both right and wrong rows. `looseness` is the inverse of the L2 penalty."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        if right.all() or not right.any():
            return None
        regression = LogisticRegression(
            C=looseness,
            solver="liblinear",
            dual=True,
            fit_intercept=False,
            tol=_TOLERANCE,
            max_iter=_MOST_PASSES,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return cls(regression.fit(rows, right).coef_[0].astype(np.float32))

    def probability(self, rows: csr_array) -> Floats:
        return np.asarray(expit(rows @ self.weights), float)
