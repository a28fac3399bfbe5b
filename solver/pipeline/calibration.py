"""From a MAP state to the probability that each candidate is right, and the bar for accepting it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.knowledge import Source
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


def calibrate(
    graphs: Sequence[Graph], solutions: Sequence[Solution], tuned: Collection[str] = ()
) -> dict[str, Calibration]:
    """For each stage that has true and false candidates among its labelled ones."""
    signal = np.vstack([signals(graph, solution) for graph, solution in zip(graphs, solutions, strict=True)])
    stages = np.concatenate([graph.atoms.stage.to_numpy(str) for graph in graphs])
    truth = np.concatenate([graph.truth for graph in graphs])
    fitted = {}
    for stage in sorted(set(stages[truth == 0]) & set(stages[truth == 1])):
        own = (stages == stage) & ~np.isnan(truth)
        gold = sum(graph.gold.get(stage, 0) for graph in graphs)
        fitted[str(stage)] = _fit(signal[own], truth[own], gold, stage in tuned)
    return fitted


def _fit(signal: Floats, truth: Floats, gold: int, tune: bool) -> Calibration:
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
