"""The prediction flow for any one pipeline."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from prefect import flow

from nutsbolts.datasets.folder import Folder, Skipped, nothing_usable
from nutsbolts.flows.learn import Run, tracked_run
from nutsbolts.flows.progress import counting, waiting
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.storage import read_model, stored_version
from nutsbolts.tasks.evaluate import Failure
from nutsbolts.tasks.predicting import Screen, find_items, predict_shards, publish_predictions
from nutsbolts.tasks.predictions import as_table, status_row, versioned
from nutsbolts.tasks.records import record_failures, record_skipped
from nutsbolts.tasks.shard import sharded
from nutsbolts.tasks.workers import Workers, workers_at
from nutsbolts.tasks.workshop import Workshop

UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Predictions:
    """What a run predicted. `run_id` is MLflow's, and `statuses` counts the items by status."""

    run_id: str
    table: pa.Table
    statuses: Counter[str]
    failures: Sequence[Failure]
    skipped: Sequence[Skipped]

    def __add__(self, other: "Predictions") -> "Predictions":
        return Predictions(
            self.run_id,
            pa.concat_tables([self.table, other.table]),
            self.statuses + other.statuses,
            [*self.failures, *other.failures],
            [*self.skipped, *other.skipped],
        )


@flow(name="predict", validate_parameters=False)
def predict_flow(
    pipeline: Blueprint,
    data: Path,
    workspace: Path,
    model: Path | None = None,
    *,
    parameters: Mapping[str, str] | None = None,
    dask: str | None = None,
) -> Predictions:
    """Predict a file, or every item of a folder, with a stored model: by default the workspace's.

    `parameters` are logged to MLflow beside the flow's own. `dask` is "local", or a scheduler's address.
    """
    pipeline.check()
    data = Path(data)
    with (
        tracked_run(pipeline.name, "predict", data, workspace, parameters or {}) as run,
        workers_at(dask, run.draft.root) as workers,
    ):
        with waiting(run.progress, "Ingest"):
            folder = find_items(pipeline, data)
        found = predict_folder(run, workers, pipeline, Path(model or run.workspace.model), folder)
        return published(run, found, data, pipeline.suffixes)


def predict_folder(
    run: Run,
    workers: Workers,
    pipeline: Blueprint,
    model: Path,
    folder: Folder,
    part: str = "",
    screen: Screen | None = None,
) -> Predictions:
    """Shard by shard. A `part` has a folder of factor tables, and a prefix for its records, of its own."""
    fitted, tracker = read_model(model, pipeline), run.tracker.within(part) if part else run.tracker
    version, shop = stored_version(model), Workshop(pipeline, run.workspace.cache, tracker.scratch, workers)
    stored = {"model": model.resolve(), "model_version": version, "mode": fitted.mode}
    tracker.parameters({"pipeline": pipeline.name, "data_fingerprint": folder.fingerprint, **stored})
    shards = sharded(folder.entries, "test")
    advance = counting(run.progress, f"{pipeline.name}: predicting", len(shards))
    parts = predict_shards(shop, fitted, shards, run.draft.factors / part, tracker, screen, advance)

    ids = {entry.path: entry.id for entry in folder.entries}
    unread = [each for own in parts for each in own.skipped]
    rows = [
        status_row(ids[each.path], UNREADABLE, each.reason.removeprefix("unreadable: ")) for each in unread
    ]
    statuses = Counter([*(s for own in parts for s in own.statuses.values()), *[UNREADABLE] * len(unread)])
    failures = [failure for own in parts for failure in own.failures]
    tracker.metrics({"items": statuses.total(), **{f"status/{name}": n for name, n in statuses.items()}})
    record_failures(tracker, pipeline, failures)
    table = versioned([*(own.table for own in parts), as_table(rows)], version).drop_columns("split")
    return Predictions(tracker.run_id, table, statuses, failures, [*folder.skipped, *unread])


def published(run: Run, found: Predictions, data: Path, suffixes: Collection[str] | None) -> Predictions:
    """Keep the predictions in the workspace, unless no item could be read."""
    record_skipped(run.tracker, found.skipped)
    if found.statuses.total() == found.statuses[UNREADABLE]:
        raise nothing_usable(data, suffixes, found.skipped)
    publish_predictions(run.tracker, found.table, run.draft, run.workspace.predicted)
    return found
