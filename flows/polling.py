"""Loading shards and polling their stages in this process, for a flow that keeps the polls."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from rich.progress import Progress

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.cache import PollCache
from nutsbolts.solver.pipeline.state import States
from nutsbolts.tasks.candidates import poll_shard
from nutsbolts.tasks.ingest import load_shard
from nutsbolts.tasks.shard import Shard


def polled_shards(
    pipeline: Blueprint,
    cache: PollCache,
    shards: Sequence[Shard],
    states_for: Callable[[str], States],
    progress: Progress,
    description: str,
) -> Iterator[Shard]:
    """Each shard that has a readable item, with every stage polled. Its items last until the next."""
    total = len(pipeline.stages) * sum(len(shard.entries) for shard in shards)
    bar = progress.add_task(f"{pipeline.name}: {description}", total=total, visible=bool(shards))
    for shard in shards:
        load_shard(pipeline, shard)
        progress.advance(bar, len(pipeline.stages) * len(shard.skipped))
        if shard.entries:
            for stage in pipeline.stages:
                poll_shard(pipeline, cache, shard, stage, states_for, partial(progress.advance, bar))
            yield shard
            shard.release()
