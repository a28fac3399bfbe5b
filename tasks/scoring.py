"""Evaluating all the shards of a split, unless an earlier run did so with the same model."""

import json
import operator
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import partial, reduce
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.datasets.splits import Split
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.cache import PollCache
from nutsbolts.solver.pipeline.learning import Fitted
from nutsbolts.solver.pipeline.scores import Score
from nutsbolts.solver.pipeline.storage import model_version
from nutsbolts.tasks.album import Album
from nutsbolts.tasks.checkpoints import Checkpoint, key_of
from nutsbolts.tasks.evaluate import Evaluation, Failure, evaluate_shard
from nutsbolts.tasks.gathering import Gathered
from nutsbolts.tasks.review import Ranked
from nutsbolts.tasks.tracking import Tracker
from nutsbolts.tasks.workshop import Workshop

_FINDINGS, _PREDICTIONS = "evaluation.json", "predictions.parquet"


@task(cache_policy=NO_CACHE, task_run_name="evaluation-{split}")
def evaluate_split(
    shop: Workshop,
    split: Split,
    fitted: Fitted,
    shards: Sequence[tuple[Gathered, Checkpoint | None]],
    tracker: Tracker,
    advance: Callable[[float], None],
) -> Evaluation:
    """Each shard comes with its factor tables, if it was fitted."""
    pipeline, inputs = shop.pipeline, [(each.checkpoint.digest, own and own.key) for each, own in shards]
    code = shop.digest(evaluate_shard.fn, Gathered, _write, pipeline.score, pipeline.draw)
    key = key_of(code, model_version(pipeline, fitted), inputs)
    kept = Checkpoint(shop.checkpoints / f"evaluation-{split}", key)
    if kept.is_done():
        advance(len(shards))
    else:
        with kept.writing() as folder:
            job, parts = partial(_evaluate, pipeline, shop.cache, fitted, Album.at(folder)), []
            for part in shop.workers.map(job, shards):
                parts.append(part)
                advance(1)
            _write(reduce(operator.add, parts), folder)
            parts.clear()
    Album.at(kept.folder).hand_to(tracker)
    return _read(kept.folder)


def _evaluate(
    pipeline: Blueprint,
    cache: PollCache,
    fitted: Fitted,
    album: Album,
    shard: tuple[Gathered, Checkpoint | None],
) -> Evaluation:
    gathered, tables = shard
    loaded = gathered.loaded(pipeline, cache)
    return evaluate_shard.fn(pipeline, fitted, loaded, album, tables.folder if tables else None)


def _write(evaluation: Evaluation, folder: Path) -> None:
    findings = {field.name: getattr(evaluation, field.name) for field in fields(evaluation)}
    pq.write_table(findings.pop("predictions"), folder / _PREDICTIONS)
    (folder / _FINDINGS).write_text(json.dumps(findings, default=_plain))


def _plain(value: Any) -> object:
    """A score, or a number of numpy's that a pipeline's own `score` counted with."""
    return vars(value) if isinstance(value, Score) else value.item()


def _read(folder: Path) -> Evaluation:
    found = json.loads((folder / _FINDINGS).read_text())
    for name in ("scores", "candidates"):
        found[name] = {stage: Score(**counts) for stage, counts in found[name].items()}
    for name, kind in (("failures", Failure), ("worst", Ranked), ("doubtful", Ranked)):
        found[name] = [kind(*cells) for cells in found[name]]
    return Evaluation(**found, predictions=pq.read_table(folder / _PREDICTIONS))
