"""The distances to satisfaction, a·x + b, of one rule's groundings."""

from dataclasses import dataclass, replace

import numpy as np

from nutsbolts.solver.psl.compiled import Floats, Ints, Mask, compiled, grouped
from nutsbolts.solver.psl.grounding.atoms import Predicate
from nutsbolts.solver.psl.grounding.bindings import Bindings
from nutsbolts.solver.psl.grounding.index import MISSING

# Coefficients that cancel leave no more than this share of their size.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Distances:
    """A row for each of the `bindings`, with at least one unknown; `length` says how many."""

    bindings: Bindings
    constant: Floats
    length: Ints
    variable: Ints
    coefficient: Floats

    def __len__(self) -> int:
        return self.bindings.size

    def __neg__(self) -> "Distances":
        return replace(self, constant=-self.constant, coefficient=-self.coefficient)


class DistanceBuilder:
    """Adds up atoms, a column at a time, on top of a constant for each grounding."""

    def __init__(self, bindings: Bindings, constant: Floats) -> None:
        self._bindings, self._constant = bindings, constant
        self._entries: list[tuple[Ints, Ints, Floats]] = []

    def add(self, groundings: Ints, predicate: Predicate, rows: Ints, coefficient: Floats) -> None:
        """Add the atom in each of `rows`, times its coefficient, to the corresponding grounding."""
        observed = np.bincount(groundings, coefficient * predicate.value[rows], len(self._constant))
        self._constant = self._constant + observed
        variable = predicate.variable[rows]
        unknown = np.flatnonzero(variable != MISSING)
        self._entries.append((groundings[unknown], variable[unknown], coefficient[unknown]))

    def build(self, needed: Mask) -> Distances:
        """Merge repeated unknowns, and drop the groundings that are left with none, or not `needed`."""
        row, variable, coefficient = map(np.concatenate, zip(*self._entries, strict=True))
        length, variable, coefficient = _merged(row, variable, coefficient, needed)
        kept = length > 0
        return Distances(
            self._bindings.where(kept), self._constant[kept], length[kept], variable, coefficient
        )


@compiled
def _merged(row: Ints, variable: Ints, coefficient: Floats, needed: Mask) -> tuple[Ints, Ints, Floats]:
    """The entries row by row, each unknown once; and first how many each row has."""
    order, start = grouped(row, len(needed))
    unknowns = variable.max() + 1 if len(variable) else 0
    total, size = np.zeros(unknowns), np.zeros(unknowns)
    length, count = np.zeros(len(needed), np.int64), 0
    unknown, summed = np.empty_like(variable), np.empty_like(coefficient)
    for i in range(len(needed)):
        for k in range(start[i], start[i + 1]):
            total[variable[order[k]]] += coefficient[order[k]]
            size[variable[order[k]]] += abs(coefficient[order[k]])
        for k in range(start[i], start[i + 1]):
            j = variable[order[k]]
            if needed[i] and abs(total[j]) > ROUNDING * size[j]:
                unknown[count], summed[count] = j, total[j]
                length[i] += 1
                count += 1
            total[j] = size[j] = 0.0
    return length, unknown[:count], summed[:count]
