"""Atoms as they come from a file, a DataFrame or an Arrow table, before their constants are coded."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from nutsbolts.solver.psl.compiled import Floats, Ints, Mask

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Column:
    """An argument: row i holds the constant `words[index[i]]`. `%` compares a numeric column by value."""

    words: Sequence[str]
    index: Ints
    numeric: bool = False


@dataclass(frozen=True)
class AtomTable:
    """Atoms of one predicate, from one `origin`. `value` is 0 for a target.

    `lines` numbers the rows in messages, if they don't count from 1. `opens` makes the predicate open even
    if it has no target.
    """

    origin: str
    columns: Sequence[Column]
    value: Floats
    target: Mask
    lines: Ints | None = None
    opens: bool = False

    def place(self, row: int) -> str:
        return f"row {row + 1 if self.lines is None else self.lines[row]} of {self.origin}"


def from_arrow(name: str, table: "pa.Table") -> AtomTable:
    """A table of arguments (strings or integers) and then `value`, which is null for a target."""
    import pyarrow as pa

    if table.column_names[-1:] != ["value"]:
        raise ValueError(f"the last column of {name} must be 'value'")
    columns = []
    for heading, column in zip(table.column_names[:-1], table.columns, strict=False):
        if column.null_count:
            row = column.is_null().to_numpy().argmax()
            raise ValueError(f"row {row + 1} of {name}: the argument {heading!r} is empty")
        coded = column.combine_chunks().dictionary_encode()
        words = coded.dictionary.cast(pa.string()).to_pylist()
        columns.append(Column(words, coded.indices.to_numpy(), pa.types.is_integer(column.type)))
    values = table.columns[-1].cast(pa.float64())
    target = values.is_null().to_numpy()
    return AtomTable(name, columns, np.where(target, 0.0, values.to_numpy()), target)
