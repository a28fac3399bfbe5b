"""The predictions table: its rows, and its files."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.codec import Codec
from nutsbolts.solver.pipeline.prediction import Prediction

Row = dict[str, object]

SCHEMA = pa.schema(
    dict.fromkeys(("item", "split", "stage", "value"), pa.string())
    | {"confidence": pa.float64()}
    | dict.fromkeys(("status", "reason"), pa.string()),
    metadata={"nutsbolts.predictions.version": "2"},
)
_FORMULA = re.compile(r"(?![+-]?\d+(\.\d+)?\Z)(\s*[=+\-@＝＋－＠]|[\t\r\n'])")
_LOSSY_NUMBER = re.compile(r"\+\d.*|0\d+|\d{12,}|\d+[eE][+-]?\d+")


def prediction_rows(pipeline: Blueprint, predictions: Mapping[str, Prediction]) -> Iterator[Row]:
    """A row per accepted value; and one with no value for an item that has none."""
    codecs = {name: Codec(stage) for name, stage in pipeline.stages.items()}
    for item, prediction in predictions.items():
        shared = status_row(item, prediction.status, prediction.reason)
        for stage, codec in codecs.items():
            confidence = prediction.candidates(stage)
            for value in prediction[stage]:
                text = codec.write(value)
                plain = json.loads(text) if text.startswith('"') else text
                yield shared | {"stage": stage, "value": plain, "confidence": confidence[value]}
        if not any(prediction.values()):
            yield shared


def status_row(item: str, status: str, reason: str | None) -> Row:
    return {"item": item, "status": status, "reason": reason}


def as_table(rows: Iterable[Row], split: str | None = None) -> pa.Table:
    return pa.Table.from_pylist([row | {"split": split} for row in rows], SCHEMA)


def versioned(tables: Iterable[pa.Table], model_version: str) -> pa.Table:
    table = pa.concat_tables(tables)
    return table.append_column("model_version", pa.repeat(model_version, len(table)))


def write_table(table: pa.Table, file: BinaryIO, suffix: str) -> None:
    """CSV for the suffix `.csv`, marked as UTF-8 so that Excel reads it as that; else Parquet."""
    if suffix.lower() != ".csv":
        pq.write_table(table, file)
        return
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(table.column_names)
    for batch in table.to_batches():
        writer.writerows(map(as_text, row.values()) for row in batch.to_pylist())
    text.detach()


def as_text(cell: object) -> object:
    """An apostrophe goes before a text that a spreadsheet would run, or would lose digits of.

    >>> [as_text(cell) for cell in ("=1+1", "-2+3", "007", "'tis", "-12.90", 0.5)]
    ["'=1+1", "'-2+3", "'007", "''tis", '-12.90', 0.5]
    """
    risky = isinstance(cell, str) and (_FORMULA.match(cell) or _LOSSY_NUMBER.fullmatch(cell))
    return f"'{cell}" if risky else cell
