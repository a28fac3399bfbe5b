import ast
import math
import random

import numpy as np
import pytest

from nutsbolts.physics.language.predicates import FACTS, MEASURES, Fact, Measure, register_predicate
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.algebra import FUNCTIONS, Equation
from nutsbolts.physics.mechanics.lawbook import standard_laws
from nutsbolts.physics.mechanics.solving import solve_statements

PURE = np.zeros(3)


def powers(node, variables):
    """Of length, mass and time. Fails where unlike things are added, or a function is given a unit."""
    if isinstance(node, ast.Constant) or ast.unparse(node) == "pi":
        return PURE
    if isinstance(node, ast.Name):
        return variables[int(node.id[1:])]
    if isinstance(node, ast.UnaryOp):
        return powers(node.operand, variables)
    if isinstance(node, ast.Call):
        inner, share = powers(node.args[0], variables), {"sqrt": 0.5, "abs": 1}.get(node.func.id)
        assert share or not inner.any()
        return inner * (share or 0)
    left, right = powers(node.left, variables), powers(node.right, variables)
    if isinstance(node.op, ast.Pow):
        return left * node.right.value
    if isinstance(node.op, ast.Add | ast.Sub):
        assert (left == right).all()
        return left
    return left + right if isinstance(node.op, ast.Mult) else left - right


def test_every_law_is_dimensionally_consistent():
    book, wrong = standard_laws(), []
    for law in book.laws:
        variables = [np.array(dimension(book.measure(name.base).unit)[:3]) for name in law.variables]
        try:
            left, right = (powers(side, variables) for side in law.equation.sides)
            assert len(variables) == 1 or (left == right).all()
        except AssertionError:
            wrong.append((law.name, law.equation.variables))
    assert wrong == []


def test_every_rearrangement_of_every_law_satisfies_it():
    rng, checked = random.Random(0), 0
    for law in standard_laws().laws:
        sides = [compile(ast.unparse(side), "<side>", "eval") for side in law.equation.sides]
        for position in law.gives:
            values = [rng.uniform(0.2, 1.2) for _ in law.variables]
            try:
                values[position] = float(law.equation.solver(position)(*values))
                left, right = (
                    eval(side, FUNCTIONS | {f"x{i}": v for i, v in enumerate(values)}) for side in sides
                )
            except (ArithmeticError, TypeError, ValueError):
                continue
            checked += 1
            if "sqrt" not in law.equation.isolated(position):  # Undoing a root can give the other branch.
                assert left == pytest.approx(right, abs=1e-9), law.equation.variables
    assert checked > 1000


def test_every_measure_and_fact_is_used_by_a_law():
    book = standard_laws()
    guards = [law.guard for law in book.laws] + [guard for _, guard in book.cases]
    names = {name for law in book.laws for name in law.variables} | {name for g in guards for name in g.names}
    assert MEASURES.keys() - {name.base for law in book.laws for name in law.variables} == set()
    assert FACTS.keys() - {name.base for name in names} == set()


@pytest.mark.parametrize(
    ("text", "position", "values", "expected"),
    [
        ("a = b * cos(c)", 2, (1, 2, None), math.pi / 3),
        ("a = b * log(c / d)", 3, (2, 2, math.e, None), 1),
        ("a = 2**b", 1, (8, None), 3),
        ("a = (b - c) * d / (b + c)", 1, (2, None, 2, 10), 3),
        ("a * b + c = -a", 0, (None, 3, 8), -2),
    ],
)
def test_an_equation_is_solved_for_any_variable(text, position, values, expected):
    assert Equation(text).solver(position)(*values) == pytest.approx(expected)


@pytest.mark.parametrize("text", ["a = b * b", "a = abs(b)", "a = b + sin(b)"])
def test_what_has_no_single_inverse_is_not_isolated(text):
    assert Equation(text).isolated(1) is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("weight = mass *", "not an equation"),
        ("weight + mass", "not an equation"),
        ("weight = open(mass)", "may hold only"),
        ("weight = 'text'", "may hold only"),
        ("weight = mass.__class__", "is no measure"),
        ("weight = mas", "'mas' is no measure"),
        ("weight = from_rest", "has no value"),
        ("weight = mass.i", "has no states"),
        ("weight = mass | when from_rest", "'when' is none of"),
        ("weight = mass | if shape:cube", "no choice of shape"),
        ("weight = mass | if @nothing", "no group @nothing"),
        ("weight = mass * mass | gives mass", "can't be solved for mass"),
        ("term lift", "a term is written"),
        ("term mass m kg", "is taken"),
        ("term lift L zork", "not a known unit"),
        ("case mass | if from_rest", "can't name a case"),
    ],
)
def test_a_mistake_names_its_file_line_and_cause(line, cause):
    with pytest.raises(ValueError, match=f"mine.laws, line 2: .*{cause}"):
        standard_laws().extended(f"[Mine]\n{line}", "mine.laws")


def test_a_law_needs_a_name():
    with pytest.raises(ValueError, match="needs a .name."):
        standard_laws().extended("weight = mass")


@pytest.fixture
def buoyancy():
    register_predicate(Measure("upthrust", False, "N", "B", "The upward push of a fluid"))
    register_predicate(Fact("submerged", (), "Is wholly under the surface"))
    yield standard_laws().extended("[Archimedes]\nupthrust = fluid_density * volume * gravity | if submerged")
    del MEASURES["upthrust"], FACTS["submerged"]


def test_laws_of_your_own_chain_with_the_standard_ones(buoyancy):
    givens = "submerged(ball); mass(ball, 4 kg); density(ball, 2 g/cm^3); fluid_density(ball, 1000 kg/m^3)"
    (solution,) = solve_statements([*givens.split(";"), "upthrust(ball, ?)"], buoyancy)
    assert solution.quantity.value == pytest.approx(19.6)
    assert solution.steps[-1].equation == "B = ρ_f·V·g"
    assert len(buoyancy.laws) == len(standard_laws().laws) + 1
