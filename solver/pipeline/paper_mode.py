"""The paper's model: its six trust rules, one trust variable per approximator, and pseudolikelihood.

Trust is shared by all items, and all else is local to one. So the joint MAP problem, which is convex, is
solved by turns: every shard's candidates given trust, then trust given the candidates.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

import numpy as np
import pyarrow as pa
from scipy.interpolate import CubicSpline

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.knowledge import Source, Weight
from nutsbolts.solver.pipeline.mode import (
    MAX_SWEEPS,
    TOLERANCE,
    Parameters,
    stated_weights,
    tallies,
    trust_table,
)
from nutsbolts.solver.pipeline.weights import Loss, WeightSpace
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


def learn(pipeline: Blueprint, graphs: Sequence[Graph]) -> Iterator[Parameters]:
    space = WeightSpace.of(graphs)
    stated = {_weight(stage, rule): rule.weight or 0.0 for stage in pipeline.stages for rule in _rules()}
    weights = prior = space.vector(stated | stated_weights(pipeline))
    trust = np.full(len(pipeline.voters()), _FIRST_TRUST)
    for round_number in range(1, ROUNDS + 1):
        shards = [(graph, weights[own]) for graph, own in zip(graphs, space.places, strict=True)]
        states = [_solve(graph, own, np.append(graph.clamp, trust)).values for graph, own in shards]
        if round_number % _FIT_EVERY == 0:
            losses = {s: _loss(graph, states[s]) for s, graph in enumerate(graphs)}
            weights = space.fit(losses, prior, weights)
        energy = sum(
            Conditionals(graph.factors, state, np.arange(len(graph.atoms), len(state))).energies(weights[own])
            for graph, own, state in zip(graphs, space.places, states, strict=True)
        )
        curve = CubicSpline(GRID, energy, axis=1)(_FINE_GRID)
        trust = np.where(np.ptp(curve, axis=1) > 0, _FINE_GRID[curve.argmin(axis=1)], trust)
        table = trust_table(pipeline, tallies(graphs, states)[1])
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


def _loss(graph: Graph, state: Floats) -> Loss:
    """Pseudolikelihood of the labelled candidates, normalised over true and false.

    Normalised over all of [0, 1], it is highest when mostly false candidates ignore every yes.
    """
    labelled = np.flatnonzero(~np.isnan(graph.clamp))
    return Conditionals(graph.factors, state, labelled, np.array([0.0, 1.0])).pseudolikelihood_loss


def _weight(stage: str, rule: Rule) -> Weight:
    """Equations 1 and 2 share a weight. Apart, learning silences one of them, and all trust sinks to 0."""
    return Weight(Source.PAPER, stage, name="equations 1 and 2" if "trust" in rule.predicates else rule.text)


@cache
def _rules() -> list[Rule]:
    return parse_rules((files("nutsbolts.solver.pipeline") / "paper.psl").read_text("utf-8"), "paper.psl")
