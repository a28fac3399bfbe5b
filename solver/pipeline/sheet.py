"""CSV files as people and spreadsheets save them."""

import csv
import io
from collections.abc import Collection
from pathlib import Path

DELIMITERS = ",;\t"


def read_sheet(path: Path, required: Collection[str]) -> dict[int, dict[str, str]]:
    """The rows that aren't empty, by their numbers in a spreadsheet, with their cells by `heading`.

    The header is the first row that has all the `required` headings, and settles the delimiter.
    """
    try:
        text = path.read_text(encoding="utf-8-sig")
        readings = [
            list(csv.reader(io.StringIO(text), delimiter=d, skipinitialspace=True)) for d in DELIMITERS
        ]
    except (OSError, UnicodeError, csv.Error) as error:
        raise ValueError(f"{path} can't be read: save it as CSV UTF-8 ({error})") from error
    for rows in readings:
        for top, header in enumerate(rows, start=1):
            if set(required) <= set(headings := list(map(heading, header))):
                if twice := [name for name in headings if name and headings.count(name) > 1]:
                    raise ValueError(f"{path} has two columns {twice[0]!r}")
                return {
                    number: _cells(headings, row, f"{path}, row {number}")
                    for number, row in enumerate(rows[top:], start=top + 1)
                    if any(map(str.strip, row))
                }
    columns = "columns" if len(required) > 1 else "column"
    raise ValueError(f"{path} needs a header row with the {columns} {' and '.join(required)}")


def heading(cell: object) -> str:
    return str(cell).strip().lower()


def _cells(headings: list[str], row: list[str], place: str) -> dict[str, str]:
    if any(map(str.strip, row[len(headings) :])):
        raise ValueError(f"{place}: it has more cells than the header; quote a cell that holds the delimiter")
    padded = row + [""] * len(headings)
    return {name: cell.strip() for name, cell in zip(headings, padded, strict=False) if name}
