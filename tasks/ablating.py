"""The steps of an ablation: reading and polling items, running a job, and recording results."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.ablations.plan import COUNTS, Job
from nutsbolts.ablations.plots import plot
from nutsbolts.ablations.report import markdown
from nutsbolts.ablations.results import Results
from nutsbolts.ablations.study import Items
from nutsbolts.ablations.trials import Shown
from nutsbolts.datasets.folder import Entry, Skipped
from nutsbolts.datasets.splits import SPLITS
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.cache import CachedTraining, PollCache
from nutsbolts.solver.pipeline.labels import Labels
from nutsbolts.solver.pipeline.polling import ApproximatorWarning, Polls, check_proposed, ready_votes
from nutsbolts.solver.pipeline.scores import Score
from nutsbolts.solver.pipeline.state import States
from nutsbolts.solver.pipeline.training import Labelled, trained_stages
from nutsbolts.tasks.candidates import poll_stages
from nutsbolts.tasks.ingest import load_shard, warn_of_ignored
from nutsbolts.tasks.records import RATIOS
from nutsbolts.tasks.shard import Shard, cache_digest, sharded
from nutsbolts.tasks.tracking import Tracker
from nutsbolts.tasks.workers import Workers

REPORT, PLOT = "report.md", "plot.png"
_FORMAT = {b"nutsbolts.ablations.version": b"1"}


def read_items(pipeline: Blueprint, entries: Sequence[Entry], skipped: list[Skipped]) -> Items:
    """Those that can be read with their labels. The others are added to `skipped`."""
    readable, labels = dict[str, Entry](), dict[str, Labels]()
    ignored = set[str]()
    for shard in (shard for split in SPLITS for shard in sharded(entries, split)):
        load_shard(pipeline, shard)
        readable |= {entry.id: entry for entry in shard.entries}
        labels |= {item: given for item, given in shard.labels.items() if given}
        skipped += shard.skipped
        ignored |= shard.ignored
        shard.items.clear()
    warn_of_ignored(pipeline, ignored)
    return Items(readable, labels)


@task(cache_policy=NO_CACHE)
def poll_items(
    pipeline: Blueprint,
    items: Items,
    cache: Path,
    shown: Shown,
    seed: int,
    workers: Workers,
    advance: Callable[[float], None],
) -> dict[str, Polls]:
    """Through the cache that runs use. Approximators that have a `fit` learn from the labels shown."""
    kept, trained = PollCache(pipeline, cache), trained_stages(pipeline)
    examples = {
        item: Labelled(
            pipeline.load(entry.path),
            {stage: items.labels[item][stage] for stage in shown[item]},
            ready_votes(pipeline, item, entry.path),
            cache_digest(entry),
        )
        for item, entry in items.entries.items()
        if trained.intersection(shown.get(item, ()))
    }
    training, polls = CachedTraining(pipeline, kept), dict[str, Polls]()
    with warnings.catch_warnings(action="ignore", category=ApproximatorWarning):  # The polls have them.
        training.run(examples, seed)
    training.polls.clear()  # The cache has them.
    shards = [shard for split in SPLITS for shard in sharded(list(items.entries.values()), split)]
    for found in workers.map(partial(_polled, pipeline, kept, training.states_for), shards):
        polls |= found
        advance(len(found))
    check_proposed(pipeline, polls.values())
    return {item: polls[item] for item in items.entries}


def _polled(
    pipeline: Blueprint, cache: PollCache, states_for: Callable[[str], States], given: Shard
) -> Mapping[str, Polls]:
    shard = poll_stages(pipeline, cache, given, states_for, lambda share: None)
    for lost in shard.skipped:
        raise ValueError(f"{lost.path} is {lost.reason}")
    return shard.polls


@task(cache_policy=NO_CACHE, task_run_name="{name}")
def run_job(name: str, job: Job, seed: int, folder: Path, is_sound: Callable[[], bool]) -> pd.DataFrame:
    """Its table is kept, so that a stopped ablation resumes; but not unless all approximators worked."""
    path = folder / f"{job.digest}-{seed}.parquet"
    with suppress(OSError, pa.ArrowException):
        return pd.read_parquet(path)
    table = job.run(seed).reset_index(drop=True)
    if is_sound():
        folder.mkdir(parents=True, exist_ok=True)
        table.to_parquet(path)
    return table


def record_variant(tracker: Tracker, parameters: Mapping[str, object], counts: pd.DataFrame) -> None:
    tracker.parameters(parameters)
    totals = counts.groupby(["split", "measure"], as_index=False)[COUNTS].sum().to_numpy()
    scores = {f"{split}/{measure}": Score(*sums) for split, measure, *sums in totals}
    tracker.metrics(
        {f"{name}/{ratio}": getattr(score, ratio) for name, score in scores.items() for ratio in RATIOS}
    )


def write_results(tracker: Tracker, results: Results, draft: Path, folder: Path) -> None:
    """All are written in `draft` before any replaces its predecessor in `folder`."""
    draft.mkdir(parents=True)
    for name, frame in {"counts": results.counts, "scores": results.scores, **results.extras}.items():
        table = pa.Table.from_pandas(frame, preserve_index=False)
        pq.write_table(table.replace_schema_metadata(_FORMAT), draft / f"{name}.parquet")
    (draft / REPORT).write_text(markdown(results), encoding="utf-8")
    plot(results, draft / PLOT)
    tracker.folder(draft)
    tables, picture = (tracker.link(f"{draft.name}/{name}") for name in (REPORT, PLOT))
    tracker.note(f"`{results.name}`: [tables]({tables}), [plot]({picture})")
    folder.mkdir(parents=True, exist_ok=True)
    for file in draft.iterdir():
        file.replace(folder / file.name)
