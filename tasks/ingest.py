"""Finding a pipeline's items, and loading them with their labels."""

import warnings
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE

from nutsbolts.datasets.folder import LABEL_TABLE, Folder, Skipped, read_folder
from nutsbolts.datasets.label_tables import with_label_tables
from nutsbolts.datasets.stage_labels import LabelReader
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.labels import as_labels
from nutsbolts.tasks.marks import content_marks
from nutsbolts.tasks.shard import Shard


@task(cache_policy=NO_CACHE)
def ingest(pipeline: Blueprint, data: Path, cache: Path | None = None) -> Folder:
    """The items that can be loaded, less the copies of held-out ones. One at least is to be fitted."""
    with content_marks(pipeline, cache) as mark:
        folder = read_folder(data, pipeline.suffixes, mark)
    if all(entry.split != "train" for entry in folder.entries):
        raise nothing_to_fit(data)
    return with_label_tables(data, folder)


def nothing_to_fit(data: Path) -> ValueError:
    return ValueError(
        f"{data} has no readable train items; those with dev or test in their path are only scored"
    )


@task(cache_policy=NO_CACHE, task_run_name="load-{shard.name}")
def load_shard(pipeline: Blueprint, shard: Shard) -> None:
    """Load the items and their labels. An item moves to `shard.skipped` if either can't be read."""
    reader = LabelReader(pipeline)
    for entry in shard.entries:
        reading = entry.path
        try:
            item = pipeline.load(entry.path)
            given: Mapping[str, Any] | None = reader.from_cells(entry.cells) or None
            if entry.label:
                reading, load = entry.label, pipeline.load_labels
                given = _joined(given, load(entry.label, item) if load else reader.from_file(entry.label))
            if given is not None:
                shard.labels[entry.id] = as_labels(pipeline, given)
        except Exception as error:  # A user's reader may raise anything.
            cause = str(error) if isinstance(error, ValueError | OSError) else repr(error)
            shard.skipped.append(Skipped(reading, f"unreadable: {cause}"))
        else:
            shard.items[entry.id] = item
    shard.entries = [entry for entry in shard.entries if entry.id in shard.items]
    shard.ignored = reader.ignored


def warn_of_ignored(pipeline: Blueprint, keys: Collection[str]) -> None:
    """`keys` are those of labels that name no stage."""
    if keys:
        stages = list(pipeline.stages)
        warnings.warn(f"labels for {sorted(keys)} were ignored: the stages are {stages}", stacklevel=1)


def _joined(row: Mapping[str, Any] | None, file: Mapping[str, Any] | None) -> Mapping[str, Any] | None:
    if row is None or file is None:
        return row or file
    if both := row.keys() & file.keys():
        raise ValueError(f"{min(both)!r} is labelled both here and in {LABEL_TABLE}")
    return {**row, **file}
