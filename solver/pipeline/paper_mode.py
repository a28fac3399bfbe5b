"""The paper's model: its six trust rules, one trust variable per approximator, and pseudolikelihood.

Trust is shared by all items, and all else is local to one. So the joint MAP problem, which is convex, is
solved by turns: every shard's candidates given trust, then trust given the candidates.
"""

from collections.abc import Iterator
from functools import cache, partial
from importlib.resources import files

import numpy as np
import pyarrow as pa
from scipy.interpolate import CubicSpline

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.pipeline.graph import Graph, Group
from nutsbolts.solver.pipeline.knowledge import Source, Weight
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
from nutsbolts.solver.pipeline.trust import Tally
from nutsbolts.solver.pipeline.weights import WeightSpace, own_weights
from nutsbolts.solver.psl import grounding
from nutsbolts.solver.psl.compiled import Floats
from nutsbolts.solver.psl.factors import stacked
from nutsbolts.solver.psl.inference import Solution, solve_map
from nutsbolts.solver.psl.language.parser import parse_rules
from nutsbolts.solver.psl.language.rules import Rule
from nutsbolts.solver.psl.learning.conditional import GRID, Conditionals

ROUNDS = 12
_FIT_EVERY = 4
_FIRST_TRUST = 0.7
_FINE_GRID = np.linspace(0, 1, 1001)
_STATE, _LIKELIHOOD = "state", "likelihood"


def ground(pipeline: Blueprint, evidence: Evidence) -> Graph:
    count = len(evidence.atoms) + len(pipeline.voters())
    tables, weights = [evidence.knowledge], list(evidence.weights)
    first_trust = len(evidence.atoms)
    for stage, votes in evidence.votes.items():
        candidates, trust = votes.index.to_numpy(np.int64), first_trust + np.arange(len(votes.columns))
        row, column = votes.notna().to_numpy().nonzero()
        cast = {"candidate": candidates[row], "approximator": trust[column]}
        atoms = {
            "Right": pa.table({"candidate": candidates, "value": pa.nulls(len(candidates), pa.float64())}),
            "Trust": pa.table({"approximator": trust, "value": pa.nulls(len(trust), pa.float64())}),
            "Voted": pa.table(cast | {"value": np.ones(len(row))}),
            "Vote": pa.table(cast | {"value": votes.to_numpy(float)[row, column]}),
        }
        names = [_weight(stage, rule) for rule in _rules()]
        weights += dict.fromkeys(names)
        rules = np.array([weights.index(name) for name in names])
        tables.append(
            grounding.ground(_rules(), atoms).renumbered(count, np.append(candidates, trust), rules)
        )
        first_trust += len(trust)
    return Graph(evidence.atoms, evidence.votes, evidence.gold, stacked(count, tables), weights)


def learn(pipeline: Blueprint, shards: Shards[GraphShard]) -> Iterator[Parameters]:
    space = WeightSpace.of(shards)
    stated = {_weight(stage, rule): rule.weight or 0.0 for stage in pipeline.stages for rule in _rules()}
    weights = prior = space.vector(stated | stated_weights(pipeline))
    trust = np.full(len(pipeline.voters()), _FIRST_TRUST)
    for round_number in range(1, ROUNDS + 1):
        by_stage = tallies(shards.map(partial(_tally, weights, trust)))[1]
        if round_number % _FIT_EVERY == 0:
            weights = space.fit(shards, _loss, prior, weights)
        energy = sum(shards.map(partial(_trust_energies, weights)))
        curve = CubicSpline(GRID, energy, axis=1)(_FINE_GRID)
        trust = np.where(np.ptp(curve, axis=1) > 0, _FINE_GRID[curve.argmin(axis=1)], trust)
        table = trust_table(pipeline, by_stage)
        found = zip(table.items(), trust.tolist(), strict=True)
        yield Parameters(
            space.named(weights), {k: t._replace(overall=v) if t.votes else t for (k, t), v in found}
        )


def infer(pipeline: Blueprint, graph: Graph, parameters: Parameters) -> Solution:
    learned = [parameters.trust[stage, voter.name].overall for stage, voter in pipeline.voters()]
    trust = [_FIRST_TRUST if value is None else value for value in learned]
    weights = np.array([parameters.weights.get(name, 0.0) for name in graph.weights])
    return _solve(graph, weights, np.append(np.full(len(graph.atoms), np.nan), trust))


def _solve(graph: Graph, weights: Floats, clamped: Floats) -> Solution:
    return solve_map(graph.factors, weights, clamped, tolerance=TOLERANCE, max_sweeps=MAX_SWEEPS)


def _tally(weights: Floats, trust: Floats, shard: GraphShard) -> dict[Group, Tally]:
    """Infer the candidates given trust. The round's other steps take the state from the notes."""
    graph = shard.graph
    shard.notes[_STATE] = _solve(graph, own_weights(weights, shard), np.append(graph.clamp, trust)).values
    shard.memo.clear()
    return tally_graph(graph, shard.notes[_STATE])


def _trust_energies(weights: Floats, shard: GraphShard) -> Floats:
    """By approximator, the energy as its trust moves across the grid."""
    graph, state = shard.graph, shard.notes[_STATE]
    trust = np.arange(len(graph.atoms), len(state))
    return Conditionals(graph.factors, state, trust).energies(own_weights(weights, shard))


def _loss(weights: Floats, shard: GraphShard) -> tuple[float, Floats]:
    """Pseudolikelihood of the labelled candidates, normalised over true and false.

    Normalised over all of [0, 1], it is highest when mostly false candidates ignore every yes.
    """
    graph, memo = shard.graph, shard.memo
    if _LIKELIHOOD not in memo:
        labelled = np.flatnonzero(~np.isnan(graph.clamp))
        memo[_LIKELIHOOD] = Conditionals(graph.factors, shard.notes[_STATE], labelled, np.array([0.0, 1.0]))
    conditionals: Conditionals = memo[_LIKELIHOOD]
    return conditionals.pseudolikelihood_loss(weights)


def _weight(stage: str, rule: Rule) -> Weight:
    """Equations 1 and 2 share a weight. Apart, learning silences one of them, and all trust sinks to 0."""
    return Weight(Source.PAPER, stage, name="equations 1 and 2" if "trust" in rule.predicates else rule.text)


@cache
def _rules() -> list[Rule]:
    return parse_rules((files("nutsbolts.solver.pipeline") / "paper.psl").read_text("utf-8"), "paper.psl")
