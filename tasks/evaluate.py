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
from nutsbolts.solver.pipeline.cache import Codec
from nutsbolts.solver.pipeline.evaluation import candidate_scores, stage_scores
from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.learning import Fitted
from nutsbolts.solver.pipeline.model import predict_graph, predict_polls
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.pipeline.scores import Score, summed
from nutsbolts.solver.pipeline.storage import MODEL_FILE
from nutsbolts.tasks.shard import Shard
from nutsbolts.tasks.tracking import Tracker

OVERLAYS_PER_SPLIT = 12
PREDICTIONS_SCHEMA = pa.schema(
    dict.fromkeys(("item", "split", "stage", "value"), pa.string()) | {"confidence": pa.float64()},
    metadata={"nutsbolts.predictions.version": "1"},
)
_VERSION_DIGITS = 12


class Failure(NamedTuple):
    """The error that `stage/approximator` raised on an item."""

    approximator: str
    item: str
    error: str


@dataclass(frozen=True)
class Evaluation:
    """What was found on some items of one split. `candidates` scores all the candidates, by stage."""

    split: Split
    items: int
    labelled: int
    scores: Mapping[str, Score]
    candidates: Mapping[str, Score]
    failures: Sequence[Failure]
    predictions: pa.Table

    def __add__(self, other: "Evaluation") -> "Evaluation":
        return Evaluation(
            self.split,
            self.items + other.items,
            self.labelled + other.labelled,
            summed([self.scores, other.scores]),
            summed([self.candidates, other.candidates]),
            [*self.failures, *other.failures],
            pa.concat_tables([self.predictions, other.predictions]),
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

    def item(entry: Entry) -> object:
        return shard.items[entry.id] if entry.id in shard.items else pipeline.load(entry.path)

    def score(entry: Entry) -> Mapping[str, Score]:
        if pipeline.score:
            return dict(pipeline.score(entry.label, item(entry), predictions[entry.id]))
        return stage_scores(pipeline, shard.labels[entry.id], predictions[entry.id])

    if pipeline.draw and shard.number == 0:
        for number, entry in enumerate(shard.entries[:OVERLAYS_PER_SPLIT]):
            picture = pipeline.draw(item(entry), predictions[entry.id])
            tracker.image(picture, "overlays", shard.split, f"{number:02}-{entry.path.stem}")
    return Evaluation(
        shard.split,
        len(shard.entries),
        len(shard.labels),
        summed(score(entry) for entry in shard.entries if entry.id in shard.labels),
        summed(candidate_scores(pipeline, labels, predictions[i]) for i, labels in shard.labels.items()),
        list(_failures(predictions)),
        pa.Table.from_pylist(list(_rows(pipeline, shard.split, predictions)), PREDICTIONS_SCHEMA),
    )


@task(cache_policy=NO_CACHE)
def write_predictions(by_model: Mapping[Path, Mapping[Split, Evaluation]], path: Path) -> None:
    """Write a row per accepted value. A model's version is a digest of the files in its folder."""
    tables = []
    for model, evaluations in by_model.items():
        table = pa.concat_tables(evaluation.predictions for evaluation in evaluations.values())
        version = hashlib.sha256((model / MODEL_FILE).read_bytes()).hexdigest()[:_VERSION_DIGITS]
        tables.append(table.append_column("model_version", pa.repeat(version, len(table))))
    pq.write_table(pa.concat_tables(tables), path)


def _failures(predictions: Mapping[str, Prediction]) -> Iterator[Failure]:
    for item, prediction in predictions.items():
        yield from (Failure(name, item, error) for name, error in prediction.failures.items())
        if prediction.reason:
            yield Failure("hard rules", item, prediction.reason)


def _rows(
    pipeline: Blueprint, split: Split, predictions: Mapping[str, Prediction]
) -> Iterator[dict[str, object]]:
    codecs = {name: Codec(stage) for name, stage in pipeline.stages.items()}
    for item, prediction in predictions.items():
        for stage, codec in codecs.items():
            confidence = prediction.candidates(stage)
            for value in prediction[stage]:
                row = item, split, stage, codec.write(value), confidence[value]
                yield dict(zip(PREDICTIONS_SCHEMA.names, row, strict=True))
