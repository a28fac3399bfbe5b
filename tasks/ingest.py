"""Finding a pipeline's items, and loading them with their labels."""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from pydantic import ValidationError

from nutsbolts.datasets.folder import Folder, Skipped, read_folder
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.cache import Codec
from nutsbolts.solver.pipeline.labels import as_labels
from nutsbolts.tasks.shard import Shard


@task(cache_policy=NO_CACHE)
def ingest(pipeline: Blueprint, data: Path) -> Folder:
    """The items that can be loaded, less the copies of held-out ones. One at least is to be fitted."""
    folder = read_folder(data, pipeline.suffixes, partial(content_mark, pipeline))
    if all(entry.split != "train" for entry in folder.entries):
        raise nothing_to_fit(data)
    return folder


def content_mark(pipeline: Blueprint, path: Path) -> str:
    """What an item has in common with its copies alone."""
    digest = getattr(pipeline.load(path), "digest", None)
    return digest if isinstance(digest, str) else str(path)


def nothing_to_fit(data: Path) -> ValueError:
    return ValueError(
        f"{data} has no readable train items; those with dev or test in their path are only scored"
    )


@task(cache_policy=NO_CACHE, task_run_name="load-{shard.name}")
def load_shard(pipeline: Blueprint, shard: Shard) -> None:
    """Load the items and their labels. An item moves to `shard.skipped` if either can't be read."""
    codecs = {name: Codec(stage) for name, stage in pipeline.stages.items()}
    for entry in shard.entries:
        reading = entry.path
        try:
            item = pipeline.load(entry.path)
            if entry.label:
                reading = entry.label
                load = pipeline.load_labels
                given = load(entry.label, item) if load else _read_labels(entry.label, codecs)
                if given is not None:
                    shard.labels[entry.id] = as_labels(pipeline, given)
        except Exception as error:  # A user's reader may raise anything.
            cause = str(error) if isinstance(error, ValueError | OSError) else repr(error)
            shard.skipped.append(Skipped(reading, f"unreadable: {cause}"))
        else:
            shard.items[entry.id] = item
    shard.entries = [entry for entry in shard.entries if entry.id in shard.items]


def _read_labels(path: Path, codecs: Mapping[str, Codec]) -> dict[str, Any]:
    """An object with a key per stage: a list is all the true values, and anything else the only one."""
    given = json.loads(path.read_bytes())
    if not isinstance(given, dict):
        raise ValueError(f"it must hold a JSON object whose keys are stages, of {list(codecs)}")
    for stage, values in given.items():
        if stage in codecs and values is not None:
            try:
                listed = values if isinstance(values, list) else [values]
                given[stage] = [codecs[stage].read(json.dumps(value)) for value in listed]
            except ValidationError as error:
                raise ValueError(
                    f"a label of {stage!r} is no value of it: {error.errors()[0]['msg']}"
                ) from error
    return given
