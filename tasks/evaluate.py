"""Predicting, scoring and drawing the items of a shard."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.datasets.folder import Entry
from nutsbolts.datasets.splits import Split
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.evaluation import candidate_scores, stage_scores
from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.learning import Fitted
from nutsbolts.solver.pipeline.model import predict_graph, predict_polls
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.pipeline.scores import Score, summed
from nutsbolts.solver.pipeline.storage import stored_version
from nutsbolts.tasks.predictions import as_table, prediction_rows, versioned
from nutsbolts.tasks.review import Gallery, Ranked, by_doubt, by_error, neediest
from nutsbolts.tasks.shard import Shard
from nutsbolts.tasks.tracking import Tracker

OVERLAYS_PER_SPLIT = 12
WORST, LABEL_NEXT = "worst", "label_next"
_DIGEST_BYTES = 8


class Failure(NamedTuple):
    """The error of `stage/approximator` on an item; or the item's status, if not ok, and its reason."""

    approximator: str
    item: str
    error: str


@dataclass(frozen=True)
class Evaluation:
    """What was found on some items of one split. `candidates` scores all the candidates, by stage.

    `worst` ranks labelled items, and `doubtful` unlabelled ones. `fingerprint` is a sum over the labelled
    items, which changes with any of their names, contents or labels.
    """

    split: Split
    items: int
    labelled: int
    scores: Mapping[str, Score]
    candidates: Mapping[str, Score]
    failures: Sequence[Failure]
    predictions: pa.Table
    worst: Sequence[Ranked] = ()
    doubtful: Sequence[Ranked] = ()
    fingerprint: int = 0

    def __add__(self, other: "Evaluation") -> "Evaluation":
        return Evaluation(
            self.split,
            self.items + other.items,
            self.labelled + other.labelled,
            summed([self.scores, other.scores]),
            summed([self.candidates, other.candidates]),
            [*self.failures, *other.failures],
            pa.concat_tables([self.predictions, other.predictions]),
            neediest([*self.worst, *other.worst]),
            neediest([*self.doubtful, *other.doubtful]),
            self.fingerprint + other.fingerprint,
        )


@task(cache_policy=NO_CACHE, task_run_name="evaluate-{shard.name}")
def evaluate_shard(
    pipeline: Blueprint, fitted: Fitted, shard: Shard, tracker: Tracker, factors: Path | None = None
) -> Evaluation:
    """Predict from the shard's `factors` if it was fitted, and else from its polls."""
    if factors:
        predictions = predict_graph(pipeline, fitted, shard.polls, Graph.load(factors, pipeline))
    else:
        predictions = predict_polls(pipeline, fitted, shard.polls)

    scores = item_scores(pipeline, shard, predictions)
    worst = neediest(by_error(item, own) for item, own in scores.items())
    doubtful = neediest(by_doubt(item, found) for item, found in predictions.items() if item not in scores)
    draw_overlays(pipeline, shard, predictions, tracker, shard.split)
    if draw := pipeline.draw:
        entries = {entry.id: entry for entry in shard.entries}
        wanted = {"train": {WORST: worst, LABEL_NEXT: doubtful}, "dev": {WORST: worst}}
        for name, items in wanted.get(shard.split, {}).items():
            gallery(tracker, name, shard.split).offer(
                items, lambda item: draw(_item(pipeline, shard, entries[item]), predictions[item])
            )
    return Evaluation(
        shard.split,
        len(shard.entries),
        len(shard.labels),
        summed(scores.values()),
        summed(candidate_scores(pipeline, labels, predictions[i]) for i, labels in shard.labels.items()),
        list(failures_of(predictions)),
        as_table(prediction_rows(pipeline, predictions), shard.split),
        worst,
        doubtful,
        sum(_digest(entry) for entry in shard.entries if entry.id in scores),
    )


def item_scores(
    pipeline: Blueprint, shard: Shard, predictions: Mapping[str, Prediction]
) -> dict[str, Mapping[str, Score]]:
    """The scores of each labelled item, by its id."""

    def score(entry: Entry) -> Mapping[str, Score]:
        if pipeline.score and entry.label:
            return dict(pipeline.score(entry.label, _item(pipeline, shard, entry), predictions[entry.id]))
        return stage_scores(pipeline, shard.labels[entry.id], predictions[entry.id])

    return {entry.id: score(entry) for entry in shard.entries if entry.id in shard.labels}


def gallery(tracker: Tracker, name: str, split: Split) -> Gallery:
    return Gallery(tracker.scratch / name / split)


@task(cache_policy=NO_CACHE)
def write_predictions(by_model: Mapping[Path, Mapping[Split, Evaluation]], path: Path) -> None:
    """Write the predictions table. `by_model` is keyed by each model's folder."""
    tables = [
        versioned((evaluation.predictions for evaluation in evaluations.values()), stored_version(model))
        for model, evaluations in by_model.items()
    ]
    pq.write_table(pa.concat_tables(tables), path)


def draw_overlays(
    pipeline: Blueprint, shard: Shard, predictions: Mapping[str, Prediction], tracker: Tracker, folder: str
) -> None:
    """Log pictures of the first shard's first items, if the pipeline draws."""
    if pipeline.draw and shard.number == 0:
        for number, entry in enumerate(shard.entries[:OVERLAYS_PER_SPLIT]):
            picture = pipeline.draw(_item(pipeline, shard, entry), predictions[entry.id])
            tracker.image(picture, "overlays", folder, f"{number:02}-{entry.path.stem}")


def failures_of(predictions: Mapping[str, Prediction]) -> Iterator[Failure]:
    for item, prediction in predictions.items():
        yield from (Failure(name, item, error) for name, error in prediction.failures.items())
        if prediction.reason:
            yield Failure(prediction.status, item, prediction.reason)


def _digest(entry: Entry) -> int:
    facts = ascii([entry.id, entry.digest, entry.label_digest]).encode()
    return int.from_bytes(hashlib.sha256(facts).digest()[:_DIGEST_BYTES])


def _item(pipeline: Blueprint, shard: Shard, entry: Entry) -> object:
    return shard.items[entry.id] if entry.id in shard.items else pipeline.load(entry.path)
