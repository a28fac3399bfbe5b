"""Graphs and evidence as safetensors, which read many times faster than Parquet. These are working files."""

import json
from dataclasses import fields, is_dataclass, replace
from typing import Any

import pandas as pd

from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.pipeline.forest import Forest
from nutsbolts.solver.pipeline.graph import Graph
from nutsbolts.solver.pipeline.knowledge import Source, Weight
from nutsbolts.solver.pipeline.learners import Learned
from nutsbolts.solver.pipeline.state import from_bytes, to_bytes
from nutsbolts.solver.psl.factors import Factors

_RECORDS: dict[str, type] = {kind.__name__: kind for kind in (Evidence, Factors, Forest, Graph, Learned)}


def packed(thing: object) -> bytes:
    """A graph, evidence, or a dict of learners, tables or arrays. Equal things give equal bytes.

    >>> unpacked(packed({"line": pd.DataFrame({"kind": ["arc"], "vote": [0.5]}, [7])}))["line"]
      kind  vote
    7  arc   0.5
    """
    return to_bytes(_plain(thing))


def unpacked(content: bytes) -> Any:
    return _rebuilt(*from_bytes(content))


def _plain(thing: Any) -> tuple[str, Any]:
    """The name of a thing's form, and its parts."""
    if isinstance(thing, pd.DataFrame):
        labels = thing.index.to_numpy("int64"), list(thing.columns)
        if thing.dtypes.nunique() == 1 and pd.api.types.is_float_dtype(thing.dtypes.iloc[0]):
            return "matrix", (*labels, thing.to_numpy())
        return "table", (*labels, [_plain(column) for _, column in thing.items()])
    if isinstance(thing, pd.Series):
        if pd.api.types.is_numeric_dtype(thing):
            return "itself", thing.to_numpy()
        codes, texts = pd.factorize(thing)
        return "texts", (codes, json.dumps(texts.tolist()))
    if isinstance(thing, list) and all(isinstance(each, Weight) for each in thing):
        return "weights", json.dumps(thing)
    if isinstance(thing, dict):
        return "dict", {key: _plain(part) for key, part in thing.items()}
    if isinstance(thing, Evidence):  # Its features come in the order of a set.
        thing = replace(thing, features=dict(sorted(thing.features.items())))
    if is_dataclass(thing):
        return type(thing).__name__, [_plain(getattr(thing, field.name)) for field in fields(thing)]
    return "itself", thing


def _rebuilt(form: str, parts: Any) -> Any:
    match form:
        case "matrix":
            index, columns, matrix = parts
            return pd.DataFrame(matrix, index, columns)
        case "table":
            index, columns, cells = parts
            return pd.DataFrame(
                {name: _rebuilt(*own) for name, own in zip(columns, cells, strict=True)}, index
            )
        case "texts":
            codes, texts = parts
            return pd.Series(json.loads(texts), dtype=str).array.take(codes)
        case "weights":
            return [Weight(Source(source), *rest) for source, *rest in json.loads(parts)]
        case "dict":
            return {key: _rebuilt(*part) for key, part in parts.items()}
        case "itself":
            return parts
    return _RECORDS[form](*(_rebuilt(*part) for part in parts))
