"""Java PSL's data: a row for each atom, with its arguments and then, if it isn't 1, its value."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np

from nutsbolts.datasets.psl.cells import Cells
from nutsbolts.solver.psl.grounding.data import AtomTable, Column

_INTEGER = re.compile(r"[-+]?[0-9]{1,100}")
_DECIMAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")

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


def table_of(origin: str, content: str, types: Sequence[Speller], *, targets: bool) -> AtomTable:
    """Lines, with tabs between their columns. Quotes are part of a constant; spaces around it are not.

    Blank lines are skipped, but keep their numbers. A target's value is checked, and then unused.
    """
    cells, arity = Cells(content), len(types)
    for row in np.flatnonzero((cells.widths != arity) & (cells.widths != arity + 1)):
        raise ValueError(
            f"row {cells.lines[row]} of {origin}: expected {arity} columns, or {arity + 1} with a value, "
            f"separated by tabs, but found {cells.widths[row]}"
        )

    def column(position: int, speller: Speller) -> Column:
        words, index = cells.column(position, absent="1")
        for code, word in enumerate(words):
            try:
                words[code] = speller(word.strip())
            except ValueError as expected:
                place = f"row {cells.lines[np.argmax(index == code)]} of {origin}"
                raise ValueError(f"{place}: column {position + 1} is {word!r}, not {expected}") from None
        return Column(words, index, speller is not text)

    *arguments, values = (column(position, kind) for position, kind in enumerate([*types, decimal]))
    value = np.array([float(word) for word in values.words])[values.index]
    if targets:
        value = np.where((value >= 0) & (value <= 1), 0.0, value)
    return AtomTable(origin, arguments, value, np.full(len(value), targets), cells.lines, opens=targets)
