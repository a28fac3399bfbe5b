"""Predicting the items of a shard with a stored model, and keeping the result."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.datasets.folder import Folder, Skipped, list_items
from nutsbolts.solver.files import drafted
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.cache import PollCache
from nutsbolts.solver.pipeline.learning import Fitted
from nutsbolts.solver.pipeline.model import ground_polls, predict_graph
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.tasks.album import Album
from nutsbolts.tasks.candidates import poll_stages
from nutsbolts.tasks.evaluate import Failure, draw_overlays, failures_of
from nutsbolts.tasks.learning import factor_folder
from nutsbolts.tasks.predictions import as_table, prediction_rows, status_row
from nutsbolts.tasks.replacing import replacing_folder
from nutsbolts.tasks.shard import Shard
from nutsbolts.tasks.tracking import Tracker
from nutsbolts.tasks.workshop import Workshop
from nutsbolts.tasks.workspace import Workspace

Screen = Callable[[Any, Prediction], tuple[str, str] | None]
"""Given an item and its prediction: a status and a reason, if the prediction is to be withheld."""


@dataclass(frozen=True)
class Predicted:
    """The rows of a shard, each item's status by its id, what failed, and what couldn't be read."""

    table: pa.Table
    statuses: Mapping[str, str]
    failures: Sequence[Failure]
    skipped: Sequence[Skipped]


@task(cache_policy=NO_CACHE)
def find_items(pipeline: Blueprint, data: Path) -> Folder:
    return list_items(data, pipeline.suffixes)


@task(cache_policy=NO_CACHE, task_run_name="predictions")
def predict_shards(
    shop: Workshop,
    fitted: Fitted,
    shards: Sequence[Shard],
    factors: Path,
    tracker: Tracker,
    screen: Screen | None,
    advance: Callable[[float], None],
) -> list[Predicted]:
    """`advance` is told of the work that is done, in shards."""
    ticker, parts = shop.ticker(advance), []
    with shop.scratch() as scratch:
        album = Album.at(scratch)
        job = partial(_predict, shop.pipeline, shop.cache, fitted, factors, album, screen, ticker.tick)
        for part in shop.workers.map(job, shards):
            parts.append(part)
            ticker.end_shard()
        album.hand_to(tracker)
    return parts


def _predict(
    pipeline: Blueprint,
    cache: PollCache,
    fitted: Fitted,
    factors: Path,
    album: Album,
    screen: Screen | None,
    tick: Callable[[float], None],
    given: Shard,
) -> Predicted:
    """Poll and ground a shard, write its factor tables, and decide its items."""
    shard = poll_stages(pipeline, cache, given, lambda item: fitted.states, tick)
    if not shard.entries:
        return Predicted(as_table([]), {}, [], shard.skipped)
    graph = ground_polls(pipeline, fitted, shard.polls)
    graph.save(factor_folder(factors, shard.number))
    predictions = predict_graph(pipeline, fitted, shard.polls, graph)
    draw_overlays(pipeline, shard, predictions, album, "predict")
    withheld = {i: why for i in predictions if screen and (why := screen(shard.items[i], predictions[i]))}
    rows = [
        *prediction_rows(pipeline, {i: found for i, found in predictions.items() if i not in withheld}),
        *(status_row(i, *why) for i, why in withheld.items()),
    ]
    statuses = {str(row["item"]): str(row["status"]) for row in rows}
    return Predicted(as_table(rows), statuses, list(failures_of(predictions)), shard.skipped)


@task(cache_policy=NO_CACHE)
def publish_predictions(tracker: Tracker, table: pa.Table, draft: Workspace, target: Workspace) -> None:
    """Log the table, and put it and the draft's factor tables in place of the last ones. Other files stay."""
    pq.write_table(table, draft.predictions)
    tracker.file(draft.predictions)
    with replacing_folder(target.factors) as folder:
        for tables in list(draft.factors.iterdir()):
            shutil.move(tables, folder)
    with drafted(target.predictions) as file:
        shutil.move(draft.predictions, file)
