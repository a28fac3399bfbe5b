"""A file of votes, as CSV or Parquet: which column is what."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from nutsbolts.datasets.table_files import TableFile
from nutsbolts.datasets.vote_cells import column_classes, count_classes, is_vote
from nutsbolts.labelling.passages import stray_spans
from nutsbolts.solver.labelling.votes import ABSTAIN

_SPAN = re.compile(r"span\d*_(start|end)")
_FUNCTION = re.compile(r"lf(?![a-z])")
_IDENTIFIER = re.compile(r"(.*[_ ])?id|index|__index_level_\d+__|unnamed: \d+|")
_SUMS = ("total", "totals", "grand total", "sum")
_TRUTH = re.compile(r"(gold|true)?[_ ]?label|(ground[_ ])?truth|target")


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
    texts: list[str] | None
    spans: NDArray[np.float64] | None
    rest: pa.Table
    classes: Sequence[str] | range


def read_votes(path: Path, roles: Roles) -> VoteFile:
    file = TableFile(path)
    named = () if isinstance(roles.classes, int | None) else roles.classes
    if file.is_csv:
        _check_header(file, named)
    gold, text = file.find(roles.gold, "gold"), file.find(roles.text, "text")
    spans = sorted((n for n in file.names if text and _SPAN.fullmatch(n.lower())), key=_span_order)
    voters = _voters(file, [name for name in file.names if name not in (gold, text, *spans)], roles.votes)
    # An empty row may be one on which all abstain, unless the others have an id or a text, or abstain by -1.
    described = len(voters) + bool(gold) < len(file.names)
    if file.is_csv and (described or any(str(ABSTAIN) in file.distinct(name)[0] for name in voters)):
        file.drop_empty_rows()
    if not len(file.table):
        raise ValueError(f"{path} has no rows")
    if file.is_csv and file.names[0] not in (text, *voters):
        _check_last_row(file)

    cells = {name: column_classes(file, name, named) for name in [*voters, *filter(None, [gold])]}
    count = len(named) or (roles.classes if isinstance(roles.classes, int) else count_classes(file, cells))
    for name, values in cells.items():
        soft = (values > 0) & (values < 1) & (count == 2 and name != gold)
        for row in np.flatnonzero(~(np.isin(values, np.arange(ABSTAIN, count)) | soft)):
            raise file.fault(
                row, name, f"{values[row]:g} is not a class from 0 to {count - 1}, or -1 to abstain"
            )
    texts = file.texts(text).to_pylist() if text else []
    if text and not any(map(str.strip, texts)):
        warnings.warn(f"the column {text!r} is empty, so the votes alone are used", stacklevel=2)
        texts = []
    return VoteFile(
        pd.DataFrame({name: cells[name] for name in voters}),
        cells[gold] if gold else None,
        texts or None,
        _spans(file, spans, texts) if spans and texts else None,
        file.table.drop_columns(voters),
        named or range(count),
    )


def _check_header(file: TableFile, named: Sequence[str]) -> None:
    """Without one, the first row would be lost. But pandas names columns 0, 1, and so on."""
    names = [name for name in file.names if name]
    if str(ABSTAIN) in names or all(is_vote(name, named) for name in names):
        if names != [str(number) for number in range(len(names))]:
            raise ValueError(f"{file.path} starts with a row of votes: a header row must name each column")
        warnings.warn(f"the first row, {file.listing}, is taken for the names of the columns", stacklevel=3)


def _check_last_row(file: TableFile) -> None:
    """A spreadsheet's sums would pass for votes."""
    name, last = file.names[0], len(file.table) - 1
    if (word := file.texts(name)[last].as_py().strip()).casefold() in _SUMS:
        raise file.fault(last, name, f"{word!r} starts a row of sums: delete it, or give it another id")


def _spans(file: TableFile, names: Sequence[str], texts: Sequence[str]) -> NDArray[np.float64]:
    if [_span_order(name)[1] for name in names] != [False, True] * (len(names) // 2):
        raise ValueError(f"{file.path} must have a start and an end for each span, unlike {', '.join(names)}")
    offsets = np.column_stack([column_classes(file, name, ()) for name in names]).astype(np.float64)
    for row, span in stray_spans(texts, offsets.reshape(len(texts), -1, 2)):
        raise file.fault(
            row, names[2 * span], f"the span is not within its text of {len(texts[row])} characters"
        )
    return offsets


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
    voters = [name for name in others if _FUNCTION.match(name.lower())] or others
    for name in voters:
        if _TRUTH.fullmatch(name.lower()):
            warnings.warn(f"{name!r} is taken for votes; if it is the truth, name it as --gold", stacklevel=3)
    return voters
