"""One contract for all three solvers, on random factor tables, with cvxpy as the oracle."""

from dataclasses import replace

import numpy as np
import pytest

from nutsbolts.solver.psl.compiled import compiled
from nutsbolts.solver.psl.factors import Factors, Shape, stacked, unary
from nutsbolts.solver.psl.inference import parallel, solve_map
from nutsbolts.solver.psl.inference.exact import is_tractable
from nutsbolts.solver.psl.inference.feasibility import conflict
from nutsbolts.solver.psl.learning.conditional import GRID, Conditionals
from nutsbolts.solver.psl.rounding import HardRows

RULES = 6


@pytest.fixture(params=["descent", "admm", "cvxpy"])
def method(request):
    return request.param


def random_model(seed, shapes=tuple(Shape)):
    """Rows of every shape, weights, and a point that keeps the hard rows."""
    rng = np.random.default_rng(seed)
    variables, rows = int(rng.integers(4, 30)), int(rng.integers(1, 90))
    feasible = rng.random(variables).round(1)
    widths = rng.integers(1, 5, rows)
    variable = np.concatenate([rng.choice(variables, width, replace=False) for width in widths])
    coefficient = rng.choice([-1, 1, -1, 1, 0.5, -2], len(variable))
    start = np.append(0, widths.cumsum())
    odds = np.array([10, 10, 3, 1])[list(shapes)]
    shape = rng.choice(shapes, rows, p=odds / odds.sum()).astype(np.int8)
    at_feasible = np.add.reduceat(coefficient * feasible[variable], start[:-1])
    constant = np.select(
        [shape == Shape.EQUAL, shape == Shape.AT_MOST],
        [-at_feasible, -at_feasible - rng.random(rows) / 4],
        rng.choice([-1, 0, 0.3, 1], rows),
    )
    rule, scale = rng.integers(RULES, size=rows), rng.uniform(0.2, 1, rows)
    factors = Factors(variables, rule, shape, scale, constant, start, variable, coefficient)
    return factors, rng.choice([0, 0.1, 1, 1, 5, 20], RULES), feasible


def energy(factors, weights, values):
    return weights @ factors.costs(values, RULES)


def assert_optimal(factors, weights, solution, clamped=None):
    optimum = energy(factors, weights, solve_map(factors, weights, clamped, method="cvxpy").values)
    assert solution.converged
    assert solution.objective == pytest.approx(energy(factors, weights, solution.values))
    assert solution.objective == pytest.approx(optimum, rel=1e-4, abs=1e-4)
    distance = factors.distances(solution.values)
    broken = np.where(factors.shape == Shape.EQUAL, abs(distance), distance.clip(0)) * factors.hard
    assert solution.violation == pytest.approx(broken.max())
    assert solution.violation < 1e-4 and solution.gap < 1e-4 * max(optimum, 1)
    assert ((solution.values >= 0) & (solution.values <= 1)).all()


@pytest.mark.parametrize("shapes", [tuple(Shape), (Shape.LINEAR, Shape.AT_MOST), (Shape.SQUARED,)])
@pytest.mark.parametrize("seed", range(25))
def test_map_equals_the_exact_optimum(method, seed, shapes):
    factors, weights, _ = random_model(seed, shapes)
    assert_optimal(factors, weights, solve_map(factors, weights, method=method))


@pytest.mark.parametrize("seed", range(200, 220))
def test_descent_converges_on_weights_that_span_four_powers_of_ten(seed):
    factors, _, _ = random_model(seed)
    weights = np.random.default_rng(seed).permutation(np.logspace(-4, 0, RULES))
    assert_optimal(factors, weights, solve_map(factors, weights))


@pytest.mark.parametrize("seed", range(100, 115))
def test_clamped_variables_stay_and_a_warm_start_reaches_the_new_optimum(method, seed):
    factors, weights, feasible = random_model(seed)
    clamped = np.where(np.arange(factors.variables) % 3 == 0, feasible, np.nan)
    solution = solve_map(factors, weights[::-1], clamped, method=method, warm=solve_map(factors, weights))
    assert solution.values[::3] == pytest.approx(feasible[::3])
    assert_optimal(factors, weights[::-1], solution, clamped)


