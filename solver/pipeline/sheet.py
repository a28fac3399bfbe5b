"""CSV files as people and spreadsheets save them."""

import csv
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa

_SEPARATORS = ",;\t|"
_LONGEST_CELL = 1 << 24
_BATCH_CELLS = 1 << 18
_MOST_TITLES = 20


def read_csv(
    path: Path, required: Collection[str] = (), *, lenient: bool = False
) -> tuple[pa.Table, list[int]]:
    """The cells below the header as text, and the number that a spreadsheet shows for each row.

    The header has all the `required` headings. If `lenient`, a row may leave out its last cells, and a space
    after a separator never counts.
    """
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return _read(path, file, required, lenient)
    except UnicodeError as error:
        raise ValueError(f"{path} is not UTF-8 text: save it as CSV UTF-8") from error
    except csv.Error as error:
        raise ValueError(f"{path} can't be read as a table: {error!s:.300}") from error


def read_sheet(path: Path, required: Collection[str]) -> dict[int, dict[str, str]]:
    """The rows that aren't empty, by their numbers, with their trimmed cells by `heading`."""
    table, numbers = read_csv(path, required, lenient=True)
    headings = list(map(heading, table.column_names))
    if twice := [name for name in headings if name and headings.count(name) > 1]:
        raise ValueError(f"{path} has two columns {twice[0]!r}")
    rows = zip(numbers, *(column.to_pylist() for column in table.columns), strict=True)
    return {
        number: {name: cell.strip() for name, cell in zip(headings, row, strict=True) if name}
        for number, *row in rows
        if _is_filled(row)
    }


def heading(cell: object) -> str:
    return str(cell).strip().lower()


def _read(path: Path, file: TextIO, required: Collection[str], lenient: bool) -> tuple[pa.Table, list[int]]:
    lines = list(islice(file, _MOST_TITLES))
    top, separator = _header(path, lines, required)
    # Else a space is part of its cell, and spans count it.
    spaced = 0 < lines[top - 1].count(separator) <= 2 * lines[top - 1].count(f"{separator} ")
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": spaced or lenient}
    below = chain(lines[top - 1 :], file)
    names = next(csv.reader(below, **dialect))
    width, numbers = len(names), list[int]()

    def checked() -> Iterator[list[str]]:
        number = top
        try:
            for number, row in enumerate(csv.reader(below, strict=True, **dialect), top + 1):
                if lenient and not _is_filled(row[width:]):
                    row = [*row, *[""] * width][:width]
                if len(row) != width and _is_filled(row):
                    fix = "put a cell that holds the separator in quotes, with no space before them"
                    raise ValueError(
                        f"{path}, row {number} has {len(row)} cells, but the header in row {top} has "
                        f"{width}{f': {fix}' * (len(row) > width)}"
                    )
                if len(row) == width or width == 1:
                    numbers.append(number)
                    yield row[:width] or [""]
        except csv.Error as error:
            cause = "a cell that opens with a quote must end with one, and double any inside it"
            raise ValueError(f"{path}, row {number + 1}: {cause}") from error

    rows, batches = checked(), []
    while cells := list(chain.from_iterable(islice(rows, _BATCH_CELLS // width + 1))):
        batches.append([pa.array(cells[n::width], pa.string()) for n in range(width)])
    columns = [pa.chunked_array([batch[n] for batch in batches], pa.string()) for n in range(width)]
    return pa.table(columns, names), numbers


def _header(path: Path, lines: Sequence[str], required: Collection[str]) -> tuple[int, str]:
    """Its row and its separator. Above several columns, a line with nothing beyond one cell is a title."""
    headers = []
    for number, line in enumerate(lines, 1):
        cuts = {each: next(csv.reader([line], delimiter=each, skipinitialspace=True)) for each in _SEPARATORS}
        fitting = [each for each in cuts if set(required) <= set(map(heading, cuts[each]))]
        separator = max(fitting, key=lambda each: len(cuts[each]), default=None)
        if separator and _is_filled(cuts[separator]):
            headers.append((not required and not _is_filled(cuts[separator][1:]), number, separator))
    if headers:
        return min(headers)[1:]
    if required:
        columns = "columns" if len(required) > 1 else "column"
        raise ValueError(f"{path} needs a header row with the {columns} {' and '.join(required)}")
    raise ValueError(f"{path} is empty")


def _is_filled(cells: Sequence[str]) -> bool:
    return any(map(str.strip, cells))
