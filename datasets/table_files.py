"""A table of any size from a CSV or Parquet file, with its rows numbered as a spreadsheet shows them."""

from collections import Counter
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from nutsbolts.solver.pipeline.sheet import read_csv

_PARQUET = (".parquet", ".pq")
_MOST_LISTED = 12


class TableFile:
    """The cells of a CSV file stay text. A column that has neither a name nor a cell is left out."""

    def __init__(self, path: Path) -> None:
        self.path, self.is_csv = path, path.suffix.lower() not in _PARQUET
        try:
            table, numbers = read_csv(path) if self.is_csv else (pq.read_table(path), None)
        except pa.ArrowException as error:
            raise ValueError(f"{path} can't be read as a table: {error!s:.300}") from error
        names = [name.strip() for name in table.column_names]
        used = [n for n, name in enumerate(names) if name or _filled(table.column(n)).any()]
        self.table = table.rename_columns(names).select(used)
        self._numbers = np.array(numbers or range(1, len(table) + 1))
        for name, count in Counter(self.names).items():
            if count > 1:
                raise ValueError(f"{path} has two columns named {name!r}: one header row must name each")

    @property
    def names(self) -> list[str]:
        return list(self.table.column_names)

    @property
    def listing(self) -> str:
        return ", ".join([*map(repr, self.names[:_MOST_LISTED]), *["…"] * (len(self.names) > _MOST_LISTED)])

    def find(self, wanted: str | None, usual: str) -> str | None:
        """The `wanted` column, or none if that is empty. By default the `usual` one, if it exists."""
        spellings = {name.lower(): name for name in self.names} | {name: name for name in self.names}
        if wanted and not (wanted in spellings or wanted.lower() in spellings):
            raise ValueError(f"{self.path} has no column {wanted!r}; it has {self.listing}")
        name = usual if wanted is None else wanted
        return spellings.get(name, spellings.get(name.lower())) if name else None

    def texts(self, name: str) -> pa.ChunkedArray:
        if pa.types.is_nested(kind := self.table[name].type):
            raise ValueError(f"{self.path}: the column {name!r} holds {kind}, not single values")
        return pc.cast(self.table[name], pa.large_string()).fill_null("")

    def distinct(self, name: str) -> tuple[list[str], NDArray[np.int32]]:
        """A column's different cells, as trimmed text, and which of them each row has."""
        coded = self.texts(name).combine_chunks().dictionary_encode()
        return [word.strip() for word in coded.dictionary.to_pylist()], coded.indices.to_numpy()

    def drop_empty_rows(self) -> None:
        filled = reduce(np.logical_or, map(_filled, self.table.columns))
        if not filled.all():
            self.table, self._numbers = self.table.filter(filled), self._numbers[filled]

    def fault(self, row: int | np.integer, name: str, cause: str) -> ValueError:
        return ValueError(f"{self.path}, row {self._numbers[row]}, column {name!r}: {cause}")


def _filled(column: pa.ChunkedArray) -> NDArray[np.bool_]:
    filled = (
        pc.not_equal(pc.utf8_trim_whitespace(column), "") if column.type == pa.string() else column.is_valid()
    )
    return np.asarray(filled.fill_null(False))
