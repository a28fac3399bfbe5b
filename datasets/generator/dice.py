"""Seeded choices, as plain Python values."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")


class Dice:
    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.rng.random()

    def whole(self, low: int, high: int) -> int:
        """Both ends included."""
        return int(self.rng.integers(low, high + 1))

    def sign(self) -> int:
        return self.pick(-1, 1)

    def pick(self, *options: T) -> T:
        return options[self.whole(0, len(options) - 1)]

    def weighted(self, weights: Mapping[T, float]) -> T:
        totals = np.cumsum(list(weights.values()))
        return list(weights)[int(np.searchsorted(totals, self.between(0, totals[-1])))]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return [options[i] for i in self.rng.permutation(len(options))]
