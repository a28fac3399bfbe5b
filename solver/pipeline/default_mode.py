"""The default model: trust in yes and in no, a prior per kind, and weights fitted through the MAP solution.

A vote v on a candidate y costs w_yes · v · (1 − y) + w_no · (1 − v) · y, and two anchors cost y² + (1 − y)².
With no rule in play the MAP value is then ½ + s/4, clipped, where s sums the votes' weights: the tangent of
the logistic curve. So weights are log odds, and trust implies them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

import numpy as np
from scipy.special import expit

from nutsbolts.solver.pipeline.approximator import Role
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.pipeline.graph import Graph, Group, grouped
from nutsbolts.solver.pipeline.knowledge import PRIOR, Source, Weight
from nutsbolts.solver.pipeline.mode import (
    MAX_SWEEPS,
    TOLERANCE,
    Parameters,
    stated_weights,
    tallies,
    trust_table,
)
from nutsbolts.solver.pipeline.trust import Voices, implied_weights
from nutsbolts.solver.pipeline.weights import WeightSpace
from nutsbolts.solver.psl.compiled import Floats
from nutsbolts.solver.psl.factors import Shape, stacked, unary
from nutsbolts.solver.psl.inference import Solution, solve_map

ROUNDS = 24
_FIT_EVERY = 8
# Implied weights assume independent errors, and so are too sure. With this many true labels in a stage, the
# prior on its weights is halfway from them to a plain average.
_EVEN_LABELS = 30
_ANCHOR = Weight(Source.ANCHOR)
_SIDES = (Source.YES, Source.NO)


def ground(pipeline: Blueprint, evidence: Evidence) -> Graph:
    count, weights = len(evidence.atoms), [*evidence.weights, _ANCHOR]
    tables = [evidence.knowledge]
    tables += [
        unary(count, np.arange(count), len(weights) - 1, Shape.SQUARED, true=side) for side in (True, False)
    ]
    for group, (variables, votes) in grouped(evidence.atoms, evidence.votes).items():
        for side, strength in zip(_SIDES, (votes, 1 - votes), strict=True):
            with_prior = np.column_stack([strength, np.ones(len(votes))])
            row, column = (with_prior > 0).nonzero()
            rule, scale = len(weights) + column, with_prior[row, column]
            tables.append(
                unary(count, variables[row], rule, Shape.LINEAR, true=side is Source.YES, scale=scale)
            )
            weights += _names(pipeline, group, side)
    return Graph(evidence.atoms, evidence.votes, evidence.gold, stacked(count, tables), weights)


def learn(pipeline: Blueprint, graphs: Sequence[Graph]) -> Iterator[Parameters]:
    """Each round infers the candidates, and re-estimates trust. Some also refit the weights to the labels.

    The first round's beliefs are the majority's decisions, from which EM converges sooner than from means.
    """
    space, shards = WeightSpace.of(graphs), [_Shard(graph) for graph in graphs]
    losses = {s: shard.loss for s, shard in enumerate(shards) if not np.isnan(shard.graph.clamp).all()}
    groups = sorted({group for graph in graphs for group in graph.groups})
    voices = {group: _voices(pipeline, graphs, group) for group in groups}
    labelled = Counter(stage for graph in graphs for stage in graph.atoms.stage[graph.clamp == 1])
    prior = stated_weights(pipeline) | {_ANCHOR: 1.0}
    for group in groups:
        prior |= _named(pipeline, group, voices[group].averaging_weights())
    weights, fitted = space.vector(prior), np.zeros(len(space.names), bool)
    for round_number in range(1, ROUNDS + 1):
        beliefs = [shard.beliefs(weights[own]) for shard, own in zip(shards, space.places, strict=True)]
        by_group, by_stage = tallies(graphs, beliefs if round_number > 1 else [b.round() for b in beliefs])
        for group in (group for group in groups if voices[group].suffice):
            implied = implied_weights(by_group[group], by_stage[group[0]], voices[group])
            faith = _EVEN_LABELS / (_EVEN_LABELS + labelled[group[0]])
            prior |= _named(
                pipeline, group, faith * implied + (1 - faith) * voices[group].averaging_weights()
            )
        if round_number % _FIT_EVERY == 0:
            weights, fitted = space.fit(losses, space.vector(prior), weights), space.free > 0
        else:
            weights = np.where(fitted, weights, space.vector(prior))
        yield Parameters(space.named(weights), trust_table(pipeline, by_stage))


def infer(pipeline: Blueprint, graph: Graph, parameters: Parameters) -> Solution:
    known = stated_weights(pipeline) | {_ANCHOR: 1.0} | dict(parameters.weights)
    for group in graph.groups:
        if Weight(Source.YES, *group, PRIOR) not in known:
            known |= _named(pipeline, group, _voices(pipeline, [graph], group).averaging_weights())
            known |= _pooled(parameters.weights, group)
    weights = np.array([known.get(name, 0.0) for name in graph.weights])
    return solve_map(graph.factors, weights, tolerance=TOLERANCE, max_sweeps=MAX_SWEEPS)


class _Shard:
    """A graph with its last two solutions, from which the next ones start."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._last: dict[bool, Solution] = {}

    def beliefs(self, weights: Floats) -> Floats:
        return np.asarray(expit(4 * self._solve(weights, clamped=True).unclipped - 2))

    def loss(self, weights: Floats) -> tuple[float, Floats]:
        """How much more the best state that keeps the labels costs than the best state of all."""
        kept, best = (self._solve(weights, clamped).values for clamped in (True, False))
        gradient = self.graph.factors.costs(kept, len(weights)) - self.graph.factors.costs(best, len(weights))
        return float(weights @ gradient), gradient

    def _solve(self, weights: Floats, clamped: bool) -> Solution:
        factors, clamp, warm = (
            self.graph.factors,
            self.graph.clamp if clamped else None,
            self._last.get(clamped),
        )
        self._last[clamped] = solve_map(
            factors, weights, clamp, warm=warm, tolerance=TOLERANCE, max_sweeps=MAX_SWEEPS
        )
        return self._last[clamped]


def _voices(pipeline: Blueprint, graphs: Sequence[Graph], group: Group) -> Voices:
    proposes = [voter.role is Role.PROPOSER for voter in pipeline.stages[group[0]].approximators.values()]
    return Voices.of(
        (graph.groups[group][1] for graph in graphs if group in graph.groups), np.array(proposes)
    )


def _names(pipeline: Blueprint, group: Group, side: Source) -> list[Weight]:
    return [Weight(side, *group, name) for name in (*pipeline.stages[group[0]].approximators, PRIOR)]


def _named(pipeline: Blueprint, group: Group, weights: Floats) -> dict[Weight, float]:
    names = [name for side in _SIDES for name in _names(pipeline, group, side)]
    return dict(zip(names, weights.ravel().tolist(), strict=True))


def _pooled(weights: Mapping[Weight, float], group: Group) -> dict[Weight, float]:
    """Weights for a kind that learning never met: the means over its stage's other kinds."""
    alike = defaultdict(list)
    for name, weight in weights.items():
        if name.stage == group[0] and name.source in _SIDES:
            alike[name._replace(kind=group[1])].append(weight)
    return {name: fmean(found) for name, found in alike.items()}
