"""DataFrames as tables of atoms."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from nutsbolts.solver.psl.grounding.data import AtomTable, Column

VALUE = "value"


def arguments(origin: str, frame: pd.DataFrame, arity: int | None) -> pd.DataFrame:
    """The columns that are arguments: all, or all but the last. Without `arity`, the last's name tells."""
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"{origin} must be a DataFrame, not {type(frame).__name__}")
    named = list(frame.columns[-1:]) == [VALUE]
    arity = len(frame.columns) - named if arity is None else arity
    if frame.columns.empty and frame.empty:
        return pd.DataFrame(columns=range(arity))
    if len(frame.columns) - arity not in (int(named), 1) or VALUE in frame.columns[:arity]:
        raise ValueError(
            f"{origin} must have {arity} columns of arguments and then, optionally, one of values; "
            f"it has {list(frame.columns)}"
        )
    return frame.iloc[:, :arity]


def from_frame(origin: str, frame: pd.DataFrame, arity: int | None, *, targets: bool) -> AtomTable:
    """Without a column of values, each atom is 1. A target's value is not read."""
    columns = [_column(origin, series) for _, series in arguments(origin, frame, arity).items()]
    value = np.full(len(frame), float(not targets))
    if len(frame.columns) > len(columns) and not targets:
        given = frame.iloc[:, -1]
        value = pd.to_numeric(given, errors="coerce").to_numpy(np.float64, na_value=np.nan)
        for row in np.flatnonzero(np.isnan(value)):
            raise ValueError(f"row {row + 1} of {origin}: the value is {given.tolist()[row]!r}, not a number")
    return AtomTable(origin, columns, value, np.full(len(frame), targets), opens=targets)


def _column(origin: str, series: "pd.Series[Any]") -> Column:
    try:
        index, distinct = pd.factorize(series)
    except TypeError as error:
        raise ValueError(f"{origin}: the argument {series.name!r} must hold constants: {error}") from error
    for row in np.flatnonzero(index < 0):
        raise ValueError(f"row {row + 1} of {origin}: the argument {series.name!r} is empty")
    # Made a Python float, a float32 would gain digits.
    constants = list(distinct.to_numpy()) if distinct.dtype.kind == "f" else distinct.tolist()
    return Column(list(map(_spelling, constants)), index, all(isinstance(x, Real) for x in constants))


def _spelling(constant: object) -> str:
    """pandas turns integers into floats at the least cause, so 7.0 must be the constant 7."""
    if isinstance(constant, float | np.floating) and constant.is_integer():
        return str(int(constant))
    return constant.decode() if isinstance(constant, bytes) else str(constant)
