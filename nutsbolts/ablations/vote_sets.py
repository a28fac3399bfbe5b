"""Weak-supervision sets: votes of labelling functions, gold classes, and perhaps texts."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from nutsbolts.solver.psl.compiled import Ints

SPANS = ["span1_start", "span1_end", "span2_start", "span2_end"]
_SPLITS = "train", "valid", "test"
_GENERATED_ROWS = 600, 150, 250
_CUES = np.array([["met", "sued", "hired", "called"], ["married", "wed", "divorced", "loves"]])


@dataclass(frozen=True)
class VoteSet:
    """Each table has a column `gold`, and one per function that starts with `lf_`, where -1 abstains."""

    name: str
    classes: int
    by_f1: bool
    train: pd.DataFrame
    valid: pd.DataFrame
    test: pd.DataFrame


def votes_of(rows: pd.DataFrame) -> Ints:
    return rows.filter(regex="^lf_").to_numpy(np.int64)


def has_sets(data: Path) -> bool:
    return any(data.rglob("train.parquet"))


def read_sets(data: Path) -> list[VoteSet]:
    """The sets in or below a folder. If any are of relations, as their spans show, only those."""
    found = [_read_set(path.parent) for path in sorted(data.rglob("train.parquet"))]
    if not found:
        raise ValueError(
            f"{data} holds no vote set: a folder with train.parquet, valid.parquet and test.parquet"
        )
    return [each for each in found if set(SPANS) <= set(each.train)] or found


def _read_set(folder: Path) -> VoteSet:
    tables = [pd.read_parquet(folder / f"{split}.parquet") for split in _SPLITS]
    functions = [list(table.filter(regex="^lf_")) for table in tables]
    if not functions[0] or functions[1:] != functions[:2] or any("gold" not in table for table in tables[1:]):
        raise ValueError(
            f"the tables of {folder} need the same lf_ columns, and valid and test a column gold"
        )
    classes = 1 + max(1, *(int(table["gold"].max()) for table in tables[1:]), int(votes_of(tables[0]).max()))
    meta = folder / "meta.json"
    metric = json.loads(meta.read_bytes()).get("metric") if meta.is_file() else "f1"
    return VoteSet(folder.resolve().name, classes, classes == 2 and metric == "f1", *tables)


def generated_set(seed: int) -> VoteSet:
    """Sentences about two people, and functions of several accuracies."""
    rng = np.random.default_rng(seed)
    accuracy = np.linspace(0.55, 0.9, 6)

    def table(rows: int) -> pd.DataFrame:
        gold = (rng.random(rows) < 0.3).astype(int)
        votes = gold[:, None] ^ (rng.random((rows, len(accuracy))) > accuracy)
        cast = pd.DataFrame(np.where(rng.random(votes.shape) < 0.5, votes, -1)).add_prefix("lf_")
        cues = _CUES[gold ^ (rng.random(rows) < 0.2), rng.integers(_CUES.shape[1], size=rows)]
        return cast.assign(gold=gold, text=[f"He {cue} her" for cue in cues])

    return VoteSet("generated", 2, True, *map(table, _GENERATED_ROWS))
