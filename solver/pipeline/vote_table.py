"""Votes that come ready-made, as a table."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache
from os import PathLike
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from nutsbolts.solver.pipeline.sheet import heading, read_sheet
from nutsbolts.solver.pipeline.state import State

Votes = Mapping[Hashable, float]
VoteTable = Mapping[str, Votes]
"""One approximator's votes, by item and then by value."""

_REQUIRED = ("item", "value")


def read_votes(
    source: pd.DataFrame | str | PathLike[str], name: str | None, value_type: Any
) -> dict[str, VoteTable]:
    """By approximator. `name` is that of the only one, in a table that has no column for them."""
    origin = "the table of votes" if isinstance(source, pd.DataFrame) else str(source)
    table = source if isinstance(source, pd.DataFrame) else _read_file(Path(source))
    table = table.rename(columns=heading)
    if table.empty:
        raise ValueError(f"{origin} has no rows")
    if missing := [column for column in _REQUIRED if column not in table]:
        raise ValueError(f"{origin} needs a column {missing[0]!r}; it has {list(table)}")
    if ("approximator" in table) == (name is not None):
        raise ValueError(f"{origin} needs either a column 'approximator' or `name=`, and not both")
    found: dict[str, dict[str, dict[Hashable, float]]] = {name: {}} if name else {}
    for number, row in zip(table.index, table.to_dict("records"), strict=True):
        try:
            item, voter = row["item"], row.get("approximator", name)
            if all(map(_is_blank, row.values())):
                continue
            if _is_blank(item) or _is_blank(voter):
                raise ValueError("it names no item, or no approximator")
            by_item = found.setdefault(str(voter).strip(), defaultdict(dict))
            if not _is_blank(vote := row.get("vote", 1.0)):
                votes = by_item.setdefault(str(item).strip().replace("\\", "/"), {})
                if not _is_blank(row["value"]):
                    _enter(votes, cell_value(row["value"], value_type), vote)
        except (ValueError, TypeError) as error:
            raise ValueError(f"{origin}, row {number}: {error}") from error
    spellings: dict[str, str] = {}
    for voter in found:
        if (other := spellings.setdefault(unicodedata.normalize("NFKC", voter).casefold(), voter)) != voter:
            raise ValueError(f"{origin} spells one approximator both {other!a} and {voter!a}")
    return {voter: dict(by_item) for voter, by_item in found.items()}


def cell_value(cell: Any, value_type: Any) -> Any:
    """A table's cell as a value of a stage. One with parts is a list, or JSON text."""
    if isinstance(cell, list | np.ndarray):
        cell = tuple(cell_value(part, Any) for part in (cell if isinstance(cell, list) else cell.tolist()))
    if value_type is Any:
        return cell
    try:
        return _adapter(value_type).validate_python(cell)
    except ValueError:
        try:
            return _adapter(value_type).validate_json(cell)
        except ValueError:
            raise ValueError(f"{cell!r} is not of the stage's `value_type`") from None


def item_names(key: object, source: object) -> list[str]:
    """What a table may call an item: its key; the item if it is text; or the end of its path.

    >>> item_names(None, PurePath("dev/a.png"))
    ['dev/a.png', 'dev/a', 'a.png', 'a']
    """
    names = [] if key is None else [str(key)]
    if isinstance(source, str):
        names.append(source.strip())
    elif isinstance(source, PathLike):
        names += _endings(PurePath(source))
    return [name.replace("\\", "/") for name in names]


def votes_on(table: VoteTable, names: list[str]) -> State | None:
    """The votes under the first of an item's names that the table has. One with no name gets an error."""
    if not names:
        return State(None, b"")
    votes = next((table[name] for name in names if name in table), None)
    return None if votes is None else State(votes, ascii(votes).encode())


def listed_values(item: object, state: Votes | None) -> Votes:
    """The function of a proposer that is a table."""
    if state is None:
        raise ValueError("the item has no id to look up; give the items as a dict, by their ids in the table")
    return state


def listed_vote(
    agreement: Callable[[Any, Any], float], item: object, candidate: Hashable, state: Votes | None
) -> float | None:
    """The function of a judge that is a table: its highest vote on a value that counts as the candidate."""
    votes = listed_values(item, state)
    if candidate in votes:
        return votes[candidate]
    return max((vote for value, vote in votes.items() if agreement(value, candidate) > 0), default=None)


def _endings(path: PurePath) -> Iterator[str]:
    for start in range(len(path.parts)):
        ending = PurePath(*path.parts[start:])
        yield from (ending.as_posix(), (ending.parent / ending.stem).as_posix())


def _read_file(path: Path) -> pd.DataFrame:
    if path.suffix.lower() == ".parquet":
        return pd.read_parquet(path)
    rows = read_sheet(path, _REQUIRED)
    return pd.DataFrame(list(rows.values()), list(rows))


def _is_blank(cell: Any) -> bool:
    return not cell.strip() if isinstance(cell, str) else pd.api.types.is_scalar(cell) and pd.isna(cell)


@cache
def _adapter(value_type: Any) -> TypeAdapter[Any]:
    return TypeAdapter(value_type)


def _enter(votes: dict[Hashable, float], value: Hashable, cell: Any) -> None:
    try:
        word = str(cell).strip().lower()
        vote = float(
            {"true": 1, "false": 0}.get(word, word.replace(",", ".") if isinstance(cell, str) else cell)
        )
    except ValueError:
        vote = np.nan
    if not 0 <= vote <= 1:
        raise ValueError(f"a vote is a number from 0 to 1, such as 0.5, not {cell!r}")
    if votes.setdefault(value, vote) != vote:
        raise ValueError(f"an earlier row has another vote on {value!r}")
