"""Ground an arithmetic rule, with its sums and filters."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import chain, product

import numpy as np

from nutsbolts.solver.psl.factors import Floats, Ints
from nutsbolts.solver.psl.grounding.atoms import ITEM, ROW, Atoms
from nutsbolts.solver.psl.grounding.distances import DistanceBuilder, Distances
from nutsbolts.solver.psl.grounding.joins import Bindings, join, match, union
from nutsbolts.solver.psl.language.rules import (
    ArithmeticRule,
    Atom,
    Cardinality,
    Expression,
    Number,
    Variable,
    asserted,
    leaves,
    variables,
)

GROUNDING = "#grounding"

# A coefficient per grounding for each atom, and under None the constant.
LinearForm = dict[Atom | None, Floats]


def ground_arithmetic(rule: ArithmeticRule, atoms: Atoms) -> Distances:
    for atom in rule.atoms[len(rule.operands) :]:
        if not atoms[atom].closed:
            raise ValueError(f"a filter takes only closed predicates, but {atom.predicate} has targets")
    bindings = _bindings(rule, atoms)
    counted = {leaf.variable for leaf in leaves(rule.difference) if isinstance(leaf, Cardinality)}
    members: dict[Atom, tuple[Ints, Ints]] = {}
    counts: dict[str, Floats] = {}
    for atom in rule.operands:
        if not atom.summed:
            members[atom] = np.arange(bindings.size), atoms.find(atom, bindings)
            continue
        terms = _filtered(atom, [atoms.select(atom, numbered=True)], rule, bindings, atoms)
        members[atom] = terms.columns[GROUNDING], terms.columns[ROW]
        if counted.intersection(atom.summed) and atoms[atom].closed and not atoms.partitioned:
            terms = _filtered(atom, _domains(atom, atoms), rule, bindings, atoms)
        count = np.bincount(terms.columns[GROUNDING], minlength=bindings.size).astype(np.float64)
        counts |= dict.fromkeys(atom.summed, count)

    form = _linear_form(rule.difference, counts, bindings.size)
    ceiling = form.get(None, np.zeros(bindings.size))
    builder = DistanceBuilder(ceiling)
    length = np.zeros(bindings.size, np.int64)
    for atom, (groundings, rows) in members.items():
        builder.add(groundings, atoms[atom], rows, form[atom][groundings])
        added = np.bincount(groundings, minlength=bindings.size)
        length, ceiling = length + added, ceiling + added * np.maximum(form[atom], 0)
    # A bound on a lone atom that all of [0, 1] keeps, such as x <= 1, says nothing.
    return builder.build(needed=(length > 1) | (ceiling > 0) | (rule.comparator == "="))


def _bindings(rule: ArithmeticRule, atoms: Atoms) -> Bindings:
    """A row per grounding: the values of all variables that are not summed, sorted."""
    free = variables(rule.subjects) - {name for atom in rule.operands for name in atom.summed}
    free |= {ITEM} if atoms.partitioned else set()

    def projected(sources: list[Atom], *, nonzero: bool = False) -> Bindings:
        table = join([atoms.select(atom, nonzero=nonzero) for atom in sources])
        return table.distinct(free & table.columns.keys())

    required = [atom for atom in rule.operands if not (atoms.partitioned and atom.summed)]
    bound = variables(required)
    # Each remaining set of variables takes its values from any one of the sums or filters that mention it.
    offers: dict[frozenset[str], list[Bindings]] = defaultdict(list)
    for atom in rule.operands:
        if loose := variables([atom]) & free - bound:
            offers[frozenset(loose)].append(projected([atom]))
    for option in chain.from_iterable(each.alternatives for each in rule.filters):
        if loose := variables(asserted(option)) - variables(rule.operands):
            sources = [atom for atom in asserted(option) if variables([atom]) & loose]
            offers[frozenset(loose)].append(projected(sources, nonzero=True))
    if not required and not offers:
        offers[frozenset()] = [projected([atom]) for atom in rule.operands]
    tables = [projected([atom]) for atom in required]
    return union([join([*tables, *choice]) for choice in product(*offers.values())], free)


def _filtered(
    atom: Atom, candidates: list[Bindings], rule: ArithmeticRule, bindings: Bindings, atoms: Atoms
) -> Bindings:
    """The terms of a sum that pass its filters, each with the GROUNDING that it belongs to."""
    filters = [each.alternatives for each in rule.filters if each.variable in atom.summed]
    found = []
    for choice in product(*filters):
        literals = list(chain(*choice))
        joined = asserted(literals)
        terms = join([*candidates, *(atoms.select(each, nonzero=True) for each in joined)])
        left, right = match(bindings, terms)
        terms = Bindings(
            len(left), bindings.take(left).columns | terms.take(right).columns | {GROUNDING: left}
        )
        for literal in literals:
            if literal.negated or literal.subject not in joined:
                terms = terms.where(atoms.holds(literal, terms, rule))
        found.append(terms)
    return found[0] if len(found) == 1 else union(found, found[0].columns)


def _domains(atom: Atom, atoms: Atoms) -> list[Bindings]:
    """For each summed variable, every constant in its column."""
    predicate = atoms[atom]
    return [
        Bindings(predicate.size, {term.name: column}).distinct([term.name])
        for term, column in zip(atom.terms, predicate.arguments, strict=True)
        if isinstance(term, Variable) and term.summed
    ]


def _linear_form(expression: Expression, counts: Mapping[str, Floats], size: int) -> LinearForm:
    if isinstance(expression, Atom):
        return {expression: np.ones(size)}
    if isinstance(expression, Number):
        return {None: np.full(size, float(expression.value))}
    if isinstance(expression, Cardinality):
        return {None: counts[expression.variable]}
    left, right = (_linear_form(side, counts, size) for side in (expression.left, expression.right))
    zero = np.zeros(size)
    match expression.operator:
        case "+" | "-":
            sign = 1 if expression.operator == "+" else -1
            return {key: left.get(key, zero) + sign * right.get(key, zero) for key in left | right}
        case "*":
            factor, form = (left, right) if left.keys() == {None} else (right, left)
            return {key: factor[None] * value for key, value in form.items()}
        case "/":
            divisor = np.where(right[None] == 0, np.inf, right[None])  # The mean of no atoms is 0.
            return {key: value / divisor for key, value in left.items()}
    extreme = np.minimum if expression.operator == "@Min" else np.maximum
    return {None: extreme(left[None], right[None])}
