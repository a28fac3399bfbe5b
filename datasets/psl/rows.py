"""Java PSL's data: a row for each atom, with its arguments and then, if it isn't 1, its value."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path

import numpy as np

from nutsbolts.solver.psl.compiled import Floats, Ints
from nutsbolts.solver.psl.grounding.data import AtomTable, Column

_BATCH_ROWS = 1 << 14
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}")
_DECIMAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")

Cells = Sequence[str]
Speller = Callable[[str], str]
"""Gives a constant's one spelling. Raises ValueError, with what was expected, if it has the wrong type."""


def text(word: str) -> str:
    if not word:
        raise ValueError("a constant")
    return word


def integer(word: str) -> str:
    if not _INTEGER.fullmatch(word):
        raise ValueError("an integer, as this argument's type requires")
    return str(int(word))


def decimal(word: str) -> str:
    if not _DECIMAL.fullmatch(word) or not math.isfinite(float(word)):
        raise ValueError("a number")
    return repr(float(word))


def read_rows(path: Path, types: Sequence[Speller], *, targets: bool) -> AtomTable:
    """A UTF-8 file with tabs between its columns. Quotes are part of a constant; spaces around it are not."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            return table_of(str(path), (line.rstrip().split("\t") for line in file), types, targets=targets)
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text: save it as UTF-8") from error


def table_of(origin: str, rows: Iterable[Cells], types: Sequence[Speller], *, targets: bool) -> AtomTable:
    """Blank rows are skipped, but keep their numbers. A target's value is checked, and then unused."""
    codes: list[dict[str, int]] = [defaultdict(count().__next__) for _ in range(len(types) + 1)]
    parts = [np.empty((len(codes) + 1, 0), np.int64)]
    for lines, columns in _batches(origin, iter(rows), len(types)):
        coded = (map(code.__getitem__, column) for code, column in zip(codes, columns, strict=True))
        parts.append(np.stack([lines, *(np.fromiter(each, np.int64, len(lines)) for each in coded)]))
    lines, *indices = np.concatenate(parts, axis=1)

    def spelt(position: int, speller: Speller) -> Iterator[str]:
        for word, code in codes[position].items():
            try:
                yield speller(word.strip())
            except ValueError as expected:
                place = f"row {lines[np.argmax(indices[position] == code)]} of {origin}"
                raise ValueError(f"{place}: column {position + 1} is {word!r}, not {expected}") from None

    arguments = [Column(list(spelt(n, kind)), indices[n], kind is not text) for n, kind in enumerate(types)]
    value: Floats = np.array([float(word) for word in spelt(len(types), decimal)])[indices[-1]]
    if targets:
        value = np.where((value >= 0) & (value <= 1), 0.0, value)
    return AtomTable(origin, arguments, value, np.full(len(lines), targets), lines, opens=targets)


def _batches(origin: str, rows: Iterator[Cells], arity: int) -> Iterator[tuple[Ints, list[Cells]]]:
    """Row numbers and columns, the last of which is the value. Batches bound the memory that strings take."""
    for first in count(1, _BATCH_ROWS):
        if not (batch := list(islice(rows, _BATCH_ROWS))):
            return
        lines = np.arange(first, first + len(batch))
        if [""] in batch:
            lines, batch = lines[[row != [""] for row in batch]], [row for row in batch if row != [""]]
        widths = set(map(len, batch))
        if not widths <= {arity, arity + 1}:
            line, row = next(
                each for each in zip(lines, batch, strict=True) if len(each[1]) - arity not in (0, 1)
            )
            raise ValueError(
                f"row {line} of {origin}: expected {arity} columns, or {arity + 1} with a value, "
                f"separated by tabs, but found {len(row)}"
            )
        columns: list[Cells] = [[row[position] for row in batch] for position in range(arity)]
        yield lines, [*columns, [row[arity] if len(row) > arity else "1" for row in batch]]
