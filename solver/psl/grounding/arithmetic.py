"""Ground an arithmetic rule, with its sums and filters."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, product

import numpy as np

from nutsbolts.solver.psl.compiled import Floats, Ints
from nutsbolts.solver.psl.grounding.atoms import ITEM, ROW, Atoms
from nutsbolts.solver.psl.grounding.bindings import Bindings, union
from nutsbolts.solver.psl.grounding.distances import DistanceBuilder, Distances
from nutsbolts.solver.psl.grounding.joins import Join
from nutsbolts.solver.psl.grounding.limit import MAX_GROUND_RULES, check_work, join_within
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


class ArithmeticGrounder:
    """There is a grounding for each value of the variables that are not summed."""

    def __init__(self, rule: ArithmeticRule, atoms: Atoms) -> None:
        for atom in rule.atoms[len(rule.operands) :]:
            if not atoms[atom].closed:
                raise ValueError(f"a filter takes only closed predicates, but {atom.predicate} has targets")
        self._rule, self._atoms = rule, atoms
        self._free = variables(rule.subjects) - {name for atom in rule.operands for name in atom.summed}
        self._free |= {ITEM} if atoms.partitioned else set()
        self._two_sided = rule.comparator == "=" and rule.weight is not None
        self._joins = self._planned()

    @property
    def estimate(self) -> float:
        """Without sums, a sample is ground. With them that may be slow, so bindings are counted."""
        if any(atom.summed for atom in self._rule.operands):
            return sum(join.size for join in self._joins) * (1 + self._two_sided)
        sampled = (self._distances(join.sample, MAX_GROUND_RULES) for join in self._joins)
        return sum(
            sum(map(len, sides)) * join.scale for sides, join in zip(sampled, self._joins, strict=True)
        )

    def ground(self, limit: int) -> Iterator[Distances]:
        check_work(sum(join.work for join in self._joins), limit)
        if self._atoms.partitioned or len(self._joins) > 1 or any(a.summed for a in self._rule.operands):
            return iter(self._distances(union([join.whole() for join in self._joins], self._free), limit))
        return (side for chunk in self._joins[0].chunks() for side in self._distances(chunk, limit))

    def _planned(self) -> list[Join]:
        """The joins whose union is the bindings."""
        rule, atoms, free = self._rule, self._atoms, self._free

        def projected(sources: list[Atom], *, nonzero: bool = False) -> Bindings:
            table = join_within(MAX_GROUND_RULES, [atoms.select(atom, nonzero=nonzero) for atom in sources])
            return table if table.columns.keys() <= free else table.distinct(free & table.columns.keys())

        required = [atom for atom in rule.operands if not (atoms.partitioned and atom.summed)]
        bound = variables(required)
        # Each remaining set of variables takes its values from any of the sums or filters that mention it.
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
        return [Join([*tables, *choice]) for choice in product(*offers.values())]

    def _distances(self, bindings: Bindings, limit: int) -> list[Distances]:
        """Those of the rule, and for a weighted equation those of its other side too."""
        rule, atoms = self._rule, self._atoms
        counted = {leaf.variable for leaf in leaves(rule.difference) if isinstance(leaf, Cardinality)}
        members: dict[Atom, tuple[Ints, Ints]] = {}
        counts: dict[str, Floats] = {}
        for atom in rule.operands:
            if not atom.summed:
                members[atom] = np.arange(bindings.size), atoms.find(atom, bindings)
                continue
            terms = self._filtered(atom, [atoms.select(atom, numbered=True)], bindings, limit)
            members[atom] = terms.columns[GROUNDING], terms.columns[ROW]
            if counted.intersection(atom.summed) and atoms[atom].closed and not atoms.partitioned:
                terms = self._filtered(atom, _domains(atom, atoms), bindings, limit)
            count = np.bincount(terms.columns[GROUNDING], minlength=bindings.size).astype(np.float64)
            counts |= dict.fromkeys(atom.summed, count)

        with np.errstate(over="ignore", invalid="ignore"):
            form = _linear_form(rule.difference, counts, bindings.size)
        if not all(np.isfinite(each).all() for each in form.values()):
            raise ValueError("a coefficient is too large")
        ceiling = floor = form.get(None, np.zeros(bindings.size))
        builder = DistanceBuilder(bindings, ceiling)
        length = np.zeros(bindings.size, np.int64)
        for atom, (groundings, rows) in members.items():
            builder.add(groundings, atoms[atom], rows, form[atom][groundings])
            added = np.bincount(groundings, minlength=bindings.size)
            length += added
            ceiling, floor = ceiling + added * form[atom].clip(0), floor + added * form[atom].clip(max=0)
        # A bound on a lone atom that all of [0, 1] keeps, such as x <= 1, says nothing.
        above, below = (length > 1) | (ceiling > 0), (length > 1) | (floor < 0)
        if not self._two_sided:
            return [builder.build(above | (rule.comparator == "="))]
        upper = builder.build(above)
        return [upper, -(upper if np.array_equal(above, below) else builder.build(below))]

    def _filtered(self, atom: Atom, candidates: list[Bindings], bindings: Bindings, limit: int) -> Bindings:
        """The terms of a sum that pass its filters, each with the GROUNDING that it belongs to."""
        numbered = Bindings(bindings.size, bindings.columns | {GROUNDING: np.arange(bindings.size)})
        filters = [each.alternatives for each in self._rule.filters if each.variable in atom.summed]
        found = []
        for choice in product(*filters):
            literals = list(chain(*choice))
            joined = asserted(literals)
            tables = [self._atoms.select(each, nonzero=True) for each in joined]
            tables += [numbered, *candidates, *self._atoms.identities(literals)]
            tests = [each for each in literals if each.negated or each.subject not in joined]
            found.append(join_within(limit, tables, [self._atoms.condition(t, self._rule) for t in tests]))
        return union(found, found[0].columns) if len(found) > 1 or self._atoms.partitioned else found[0]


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
