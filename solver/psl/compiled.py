"""Loops compiled by numba: kept on disk between runs, and free to run in threads."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    return cast(F, njit(cache=True, nogil=True, error_model="numpy")(function))


@compiled
def grouped(group: Ints, groups: int) -> tuple[Ints, Ints]:
    """A stable counting sort: the positions in order of their group, and where each group starts."""
    start = np.zeros(groups + 2, np.int64)
    for g in group:
        start[g + 2] += 1
    for g in range(groups):
        start[g + 2] += start[g + 1]
    order = np.empty(len(group), np.int64)
    for position, g in enumerate(group):
        order[start[g + 1]] = position
        start[g + 1] += 1
    return order, start[:-1]
