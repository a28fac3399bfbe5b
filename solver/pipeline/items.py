"""Items and labels in the forms that users hand them over."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

import pandas as pd

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.labels import Labels, as_labels

Items = Iterable[Any] | Mapping[Any, Any]
GivenLabels = Mapping[Any, Any] | Sequence[Mapping[str, Any] | None]
"""By stage and then by item, or the other way round."""


def keyed(items: Items) -> Iterable[tuple[Any, Any]]:
    """Each item with its key: a dict's own, or else its position."""
    if isinstance(items, str | bytes | PathLike):
        raise TypeError("give a list of items, not one item")
    if isinstance(items, pd.DataFrame):
        raise TypeError("give a list of items, such as frame.to_dict('records'), not a DataFrame")
    return items.items() if isinstance(items, Mapping) else enumerate(items)


def labels_by_key(pipeline: Blueprint, items: Mapping[Any, Any], labels: Any) -> dict[Any, Labels]:
    """Regroup `GivenLabels` by item."""
    labels = _by_stage(pipeline, items, labels)
    if not hasattr(labels, "items") or not all(isinstance(stage, str) for stage, _ in labels.items()):
        raise ValueError(f"give labels by the stage's name, such as {{{list(pipeline.stages)[-1]!r}: [...]}}")
    keys = {str(item): key for key, item in items.items() if isinstance(item, str | PathLike)}
    given: dict[Any, dict[str, Any]] = defaultdict(dict)
    for stage, by_item in labels.items():
        if not isinstance(by_item, Mapping):
            if pd.api.types.is_scalar(by_item):
                raise ValueError(f"{stage!r} needs a list with a label per item, or a dict, not {by_item!r}")
            if len(by_item) != len(items):
                raise ValueError(f"{stage!r} has {len(by_item)} labels for {len(items)} items; pad with None")
            by_item = dict(zip(items, by_item, strict=True))
        for key, values in by_item.items():
            if key not in items and str(key) not in keys:
                raise ValueError(f"{stage!r} has a label for {key!r}, which is not among the items")
            given[key if key in items else keys[str(key)]][stage] = values
    return {key: as_labels(pipeline, by_stage) for key, by_stage in given.items()}


def _by_stage(pipeline: Blueprint, items: Mapping[Any, Any], labels: Any) -> Any:
    """Turn round labels that are by item and then by stage. Any others are left as they are."""
    if not isinstance(labels, Mapping | list | tuple):
        return labels
    rows = labels if isinstance(labels, Mapping) else dict(enumerate(labels))
    if rows.keys() & pipeline.stages.keys() or not all(
        row is None or isinstance(row, Mapping) for row in rows.values()
    ):
        return labels
    if isinstance(labels, Mapping):
        if not any(row.keys() & pipeline.stages.keys() for row in rows.values() if row):
            return labels
    elif len(labels) != len(items):
        raise ValueError(f"there are {len(labels)} labels for {len(items)} items; pad with None")
    else:
        rows = dict(zip(items, labels, strict=True))
    by_stage: dict[str, dict[Any, Any]] = defaultdict(dict)
    for key, row in rows.items():
        for stage, values in (row or {}).items():
            by_stage[stage][key] = values
    return by_stage
