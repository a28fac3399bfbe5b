"""The default model: trust in yes and in no, a prior per kind, and weights fitted through the MAP solution.

A vote v on a candidate y costs w_yes · v · (1 − y) + w_no · (1 − v) · y, and two anchors cost y² + (1 − y)².
With no rule in play the MAP value is then ½ + s/4, clipped, where s sums the votes' weights: the tangent of
the logistic curve. So weights are log odds, and trust implies them.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import partial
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
    tally_graph,
    trust_table,
)
from nutsbolts.solver.pipeline.shards import GraphShard, Shards
from nutsbolts.solver.pipeline.trust import Tally, Voices, implied_weights, vote_moments
from nutsbolts.solver.pipeline.weights import WeightSpace, own_weights
from nutsbolts.solver.psl.compiled import Floats
from nutsbolts.solver.psl.factors import Shape, stacked, unary
from nutsbolts.solver.psl.inference import Solution, State, solve_map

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


def learn(pipeline: Blueprint, shards: Shards[GraphShard]) -> Iterator[Parameters]:
    """Each round infers the candidates, and re-estimates trust. Some also refit the weights to the labels.

    The first round's beliefs are the majority's decisions, from which EM converges sooner than from means.
    """
    space, moments, labelled = WeightSpace.of(shards), dict[Group, Floats](), Counter[str]()
    for own_moments, own_labelled in shards.map(_survey):
        moments |= {group: moments.get(group, 0.0) + own for group, own in own_moments.items()}
        labelled += own_labelled
    groups = sorted(moments)
    voices = {group: _voices(pipeline, group, moments[group]) for group in groups}
    prior = stated_weights(pipeline) | {_ANCHOR: 1.0}
    for group in groups:
        prior |= _named(pipeline, group, voices[group].averaging_weights())
    weights, fitted = space.vector(prior), np.zeros(len(space.names), bool)
    averaged = {group for group in groups if not (voices[group].suffice or labelled[group[0]])}
    for round_number in range(1, ROUNDS + 1):
        tally = partial(_tally, weights, averaged, decided=round_number == 1)
        by_group, by_stage = tallies(shards.map(tally))
        for group in (group for group in groups if voices[group].suffice):
            implied = implied_weights(by_group[group], by_stage[group[0]], voices[group])
            faith = _EVEN_LABELS / (_EVEN_LABELS + labelled[group[0]])
            prior |= _named(
                pipeline, group, faith * implied + (1 - faith) * voices[group].averaging_weights()
            )
        if round_number % _FIT_EVERY == 0:
            weights, fitted = space.fit(shards, _loss, space.vector(prior), weights), space.free > 0
        else:
            weights = np.where(fitted, weights, space.vector(prior))
        yield Parameters(space.named(weights), trust_table(pipeline, by_stage))


def infer(pipeline: Blueprint, graph: Graph, parameters: Parameters) -> Solution:
    known = stated_weights(pipeline) | {_ANCHOR: 1.0} | dict(parameters.weights)
    for group in graph.groups:
        if Weight(Source.YES, *group, PRIOR) not in known:
            voices = _voices(pipeline, group, vote_moments(graph.groups[group][1]))
            known |= _named(pipeline, group, voices.averaging_weights())
            known |= _pooled(parameters.weights, group)
    weights = np.array([known.get(name, 0.0) for name in graph.weights])
    return solve_map(graph.factors, weights, tolerance=TOLERANCE, max_sweeps=MAX_SWEEPS)


def _survey(shard: GraphShard) -> tuple[dict[Group, Floats], Counter[str]]:
    """The moments of each group's votes, and how many candidates of each stage are labelled true."""
    graph = shard.graph
    moments = {group: vote_moments(votes) for group, (_, votes) in graph.groups.items()}
    return moments, Counter(graph.atoms.stage[graph.clamp == 1])


def _tally(
    weights: Floats, averaged: Collection[Group], shard: GraphShard, *, decided: bool
) -> dict[Group, Tally]:
    """Where votes are only averaged, weights are not log odds, and the MAP value is itself the belief."""
    solution = _solve(own_weights(weights, shard), shard, clamped=True)
    belief = expit(4 * solution.unclipped - 2)
    for group, (variables, _) in shard.graph.groups.items():
        if group in averaged:
            belief[variables] = solution.values[variables]
    return tally_graph(shard.graph, belief.round() if decided else belief)


def _loss(weights: Floats, shard: GraphShard) -> tuple[float, Floats]:
    """How much more the best state that keeps the labels costs than the best state of all."""
    factors = shard.graph.factors
    kept, best = (_solve(weights, shard, clamped).values for clamped in (True, False))
    gradient = factors.costs(kept, len(weights)) - factors.costs(best, len(weights))
    return float(weights @ gradient), gradient


def _solve(weights: Floats, shard: GraphShard, clamped: bool) -> Solution:
    """It starts from the shard's last solution of the same problem."""
    graph, notes = shard.graph, shard.notes
    values, dual = (f"{'clamped' if clamped else 'free'} {part}" for part in State._fields)
    warm = State(notes[values], notes[dual]) if values in notes else None
    clamp = graph.clamp if clamped else None
    solution = solve_map(graph.factors, weights, clamp, warm=warm, tolerance=TOLERANCE, max_sweeps=MAX_SWEEPS)
    notes[values], notes[dual] = solution.values, solution.dual
    return solution


def _voices(pipeline: Blueprint, group: Group, moments: Floats) -> Voices:
    proposes = [voter.role is Role.PROPOSER for voter in pipeline.stages[group[0]].approximators.values()]
    return Voices.of(moments, np.array(proposes))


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
