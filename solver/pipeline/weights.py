"""Fitting weights to labels, under a Gaussian prior."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import Bounds, minimize

from nutsbolts.solver.pipeline.knowledge import Source, Weight
from nutsbolts.solver.pipeline.shards import GraphShard, Shards, apply
from nutsbolts.solver.psl.compiled import Floats, Ints

Loss = Callable[[Floats, GraphShard], tuple[float, Floats]]
"""A shard's loss and its gradient, at the weights of that shard's rules."""

_PLACES = "places"
_ITERATIONS = 40
_SHARED_SPREAD = 2.0  # How far a weight may be expected to lie from its prior mean, alike in all kinds.
_KIND_SPREAD = 0.3  # And how much further, in any one kind.


@dataclass(frozen=True)
class WeightSpace:
    """All the shards' weights as one vector. `labelled` numbers the shards that have a clamped candidate."""

    names: list[Weight]
    rows: Floats
    free: Floats
    labelled: list[int]

    @classmethod
    def of(cls, shards: Shards[GraphShard]) -> "WeightSpace":
        """Each shard also notes where its weights lie in the vector, for `own_weights`."""
        rows: dict[Weight, float] = defaultdict(float)
        labelled, numbers = set[str](), []
        for number, (own_rows, stages) in enumerate(shards.map(_survey)):
            for name, count in own_rows:
                rows[name] += count
            labelled |= stages
            numbers += [number] if stages else []
        names = sorted(rows)
        apply(shards, partial(_note_places, {name: i for i, name in enumerate(names)}))
        free = [bool(labelled) and (w.source is Source.RULE or w.stage in labelled) for w in names]
        fixed = [w.source in (Source.ANCHOR, Source.CONSTRAINT) for w in names]
        sizes = np.array([rows[name] for name in names])
        return cls(names, sizes, np.array(free, float) * ~np.array(fixed, bool), numbers)

    def vector(self, weights: Mapping[Weight, float]) -> Floats:
        return np.array([weights.get(name, 0.0) for name in self.names])

    def named(self, vector: Floats) -> dict[Weight, float]:
        return dict(zip(self.names, vector.tolist(), strict=True))

    def fit(self, shards: Shards[GraphShard], loss: Loss, mean: Floats, start: Floats) -> Floats:
        """Minimise the labelled shards' losses by L-BFGS. Weights that no label bears on stay at `mean`."""
        if not self.free.any():
            return mean
        family = np.unique([repr(name._replace(kind="")) for name in self.names], return_inverse=True)[1]
        shrinkage = _SHARED_SPREAD**2 / (_KIND_SPREAD**2 + np.bincount(family) * _SHARED_SPREAD**2)
        unit = 1 / np.sqrt(self.rows / 16 + 1 / _KIND_SPREAD**2)

        def objective(scaled: Floats) -> tuple[float, Floats]:
            weights = scaled * unit
            offset = weights - mean
            gradient = (offset - (shrinkage * np.bincount(family, offset))[family]) / _KIND_SPREAD**2
            total = float(offset @ gradient) / 2
            for value, places, slope in shards.map(partial(_placed_loss, loss, weights), self.labelled):
                total += value
                gradient[places] += slope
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


def own_weights(weights: Floats, shard: GraphShard) -> Floats:
    """Of a `WeightSpace`'s vector, the weights of one shard's rules."""
    return np.asarray(weights[shard.notes[_PLACES]])


def _survey(shard: GraphShard) -> tuple[list[tuple[Weight, float]], set[str]]:
    """Each weight with the summed squares of its rows' scales; and the stages that labels clamp."""
    graph = shard.graph
    rows = np.bincount(graph.factors.rule, graph.factors.scale**2, len(graph.weights)).tolist()
    return list(zip(graph.weights, rows, strict=True)), set(graph.atoms.stage[~np.isnan(graph.clamp)])


def _note_places(position: Mapping[Weight, int], shard: GraphShard) -> None:
    shard.notes[_PLACES] = np.array([position[weight] for weight in shard.graph.weights], np.int64)


def _placed_loss(loss: Loss, weights: Floats, shard: GraphShard) -> tuple[float, Ints, Floats]:
    value, slope = loss(own_weights(weights, shard), shard)
    return value, shard.notes[_PLACES], slope
