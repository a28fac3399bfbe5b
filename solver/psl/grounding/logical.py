"""Ground a logical rule: its distance is the Łukasiewicz conjunction of the literals that break it."""

from itertools import product

import numpy as np

from nutsbolts.solver.psl.grounding.atoms import ITEM, MISSING, Atoms
from nutsbolts.solver.psl.grounding.distances import DistanceBuilder, Distances
from nutsbolts.solver.psl.grounding.joins import Bindings, Mask, join, union
from nutsbolts.solver.psl.language.rules import Atom, Comparison, LogicalRule, asserted


def ground_logical(rule: LogicalRule, atoms: Atoms) -> Distances:
    bindings = _bindings(rule, atoms)
    joined = asserted(rule.violation)
    denied = [each.subject for each in rule.violation if isinstance(each.subject, Atom) and each.negated]
    rows = {atom: atoms.find(atom, bindings) for atom in {*joined, *denied}}

    needed = np.ones(bindings.size, bool)
    for atom in denied:
        needed &= atoms[atom].value[rows[atom]] < 1
    for one, other in product(joined, denied):
        if atoms[one] is atoms[other]:
            needed &= rows[one] != rows[other]
    for atom in denied:
        if not (atoms.partitioned or atoms[atom].closed):
            _refuse_missing(atom, needed & (rows[atom] == MISSING), bindings, atoms)

    size = int(needed.sum())
    builder = DistanceBuilder(np.full(size, 1.0 - len(joined)))
    for sign, group in ((1.0, joined), (-1.0, denied)):
        for atom in group:
            builder.add(np.arange(size), atoms[atom], rows[atom][needed], np.full(size, sign))
    return builder.build()


def _bindings(rule: LogicalRule, atoms: Atoms) -> Bindings:
    """The bindings under which no joined atom and no comparison satisfies the rule outright, sorted."""
    tables = [atoms.select(atom, nonzero=True) for atom in asserted(rule.violation)]
    if atoms.partitioned and not tables:
        tables = [union([atoms.select(atom) for atom in rule.atoms], [ITEM])]
    bindings = join(tables)
    passes = np.ones(bindings.size, bool)
    for literal in rule.violation:
        if isinstance(literal.subject, Comparison):
            passes &= atoms.holds(literal, bindings, rule)
    return bindings.where(passes).distinct(bindings.columns)


def _refuse_missing(atom: Atom, missing: Mask, bindings: Bindings, atoms: Atoms) -> None:
    if missing.any():
        first = int(missing.argmax())
        name = atoms.spell(atom.predicate, (atoms.column(term, bindings)[first] for term in atom.terms))
        raise ValueError(f"{name} is neither observed nor a target: list it as one or the other")
