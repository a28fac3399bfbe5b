"""A label matrix and its gold labels, in any of their forms, checked and read."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, issparse, vstack

from nutsbolts.solver.labelling.votes import ABSTAIN, Floats, Ints, Votes

_CHUNK_CELLS = 1 << 20
_ROUNDING = 1e-3  # By which a soft vote's shares may pass 1.


class LabelMatrix:
    """Reads rows only when they are asked for, so that a large matrix is never copied whole.

    `names` are those of a DataFrame's columns, else None. If `expected` names are given, such columns are put
    in their order.
    """

    def __init__(self, given: Any, classes: int, abstain: int, expected: Sequence[str] | None = None) -> None:
        self._classes, self._abstain = classes, abstain
        self.names: list[str] | None = None
        if isinstance(given, pd.DataFrame):
            given = _in_order(given.rename(columns=str), expected)
            self.names = list(given.columns)
        elif issparse(given):
            given = csr_array(given)
            if abstain == ABSTAIN and (given.data == 0).any() and not (given.data == ABSTAIN).any():
                raise ValueError(
                    "the sparse matrix stores zeros and no -1, so its empty cells could be votes for class 0 "
                    "or abstentions: store each vote plus 1, and pass abstain=0"
                )
        elif np.ma.is_masked(given):
            given = given.astype(float).filled(np.nan)
        else:
            given = np.asarray(given)
        if given.ndim != 2 and (given.ndim != 3 or given.shape[2] != classes):
            raise ValueError(
                f"votes must have the shape (rows, functions), or (rows, functions, {classes}) "
                f"if they are soft, unlike {given.shape}"
            )
        self._given, self.functions = given, int(given.shape[1])
        if not self.functions:
            raise ValueError("the votes have no columns: there must be at least one function")

    def __len__(self) -> int:
        return int(self._given.shape[0])

    def chunks(self, rows: Ints | None = None) -> Iterator[tuple[Ints, Votes]]:
        """Row numbers and their votes: one chunk or more."""
        rows = np.arange(len(self)) if rows is None else rows
        step = max(1, _CHUNK_CELLS // max(self.functions, self._classes))
        for first in range(0, max(len(rows), 1), step):
            yield rows[first : first + step], self._read(rows[first : first + step])

    def take(self, rows: Ints) -> Votes:
        return Votes(vstack([votes.matrix for _, votes in self.chunks(rows)], "csr"), self._classes)

    def _read(self, rows: Ints) -> Votes:
        block = self._given.iloc[rows] if self.names else self._given[rows]
        block = block.toarray() if issparse(block) else np.asarray(block)
        if block.dtype.kind not in "iuf":
            block = self._numbers(rows, block)
        return self._soft(rows, block) if block.ndim == 3 else self._hard(rows, block)

    def _numbers(self, rows: Ints, block: NDArray[Any]) -> Floats:
        cells = pd.Series(block.ravel(), dtype=object)
        numbers = pd.to_numeric(cells, errors="coerce").to_numpy(float, na_value=np.nan)
        for place in np.argwhere((np.isnan(numbers) & cells.notna().to_numpy()).reshape(block.shape)):
            raise self._refusal(rows[place[0]], place[1], f"{str(block[*place])!r:.40} is not a number")
        return numbers.reshape(block.shape)

    def _hard(self, rows: Ints, block: NDArray[Any]) -> Votes:
        classes, lowest = self._classes, self._abstain + 1
        cast = (block != self._abstain) & (block == block)  # NaN abstains too.
        places = np.flatnonzero(cast)
        vote = block.ravel()[places]
        fits = (vote >= lowest) & (vote <= lowest + classes - 1)
        fraction = vote % 1 > 0 if vote.dtype.kind == "f" and fits.all() else np.zeros(len(vote), bool)
        for entry in np.flatnonzero(~fits if classes == 2 else ~fits | fraction):
            row, column = divmod(places[entry], self.functions)
            hint = "; if classes count from 1, pass abstain=0" * bool(vote[entry] == classes and not lowest)
            allowed = f"a class from {lowest} to {lowest + classes - 1}, or {self._abstain} to abstain"
            raise self._refusal(rows[row], column, f"the vote {vote[entry]:g} is not {allowed}{hint}")
        if fraction.any():
            second = np.where(cast, block - lowest, np.nan)
            return self._soft(rows, np.stack([1 - second, second], axis=2))
        columns = (places % self.functions * classes + vote.astype(np.int64) - lowest).astype(np.int32)
        starts = np.append(0, cast.sum(axis=1).cumsum()).astype(np.int32)
        shape = len(rows), self.functions * classes
        return Votes(csr_array((np.ones(len(columns)), columns, starts), shape), classes)

    def _soft(self, rows: Ints, block: NDArray[Any]) -> Votes:
        shares = np.where(np.isnan(block) | (block == ABSTAIN).all(axis=2, keepdims=True), 0.0, block)
        for row, column in np.argwhere((shares < 0).any(axis=2) | (shares.sum(axis=2) > 1 + _ROUNDING)):
            fault = f"the shares {block[row, column].tolist()} must be 0 or more, and add up to at most 1"
            raise self._refusal(rows[row], column, fault)
        flat = shares.reshape(len(rows), self.functions * self._classes)
        return Votes(csr_array(flat, dtype=np.float64), self._classes)

    def _refusal(self, row: int, column: int, fault: str) -> ValueError:
        return ValueError(f"row {row}, column {repr(self.names[column]) if self.names else column}: {fault}")


def gold_labels(given: ArrayLike | None, rows: int, classes: int) -> Ints:
    """A class for each row, or ABSTAIN, which a missing value means too."""
    if given is None:
        return np.full(rows, ABSTAIN)
    cells = np.asarray(given)
    if cells.shape not in ((rows,), (rows, 1)):
        raise ValueError(
            f"y must have a class, or -1, for each of {rows:,} rows, but has the shape {cells.shape}"
        )
    labels = pd.Series(cells.ravel())
    gold = np.where(
        labels.isna(), ABSTAIN, pd.to_numeric(labels, errors="coerce").to_numpy(float, na_value=np.nan)
    )
    for row in np.flatnonzero(~np.isin(gold, np.arange(ABSTAIN, classes))):
        raise ValueError(
            f"row {row} of y: {str(labels[row])!r:.40} is not a class from 0 to {classes - 1}, or -1"
        )
    return gold.astype(np.int64)


def _in_order(frame: pd.DataFrame, expected: Sequence[str] | None) -> pd.DataFrame:
    for name in frame.columns[frame.columns.duplicated()]:
        raise ValueError(f"two columns of votes have the name {name!r}")
    if expected is None:
        return frame
    faults = [f"{name!r} is missing" for name in expected if name not in frame.columns]
    faults += [f"{name!r} is new" for name in frame.columns.difference(list(expected))]
    if faults:
        raise ValueError(f"the columns of votes are not those that were fitted: {', '.join(faults[:10])}")
    return frame[list(expected)]
