"""Predicting the items of a shard with a stored model, and keeping the result."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.datasets.folder import Folder, list_items
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.learning import Fitted
from nutsbolts.solver.pipeline.model import ground_polls, predict_graph
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.tasks.evaluate import Failure, draw_overlays, failures_of
from nutsbolts.tasks.predictions import as_table, prediction_rows, status_row
from nutsbolts.tasks.shard import Shard
from nutsbolts.tasks.tracking import Tracker
from nutsbolts.tasks.workspace import Workspace

Screen = Callable[[Any, Prediction], tuple[str, str] | None]
"""Given an item and its prediction: a status and a reason, if the prediction is to be withheld."""


@dataclass(frozen=True)
class Predicted:
    """The rows of a shard, each item's status by its id, and what failed."""

    table: pa.Table
    statuses: Mapping[str, str]
    failures: Sequence[Failure]


@task(cache_policy=NO_CACHE)
def find_items(pipeline: Blueprint, data: Path) -> Folder:
    return list_items(data, pipeline.suffixes)


@task(cache_policy=NO_CACHE, task_run_name="predict-{shard.number:03}")
def predict_shard(
    pipeline: Blueprint, fitted: Fitted, shard: Shard, factors: Path, tracker: Tracker, screen: Screen | None
) -> Predicted:
    """Ground a polled shard, write its factor tables, and decide its items."""
    graph = ground_polls(pipeline, fitted, shard.polls)
    graph.save(factors / f"shard-{shard.number:03}")
    predictions = predict_graph(pipeline, fitted, shard.polls, graph)
    draw_overlays(pipeline, shard, predictions, tracker, "predict")
    withheld = {i: why for i in predictions if screen and (why := screen(shard.items[i], predictions[i]))}
    rows = [
        *prediction_rows(pipeline, {i: found for i, found in predictions.items() if i not in withheld}),
        *(status_row(i, *why) for i, why in withheld.items()),
    ]
    statuses = {str(row["item"]): str(row["status"]) for row in rows}
    return Predicted(as_table(rows), statuses, list(failures_of(predictions)))


@task(cache_policy=NO_CACHE)
def publish_predictions(tracker: Tracker, table: pa.Table, draft: Workspace, target: Workspace) -> None:
    """Log the table, and put it and the draft's factor tables in place of the last ones."""
    pq.write_table(table, draft.predictions)
    tracker.file(draft.predictions)
    target.root.mkdir(exist_ok=True)
    shutil.rmtree(target.factors, ignore_errors=True)
    shutil.move(draft.factors, target.factors)
    shutil.move(draft.predictions, target.predictions)
