"""From a MAP state to the probability that each candidate is right, and the bar for accepting it."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.knowledge import Source
from nutsbolts.solver.pipeline.shards import MOST_ROWS, GraphShard, Shards
from nutsbolts.solver.psl.compiled import Floats
from nutsbolts.solver.psl.inference import Solution

_UNFITTED = (0.0, 0.0, 1.0, 0.0)
_STIFFNESS = 2.0
_WIDEST_ODDS = 8.0
_FEWEST_TRUE = 20  # Labelled true candidates, for the threshold to move from ½.
_FEWEST_TO_TUNE = 200
_NEARLY_BEST = 0.005  # of F1
_TIED = 1e-9


@dataclass(frozen=True)
class Calibration:
    """One stage's logistic regression on `signals`. Unfitted, it reads the MAP state as log odds."""

    coefficients: tuple[float, ...] = _UNFITTED
    threshold: float = 0.5

    def confidence(self, signal: Floats) -> Floats:
        return np.asarray(expit(signal @ self.coefficients))


def signals(graph: Graph, solution: Solution) -> Floats:
    """For each candidate: 1, its MAP value, its joint log odds, and those from its votes alone."""
    factors, count = graph.factors, len(graph.atoms)
    is_vote = np.array([weight.source in (Source.YES, Source.NO) for weight in graph.weights], bool)
    own = -(factors.matrix.T @ (solution.dual * is_vote[factors.rule]))
    odds = np.column_stack([4 * solution.unclipped - 2, own]).clip(-_WIDEST_ODDS, _WIDEST_ODDS)
    return np.column_stack([np.ones(factors.variables), 2 * solution.values - 1, odds])[:count]


@dataclass
class LabelCounts:
    """By stage: the candidates that labels make `true` and `false`, and `gold` as in `Evidence`.

    `labelled` numbers the shards that have any such candidate.
    """

    true: Counter[str] = field(default_factory=Counter)
    false: Counter[str] = field(default_factory=Counter)
    gold: Counter[str] = field(default_factory=Counter)
    labelled: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, shards: Shards[GraphShard]) -> "LabelCounts":
        counts = cls()
        for number, (true, false, gold) in enumerate(shards.map(_count_labels)):
            counts.true += true
            counts.false += false
            counts.gold += gold
            counts.labelled += [number] if true or false else []
        return counts


def calibrate(
    shards: Shards[GraphShard],
    infer: Callable[[Graph], Solution],
    counts: LabelCounts,
    tuned: Collection[str] = (),
    seed: int = 0,
) -> dict[str, Calibration]:
    """For each stage that has true and false candidates among its labelled ones, or a sample of those."""
    stages = sorted(counts.true & counts.false)
    shares = {stage: min(1.0, MOST_ROWS / (counts.true[stage] + counts.false[stage])) for stage in stages}
    parts = defaultdict(list)
    for sample in shards.map(partial(_sample, infer, shares, seed), counts.labelled):
        for stage, part in sample.items():
            parts[stage].append(part)
    fitted = {}
    for stage, share in shares.items():
        signal, truth = map(np.concatenate, zip(*parts[stage], strict=True))
        fitted[stage] = _fit(signal, truth, counts.gold[stage] * share, stage in tuned)
    return fitted


def _count_labels(shard: GraphShard) -> tuple[Counter[str], Counter[str], Counter[str]]:
    graph = shard.graph
    true, false = (Counter(graph.atoms.stage[graph.truth == side]) for side in (1, 0))
    return true, false, Counter(graph.gold)


def _sample(
    infer: Callable[[Graph], Solution], shares: Mapping[str, float], seed: int, shard: GraphShard
) -> dict[str, tuple[Floats, Floats]]:
    """By stage, the signals and the truth of a share of the labelled candidates."""
    graph = shard.graph
    signal, stages = signals(graph, infer(graph)), graph.atoms.stage.to_numpy(str)
    first_item = zlib.crc32(ascii(graph.atoms["item"].iloc[0]).encode())
    lots = np.random.default_rng([seed, first_item]).random(len(stages))
    drawn = {s: (stages == s) & ~np.isnan(graph.truth) & (lots < share) for s, share in shares.items()}
    return {stage: (signal[own], graph.truth[own]) for stage, own in drawn.items()}


def _fit(signal: Floats, truth: Floats, gold: float, tune: bool) -> Calibration:
    # A signal that varies little needs a large coefficient, so the prior on it is as much looser.
    stiffness = _STIFFNESS * np.append(0.1, signal[:, 1:].var(axis=0).clip(1e-6, 1))

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        odds, offset = signal @ coefficients, coefficients - _UNFITTED
        value = (np.logaddexp(0, odds) - truth * odds).sum() + stiffness @ offset**2 / 2
        return value, signal.T @ (expit(odds) - truth) + stiffness * offset

    coefficients = minimize(loss, _UNFITTED, jac=True, method="L-BFGS-B").x
    if truth.sum() < _FEWEST_TRUE:
        return Calibration(tuple(coefficients.tolist()))
    odds = signal @ coefficients
    order = np.argsort(-odds)
    f1 = 2 * truth[order].cumsum() / (max(gold, truth.sum()) + np.arange(1, len(truth) + 1))
    # A calibrated candidate raises F1 exactly when its probability is above half of the best F1.
    threshold = f1.max() / 2
    if tune and truth.sum() >= _FEWEST_TO_TUNE:
        confidence = np.append(expit(odds[order]), 0)
        cuts = np.flatnonzero(np.diff(confidence) < -_TIED)
        good = cuts[f1[cuts] >= f1[cuts].max() - _NEARLY_BEST]
        threshold = confidence[good[len(good) // 2] :][:2].mean()
    return Calibration(tuple(coefficients.tolist()), float(threshold))
