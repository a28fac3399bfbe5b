"""Whole PSL programs: from rules and data to inferred values, or to learned rules."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from nutsbolts.solver.psl.compiled import Floats, Ints
from nutsbolts.solver.psl.evaluation import Evaluator, true_values
from nutsbolts.solver.psl.factors import Factors, Shape
from nutsbolts.solver.psl.grounding import Grounding, Plan
from nutsbolts.solver.psl.grounding.atoms import Atoms, Data
from nutsbolts.solver.psl.grounding.index import MISSING
from nutsbolts.solver.psl.grounding.limit import MAX_GROUND_RULES
from nutsbolts.solver.psl.inference import TOLERANCE, Method, Solution, State, solve_map
from nutsbolts.solver.psl.inference.feasibility import conflict
from nutsbolts.solver.psl.language.rules import Rule
from nutsbolts.solver.psl.learning import Learner, learn_weights
from nutsbolts.solver.psl.learning.lesson import Lesson

_MOST_EXAMPLES = 6
_WEIGHT_DIGITS = 6
_PATIENCE = 5000  # Sweeps. Most programs need under 300.


class InfeasibleError(ValueError):
    """No values keep all the hard rules. `rules` are those that conflict."""

    rules: list[str]


@dataclass(frozen=True)
class Settings:
    """`normalize` divides the weights by the largest, as Java PSL does. That scales only the objective."""

    method: Method = "descent"
    tolerance: float = TOLERANCE
    max_ground_rules: int = MAX_GROUND_RULES
    threads: int | None = None
    normalize: bool = True

    def __post_init__(self) -> None:
        if not 0 < self.tolerance < 1:
            raise ValueError(f"tolerance must lie between 0 and 1, unlike {self.tolerance}")
        for name in ("max_ground_rules", "threads"):
            if getattr(self, name) is not None and not getattr(self, name) >= 1:
                raise ValueError(f"{name} must be 1 or more, unlike {getattr(self, name)}")


@dataclass(frozen=True)
class Inference:
    """A program's MAP state. `weights` are those of the objective."""

    grounding: Grounding
    weights: Floats
    solution: Solution

    def values(self, name: str) -> Floats:
        """Those of a predicate's targets, in the order in which they were given."""
        predicate = self.grounding.atoms.named(name)
        return self.solution.values[predicate.variable[predicate.targets]]

    def by_rule(self) -> tuple[Ints, Floats]:
        """Each rule's number of ground terms, and its share of the objective."""
        factors, rules = self.grounding.factors, len(self.weights)
        costs = self.weights * factors.costs(self.solution.values, rules)
        return np.bincount(factors.rule, minlength=rules), costs


def estimate(rules: Sequence[Rule], data: Data) -> list[int]:
    """About how many ground terms each rule would give."""
    return Plan(rules, Atoms(data, rules)).estimates


def infer(rules: Sequence[Rule], data: Data, settings: Settings, warm: Inference | None = None) -> Inference:
    """`warm` is an earlier result to start from; its weights, rules and data may differ."""
    grounding, weights = _grounded(rules, data, settings), _weights(rules)
    if settings.normalize and weights.any():
        weights /= weights.max()
    start = _carried_over(warm, grounding, weights) if warm else None
    solution = _solved(grounding.factors, weights, settings, start)
    if not solution.converged:
        warnings.warn(
            f"{settings.method} did not converge: the duality gap is {solution.gap:.3g}, "
            f"and hard rules are broken by up to {solution.violation:.3g}",
            stacklevel=3,
        )
    return Inference(grounding, weights, solution)


def learn(
    rules: Sequence[Rule],
    data: Data,
    truth: Data,
    settings: Settings,
    method: Learner,
    guides: Sequence[Evaluator] = (),
) -> list[Rule]:
    """The rules, with new weights. A target that has no true value is latent.

    The sum of the `guides`' metrics says which of two sets of weights is better.
    """
    known, grounding = Atoms(truth), _grounded(rules, data, settings)
    atoms, true = grounding.atoms, np.full(grounding.atoms.variables, np.nan)
    for name in truth:
        predicate = atoms.named(name)
        true[predicate.variable[predicate.targets]] = true_values(name, atoms, known)[predicate.targets]

    def merit(values: Floats) -> float:
        return sum(guide.merit(atoms, known, values) for guide in guides)

    lesson = Lesson(grounding.factors, _weights(rules), true, merit, settings.threads)
    return [
        rule if rule.weight is None else replace(rule, weight=float(f"{weight:.{_WEIGHT_DIGITS}g}"))
        for rule, weight in zip(rules, learn_weights(lesson, method), strict=True)
    ]


def _weights(rules: Sequence[Rule]) -> Floats:
    return np.array([rule.weight or 0 for rule in rules], np.float64)


def _grounded(rules: Sequence[Rule], data: Data, settings: Settings) -> Grounding:
    grounding = Plan(rules, Atoms(data, rules)).ground(settings.max_ground_rules)
    rows = conflict(grounding.factors)
    if len(rows):
        names = [str(rules[number]) for number in np.unique(grounding.factors.rule[rows])]
        examples = [f"`{grounding.ground_rule(row).text}`" for row in rows[:_MOST_EXAMPLES]]
        more = f", and {len(rows) - len(examples)} more" if len(rows) > len(examples) else ""
        error = InfeasibleError(
            f"infeasible hard rules: {', '.join(f'`{name}`' for name in names)}. "
            f"With these observations, no values in [0, 1] satisfy {' and '.join(examples)}{more}"
        )
        error.rules = names
        raise error
    return grounding


def _solved(factors: Factors, weights: Floats, settings: Settings, warm: State | None) -> Solution:
    """Descent crawls along long chains, which an interior-point solver finds easy. So it may hand over."""
    solve = partial(solve_map, factors, weights, tolerance=settings.tolerance, threads=settings.threads)
    if settings.method != "descent":
        return solve(method=settings.method, warm=warm)
    begun = solve(warm=warm, max_sweeps=_PATIENCE)
    if begun.converged:
        return begun
    from nutsbolts.solver.psl.inference.exact import is_tractable

    if is_tractable(factors) and (exact := solve(method="cvxpy")).converged:
        return exact
    return solve(warm=begun)


def _carried_over(earlier: Inference, grounding: Grounding, weights: Floats) -> State:
    """Values carry over atom by atom. Duals do if the rows are the same; else the values imply them."""
    atoms, old = grounding.atoms, earlier.grounding.atoms
    values, old_values = np.zeros(atoms.variables), np.append(earlier.solution.values, 0)
    for name in atoms.predicates.keys() & old.predicates.keys():
        own, theirs = atoms.named(name), old.named(name)
        if not own.closed and len(own.arguments) == len(theirs.arguments):
            rows = old.counterparts(name, atoms)[own.targets]
            found = theirs.variable[rows]
            values[own.variable[own.targets]] = np.where(
                found == MISSING, theirs.value[rows], old_values[found]
            )
    new, before = grounding.factors, earlier.grounding.factors
    if all(
        np.array_equal(getattr(new, each), getattr(before, each)) for each in ("shape", "start", "variable")
    ):
        return State(values, earlier.solution.dual)
    excess = new.distances(values).clip(0)
    return State(values, weights[new.rule] * np.where(new.shape == Shape.SQUARED, 2 * excess, excess > 0))
