"""Proposing and judging one stage's candidates for a shard."""

import warnings
from collections.abc import Callable

from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.cache import PollCache
from nutsbolts.solver.pipeline.polling import ApproximatorWarning
from nutsbolts.tasks.shard import Shard


@task(cache_policy=NO_CACHE, task_run_name="{stage}-{shard.name}")
def poll_shard(
    pipeline: Blueprint, cache: PollCache, shard: Shard, stage: str, after_item: Callable[[], None]
) -> None:
    """Add a stage to `shard.polls`. Failures are kept in the polls, and reported together at the end."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* cast no votes: ", ApproximatorWarning)
        for entry in shard.entries:
            polls = shard.polls.setdefault(entry.id, {})
            # `load` is given the path, so an item may depend on its file's name as well as its content.
            polls[stage] = cache.poll(
                pipeline.stages[stage],
                shard.items[entry.id],
                f"{entry.digest} {entry.path.name}",
                polls,
                fitting=shard.split == "train",
            )
            after_item()
