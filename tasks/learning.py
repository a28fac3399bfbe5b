"""From polls to factor tables, and from those to a model."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.evidence import Evidence, gather
from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.learners import Learners, fit_learners
from nutsbolts.solver.pipeline.learning import Fitted, learn, mode_named
from nutsbolts.solver.pipeline.mode import Parameters
from nutsbolts.solver.pipeline.state import States
from nutsbolts.tasks.shard import Shard
from nutsbolts.tasks.workspace import PROBLEM_PHASE

_SHARDS = "shard-[0-9]*"


@task(cache_policy=NO_CACHE, task_run_name="gather-{shard.name}")
def gather_shard(pipeline: Blueprint, shard: Shard) -> Evidence:
    """Tabulate a shard's votes, and ground the pipeline's rules on them."""
    return gather(pipeline, shard.polls, shard.labels)


@task(cache_policy=NO_CACHE)
def fit_judges(pipeline: Blueprint, evidence: Sequence[Evidence], seed: int) -> Learners:
    """Fit the learners, and enter their out-of-fold votes in the evidence."""
    return fit_learners(pipeline, evidence, seed)


@task(cache_policy=NO_CACHE)
def clear_factors(factors: Path) -> None:
    """Remove the shards of an earlier run, those of its problem phase too."""
    for folder in [*factors.glob(_SHARDS), *factors.glob(f"{PROBLEM_PHASE}/{_SHARDS}")]:
        shutil.rmtree(folder)


@task(cache_policy=NO_CACHE, task_run_name="ground-{number:03}")
def ground_shard(pipeline: Blueprint, evidence: Evidence, mode: str, factors: Path, number: int) -> Path:
    """Write a shard's factor graph, and return its folder."""
    folder = factors / f"shard-{number:03}"
    mode_named(mode).ground(pipeline, evidence).save(folder)
    return folder


@task(cache_policy=NO_CACHE)
def learn_jointly(
    pipeline: Blueprint,
    folders: Sequence[Path],
    learners: Learners,
    states: States,
    mode: str,
    after_round: Callable[[int, Parameters], None],
) -> Fitted:
    """Learn trust and weights from the factor tables of all shards."""
    graphs = [Graph.load(folder, pipeline) for folder in folders]
    return learn(pipeline, graphs, learners, mode, after_round, states)
