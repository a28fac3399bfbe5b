"""The learning flow for any one pipeline."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from prefect import flow
from rich.progress import Progress

from nutsbolts.flows.phase import Outcome, Phase
from nutsbolts.flows.progress import progress_bars, waiting
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.learning import mode_named
from nutsbolts.tasks.evaluate import write_predictions
from nutsbolts.tasks.ingest import ingest
from nutsbolts.tasks.learning import clear_factors
from nutsbolts.tasks.publishing import publish
from nutsbolts.tasks.records import record_skipped
from nutsbolts.tasks.tracking import Tracker, tracked
from nutsbolts.tasks.workers import workers_at
from nutsbolts.tasks.workspace import PROBLEM_PHASE, Workspace


class Run(NamedTuple):
    """A model and its predictions go to `draft`."""

    workspace: Workspace
    draft: Workspace
    tracker: Tracker
    progress: Progress


@contextmanager
def tracked_run(
    experiment: str, flow_name: str, data: Path, workspace: Path, parameters: Mapping[str, object]
) -> Iterator[Run]:
    """One MLflow run, which has the workspace to itself."""
    space = Workspace(Path(workspace))
    space.create(data)
    with (
        space.telling_of_a_full_disk(),
        space.reserved(),
        space.draft() as draft,
        tracked(space, experiment) as tracker,
    ):
        given = {"nutsbolts": version("nutsbolts"), "flow": flow_name, "data": data.resolve()}
        tracker.parameters({**given, **parameters})
        with progress_bars() as progress:
            yield Run(space, draft, tracker, progress)


@contextmanager
def learning_run(
    experiment: str, data: Path, workspace: Path, mode: str, seed: int, parameters: Mapping[str, str] | None
) -> Iterator[Run]:
    """Its draft replaces the workspace's model only if the block ends well."""
    mode_named(mode)
    given = {"mode": mode, "seed": seed, **(parameters or {})}
    with tracked_run(experiment, "learn", data, workspace, given) as run:
        yield run
        publish(run.tracker, run.draft, run.workspace)


@flow(name="learn", validate_parameters=False)
def learn_flow(
    pipeline: Blueprint,
    data: Path,
    workspace: Path,
    mode: str = "default",
    seed: int = 0,
    *,
    parameters: Mapping[str, str] | None = None,
    dask: str | None = None,
) -> Outcome:
    """Fit a pipeline to the train items of a folder, and score it on each split.

    `parameters` are logged to MLflow beside the flow's own. `dask` is "local", or a scheduler's address.
    """
    pipeline.check()
    with (
        learning_run(pipeline.name, Path(data), workspace, mode, seed, parameters) as run,
        workers_at(dask, run.draft.root) as workers,
    ):
        space, draft, tracker, progress = run
        with waiting(progress, "Ingest"):
            folder = ingest(pipeline, Path(data), space.cache)
        clear_factors(space.factors / PROBLEM_PHASE)
        phase = Phase(pipeline, folder, space.cache, space.factors, tracker, progress, workers)
        outcome = phase.run(mode, seed, draft.model)
        write_predictions({draft.model: outcome.evaluations}, draft.predictions)
        record_skipped(tracker, outcome.skipped)
    return outcome
