"""The factor table: ground rules as rows of a sparse matrix."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


class Shape(IntEnum):
    """What a row does with its distance, d = a·x + b."""

    LINEAR = 0  # costs max(0, d)
    SQUARED = 1  # costs max(0, d)²
    AT_MOST = 2  # d ≤ 0 must hold
    EQUAL = 3  # d = 0 must hold


@dataclass(frozen=True)
class Factors:
    """Ground rules over `variables` unknowns in [0, 1].

    Row i has the coefficients `coefficient[start[i]:start[i + 1]]`, on the variables in the same slice of
    `variable`, each at most once. Its weight is `scale[i]` times that of rule number `rule[i]`, so one table
    serves every choice of weights.
    """

    variables: int
    rule: Ints
    shape: NDArray[np.int8]
    scale: Floats
    constant: Floats
    start: Ints
    variable: Ints
    coefficient: Floats
