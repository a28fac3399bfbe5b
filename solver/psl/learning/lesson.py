"""What every way of learning starts from: a factor table, stated weights and true values."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from nutsbolts.solver.psl.compiled import Floats, Ints
from nutsbolts.solver.psl.factors import Factors, Shape, stacked, unary
from nutsbolts.solver.psl.inference import Solution, solve_map

TOLERANCE = 1e-3
MAX_SWEEPS = 300


@dataclass(frozen=True)
class Lesson:
    """`truth` is NaN for a latent variable. `stated` has a weight for each rule, and 0 for a hard one.

    `merit` is the user's own measure of a MAP state, in which more is better.
    """

    factors: Factors
    stated: Floats
    truth: Floats
    merit: Callable[[Floats], float] = lambda values: 0.0
    threads: int | None = None
    _last: dict[str, Solution] = field(default_factory=dict)

    @cached_property
    def labelled(self) -> Ints:
        return np.flatnonzero(~np.isnan(self.truth))

    @cached_property
    def sizes(self) -> Floats:
        """How many weighted rows each rule has. One with none can't be learned."""
        return np.bincount(self.factors.rule, ~self.factors.hard, len(self.stated)).astype(np.float64)

    def costs(self, values: Floats) -> Floats:
        return self.factors.costs(values, len(self.stated))

    def error(self, values: Floats) -> Floats:
        """That of each labelled variable."""
        return values[self.labelled] - self.truth[self.labelled]

    def fault(self, values: Floats) -> tuple[float, float]:
        """Orders MAP states, the best first: by merit, then by squared error."""
        return -self.merit(values), float(np.square(self.error(values)).sum())

    def predicted(self, weights: Floats) -> Floats:
        return self._solve("predicted", self.factors, weights)

    def completed(self, weights: Floats) -> Floats:
        """The truth, with the latent values that suit it best."""
        if len(self.labelled) == len(self.truth):
            return self.truth
        return self._solve("completed", self.factors, weights, self.truth)

    def pushed(self, weights: Floats, force: Floats) -> Floats:
        """The MAP state with a constant force on each labelled variable: upward, if it is positive."""
        scale = np.concatenate([self.factors.scale, force.clip(0), (-force).clip(0)])
        return self._solve("pushed", replace(self._with_forces, scale=scale), np.append(weights, 1))

    @cached_property
    def _with_forces(self) -> Factors:
        count, rule = len(self.truth), len(self.stated)
        sides = (unary(count, self.labelled, rule, Shape.LINEAR, true=side) for side in (True, False))
        return stacked(count, [self.factors, *sides])

    def _solve(self, series: str, factors: Factors, weights: Floats, clamped: Floats | None = None) -> Floats:
        """A MAP state, roughly, starting from the last in the same series."""
        self._last[series] = solve_map(
            factors,
            weights,
            clamped,
            warm=self._last.get(series),
            tolerance=TOLERANCE,
            max_sweeps=MAX_SWEEPS,
            threads=self.threads,
        )
        return self._last[series].values
