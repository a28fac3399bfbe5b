"""The distances to satisfaction, a·x + b, of one rule's groundings."""

from dataclasses import dataclass

import numpy as np

from nutsbolts.solver.psl.factors import Floats, Ints
from nutsbolts.solver.psl.grounding.atoms import MISSING, Predicate
from nutsbolts.solver.psl.grounding.joins import Mask, pack

# Coefficients that cancel leave no more than this share of their size.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Distances:
    """Rows with at least one unknown each; `length` says how many."""

    constant: Floats
    length: Ints
    variable: Ints
    coefficient: Floats

    def __neg__(self) -> "Distances":
        return Distances(-self.constant, self.length, self.variable, -self.coefficient)


class DistanceBuilder:
    """Adds up atoms, a column at a time, on top of a constant for each grounding."""

    def __init__(self, constant: Floats) -> None:
        self._constant = constant
        self._entries: list[tuple[Ints, Ints, Floats]] = []

    def add(self, groundings: Ints, predicate: Predicate, rows: Ints, coefficient: Floats) -> None:
        """Add the atom in each of `rows`, times its coefficient, to the corresponding grounding."""
        observed = np.bincount(groundings, coefficient * predicate.value[rows], len(self._constant))
        self._constant = self._constant + observed
        variable = predicate.variable[rows]
        unknown = variable != MISSING
        self._entries.append((groundings[unknown], variable[unknown], coefficient[unknown]))

    def build(self, needed: Mask | None = None) -> Distances:
        """Merge repeated unknowns, and drop the groundings that are left with none, or not `needed`."""
        row, variable, coefficient = map(np.concatenate, zip(*self._entries, strict=True))
        _, first, group = np.unique(pack([row, variable], len(row)), return_index=True, return_inverse=True)
        total = np.bincount(group, coefficient).astype(np.float64)
        kept = np.abs(total) > ROUNDING * np.bincount(group, np.abs(coefficient))
        if needed is not None:
            kept &= needed[row[first]]
        length = np.bincount(row[first[kept]], minlength=len(self._constant))
        return Distances(self._constant[length > 0], length[length > 0], variable[first[kept]], total[kept])
