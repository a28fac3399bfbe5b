"""Polling each shard, and keeping what learning and evaluation need of it."""

import gzip
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.cache import PollCache
from nutsbolts.solver.pipeline.evidence import gather
from nutsbolts.solver.pipeline.near_misses import NearMiss, near_misses
from nutsbolts.solver.pipeline.packing import packed
from nutsbolts.solver.pipeline.polling import ready_votes, unproposed
from nutsbolts.solver.pipeline.state import States
from nutsbolts.tasks.candidates import poll_stages
from nutsbolts.tasks.checkpoints import Checkpoint, key_of
from nutsbolts.tasks.ingest import load_shard
from nutsbolts.tasks.shard import Shard, cache_digest
from nutsbolts.tasks.workshop import Workshop

_EVIDENCE, _POLLS, _REPORT = "evidence.safetensors", "polls.jsonl.gz", "report.json"


@dataclass(frozen=True)
class Gathered:
    """A polled shard, with nothing of its items in memory. `unproposed` and `near_misses` are of train."""

    shard: Shard
    checkpoint: Checkpoint
    unproposed: dict[str, str]
    near_misses: list[NearMiss]

    @property
    def evidence(self) -> Path:
        """The packed `Evidence` of a train shard."""
        return self.checkpoint.folder / _EVIDENCE

    def loaded(self, pipeline: Blueprint, cache: PollCache) -> Shard:
        """The shard with its items and labels, and the very polls that were gathered."""
        shard, folder = self.shard.unloaded(), self.checkpoint.folder
        load_shard.fn(pipeline, shard)
        for lost in shard.skipped:
            raise ValueError(f"{lost.path} was read earlier in this run, and now is {lost.reason}")
        failures, lines = _report(folder)["failures"], gzip.decompress((folder / _POLLS).read_bytes())
        for (entry, stage), line in zip(
            product(shard.entries, cache.codecs), lines.split(b"\n"), strict=True
        ):
            poll = shard.polls.setdefault(entry.id, {})[stage] = cache.codecs[stage].read_poll(line)
            poll.failures = failures.get(entry.id, {}).get(stage, {})
        return shard


@task(cache_policy=NO_CACHE, task_run_name="candidates-{split}")
def gather_shards(
    shop: Workshop,
    split: str,
    shards: Sequence[Shard],
    states_for: Callable[[str], States],
    advance: Callable[[float], None],
) -> list[Gathered]:
    """`advance` is told of the work that is done, in shards."""
    ticker, gathered = shop.ticker(advance), []
    job = partial(_gather, shop.pipeline, shop.cache, shop.checkpoints, shop.digest(_gather), states_for)
    for each in shop.workers.map(partial(job, ticker.tick), shards):
        gathered.append(each)
        ticker.end_shard()
    return gathered


def _gather(
    pipeline: Blueprint,
    cache: PollCache,
    checkpoints: Path,
    code: str,
    states_for: Callable[[str], States],
    tick: Callable[[float], None],
    given: Shard,
) -> Gathered:
    """A shard in which anything failed is done again in each run, from the cache but for what failed."""
    facts = []
    for entry in given.entries:
        states = {**states_for(entry.id), **ready_votes(pipeline, entry.id, entry.path)}
        digests = [(voter, state.digest) for voter, state in states.items()]
        facts.append([entry.id, cache_digest(entry), entry.label_digest, digests])
    shard, checkpoint = given.unloaded(), Checkpoint(checkpoints / given.name, key_of(code, facts))
    if not (checkpoint.is_done() and _report(checkpoint.folder)["sound"]):
        shard = poll_stages(pipeline, cache, given, states_for, tick)
        with checkpoint.writing() as folder:
            _write(pipeline, cache, shard, folder)
    report, light = _report(checkpoint.folder), shard.unloaded()
    light.skipped, light.ignored = shard.skipped, set(report["ignored"])
    return Gathered(light, checkpoint, report["unproposed"], report["near_misses"])


def _write(pipeline: Blueprint, cache: PollCache, shard: Shard, folder: Path) -> None:
    fitted = shard.split == "train" and bool(shard.entries)
    labelled = [(shard.polls[item], labels) for item, labels in shard.labels.items()]
    failures = {
        item: failed
        for item, polls in shard.polls.items()
        if (failed := {stage: poll.failures for stage, poll in polls.items() if poll.failures})
    }
    report = {
        "sound": not (failures or shard.skipped),
        "failures": failures,
        "ignored": sorted(shard.ignored),
        "unproposed": unproposed(pipeline, shard.polls.values()) if fitted else {},
        "near_misses": near_misses(pipeline, labelled) if fitted else [],
    }
    (folder / _REPORT).write_text(json.dumps(report))
    if fitted:
        (folder / _EVIDENCE).write_bytes(packed(gather(pipeline, shard.polls, shard.labels)))
        shard.release()  # The evidence has the features.
    lines = (
        cache.codecs[stage].write_poll(replace(poll, failures={}))
        for polls in shard.polls.values()
        for stage, poll in polls.items()
    )
    (folder / _POLLS).write_bytes(gzip.compress(b"\n".join(lines), compresslevel=1, mtime=0))


def _report(folder: Path) -> Any:
    return json.loads((folder / _REPORT).read_text())
