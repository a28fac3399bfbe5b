"""Loops compiled by numba: kept on disk between runs, and free to run in threads."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    try:
        return cast(F, njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # No folder can be written, as in a read-only container.
        return cast(F, njit(nogil=True, error_model="numpy")(function))


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, address: Any) -> tuple[Any, Any]:
    """Start fetching an address into the cache, without waiting for it. A wrong one does no harm."""

    def emit(_: Any, builder: Any, __: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        to_write, to_keep, as_data = number(1), number(3), number(1)
        call = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(call, [builder.inttoptr(arguments[0], pointer), to_write, to_keep, as_data])

    return types.void(types.intp), emit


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
