"""The labelling flow."""

from pathlib import Path

import pyarrow.parquet as pq
from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from nutsbolts.flows.learn import Run, tracked_run
from nutsbolts.flows.progress import waiting
from nutsbolts.tasks.labelling import Labelled, Request, labelled


@flow(name="label", validate_parameters=False)
def label_flow(request: Request, workspace: Path) -> Labelled:
    """Label a file of votes. The run keeps the model, the labels and each function's trust."""
    parameters = {"model": request.model.resolve()} if request.model else request.options
    with tracked_run("labelling", "label", request.file, workspace, parameters) as run:
        with waiting(run.progress, "Label"):
            result = task(cache_policy=NO_CACHE)(labelled)(request)
        _record(run, result)
    return result


@task(name="record_labels", cache_policy=NO_CACHE)
def _record(run: Run, result: Labelled) -> None:
    trust = result.model.trust
    rates = trust[["trust", "coverage", "overlap", "conflict"]].to_dict()
    metrics = {f"{rate}/label/{name}": value for rate, own in rates.items() for name, value in own.items()}
    run.tracker.metrics(
        {**metrics, **result.counts, **{f"gold/{n}": score for n, score in result.scores.items()}}
    )
    run.tracker.table("trust", ["function", *trust.columns], trust.rename(index=str).itertuples())
    result.model.save(run.draft.model)
    pq.write_table(result.table, run.draft.model / "labels.parquet")
    run.tracker.folder(run.draft.model)
