"""Fitting a tagger by AdaGrad, with features dropped at random so that none is relied on alone."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from nutsbolts.physics.text.tagger import STEP, Context, Tagger, numbered

Example = tuple[Context, frozenset[tuple[str, ...]]]
"""A place and its true tags."""

_FEWEST_USES = 2
_EPOCHS = 12
_DROPOUT = 0.35
_DAMPING = 0.5  # AdaGrad's sum of squares starts here, so that a rare feature takes small steps.
_HINT_RATE = 0.3
_FAINTEST_SLOPE = 1e-3
_SMALLEST_WEIGHT = 0.035
_LARGEST = np.iinfo(np.int8).max


class _Rows(NamedTuple):
    """Row i has `columns` and `values` from `starts[i]` to `starts[i + 1]`."""

    starts: NDArray[np.int64]
    columns: NDArray[np.int64]
    values: NDArray[np.float32]


def fit_tagger(
    examples: Sequence[Example], folds: Sequence[int], count: int, exclusive: bool, rate: float, seed: int
) -> Tagger:
    """Once without each of `count` folds."""
    contexts = [context for context, _ in examples]
    uses = Counter(name for context in contexts for name in context.features)
    features = sorted(name for name, times in uses.items() if times >= _FEWEST_USES)
    tags = sorted({tag for context in contexts for tag in context.tags})
    facets = sorted({facet for tag in tags for facet in tag})
    kinds = sorted({kind for context in contexts for kind, _ in context.hints})
    kind_at = numbered(kinds)
    data = (
        _rows((context.features.items() for context in contexts), numbered(features)),
        _rows((sorted((f, kind_at[kind]) for kind, f in c.hints) for c in contexts), numbered(facets)),
        _rows((((tag, tag in true) for tag in context.tags) for context, true in examples), numbered(tags)),
        _rows((((facet, 1) for facet in tag) for tag in tags), numbered(facets)),
    )
    pairs = np.zeros((count, len(features), len(facets)), np.float32)
    shared = np.zeros((count, len(kinds)), np.float32)
    for fold in range(count):
        fitted = np.flatnonzero(np.array(folds) != fold)
        _descend(
            *data, fitted, exclusive, rate, pairs[fold], shared[fold], np.random.default_rng([seed, fold])
        )
    kept = np.abs(pairs).max(axis=0) >= _SMALLEST_WEIGHT
    weights = np.ascontiguousarray((pairs[:, kept] / STEP).round().clip(-_LARGEST, _LARGEST), np.int8)
    used = kept.any(axis=1)
    return Tagger(
        np.array(features, object)[used].tolist(),
        facets,
        kinds,
        csr_array(kept[used]),
        weights,
        shared,
    )


def _rows(rows: Iterable[Iterable[tuple[Any, float]]], index: Mapping[Any, int]) -> _Rows:
    known = [[(index[name], value) for name, value in row if name in index] for row in rows]
    columns, values = np.array([cell for row in known for cell in row]).reshape(-1, 2).T
    return _Rows(np.cumsum([0, *map(len, known)]), columns.astype(np.int64), values.astype(np.float32))


@njit(cache=True, fastmath=True)  # type: ignore[untyped-decorator]
def _descend(
    features: _Rows,
    hints: _Rows,
    tags: _Rows,
    facets: _Rows,
    fitted: NDArray[np.int64],
    exclusive: bool,
    rate: float,
    pairs: NDArray[np.float32],
    shared: NDArray[np.float32],
    rng: np.random.Generator,
) -> None:
    """A hint's value is its kind, and a tag's is whether it is true. The weights change in place."""
    pair_squares, shared_squares = np.full_like(pairs, _DAMPING), np.full_like(shared, _DAMPING)
    for epoch in range(_EPOCHS):
        cooling = min(1.0, 2 * (1 - epoch / _EPOCHS))
        for example in rng.permutation(fitted):
            i = int(example)
            cells = np.arange(features.starts[i], features.starts[i + 1])
            cells = cells[rng.random(len(cells)) > _DROPOUT]
            scores = np.zeros(pairs.shape[1], np.float32)
            for cell in cells:
                row, value = pairs[features.columns[cell]], np.float32(features.values[cell] / (1 - _DROPOUT))
                for facet in range(len(scores)):
                    scores[facet] += value * row[facet]
            for cell in range(hints.starts[i], hints.starts[i + 1]):
                scores[hints.columns[cell]] += shared[int(hints.values[cell])]
            slopes = _slopes(scores, tags, facets, i, exclusive)
            steep = np.flatnonzero(np.abs(slopes) > _FAINTEST_SLOPE)
            for cell in cells:
                feature = features.columns[cell]
                for moved in steep:
                    slope = slopes[moved] * features.values[cell]
                    pair_squares[feature, moved] += slope**2
                    pairs[feature, moved] -= cooling * rate * slope / np.sqrt(pair_squares[feature, moved])
            of_kinds = np.zeros_like(shared)
            for cell in range(hints.starts[i], hints.starts[i + 1]):
                of_kinds[int(hints.values[cell])] += slopes[hints.columns[cell]]
            shared_squares += of_kinds**2
            shared -= cooling * _HINT_RATE * of_kinds / np.sqrt(shared_squares)


@njit(cache=True, fastmath=True)  # type: ignore[untyped-decorator]
def _slopes(
    scores: NDArray[np.float32], tags: _Rows, facets: _Rows, i: int, exclusive: bool
) -> NDArray[np.float32]:
    """Of example i's log loss, by the score of each facet."""
    own = tags.columns[tags.starts[i] : tags.starts[i + 1]]
    odds = np.zeros(len(own))
    for place, tag in enumerate(own):
        for facet in facets.columns[facets.starts[tag] : facets.starts[tag + 1]]:
            odds[place] += scores[facet]
    odds = np.exp(odds - odds.max() * exclusive)
    expected = odds / odds.sum() if exclusive else odds / (1 + odds)
    errors = expected - tags.values[tags.starts[i] : tags.starts[i + 1]]
    slopes = np.zeros_like(scores)
    for place, tag in enumerate(own):
        for facet in facets.columns[facets.starts[tag] : facets.starts[tag + 1]]:
            slopes[facet] += errors[place]
    return slopes
