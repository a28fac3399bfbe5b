"""Items and labels in the forms that users hand them over."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

import pandas as pd

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.labels import Labels, as_labels

Items = Iterable[Any] | Mapping[Any, Any]
LabelsByStage = Mapping[str, Mapping[Any, Any] | Sequence[Any]]


def keyed(items: Items) -> Iterable[tuple[Any, Any]]:
    """Each item with its key: a dict's own, or else its position."""
    if isinstance(items, str | bytes | PathLike):
        raise TypeError("give a list of items, not one item")
    if isinstance(items, pd.DataFrame):
        raise TypeError("give a list of items, such as frame.to_dict('records'), not a DataFrame")
    return items.items() if isinstance(items, Mapping) else enumerate(items)


def labels_by_key(pipeline: Blueprint, items: Mapping[Any, Any], labels: LabelsByStage) -> dict[Any, Labels]:
    """Regroup labels by item."""
    if not hasattr(labels, "items") or not all(isinstance(stage, str) for stage, _ in labels.items()):
        raise ValueError(f"give labels by the stage's name, such as {{{list(pipeline.stages)[-1]!r}: [...]}}")
    keys = {str(item): key for key, item in items.items() if isinstance(item, str | PathLike)}
    given: dict[Any, dict[str, Any]] = defaultdict(dict)
    for stage, by_item in labels.items():
        if not isinstance(by_item, Mapping):
            if len(by_item) != len(items):
                raise ValueError(f"{stage!r} has {len(by_item)} labels for {len(items)} items; pad with None")
            by_item = dict(zip(items, by_item, strict=True))
        for key, values in by_item.items():
            if key not in items and str(key) not in keys:
                raise ValueError(f"{stage!r} has a label for {key!r}, which is not among the items")
            given[key if key in items else keys[str(key)]][stage] = values
    return {key: as_labels(pipeline, by_stage) for key, by_stage in given.items()}
