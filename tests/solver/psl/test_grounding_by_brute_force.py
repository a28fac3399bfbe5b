"""Random programs, against a grounder that tries every constant for every variable."""

import operator
import random
from collections import Counter
from itertools import product

import pyarrow as pa
import pytest

from nutsbolts.solver.psl.grounding import ground, joins
from nutsbolts.solver.psl.language.parser import RuleError, parse_rules
from nutsbolts.solver.psl.language.rules import (
    Atom,
    Cardinality,
    Constant,
    LogicalRule,
    Number,
    asserted,
    variables,
)

CONSTANTS = "abc"
ARITY = {"P": 1, "Q": 2, "F": 1, "G": 2}
CLOSED = "FG"
TESTS = {"==": operator.eq, "!=": operator.ne, "%": operator.lt}
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "@Min": min, "@Max": max}
OPERATIONS["/"] = lambda left, right: left / right if right else 0


def random_rule(rng):
    def atom(names, terms):
        name = rng.choice(names)
        return f"{name}({', '.join(rng.choices(terms, k=ARITY[name]))})"

    def literal(names, terms):
        test = f"({rng.choice(terms)} {rng.choice(list(TESTS))} {rng.choice(terms)})"
        return rng.choice(["", "", "!"]) + (test if rng.random() < 0.2 else atom(names, terms))

    def several(separator, most, *arguments):
        return separator.join(literal(*arguments) for _ in range(rng.randint(1, most)))

    def arithmetic():
        sides, filters = [], ""
        for summed in "ST":
            operand = atom("PQPQFG", ["X", "Y", "'a'", f"+{summed}", f"+{summed}"])
            scales = ["", " * 2", " / -4"]
            if "+" in operand:
                scales += [f" / |{summed}|", f" * @Min[2, |{summed}|]"]
                options = [
                    several(" & ", 2, CLOSED, [summed, summed, "X", "K"]) for _ in range(rng.randint(0, 2))
                ]
                filters += f" {{{summed}: {' | '.join(options)}}}" if options else ""
            sides.append(operand + rng.choice(scales) + rng.choice(["", " + 0.5", " - P(X)"]))
        return (
            rng.choice([" <= ", " >= ", " = "]).join([sides[0], rng.choice([sides[1], sides[1], "1"])])
            + filters
        )

    logical = rng.random() < 0.4
    while True:
        words = "PQFG", ["X", "Y", "Z", "X", "'a'"]
        text = f"{several(' & ', 4, *words)} -> {several(' | ', 2, *words)}" if logical else arithmetic()
        try:
            return parse_rules(f"{text} .")[0]
        except RuleError:
            continue


def random_world(rng, density):
    return {
        (name, arguments): rng.choice([0.0, 0.25, 1.0, 1.0] + [None] * (0 if name in CLOSED else 6))
        for name, arity in ARITY.items()
        for arguments in product(CONSTANTS, repeat=arity)
        if rng.random() < (0.6 if name in CLOSED else density)
    }


def assignments(names, known=None):
    for values in product(CONSTANTS, repeat=len(names)):
        yield (known or {}) | dict(zip(names, values, strict=True))


def values(subject, binding):
    return tuple(term.value if isinstance(term, Constant) else binding[term.name] for term in subject.terms)


