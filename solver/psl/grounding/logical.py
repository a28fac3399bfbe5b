"""Ground a logical rule: its distance is the Łukasiewicz conjunction of the literals that break it."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from nutsbolts.solver.psl.grounding.atoms import ITEM, Atoms
from nutsbolts.solver.psl.grounding.bindings import Bindings, union
from nutsbolts.solver.psl.grounding.distances import DistanceBuilder, Distances
from nutsbolts.solver.psl.grounding.index import MISSING
from nutsbolts.solver.psl.grounding.joins import Join
from nutsbolts.solver.psl.grounding.limit import check_work
from nutsbolts.solver.psl.language.rules import Comparison, LogicalRule, asserted, substituted


class LogicalGrounder:
    """Joins the bindings under which no joined atom and no comparison satisfies the rule outright."""

    def __init__(self, rule: LogicalRule, atoms: Atoms) -> None:
        self._atoms = atoms
        self._joined, self._denied = asserted(rule.violation), asserted(~each for each in rule.violation)
        tables = [atoms.select(atom, nonzero=True) for atom in self._joined]
        if atoms.partitioned and not tables:
            tables = [union([atoms.select(atom) for atom in rule.atoms], [ITEM])]
        tests = [each for each in rule.violation if isinstance(each.subject, Comparison)]
        self._join = Join(
            [*tables, *atoms.identities(tests)], [atoms.condition(each, rule) for each in tests]
        )
        self._sampled = self._distances(self._join.sample)

    @property
    def estimate(self) -> float:
        return len(self._sampled) * self._join.scale

    def ground(self, limit: int) -> Iterator[Distances]:
        check_work(self._join.work, limit)
        if self._atoms.partitioned:  # In sorted order, an item's rows don't depend on the other items.
            bindings = self._join.whole()
            return iter([self._distances(bindings.distinct(bindings.columns))])
        return iter([self._sampled]) if self._join.scale == 1 else map(self._distances, self._join.chunks())

    def _distances(self, bindings: Bindings) -> Distances:
        atoms, size = self._atoms, bindings.size
        rows = {atom: atoms.find(atom, bindings) for atom in {*self._joined, *self._denied}}
        needed = np.ones(size, bool)
        for atom in self._denied:
            needed &= atoms[atom].value[rows[atom]] < 1
        for one, other in product(self._joined, self._denied):
            if atoms[one] is atoms[other]:
                needed &= rows[one] != rows[other]
        for atom in self._denied:
            if not (atoms.partitioned or atoms[atom].closed):
                for row in np.flatnonzero(needed & (rows[atom] == MISSING)):
                    name = substituted(atom, atoms.spelling(bindings, int(row)))
                    raise ValueError(f"{name} is neither observed nor a target: list it as one or the other")

        builder = DistanceBuilder(bindings, np.full(size, 1.0 - len(self._joined)))
        for sign, group in ((1.0, self._joined), (-1.0, self._denied)):
            for atom in group:
                builder.add(np.arange(size), atoms[atom], rows[atom], np.full(size, sign))
        return builder.build(needed)
