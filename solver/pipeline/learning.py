"""Joint learning over the graphs of all shards."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from nutsbolts.solver.pipeline import default_mode, paper_mode
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.calibration import Calibration, LabelCounts, calibrate
from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.learners import Learners
from nutsbolts.solver.pipeline.mode import Mode, Parameters
from nutsbolts.solver.pipeline.shards import GraphShard, InMemory, Shards
from nutsbolts.solver.pipeline.state import States

MODES: Mapping[str, Mode] = {"default": default_mode, "paper": paper_mode}


@dataclass(frozen=True)
class Fitted:
    """All that a model holds."""

    mode: str
    parameters: Parameters
    learners: Learners
    calibration: Mapping[str, Calibration]
    states: States = field(default_factory=dict)


def mode_named(name: str) -> Mode:
    if name not in MODES:
        raise ValueError(f"unknown mode {name!r}; there are {list(MODES)}")
    return MODES[name]


def learn(
    pipeline: Blueprint,
    graphs: Sequence[Graph] | Shards[GraphShard],
    learners: Learners,
    mode: str,
    after_round: Callable[[int, Parameters], None] = lambda number, parameters: None,
    states: States | None = None,
    seed: int = 0,
) -> Fitted:
    """Learn trust and weights from labelled and unlabelled items together, then calibrate."""
    method = mode_named(mode)
    shards = InMemory(list(map(GraphShard, graphs))) if isinstance(graphs, Sequence) else graphs
    counts = LabelCounts.of(shards)
    for stage in pipeline.stages:
        if (labelled := counts.gold[stage]) and not counts.true[stage]:
            advice = "are they of the candidates' type, with several values in a list and not a tuple?"
            warnings.warn(
                f"none of the {labelled} labels of {stage!r} matches a candidate; {advice}", stacklevel=3
            )
    for number, parameters in enumerate(method.learn(pipeline, shards), start=1):
        after_round(number, parameters)
    for stage, voter in pipeline.voters():
        if voter.table is not None and not parameters.trust[stage, voter.name].votes:
            advice = f"its table has items such as {next(iter(voter.table), None)!r}"
            warnings.warn(f"{stage}/{voter.name} voted on no candidate of any item; {advice}", stacklevel=3)
    infer = partial(method.infer, pipeline, parameters=parameters)
    tuned = [name for name, stage in pipeline.stages.items() if stage.tune_threshold]
    return Fitted(mode, parameters, learners, calibrate(shards, infer, counts, tuned, seed), states or {})
