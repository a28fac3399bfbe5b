"""A linear model that scores tags by the words around a place in a text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit, softmax

from nutsbolts.solver.psl.factors import Floats


@dataclass
class Context:
    """What a tagger sees of one place, and the `tags` that it may give.

    A tag is a tuple of facets, such as a measure and its dimension, and its score is the sum of theirs. Each
    of the `features` has a weight per facet. A hint is a kind of evidence and the facet that it points to; its
    weight is the kind's, so it serves a facet that has few examples.
    """

    tags: Sequence[tuple[str, ...]]
    features: dict[str, float] = field(default_factory=dict)
    hints: set[tuple[str, str]] = field(default_factory=set)

    def add(self, prefix: str, words: Sequence[object], value: float = 1.0) -> None:
        self.features |= dict.fromkeys((f"{prefix} {word}" for word in words), value)


@dataclass(frozen=True)
class Tagger:
    """With `exclusive` tags just one is true; otherwise each is judged alone.

    `support` says which pairs of a feature and a facet have a weight. `weights` has a row per fold, fitted
    without that fold: those of the pairs, and then those of the kinds of hint.
    """

    exclusive: bool
    features: Sequence[str]
    facets: Sequence[str]
    kinds: Sequence[str]
    support: csr_array
    weights: NDArray[np.float16]

    def tag(self, context: Context, fold: int | None = None) -> dict[tuple[str, ...], float]:
        """The probability of each tag, by the model that never saw this fold, or by the mean of all."""
        features, facets, kinds = self._indices
        weights = self._mean if fold is None else self.weights[fold]
        scores = np.zeros(len(facets) + 1)
        starts, columns = self.support.indptr, self.support.indices
        for name, value in context.features.items():
            if (row := features.get(name)) is not None:
                own = slice(starts[row], starts[row + 1])
                scores[columns[own]] += value * weights[own]
        for kind, facet in context.hints:
            if kind in kinds and facet in facets:
                scores[facets[facet]] += weights[self.support.nnz + kinds[kind]]
        totals = np.array([sum(scores[facets.get(facet, -1)] for facet in tag) for tag in context.tags])
        return dict(zip(context.tags, (softmax if self.exclusive else expit)(totals).tolist(), strict=True))

    def arrays(self) -> dict[str, NDArray[Any]]:
        names = json.dumps([self.exclusive, self.features, self.facets, self.kinds], ensure_ascii=False)
        return {
            "names": np.frombuffer(names.encode(), np.uint8),
            "starts": self.support.indptr.astype(np.int32),
            "columns": self.support.indices.astype(np.int16),
            "weights": self.weights,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Tagger":
        exclusive, features, facets, kinds = json.loads(arrays["names"].tobytes())
        stored = np.ones(len(arrays["columns"]), bool), arrays["columns"], arrays["starts"]
        support = csr_array(stored, shape=(len(features), len(facets)))
        return cls(exclusive, features, facets, kinds, support, arrays["weights"])

    @cached_property
    def _indices(self) -> list[dict[str, int]]:
        return [numbered(names) for names in (self.features, self.facets, self.kinds)]

    @cached_property
    def _mean(self) -> Floats:
        return np.asarray(self.weights.mean(axis=0, dtype=float))


def numbered(names: Sequence[Any]) -> dict[Any, int]:
    return {name: number for number, name in enumerate(names)}
