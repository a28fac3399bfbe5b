"""Proposing and judging a shard's candidates, and training the approximators that need it."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product

from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.cache import CachedTraining, PollCache
from nutsbolts.solver.pipeline.polling import ApproximatorWarning, ready_votes
from nutsbolts.solver.pipeline.state import States
from nutsbolts.solver.pipeline.training import Labelled, Training, trained_stages
from nutsbolts.tasks.ingest import load_shard
from nutsbolts.tasks.shard import Shard, cache_digest


def poll_stages(
    pipeline: Blueprint,
    cache: PollCache,
    given: Shard,
    states_for: Callable[[str], States],
    tick: Callable[[float], None],
) -> Shard:
    """A loaded and polled copy of a shard, made without Prefect.

    `states_for(id)` gives the trained approximators' states for an item. `tick` is told each share done.
    """
    shard, share = given.unloaded(), 1 / (len(pipeline.stages) * len(given.entries))
    load_shard.fn(pipeline, shard)
    with _failures_kept_quiet():
        for (name, stage), entry in product(pipeline.stages.items(), shard.entries):
            polls = shard.polls.setdefault(entry.id, {})
            polls[name] = cache.poll(
                stage,
                shard.items[entry.id],
                cache_digest(entry),
                polls,
                fitting=shard.split == "train",
                states={**states_for(entry.id), **ready_votes(pipeline, entry.id, entry.path)},
            )
            tick(share)
    return shard


@task(cache_policy=NO_CACHE)
def train_approximators(
    pipeline: Blueprint, cache: PollCache, shards: Sequence[Shard], seed: int
) -> Training:
    """Fit those that have a `fit` to the labelled items of some loaded shards."""
    trained, training = trained_stages(pipeline), CachedTraining(pipeline, cache)
    items = {
        entry.id: Labelled(
            shard.items[entry.id],
            shard.labels[entry.id],
            ready_votes(pipeline, entry.id, entry.path),
            cache_digest(entry),
        )
        for shard in shards
        for entry in shard.entries
        if trained.intersection(shard.labels.get(entry.id, ()))
    }
    with _failures_kept_quiet():
        training.run(items, seed)
    training.polls.clear()  # The cache has them.
    return training


@contextmanager
def _failures_kept_quiet() -> Iterator[None]:
    """They are in the polls, and are reported together at the end."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* cast no votes: ", ApproximatorWarning)
        yield
