"""Relational algebra on columns of coded constants."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nutsbolts.solver.psl.factors import Ints

Mask = NDArray[np.bool_]

# Planning a query takes DuckDB milliseconds: longer than it takes numpy to join this many rows.
PLANNED_FROM_ROWS = 2_000
KEY_LIMIT = 2**62


@dataclass(frozen=True)
class Bindings:
    """A table with a column for each variable. It has a size even with no columns."""

    size: int
    columns: dict[str, Ints]

    def take(self, rows: Ints) -> "Bindings":
        return Bindings(len(rows), {name: column[rows] for name, column in self.columns.items()})

    def where(self, mask: Mask) -> "Bindings":
        return self.take(np.flatnonzero(mask))

    def distinct(self, names: Iterable[str]) -> "Bindings":
        """The different rows of some columns, sorted."""
        kept = Bindings(self.size, {name: self.columns[name] for name in sorted(names)})
        return kept.take(np.unique(pack(kept.columns.values(), self.size), return_index=True)[1])


def pack(columns: Iterable[Ints], size: int) -> Ints:
    """One integer per row, which sorts as the rows do. Codes must not be negative."""
    key = np.zeros(size, np.int64)
    for column in columns:
        radix = int(column.max(initial=0)) + 1
        if int(key.max(initial=0)) * radix >= KEY_LIMIT:
            key = np.unique(key, return_inverse=True)[1]
        key = key * radix + column
    return key


def match(left: Bindings, right: Bindings) -> tuple[Ints, Ints]:
    """The row numbers of all pairs that agree on the shared variables, in order."""
    shared = [name for name in left.columns if name in right.columns]
    stacked = (np.concatenate([left.columns[name], right.columns[name]]) for name in shared)
    key = pack(stacked, left.size + right.size)
    wanted, offered = key[: left.size], key[left.size :]
    order = np.argsort(offered, kind="stable")
    offered = offered[order]
    first = np.searchsorted(offered, wanted)
    count = np.searchsorted(offered, wanted, side="right") - first
    rows = np.repeat(np.arange(left.size), count)
    return rows, order[np.arange(len(rows)) + (first - np.cumsum(count) + count)[rows]]


def union(tables: Sequence[Bindings], names: Iterable[str]) -> Bindings:
    """The different rows of some columns in all the tables, sorted."""
    columns = {name: np.concatenate([table.columns[name] for table in tables]) for name in names}
    return Bindings(sum(table.size for table in tables), columns).distinct(columns)


def join(tables: Sequence[Bindings]) -> Bindings:
    """The natural join, in no particular order."""
    planned = [table for table in tables if table.columns]
    if len(planned) > 2 and sum(table.size for table in planned) >= PLANNED_FROM_ROWS:
        tables = [_join_in_duckdb(planned), *(table for table in tables if not table.columns)]
    joined, *waiting = sorted(tables, key=lambda table: table.size) or [Bindings(1, {})]
    while waiting:
        shared = [len(table.columns.keys() & joined.columns.keys()) for table in waiting]
        table = waiting.pop(shared.index(max(shared)))
        left, right = match(joined, table)
        joined = Bindings(len(left), joined.take(left).columns | table.take(right).columns)
    return joined


def _join_in_duckdb(tables: Sequence[Bindings]) -> Bindings:
    """Let DuckDB choose the order. The query holds only names made up here."""
    import duckdb
    import pyarrow as pa

    sources: dict[str, str] = {}
    conditions = ["true"]
    with duckdb.connect(config={"preserve_insertion_order": False}) as database:
        for number, table in enumerate(tables):
            columns = {f"c{position}": column for position, column in enumerate(table.columns.values())}
            database.from_arrow(pa.table(columns)).create(f"t{number}")  # A stored table has statistics.
            for name, alias in zip(table.columns, columns, strict=True):
                if name in sources:
                    conditions.append(f"{sources[name]} = t{number}.{alias}")
                sources.setdefault(name, f"t{number}.{alias}")
        selected = ", ".join(f"{source} AS v{number}" for number, source in enumerate(sources.values()))
        stored = ", ".join(f"t{number}" for number in range(len(tables)))
        result = database.execute(f"SELECT {selected} FROM {stored} WHERE {' AND '.join(conditions)}")
        found = [np.asarray(column, np.int64) for column in result.fetchnumpy().values()]
    return Bindings(len(found[0]), dict(zip(sources, found, strict=True)))
