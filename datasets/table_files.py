"""A table of any size from a CSV or Parquet file, with its rows numbered as a spreadsheet shows them."""

import csv
from collections import Counter
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq
from numpy.typing import NDArray

_PARQUET = (".parquet", ".pq")
_SEPARATORS = ",;\t|"
_BLOCK_BYTES = 1 << 24  # No row may be longer.
_MOST_LISTED = 12


class TableFile:
    """The cells of a CSV file stay text. A column that has neither a name nor a cell is left out."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            table, first = (pq.read_table(path), 1) if path.suffix.lower() in _PARQUET else _read_csv(path)
        except (UnicodeDecodeError, pa.ArrowException, csv.Error) as error:
            if isinstance(error, UnicodeDecodeError) or "UTF8" in str(error):
                raise ValueError(f"{path} is not UTF-8 text: save it as CSV UTF-8, or as Parquet") from error
            raise ValueError(f"{path} can't be read as a table: {error!s:.300}") from error
        names = [name.strip() for name in table.column_names]
        used = [n for n, name in enumerate(names) if name or _filled(table.column(n)).any()]
        self.table = table.rename_columns(names).select(used)
        self._numbers = first + np.arange(len(table))
        if all(name.lstrip("-").isdigit() for name in names) and names != [str(n) for n in range(len(names))]:
            raise ValueError(f"{path} starts with a row of numbers: its first row must name each column")
        for name, count in Counter(self.names).items():
            if count > 1:
                raise ValueError(f"{path} has two columns named {name!r}: its first row must name each")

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

    def distinct(self, name: str) -> tuple[list[str], NDArray[np.int32]]:
        """A column's different cells, as trimmed text, and which of them each row has."""
        if pa.types.is_nested(self.table[name].type):
            raise ValueError(
                f"{self.path}: the column {name!r} holds {self.table[name].type}, not single values"
            )
        coded = (
            pc.cast(self.table[name], pa.large_string()).fill_null("").combine_chunks().dictionary_encode()
        )
        return [word.strip() for word in coded.dictionary.to_pylist()], coded.indices.to_numpy()

    def drop_empty_rows(self) -> None:
        filled = reduce(np.logical_or, map(_filled, self.table.columns))
        if not filled.all():
            self.table, self._numbers = self.table.filter(filled), self._numbers[filled]

    def fault(self, row: int | np.integer, name: str, cause: str) -> ValueError:
        return ValueError(f"{self.path}, row {self._numbers[row]}, column {name!r}: {cause}")


def _read_csv(path: Path) -> tuple[pa.Table, int]:
    """Also the number of the first row under the header."""
    with path.open(encoding="utf-8-sig") as file:
        above, header = next(
            ((n, line) for n, line in enumerate(file) if line.strip(f"{_SEPARATORS} \n")), (0, "")
        )
    if not header:
        raise ValueError(f"{path} is empty")
    separator = max(_SEPARATORS, key=lambda each: len(next(csv.reader([header], delimiter=each))))
    names = next(csv.reader([header], delimiter=separator, skipinitialspace=True))
    table = pyarrow.csv.read_csv(
        path,
        pyarrow.csv.ReadOptions(
            use_threads=False, block_size=_BLOCK_BYTES, skip_rows=above + 1, column_names=names
        ),
        pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    return table, above + 2


def _filled(column: pa.ChunkedArray) -> NDArray[np.bool_]:
    filled = (
        pc.not_equal(pc.utf8_trim_whitespace(column), "") if column.type == pa.string() else column.is_valid()
    )
    return np.asarray(filled.fill_null(False))
