"""Fitting weights to labels, under a Gaussian prior."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, minimize

from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.knowledge import Source, Weight
from nutsbolts.solver.psl.compiled import Floats, Ints

Loss = Callable[[Floats], tuple[float, Floats]]
"""A shard's loss and its gradient, at the weights of that shard's rules."""

_ITERATIONS = 40
_SHARED_SPREAD = 2.0  # How far a weight may be expected to lie from its prior mean, alike in all kinds.
_KIND_SPREAD = 0.3  # And how much further, in any one kind.


@dataclass(frozen=True)
class WeightSpace:
    """All the shards' weights as one vector: shard s reads the entries `places[s]`."""

    names: list[Weight]
    places: list[Ints]
    rows: Floats
    free: Floats

    @classmethod
    def of(cls, graphs: Sequence[Graph]) -> "WeightSpace":
        names = sorted({weight for graph in graphs for weight in graph.weights})
        position = {weight: i for i, weight in enumerate(names)}
        places = [np.array([position[weight] for weight in graph.weights], np.int64) for graph in graphs]
        rows = np.zeros(len(names))
        for graph, own in zip(graphs, places, strict=True):
            rows += np.bincount(own[graph.factors.rule], graph.factors.scale**2, len(names))
        labelled = {stage for graph in graphs for stage in graph.atoms.stage[~np.isnan(graph.clamp)]}
        free = [bool(labelled) and (w.source is Source.RULE or w.stage in labelled) for w in names]
        fixed = [w.source in (Source.ANCHOR, Source.CONSTRAINT) for w in names]
        return cls(names, places, rows, np.array(free, float) * ~np.array(fixed, bool))

    def vector(self, weights: Mapping[Weight, float]) -> Floats:
        return np.array([weights.get(name, 0.0) for name in self.names])

    def named(self, vector: Floats) -> dict[Weight, float]:
        return dict(zip(self.names, vector.tolist(), strict=True))

    def fit(self, losses: Mapping[int, Loss], mean: Floats, start: Floats) -> Floats:
        """Minimise the losses, given by shard, by L-BFGS. Weights that no label bears on stay at `mean`."""
        if not losses or not self.free.any():
            return mean
        family = np.unique([repr(name._replace(kind="")) for name in self.names], return_inverse=True)[1]
        shrinkage = _SHARED_SPREAD**2 / (_KIND_SPREAD**2 + np.bincount(family) * _SHARED_SPREAD**2)
        unit = 1 / np.sqrt(self.rows / 16 + 1 / _KIND_SPREAD**2)

        def objective(scaled: Floats) -> tuple[float, Floats]:
            weights = scaled * unit
            offset = weights - mean
            gradient = (offset - (shrinkage * np.bincount(family, offset))[family]) / _KIND_SPREAD**2
            total = float(offset @ gradient) / 2
            for shard, loss in losses.items():
                value, slope = loss(weights[self.places[shard]])
                total += value
                gradient[self.places[shard]] += slope
            return total, gradient * unit

        lower, upper = np.where(self.free, 0.0, mean), np.where(self.free, np.inf, mean)
        result = minimize(
            objective,
            start.clip(lower, upper) / unit,
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(lower / unit, upper / unit),
            options={"maxiter": _ITERATIONS, "maxcor": 30, "ftol": 1e-5},
        )
        return np.asarray(result.x * unit)
