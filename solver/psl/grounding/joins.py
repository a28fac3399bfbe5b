"""Natural joins whose size is known before they run, and which run in bounded memory.

A join is planned by running it on a sample. At each step the sample is matched with every table that is
left, the one that gives the fewest rows is taken, and those rows are thinned evenly to a sample again. This
yields the order, the size and the work at once; and a join that was never thinned is already done.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from nutsbolts.solver.psl.compiled import Ints, Mask
from nutsbolts.solver.psl.grounding.bindings import Bindings, concatenated
from nutsbolts.solver.psl.grounding.index import Index

SAMPLE_ROWS = 1 << 14
CHUNK_ROWS = 1 << 16
_GOLDEN_RATIO = (1 + 5**0.5) / 2


class Condition(NamedTuple):
    """A test of bindings, applied as soon as its variables have values."""

    variables: set[str]
    holds: Callable[[Bindings], Mask]


class Join:
    """Each row of `sample` stands for `scale` rows of the result. `work` estimates the rows of all steps."""

    def __init__(self, tables: Sequence[Bindings], conditions: Sequence[Condition] = ()) -> None:
        first, *others = sorted(tables, key=lambda table: table.size) or [Bindings(1, {})]
        lookup = cache(lambda number, shared: _Lookup(others[number], shared))
        waiting, tested = list(range(len(others))), [False] * len(conditions)

        def due(bound: set[str]) -> list[Condition]:
            ready = [n for n, each in enumerate(conditions) if not tested[n] and each.variables <= bound]
            for n in ready:
                tested[n] = True
            return [conditions[n] for n in ready]

        self._first = self.sample = _passing(first, due(set(first.columns)))
        self._steps: list[tuple[_Lookup, list[Condition]]] = []
        self.scale, self.work = 1.0, float(first.size)
        while waiting:
            shared = {n: tuple(x for x in others[n].columns if x in self.sample.columns) for n in waiting}
            near = [n for n in waiting if shared[n] or others[n].size <= 1] or waiting
            offers = {n: lookup(n, shared[n]).match(self.sample) for n in near}
            chosen = min(near, key=lambda n: (offers[n].size, others[n].size))
            waiting.remove(chosen)
            matches, positions = offers[chosen], _spread(offers[chosen].size)
            self._steps.append((matches.lookup, due({*self.sample.columns, *others[chosen].columns})))
            self.work += self.scale * matches.size
            self.scale *= max(1.0, matches.size / SAMPLE_ROWS)
            self.sample = _passing(matches.at(positions), self._steps[-1][1])

    @property
    def size(self) -> float:
        return self.sample.size * self.scale

    def chunks(self) -> Iterator[Bindings]:
        """The result, in one part or more."""
        return iter([self.sample]) if self.scale == 1 else self._extended(self._first, 0)

    def whole(self) -> Bindings:
        return concatenated(list(self.chunks()), self.sample.columns)

    def _extended(self, bindings: Bindings, step: int) -> Iterator[Bindings]:
        if step == len(self._steps):
            yield bindings
            return
        lookup, conditions = self._steps[step]
        matches = lookup.match(bindings)
        for first in range(0, max(matches.size, 1), CHUNK_ROWS):
            chunk = matches.at(np.arange(first, min(first + CHUNK_ROWS, matches.size)))
            yield from self._extended(_passing(chunk, conditions), step + 1)


class _Lookup:
    """A table, indexed on the variables that earlier steps have bound."""

    def __init__(self, table: Bindings, shared: tuple[str, ...]) -> None:
        self.shared = shared
        self.new = Bindings(table.size, {x: column for x, column in table.columns.items() if x not in shared})
        self._index = Index([table.columns[name] for name in shared], table.size)
        self.order, self._start, self._count = self._index.groups()

    def match(self, left: Bindings) -> "_Matches":
        leader = self._index.find([left.columns[name] for name in self.shared], left.size)
        count = self._count[leader]
        end = count.cumsum()
        return _Matches(self, left, int(count.sum()), end, self._start[leader] - (end - count))


@dataclass(frozen=True)
class _Matches:
    """The pairs of rows that agree: numbered, but not yet made. Those of left row i end before `end[i]`."""

    lookup: _Lookup
    left: Bindings
    size: int
    end: Ints
    shift: Ints

    def at(self, positions: Ints) -> Bindings:
        rows = np.searchsorted(self.end, positions, side="right")
        new = self.lookup.new.take(self.lookup.order[positions + self.shift[rows]])
        return Bindings(len(rows), self.left.take(rows).columns | new.columns)


def _spread(size: int) -> Ints:
    """All positions, or one from each of SAMPLE_ROWS equal stretches, at offsets that have no period."""
    if size <= SAMPLE_ROWS:
        return np.arange(size)
    stretch = np.arange(SAMPLE_ROWS)
    return ((stretch + stretch * _GOLDEN_RATIO % 1) * (size / SAMPLE_ROWS)).astype(np.int64)


def _passing(bindings: Bindings, conditions: Sequence[Condition]) -> Bindings:
    if not conditions:
        return bindings
    return bindings.where(np.logical_and.reduce([each.holds(bindings) for each in conditions]))