class BruteForce:
    """Yields each ground rule of one item as its constant and its (ground atom, coefficient) pairs."""

    def __init__(self, rule, world, partitioned):
        self.rule, self.world, self.partitioned = rule, world, partitioned
        self.open = {name for (name, _), value in world.items() if value is None}

    def key(self, atom, binding):
        return atom.predicate, values(atom, binding)

    def true(self, literal, binding):
        if isinstance(literal.subject, Atom):
            return bool(self.world.get(self.key(literal.subject, binding))) != literal.negated
        return TESTS[literal.subject.operator](*values(literal.subject, binding)) != literal.negated

    def logical(self):
        atoms = [each for each in self.rule.violation if isinstance(each.subject, Atom)]
        for binding in assignments(variables(self.rule.subjects)):
            joined = [self.key(each.subject, binding) for each in atoms if not each.negated]
            denied = [self.key(each.subject, binding) for each in atoms if each.negated]
            if (
                all(self.true(each, binding) for each in self.rule.violation if each not in atoms)
                and all(self.world.get(key, 0) != 0 for key in joined)
                and all(self.world.get(key) != 1 for key in denied)
                and not set(joined) & set(denied)
            ):
                if not self.partitioned and any(
                    key not in self.world and key[0] in self.open for key in denied
                ):
                    raise LookupError
                yield 1 - len(joined), [(key, 1) for key in joined] + [(key, -1) for key in denied]

    def exists(self, atom, binding):
        return any(self.key(atom, each) in self.world for each in assignments(atom.summed, binding))

    def is_grounded(self, binding):
        operands = self.rule.operands
        required = [atom for atom in operands if not (self.partitioned and atom.summed)]
        offers = [
            (variables([atom]) - variables(required) - set(atom.summed), self.exists(atom, binding))
            for atom in operands
        ]
        for each in self.rule.filters:
            for option in each.alternatives:
                loose = variables(asserted(option)) - variables(operands)
                sources = [atom for atom in asserted(option) if variables([atom]) & loose]
                tried = assignments([each.variable], binding)
                offers.append(
                    (loose, any(all(self.world.get(self.key(a, b)) for a in sources) for b in tried))
                )
        offered = all(any(met for other, met in offers if other == loose) for loose, _ in offers if loose)
        return offered and all(self.exists(atom, binding) for atom in required)

    def passing(self, atom, binding):
        filters = [each for each in self.rule.filters if each.variable in atom.summed]
        return [
            self.key(atom, each)
            for each in assignments(atom.summed, binding)
            if all(
                any(all(self.true(one, each) for one in option) for option in f.alternatives) for f in filters
            )
        ]

    def count(self, name, binding):
        [atom] = [atom for atom in self.rule.operands if name in atom.summed]
        if self.partitioned or atom.predicate in self.open:
            return sum(key in self.world for key in self.passing(atom, binding))
        listed = [arguments for predicate, arguments in self.world if predicate == atom.predicate]
        columns = [i for i, term in enumerate(atom.terms) if getattr(term, "summed", False)]
        keys = self.passing(atom, binding)
        return sum(all(any(row[i] == key[i] for row in listed) for i in columns) for _, key in keys)

    def evaluate(self, node, binding, unit):
        if isinstance(node, Atom):
            return float(node == unit)
        if isinstance(node, Number):
            return node.value
        if isinstance(node, Cardinality):
            return self.count(node.variable, binding)
        return OPERATIONS[node.operator](
            *(self.evaluate(side, binding, unit) for side in (node.left, node.right))
        )

    def arithmetic(self):
        summed = {name for atom in self.rule.operands for name in atom.summed}
        for binding in filter(self.is_grounded, assignments(variables(self.rule.subjects) - summed)):
            constant = self.evaluate(self.rule.difference, binding, None)
            terms = [
                (key, self.evaluate(self.rule.difference, binding, atom) - constant)
                for atom in set(self.rule.operands)
                for key in self.passing(atom, binding)
                if key in self.world
            ]
            if len(terms) != 1 or self.rule.comparator == "=" or constant + max(terms[0][1], 0) > 0:
                yield constant, terms


def canonical(constant, terms):
    return round(constant, 9), frozenset((variable, round(a, 9)) for variable, a in terms if round(a, 9))


def expected_rows(rule, worlds, partitioned):
    targets = [
        (item, key)
        for name in ARITY
        for item, world in enumerate(worlds)
        for key, value in world.items()
        if key[0] == name and value is None
    ]
    for item, world in enumerate(worlds):
        grounder = BruteForce(rule, world, partitioned)
        for constant, terms in grounder.logical() if isinstance(rule, LogicalRule) else grounder.arithmetic():
            merged = Counter()
            for key, coefficient in terms:
                if (item, key) in targets:
                    merged[targets.index((item, key))] += coefficient
                else:
                    constant += coefficient * world.get(key, 0)
            if (row := canonical(constant, merged.items()))[1]:
                yield row


def tables(worlds, partitioned):
    for name, arity in ARITY.items():
        rows = [
            (i, *key[1], v) for i, world in enumerate(worlds) for key, v in world.items() if key[0] == name
        ]
        headings = ["item", *"xy"[:arity], "value"]
        table = pa.table({heading: [row[i] for row in rows] for i, heading in enumerate(headings)})
        yield name, table if partitioned else table.drop_columns("item")


@pytest.mark.parametrize("partitioned", [False, True])
@pytest.mark.parametrize(("rows", "programs"), [(10**4, 400), (2, 200)], ids=["whole", "sampled"])
def test_random_programs(monkeypatch, partitioned, rows, programs):
    monkeypatch.setattr(joins, "SAMPLE_ROWS", rows)
    monkeypatch.setattr(joins, "CHUNK_ROWS", rows + 1)
    compared = 0
    for seed in range(programs):
        rng = random.Random(seed)
        rule = random_rule(rng)
        worlds = [random_world(rng, rng.choice([0.3, 0.7, 1])) for _ in range(2 if partitioned else 1)]
        atoms = dict(tables(worlds, partitioned))
        assert parse_rules(str(rule)) == [rule]
        try:
            expected = Counter(expected_rows(rule, worlds, partitioned))
        except LookupError:
            with pytest.raises(ValueError, match="neither observed nor a target"):
                ground([rule], atoms)
            continue
        factors = ground([rule], atoms, partitioned=partitioned)
        terms = list(zip(factors.variable, factors.coefficient, strict=True))
        spans = map(slice, factors.start, factors.start[1:])
        found = Counter(canonical(b, terms[span]) for b, span in zip(factors.constant, spans, strict=True))
        assert found == expected, f"seed {seed}: {rule}"
        compared += bool(expected)
    assert compared > programs / 3
