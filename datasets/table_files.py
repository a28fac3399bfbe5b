"""A table of any size from a CSV or Parquet file, with its rows numbered as a spreadsheet shows them."""

import csv
from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

_PARQUET = (".parquet", ".pq")
_SEPARATORS = ",;\t|"
_LONGEST_CELL = 1 << 24
_BATCH_CELLS = 1 << 18
_MOST_TITLES = 20
_MOST_LISTED = 12


class TableFile:
    """The cells of a CSV file stay text. A column that has neither a name nor a cell is left out."""

    def __init__(self, path: Path) -> None:
        self.path, self.is_csv = path, path.suffix.lower() not in _PARQUET
        try:
            table, numbers = _read_csv(path) if self.is_csv else (pq.read_table(path), None)
        except UnicodeDecodeError as error:
            raise ValueError(f"{path} is not UTF-8 text: save it as CSV UTF-8, or as Parquet") from error
        except (pa.ArrowException, csv.Error) as error:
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


def _read_csv(path: Path) -> tuple[pa.Table, list[int]]:
    """Also the number of each row."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    numbers: list[int] = []

    def checked(rows: Iterator[list[str]]) -> Iterator[list[str]]:
        number = top
        try:
            for number, row in enumerate(rows, top + 1):
                if len(row) != len(names) and any(map(str.strip, row)):
                    fix = "put a cell that holds the separator in quotes, with no space before them"
                    raise ValueError(
                        f"{path}, row {number} has {len(row)} cells, but the header in row {top} has "
                        f"{len(names)}{f': {fix}' * (len(row) > len(names))}"
                    )
                if len(row) == len(names) or len(names) == 1:
                    numbers.append(number)
                    yield row or [""]
        except csv.Error as error:
            cause = "a cell that opens with a quote must end with one, and double any inside it"
            raise ValueError(f"{path}, row {number + 1}: {cause}") from error

    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = list(islice(file, _MOST_TITLES))
        top, separator = _header(path, lines)
        # Else a space is part of its cell, and spans count it.
        spaced = 0 < lines[top - 1].count(separator) <= 2 * lines[top - 1].count(f"{separator} ")
        dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": spaced}
        below = chain(lines[top - 1 :], file)
        names = next(csv.reader(below, **dialect))
        rows, batches = checked(csv.reader(below, strict=True, **dialect)), []
        while cells := list(chain.from_iterable(islice(rows, _BATCH_CELLS // len(names) + 1))):
            batches.append([pa.array(cells[n :: len(names)], pa.string()) for n in range(len(names))])
    columns = [pa.chunked_array([batch[n] for batch in batches], pa.string()) for n in range(len(names))]
    return pa.table(columns, names), numbers


def _header(path: Path, lines: list[str]) -> tuple[int, str]:
    """Its row and its separator. Above several columns, a line with nothing beyond one cell is a title."""
    headers = []
    for number, line in enumerate(lines, 1):
        cells = {each: next(csv.reader([line], delimiter=each)) for each in _SEPARATORS}
        separator = max(cells, key=lambda each: len(cells[each]))
        if any(map(str.strip, cells[separator])):
            headers.append((not any(map(str.strip, cells[separator][1:])), number, separator))
    if not headers:
        raise ValueError(f"{path} is empty")
    return min(headers)[1:]


def _filled(column: pa.ChunkedArray) -> NDArray[np.bool_]:
    filled = (
        pc.not_equal(pc.utf8_trim_whitespace(column), "") if column.type == pa.string() else column.is_valid()
    )
    return np.asarray(filled.fill_null(False))