@pytest.mark.parametrize("method", ["descent", "admm"])
def test_a_warm_start_at_the_optimum_needs_few_sweeps(method):
    factors, weights, _ = random_model(3)
    optimum = solve_map(factors, weights, tolerance=1e-9)
    assert not solve_map(factors, weights, method=method, max_sweeps=3).converged
    assert solve_map(factors, weights, method=method, max_sweeps=3, warm=optimum).converged


@pytest.mark.parametrize("method", ["descent", "admm"])
@pytest.mark.parametrize("seed", range(10))
def test_the_gap_bounds_the_error_of_an_early_stop(method, seed):
    factors, weights, _ = random_model(seed)
    early = solve_map(factors, weights, method=method, max_sweeps=2)
    assert early.objective - early.gap <= solve_map(factors, weights, method="cvxpy").objective + 1e-6


def test_forces_balance_on_a_variable_inside_its_bounds(method):
    factors, weights, _ = random_model(3)
    solution = solve_map(factors, weights, method=method)
    inside = (solution.values > 0.01) & (solution.values < 0.99)
    assert inside.any()
    assert (factors.matrix.T @ solution.dual)[inside] == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("method", ["descent", "admm"])
def test_components_give_the_same_values_in_any_number_of_threads(method, monkeypatch):
    parts = [random_model(seed)[0] for seed in range(12)]
    count, weights = 30 * len(parts), np.arange(1.0, RULES + 1)
    factors = stacked(count, [each.renumbered(count, np.arange(30) + 30 * n) for n, each in enumerate(parts)])
    alone = solve_map(factors, weights, method=method)
    monkeypatch.setattr(parallel, "BATCH_ROWS", 20)
    assert np.array_equal(solve_map(factors, weights, method=method, threads=3).values, alone.values)
    assert_optimal(factors, weights, alone)


def test_contradictory_hard_rows_are_reported(method):
    only = np.array([0])
    factors = stacked(1, [unary(1, only, 0, Shape.AT_MOST, true=side) for side in (True, False)])
    assert not solve_map(factors, np.zeros(1), method=method, max_sweeps=500).converged
    assert HardRows(factors, only).best(np.ones(1)) is None


@pytest.mark.parametrize("seed", range(15))
def test_a_conflict_is_infeasible_and_has_no_row_to_spare(seed):
    factors, _, feasible = random_model(seed)
    assert not len(conflict(factors))
    count = factors.variables
    sides = [
        unary(count, np.flatnonzero(feasible >= 0), 0, Shape.AT_MOST, true=side) for side in (True, False)
    ]
    broken = stacked(count, [factors, *sides])
    rows = conflict(broken)
    assert not solve_map(broken.taken(rows), np.zeros(RULES), method="cvxpy").converged
    assert not any(len(conflict(broken.taken(rows[rows != spared]))) for spared in rows)


def test_an_empty_table_is_solved(method):
    assert solve_map(stacked(0, []), np.zeros(0), method=method).converged


@pytest.mark.parametrize("chains", [1, 5])
def test_one_chain_is_tractable_but_not_a_tangle_of_them(chains):
    rng, count = np.random.default_rng(0), 20_000
    links = np.concatenate([rng.permutation(count).repeat(2)[1:-1] for _ in range(chains)])
    rows = unary(count, links[::2], 0, Shape.LINEAR, true=True)
    factors = replace(rows, start=2 * rows.start, variable=links, coefficient=np.ones(len(links)))
    assert is_tractable(factors) == (chains == 1)


def test_a_loop_is_compiled_where_no_cache_can_be_kept():
    assert compiled(eval("lambda x: x + 1"))(1) == 2  # With no file, it has no folder for one.


def test_conditional_energies_equal_those_of_moving_one_variable():
    factors, weights, values = random_model(5, (Shape.LINEAR, Shape.SQUARED))
    energies = Conditionals(factors, values, np.array([2, 0])).energies(weights)
    moved = [energy(factors, weights, np.where(np.arange(len(values)) == 2, g, values)) for g in GRID]
    assert energies[0] == pytest.approx(np.array(moved) - energy(factors, weights, values))


def test_pseudolikelihood_gradient_equals_finite_differences():
    factors, weights, values = random_model(7)
    loss = Conditionals(factors, values, np.arange(factors.variables)).pseudolikelihood_loss
    steps = [(loss(weights + 1e-6 * step)[0] - loss(weights)[0]) / 1e-6 for step in np.eye(RULES)]
    assert loss(weights)[1] == pytest.approx(steps, abs=1e-3)
