"""The flow that runs one of the paper's experiments, or all of them."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from prefect import flow

from nutsbolts.ablations import ALL, chosen, experiments
from nutsbolts.ablations.approximators import approximators
from nutsbolts.ablations.plan import Job, Plan
from nutsbolts.ablations.results import Results
from nutsbolts.ablations.summary import summarised
from nutsbolts.ablations.vote_sets import generated_set, has_sets, read_sets
from nutsbolts.datasets.folder import Skipped
from nutsbolts.flows.learn import Run, tracked_run
from nutsbolts.flows.studies import FOLDER, Studies
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.tasks.ablating import record_variant, run_job, write_results
from nutsbolts.tasks.records import record_skipped
from nutsbolts.tasks.workers import workers_at
from nutsbolts.tasks.workspace import Workspace

_GENERATED = "All of this is on generated data, and says nothing about real data."
_QUICK = "This is a quick run on a few items: its numbers mean little."


@dataclass(frozen=True)
class Ablated:
    """The folder of each experiment's results. `run_id` is MLflow's."""

    run_id: str
    folders: Mapping[str, Path]
    skipped: Sequence[Skipped]


@flow(name="ablate", validate_parameters=False)
def ablate_flow(
    name: str,
    data: Path | None,
    workspace: Path,
    pipeline: Blueprint | None = None,
    seed: int = 0,
    quick: bool = False,
    repeats: int = 1,
    *,
    dask: str | None = None,
) -> Ablated:
    """Run an experiment on `pipeline`, or on the diagram parser, with `repeats` seeds from `seed` up."""
    names, data = chosen(name, pipeline is not None), Path(data) if data else None
    if repeats < 1:
        raise ValueError(f"there must be 1 or more repeats, not {repeats}")
    if quick and data and not pipeline:
        raise ValueError("a quick run of the paper's experiments generates its own data, so give it none")
    if name == ALL and data and not has_sets(data):
        names = tuple(each for each in names if each != "relations")
    given = {"experiment": name, "seed": seed, "repeats": repeats, "quick": quick}
    with (
        tracked_run(FOLDER, "ablate", data or Workspace(Path(workspace)).generated, workspace, given) as run,
        workers_at(dask, run.draft.root) as workers,
    ):
        studies, folders = Studies(run, workers, data, pipeline, seed, quick), {}
        notes = [_GENERATED] * (data is None) + [_QUICK] * quick
        for each in names:
            plan = _plan(each, studies, data, seed)
            results = _results(run, each, plan, studies, range(seed, seed + repeats), notes)
            folders[each] = run.workspace.root / FOLDER / (f"{each}-quick" if quick else each)
            write_results(run.tracker, results, run.draft.root / each, folders[each])
        record_skipped(run.tracker, studies.skipped)
    for voter, count in studies.failures.items():
        warnings.warn(f"{voter} failed on {count} items, and cast no votes there", stacklevel=1)
    return Ablated(run.tracker.run_id, folders, studies.skipped)


def _plan(name: str, studies: Studies, data: Path | None, seed: int) -> Plan:
    """Two of them import torch, which a pipeline of the user's own needn't wait for."""
    if name == "relations":
        from nutsbolts.ablations.relations import relations

        return relations(read_sets(data) if data else [generated_set(seed)])
    if name == "parsers":
        from nutsbolts.ablations.parsers import parsers

        return parsers(studies.study)
    planners = experiments.joint, experiments.unlabelled, experiments.supervision, experiments.formalisms
    return {planner.__name__: planner for planner in (*planners, approximators)}[name](studies.study)


def _results(
    run: Run, name: str, plan: Plan, studies: Studies, seeds: range, notes: Sequence[str]
) -> Results:
    bar = run.progress.add_task(name, total=len(seeds) * (len(plan.variants) + len(plan.extras)))

    def done(title: str, jobs: Sequence[Job], seed: int) -> pd.DataFrame:
        kept = run.workspace.cache / f"{FOLDER}.jobs"
        tables = [run_job(title, job, seed, kept, lambda: not studies.failures) for job in jobs]
        run.progress.advance(bar)
        return pd.concat(tables, ignore_index=True).assign(seed=seed)

    parts = []
    for seed in seeds:
        for variant in plan.variants:
            with run.tracker.nested(f"{name}, {variant.name}, seed {seed}") as tracker:
                parts.append(done(variant.name, variant.jobs, seed).assign(variant=variant.name))
                record_variant(
                    tracker, {"experiment": name, "variant": variant.name, "seed": seed}, parts[-1]
                )
    extras = {key: pd.concat(done(key, jobs, seed) for seed in seeds) for key, jobs in plan.extras.items()}
    counts = pd.concat(parts, ignore_index=True)
    scores = summarised(counts, {variant.name: variant.against for variant in plan.variants}, seeds[0])
    return Results(name, plan, counts, scores, extras, [*notes, *plan.notes])
