"""Tables of variables' values, as columns of coded constants."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from nutsbolts.solver.psl.compiled import Ints, Mask
from nutsbolts.solver.psl.grounding.index import Index


@dataclass(frozen=True)
class Bindings:
    """A table with a column for each variable. It has a size even with no columns."""

    size: int
    columns: dict[str, Ints]

    def take(self, rows: Ints) -> "Bindings":
        return Bindings(len(rows), {name: column[rows] for name, column in self.columns.items()})

    def where(self, mask: Mask) -> "Bindings":
        return self if mask.all() else self.take(np.flatnonzero(mask))

    def narrowed(self) -> "Bindings":
        """In half the memory, for keeping."""
        return Bindings(self.size, {name: column.astype(np.int32) for name, column in self.columns.items()})

    def distinct(self, names: Iterable[str]) -> "Bindings":
        """The different rows of some columns, sorted."""
        kept = Bindings(self.size, {name: self.columns[name] for name in sorted(names)})
        kept = kept.where(Index(list(kept.columns.values()), self.size).leader == np.arange(self.size))
        return kept.take(np.lexsort(list(kept.columns.values())[::-1])) if kept.columns else kept


def concatenated(tables: Sequence[Bindings], names: Iterable[str]) -> Bindings:
    """Some columns of all the tables, of which there is one at least."""
    columns = {name: np.concatenate([table.columns[name] for table in tables]) for name in names}
    return Bindings(sum(table.size for table in tables), columns)


def union(tables: Sequence[Bindings], names: Iterable[str]) -> Bindings:
    """The different rows of some columns in all the tables, sorted."""
    joined = concatenated(tables, names)
    return joined.distinct(joined.columns)
