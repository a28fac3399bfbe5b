"""What a way of modelling trust must provide."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.pipeline.graph import Graph, Group
from nutsbolts.solver.pipeline.knowledge import Source, Weight
from nutsbolts.solver.pipeline.shards import GraphShard, Shards
from nutsbolts.solver.pipeline.trust import Tally
from nutsbolts.solver.psl.compiled import Floats
from nutsbolts.solver.psl.inference import Solution

TOLERANCE = 1e-4
MAX_SWEEPS = 2000


class Trust(NamedTuple):
    """`yes` is an approximator's mean vote on true candidates, and `no` is 1 less that on false ones.

    `overall` is their mean, so ½ is chance; in the paper's mode it is the paper's trust variable. All are
    None where there were no votes to tell by.
    """

    overall: float | None
    yes: float | None
    no: float | None
    agreement: float | None
    votes: int


@dataclass(frozen=True)
class Parameters:
    """What learning finds. `trust` is by stage and approximator."""

    weights: Mapping[Weight, float]
    trust: Mapping[tuple[str, str], Trust]


class Mode(Protocol):
    """A module that grounds votes, learns from them and infers with them."""

    ROUNDS: int

    def ground(self, pipeline: Blueprint, evidence: Evidence) -> Graph: ...

    def learn(self, pipeline: Blueprint, shards: Shards[GraphShard]) -> Iterator[Parameters]:
        """The parameters after each round."""

    def infer(self, pipeline: Blueprint, graph: Graph, parameters: Parameters) -> Solution:
        """The MAP state, with no regard to labels."""


def stated_weights(pipeline: Blueprint) -> dict[Weight, float]:
    """The weights written in the pipeline's rules, from which learning starts."""
    return {
        Weight(Source.RULE, name=rule.text): rule.weight for rule in pipeline.rules if rule.weight is not None
    }


def tally_graph(graph: Graph, belief: Floats) -> dict[Group, Tally]:
    """By stage and kind. A label overrides the belief in its candidate."""
    known = np.where(np.isnan(graph.truth), belief[: len(graph.truth)], graph.truth)
    return {group: Tally.of(votes, known[variables]) for group, (variables, votes) in graph.groups.items()}


def tallies(shards: Iterable[Mapping[Group, Tally]]) -> tuple[dict[Group, Tally], dict[str, Tally]]:
    """The sums of each shard's `tally_graph`: by stage and kind, and by stage."""
    by_group: dict[Group, Tally] = {}
    by_stage: dict[str, Tally] = {}
    for own in shards:
        for group, tally in own.items():
            by_group[group] = by_group[group] + tally if group in by_group else tally
    for (stage, _), tally in by_group.items():
        by_stage[stage] = by_stage[stage] + tally if stage in by_stage else tally
    return by_group, by_stage


def trust_table(pipeline: Blueprint, by_stage: Mapping[str, Tally]) -> dict[tuple[str, str], Trust]:
    table = {(stage, voter.name): Trust(None, None, None, None, 0) for stage, voter in pipeline.voters()}
    for stage, tally in by_stage.items():
        columns = zip(pipeline.stages[stage].approximators, tally.total.T, tally.voted.T, strict=True)
        for name, total, voted in columns:
            if voted.any():
                yes, false_yes = np.divide(total, voted, out=np.full(2, 0.5), where=voted > 0).tolist()
                agreement = float((total[0] + voted[1] - total[1]) / voted.sum())
                no = 1 - false_yes
                table[stage, name] = Trust((yes + no) / 2, yes, no, agreement, round(voted.sum()))
    return table
