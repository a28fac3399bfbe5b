"""A linear model that scores tags by the words around a place in a text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

STEP = 1 / 100
"""Weights are stored as whole multiples of this."""
INDEPENDENT = "fact", "law"
"""The taggers that judge each tag alone. For the others, just one tag is true."""


class Place(NamedTuple):
    """`kind` is "text", "part", "question", or an amount's sort."""

    kind: str
    start: int


@dataclass
class Context:
    """What a tagger sees of one place, and the `tags` that it may give.

    A tag is a tuple of facets, such as a measure and its dimension, and its score is the sum of theirs. Each
    of the `features` has a weight per facet. A hint is a kind of evidence and the facet that it points to;
    its weight is the kind's, so it serves a facet that has few examples.
    """

    tags: Sequence[tuple[str, ...]]
    place: Place | None = None
    features: dict[str, float] = field(default_factory=dict)
    hints: set[tuple[str, str]] = field(default_factory=set)

    def add(self, prefix: str, words: Sequence[object], value: float = 1.0) -> None:
        self.features |= dict.fromkeys((f"{prefix} {word}" for word in words), value)


@dataclass(frozen=True)
class Tagger:
    """`support` says which pairs of a feature and a facet have a weight.

    `weights`, in units of `STEP`, and those of the kinds of hint, which are `shared`, have a row per fold
    that was fitted without it.
    """

    features: Sequence[str]
    facets: Sequence[str]
    kinds: Sequence[str]
    support: csr_array
    weights: NDArray[np.int8]
    shared: NDArray[np.float32]

    def scores(self, context: Context, fold: int | None = None) -> NDArray[np.float64]:
        """The log odds of each tag, by the model that never saw this fold, or by the mean of all."""
        features, facets, kinds = self._indices
        folds = slice(None) if fold is None else slice(fold, fold + 1)
        known = [(features[name], value) for name, value in context.features.items() if name in features]
        rows, values = np.array(known).reshape(-1, 2).T
        starts, ends = self.support.indptr[rows.astype(int)], self.support.indptr[rows.astype(int) + 1]
        counts = ends - starts
        cells = np.repeat(ends - counts.cumsum(), counts) + np.arange(counts.sum())
        pushes = STEP * self.weights[folds, cells].mean(axis=0) * np.repeat(values, counts)
        scores = np.bincount(self.support.indices[cells], pushes, len(facets) + 1).astype(float).tolist()
        shared = self.shared[folds].mean(axis=0).tolist()
        for kind, facet in sorted(context.hints):
            if kind in kinds and facet in facets:
                scores[facets[facet]] += shared[kinds[kind]]
        return np.array([sum(scores[facets.get(facet, -1)] for facet in tag) for tag in context.tags])

    def arrays(self) -> dict[str, NDArray[Any]]:
        names = json.dumps([self.features, self.facets, self.kinds], ensure_ascii=False)
        return {
            "names": np.frombuffer(names.encode(), np.uint8),
            "counts": np.diff(self.support.indptr).astype(np.int16),
            "columns": self.support.indices.astype(np.int16),
            "weights": self.weights,
            "shared": self.shared,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Tagger":
        features, facets, kinds = json.loads(arrays["names"].tobytes())
        stored = (
            np.ones(len(arrays["columns"]), bool),
            arrays["columns"],
            np.cumsum([0, *arrays["counts"].tolist()]),
        )
        support = csr_array(stored, shape=(len(features), len(facets)))
        return cls(features, facets, kinds, support, arrays["weights"], arrays["shared"])

    @cached_property
    def _indices(self) -> list[dict[str, int]]:
        return [numbered(names) for names in (self.features, self.facets, self.kinds)]


def numbered(names: Sequence[Any]) -> dict[Any, int]:
    return {name: number for number, name in enumerate(names)}
