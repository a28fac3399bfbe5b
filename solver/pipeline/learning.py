"""Joint learning over the graphs of all shards."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from nutsbolts.solver.pipeline import default_mode, paper_mode
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.calibration import Calibration, calibrate
from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.learners import Learners
from nutsbolts.solver.pipeline.mode import Mode, Parameters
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
    graphs: Sequence[Graph],
    learners: Learners,
    mode: str,
    after_round: Callable[[int, Parameters], None] = lambda number, parameters: None,
    states: States | None = None,
) -> Fitted:
    """Learn trust and weights from labelled and unlabelled items together, then calibrate."""
    method = mode_named(mode)
    for stage in pipeline.stages:
        labelled = sum(graph.gold.get(stage, 0) for graph in graphs)
        if labelled and not any((graph.truth[graph.atoms.stage == stage] == 1).any() for graph in graphs):
            advice = "are they of the candidates' type, with several values in a list and not a tuple?"
            warnings.warn(
                f"none of the {labelled} labels of {stage!r} matches a candidate; {advice}", stacklevel=3
            )
    for number, parameters in enumerate(method.learn(pipeline, graphs), start=1):
        after_round(number, parameters)
    for stage, voter in pipeline.voters():
        if voter.table is not None and not parameters.trust[stage, voter.name].votes:
            advice = f"its table has items such as {next(iter(voter.table), None)!r}"
            warnings.warn(f"{stage}/{voter.name} voted on no candidate of any item; {advice}", stacklevel=3)
    solutions = [method.infer(pipeline, graph, parameters) for graph in graphs]
    tuned = [name for name, stage in pipeline.stages.items() if stage.tune_threshold]
    return Fitted(mode, parameters, learners, calibrate(graphs, solutions, tuned), states or {})
