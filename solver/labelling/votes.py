"""Votes as sparse rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, hstack

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

ABSTAIN = -1


@dataclass(frozen=True)
class Votes:
    """`matrix[row, i * classes + k]` is the share of function i's vote that went to class k."""

    matrix: csr_array
    classes: int

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def __getitem__(self, rows: Ints | Mask) -> "Votes":
        return Votes(self.matrix[rows], self.classes)

    @property
    def functions(self) -> int:
        return int(self.matrix.shape[1]) // self.classes

    @cached_property
    def silent(self) -> Mask:
        """The rows that have no vote."""
        return np.asarray(np.diff(self.matrix.indptr) == 0)

    @cached_property
    def rows(self) -> Ints:
        """The row of each stored entry."""
        return np.arange(len(self)).repeat(np.diff(self.matrix.indptr))

    @cached_property
    def cells(self) -> Ints:
        """For each stored entry, its place in a flat table of rows by classes."""
        return np.asarray(self.rows * self.classes + self.matrix.indices % self.classes)

    def joined(self, classes: Ints) -> "Votes":
        """With one more function, which votes for these classes."""
        more = csr_array((np.ones(len(self)), (np.arange(len(self)), classes)), (len(self), self.classes))
        return Votes(hstack([self.matrix, more], "csr"), self.classes)

    def by_cell(self) -> coo_array:
        """The votes, with a row for each row and class, and a column for each function."""
        places = self.cells, self.matrix.indices // self.classes
        return coo_array((self.matrix.data, places), (len(self) * self.classes, self.functions))

    def summed(self, weights: Floats | None = None) -> Floats:
        """By row and class, the votes for it, each times its weight by function and class."""
        amounts = self.matrix.data * (1 if weights is None else weights.ravel()[self.matrix.indices])
        return _sums(self.cells, amounts, (len(self), self.classes))

    def credited(self, beliefs: Floats | None = None) -> Floats:
        """By function and class, the votes cast, each times the belief in that class on its row."""
        amounts = self.matrix.data * (1 if beliefs is None else beliefs.ravel()[self.cells])
        return _sums(self.matrix.indices, amounts, (self.functions, self.classes))


def _sums(places: NDArray[Any], amounts: Floats, shape: tuple[int, int]) -> Floats:
    return np.bincount(places, amounts, shape[0] * shape[1]).astype(np.float64, copy=False).reshape(shape)
