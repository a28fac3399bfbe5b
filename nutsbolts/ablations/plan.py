"""What an experiment consists of, and the counts that its variants give."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from nutsbolts.solver.pipeline.scores import Score

COUNTS = ["right", "gold", "predicted"]
ANSWERS = "answers"
"""The measure that is an accuracy: each key counts as both gold and predicted."""
GENERATED = "generated"
"""The split of the rows that come from generated figures, where the data lacks a stage's labels."""


@dataclass(frozen=True)
class Job:
    """`run(seed)` makes a table. `digest` changes with all else that decides it, so it can be kept."""

    run: Callable[[int], pd.DataFrame]
    digest: str


@dataclass(frozen=True)
class Variant:
    """A row of the results. Its jobs give `counts`, and `against` names the row that it is compared with.

    In a plot, it is at `x` on the curve `series`, in the `panel` of that name.
    """

    name: str
    jobs: Sequence[Job]
    against: str | None = None
    panel: str = ""
    series: str = ""
    x: float | None = None


@dataclass(frozen=True)
class Plan:
    """`extras` make further tables, by name. `axis` says what the variants' `x` counts."""

    variants: Sequence[Variant]
    extras: Mapping[str, Sequence[Job]] = field(default_factory=dict)
    axis: str = ""
    ratios: Sequence[str] = ("f1",)
    notes: Sequence[str] = ()


def counts(scores: Iterable[tuple[str, str, str, Score]]) -> pd.DataFrame:
    """From each split, item and measure, with its score."""
    rows = [(*where, score.right, score.gold, score.predicted) for *where, score in scores]
    return pd.DataFrame(rows, columns=["split", "item", "measure", *COUNTS]).astype(
        dict.fromkeys(COUNTS, int)
    )
