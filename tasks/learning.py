"""From evidence to factor tables, and from those to a model."""

import json
import re
import shutil
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.datasets.folder import file_digest
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.knowledge import Source, Weight
from nutsbolts.solver.pipeline.learners import Learners, fit_learners
from nutsbolts.solver.pipeline.learning import Fitted, learn, mode_named
from nutsbolts.solver.pipeline.mode import Parameters, Trust
from nutsbolts.solver.pipeline.packing import packed, unpacked
from nutsbolts.solver.pipeline.shards import GraphShard
from nutsbolts.solver.pipeline.state import States
from nutsbolts.solver.pipeline.storage import read_model, write_model
from nutsbolts.tasks.checkpoints import Checkpoint, key_of
from nutsbolts.tasks.stored_shards import StoredShards
from nutsbolts.tasks.workshop import Workshop

_SHARD = re.compile(r"shard-(\d+)")
_LEARNERS, _HISTORY = "learners.safetensors", "history.json"


def factor_folder(factors: Path, number: int) -> Path:
    return factors / f"shard-{number:03}"


def clear_factors(factors: Path, keep: int = 0) -> None:
    """Remove an earlier run's shards, but for the first `keep`."""
    for folder in factors.glob("*"):
        if (named := _SHARD.fullmatch(folder.name)) and int(named[1]) >= keep:
            shutil.rmtree(folder)


@task(cache_policy=NO_CACHE, task_run_name="grounding")
def ground_shards(
    shop: Workshop,
    evidence: Sequence[Path],
    mode: str,
    seed: int,
    factors: Path,
    advance: Callable[[float], None],
) -> tuple[Learners, list[Checkpoint]]:
    """Fit the learners, and write each shard's factor tables with their out-of-fold votes."""
    key = key_of(shop.digest(fit_learners, _ground), list(map(file_digest, evidence)), mode, seed)
    tables = [Checkpoint(factor_folder(factors, n), key_of(key, n)) for n in range(len(evidence))]
    kept = Checkpoint(shop.checkpoints / "learners", key)
    clear_factors(factors, len(tables))
    missing = {number: (table,) for number, table in enumerate(tables) if not table.is_done()}
    advance(len(tables) - len(missing))
    if missing or not kept.is_done():
        with shop.scratch() as scratch:
            shards = StoredShards[Evidence](evidence, scratch, shop.workers)
            with kept.writing() as folder:
                (folder / _LEARNERS).write_bytes(packed(dict(fit_learners(shop.pipeline, shards, seed))))
            for _ in shards.map_with(partial(_ground, shop.pipeline, mode), missing):
                advance(1)
    return unpacked((kept.folder / _LEARNERS).read_bytes()), tables


@task(cache_policy=NO_CACHE, task_run_name="joint-learning")
def learn_jointly(
    shop: Workshop,
    tables: Sequence[Checkpoint],
    learners: Learners,
    states: States,
    mode: str,
    seed: int,
    after_round: Callable[[int, Parameters], None],
) -> Fitted:
    """Learn trust and weights from the factor tables. A run that needn't tells of the same rounds again."""
    pipeline, trained = shop.pipeline, [(voter, state.digest) for voter, state in states.items()]
    key = key_of(shop.digest(learn, _pack, write_model), [table.key for table in tables], trained)
    kept = Checkpoint(shop.checkpoints / "model", key)
    if kept.is_done():
        history = json.loads((kept.folder / _HISTORY).read_text())
        for number, own in enumerate(history["rounds"], start=1):
            after_round(number, _parameters(*own))
    else:
        rounds: list[object] = []

        def note_round(number: int, parameters: Parameters) -> None:
            rounds.append([list(parameters.weights.items()), list(parameters.trust.items())])
            after_round(number, parameters)

        with shop.scratch() as scratch, warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            files = list(shop.workers.map(partial(_pack, pipeline, scratch), [t.folder for t in tables]))
            shards = StoredShards[GraphShard](files, scratch, shop.workers)
            fitted = learn(pipeline, shards, learners, mode, note_round, states, seed)
        history = {"rounds": rounds, "warnings": [str(warning.message) for warning in caught]}
        with kept.writing() as folder:
            write_model(folder, pipeline, fitted)
            (folder / _HISTORY).write_text(json.dumps(history))
    for message in history["warnings"]:
        warnings.warn(message, stacklevel=1)
    return read_model(kept.folder, pipeline)


def _ground(pipeline: Blueprint, mode: str, evidence: Evidence, tables: Checkpoint) -> None:
    with tables.writing() as folder:
        mode_named(mode).ground(pipeline, evidence).save(folder)


def _pack(pipeline: Blueprint, scratch: Path, tables: Path) -> Path:
    (file := scratch / tables.name).write_bytes(packed(Graph.load(tables, pipeline)))
    return file


def _parameters(weights: list[Any], trust: list[Any]) -> Parameters:
    return Parameters(
        {Weight(Source(source), *rest): value for (source, *rest), value in weights},
        {(stage, name): Trust(*values) for (stage, name), values in trust},
    )
