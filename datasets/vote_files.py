"""A file of votes, as CSV or Parquet: which column is what, and its cells as classes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nutsbolts.datasets.table_files import TableFile
from nutsbolts.labelling.fitted import MOST_CLASSES
from nutsbolts.solver.labelling.votes import ABSTAIN

_WORDS = dict.fromkeys(("", "abstain", "na", "n/a", "#n/a", "nan", "none", "null", "-"), ABSTAIN)
_WORDS |= {"false": 0, "true": 1}
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?")
_SPAN = re.compile(r"span\d*_(start|end)")
_FUNCTION = re.compile(r"lf(?![a-z])")
_IDENTIFIER = re.compile(r"(.*[_ ])?id|index|__index_level_\d+__|unnamed: \d+|")
_COUNTER_FROM = 10  # Rows.


class Roles(NamedTuple):
    """What the user says of the columns. `votes` are patterns; `classes` are names, or how many there are."""

    votes: Sequence[str] = ()
    gold: str | None = None
    text: str | None = None
    classes: Sequence[str] | int | None = None


@dataclass(frozen=True)
class VoteFile:
    """`rest` has the columns that aren't votes. `classes` are their names, or their numbers."""

    votes: pd.DataFrame
    gold: NDArray[np.float32] | None
    texts: list[str | None] | None
    spans: NDArray[np.float64] | None
    rest: pa.Table
    classes: Sequence[str] | range


def read_votes(path: Path, roles: Roles) -> VoteFile:
    file = TableFile(path)
    gold, text = file.find(roles.gold, "gold"), file.find(roles.text, "text")
    spans = sorted((n for n in file.names if text and _SPAN.fullmatch(n.lower())), key=_span_order)
    voters = _voters(file, [name for name in file.names if name not in (gold, text, *spans)], roles.votes)
    if len(voters) < len(file.names) or any(str(ABSTAIN) in file.distinct(name)[0] for name in voters):
        file.drop_empty_rows()  # Else such a row may be one on which all abstain.
    if not len(file.table):
        raise ValueError(f"{path} has no rows")

    named = () if isinstance(roles.classes, int | None) else roles.classes
    cells = {name: _classes(file, name, named) for name in [*voters, *filter(None, [gold])]}
    count = len(named) or (roles.classes if isinstance(roles.classes, int) else _counted(file, cells))
    for name, values in cells.items():
        soft = (values > 0) & (values < 1) & (count == 2 and name != gold)
        for row in np.flatnonzero(~(np.isin(values, np.arange(ABSTAIN, count)) | soft)):
            raise file.fault(
                row, name, f"{values[row]:g} is not a class from 0 to {count - 1}, or -1 to abstain"
            )
    return VoteFile(
        pd.DataFrame({name: cells[name] for name in voters}),
        cells[gold] if gold else None,
        pc.cast(file.table[text], pa.large_string()).to_pylist() if text else None,
        np.column_stack([_classes(file, name, ()) for name in spans]).astype(np.float64) if spans else None,
        file.table.drop_columns(voters),
        named or range(count),
    )


def _span_order(name: str) -> tuple[str, bool]:
    span, _, side = name.lower().partition("_")
    return span, side == "end"


def _voters(file: TableFile, free: Sequence[str], patterns: Sequence[str]) -> list[str]:
    def fits(name: str, pattern: str) -> bool:
        return name == pattern or fnmatchcase(name.lower(), pattern.lower())

    for pattern in patterns:
        if not any(fits(name, pattern) for name in free):
            raise ValueError(f"{file.path} has no column of votes like {pattern!r}; it has {file.listing}")
    if patterns:
        return [name for name in free if any(fits(name, pattern) for pattern in patterns)]
    others = [name for name in free if not _IDENTIFIER.fullmatch(name.lower())]
    if not others:
        raise ValueError(f"{file.path} has no column of votes; it has {file.listing}")
    return [name for name in others if _FUNCTION.match(name.lower())] or others


def _classes(file: TableFile, name: str, named: Sequence[str]) -> NDArray[np.float32]:
    known = _WORDS | {each.casefold(): number for number, each in enumerate(named)}
    words, index = file.distinct(name)
    values = np.empty(len(words), np.float32)
    for code, word in enumerate(words):
        plain = word.casefold().replace("−", "-")
        if plain not in known and not _NUMBER.fullmatch(plain):
            fix = (
                f"one of {', '.join(named)}"
                if named
                else "a number: name the --classes, or choose the --votes"
            )
            raise file.fault(int(np.argmax(index == code)), name, f"{word!r:.60} is not {fix}")
        values[code] = known[plain] if plain in known else min(float(plain.replace(",", ".")), 1e30)
    return values[index]


def _counted(file: TableFile, cells: dict[str, NDArray[np.float32]]) -> int:
    """The number of classes, unless a stray value or a column of row numbers would decide it."""
    distinct = {name: np.unique(values) for name, values in cells.items()}
    for name, values in distinct.items():
        if len(values) == len(file.table) >= _COUNTER_FROM and values[-1] > 1:
            raise ValueError(
                f"{file.path}: no two cells of {name!r} are alike; choose the --votes, or give --classes"
            )
    used, count = set(np.concatenate(list(distinct.values())).tolist()), 2
    while count in used and count < MOST_CLASSES:
        count += 1
    for name, values in cells.items():
        for row in np.flatnonzero((values > count) & (values % 1 == 0)):
            cause = f"nothing has the class {count}; correct it, or give the number of --classes"
            raise file.fault(row, name, f"{values[row]:g} is out of range, as {cause}")
    return count
