"""Counts of right, expected and predicted values, and the ratios made from them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Score:
    """Counts add across items, so ratios are taken once, over all of them.

    >>> (Score(right=1, gold=2, predicted=1) + Score(right=2, gold=2, predicted=3)).f1
    0.75
    """

    right: int = 0
    gold: int = 0
    predicted: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(self.right + other.right, self.gold + other.gold, self.predicted + other.predicted)

    @property
    def precision(self) -> float:
        return self.right / (self.predicted or 1)

    @property
    def recall(self) -> float:
        return self.right / (self.gold or 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.gold + self.predicted or 1)

    @property
    def jaccard(self) -> float:
        return self.right / (self.gold + self.predicted - self.right or 1)


def summed(parts: Iterable[Mapping[str, Score]]) -> dict[str, Score]:
    """Add scores by name."""
    totals: dict[str, Score] = {}
    for part in parts:
        for name, score in part.items():
            totals[name] = totals.get(name, Score()) + score
    return totals
