"""The joint model as a system, whole and with parts taken out."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from nutsbolts.ablations.bench import Material
from nutsbolts.ablations.subsets import of_items, showing
from nutsbolts.solver.pipeline.approximator import Role
from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.learning import Fitted, learn, mode_named
from nutsbolts.solver.pipeline.mode import Parameters
from nutsbolts.solver.pipeline.model import predict_graph
from nutsbolts.solver.pipeline.prediction import Prediction

Predictions = dict[str, Prediction]


def default(material: Material) -> Predictions:
    return _jointly(material, "default")


def paper(material: Material) -> Predictions:
    return _jointly(material, "paper")


def without_judges(material: Material) -> Predictions:
    """The default, on the fixed approximators alone: all that the paper's combiners are given."""
    votes = dict(material.evidence.votes)
    for stage, voter in material.pipeline.voters():
        if voter.role is Role.LEARNER:
            votes[stage] = votes[stage].assign(**{voter.name: np.nan})
    return default(replace(material, evidence=replace(material.evidence, votes=votes)))


def full_trust(material: Material) -> Predictions:
    """The paper's model with every trust variable held at 1."""
    return _jointly(material, "paper", _trusting)


def unlearned(material: Material) -> Predictions:
    """The paper's model with every weight at 1. Trust is inferred, as in the paper, but from no labels."""
    pipeline = material.pipeline.copy()
    pipeline.rules = [rule if rule.weight is None else replace(rule, weight=1.0) for rule in pipeline.rules]
    return paper(replace(material, pipeline=pipeline, evidence=showing(material.evidence, {}, {})))


def inference_only(material: Material) -> Predictions:
    """The default with nothing learned: the votes count alike, and rules have their stated weights."""
    return _predicted(material, Fitted("default", Parameters({}, {}), {}, {}))


def _jointly(material: Material, mode: str, change: Callable[[Graph], Graph] | None = None) -> Predictions:
    """Unlabelled items are a shard of their own, which the fitting of weights needn't visit."""
    shown = material.trial.shown
    shards = [item for item in shown if shown[item]], [item for item in shown if not shown[item]]
    graphs = [_grounded(material, of_items(material.evidence, own), mode, change) for own in shards if own]
    return _predicted(material, learn(material.pipeline, graphs, {}, mode, seed=material.seed), change)


def _predicted(
    material: Material, fitted: Fitted, change: Callable[[Graph], Graph] | None = None
) -> Predictions:
    scored = material.trial.scored
    graph = _grounded(material, of_items(material.evidence, scored), fitted.mode, change)
    return predict_graph(material.pipeline, fitted, {item: material.polls[item] for item in scored}, graph)


def _grounded(
    material: Material, evidence: Evidence, mode: str, change: Callable[[Graph], Graph] | None
) -> Graph:
    graph = mode_named(mode).ground(material.pipeline, evidence)
    return change(graph) if change else graph


def _trusting(graph: Graph) -> Graph:
    """Put 1 for each trust variable in the rows. Those variables follow the candidates."""
    factors, count = graph.factors, len(graph.atoms)
    constant = factors.constant + factors.matrix @ (np.arange(factors.variables) >= count).astype(float)
    coefficient = np.where(factors.variable < count, factors.coefficient, 0.0)
    return replace(graph, factors=replace(factors, constant=constant, coefficient=coefficient))
