"""An experiment's results, and which of its measures to show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from nutsbolts.ablations.bench import OVERALL
from nutsbolts.ablations.plan import GENERATED, Plan

_PARSE = "parse"
SPLIT_TITLES = {
    "dev": "Dev",
    "test": "Test",
    "train": "Train, cross-validated",
    GENERATED: "Generated figures, for the stages that the data has no labels for",
}


@dataclass(frozen=True)
class Results:
    """`counts` is by variant, seed, split, item and measure; `scores` is `summarised` from it."""

    name: str
    plan: Plan
    counts: pd.DataFrame
    scores: pd.DataFrame
    extras: Mapping[str, pd.DataFrame]
    notes: Sequence[str]

    @property
    def splits(self) -> list[str]:
        return [split for split in SPLIT_TITLES if split in set(self.scores["split"])]


def headlines(scores: pd.DataFrame) -> list[str]:
    """The measure by which variants are compared, or all of them if none stands out."""
    measures = list(scores["measure"].unique())
    return next(([name] for name in (_PARSE, OVERALL) if name in measures), measures)


def shown_measures(scores: pd.DataFrame) -> list[str]:
    """The headline comes last. The sum of all measures is shown only where it is the headline."""
    last = headlines(scores)
    return [*(name for name in scores["measure"].unique() if name not in (OVERALL, *last)), *last]
