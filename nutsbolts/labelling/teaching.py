"""Teaching the end model: by the votes on unlabelled rows, and then by gold labels."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from nutsbolts.labelling.end_model import EndModel, encoded
from nutsbolts.labelling.passages import Passage
from nutsbolts.labelling.phrases import Phrases
from nutsbolts.solver.labelling.correction import corrected
from nutsbolts.solver.labelling.regression import Free, Tied, regress
from nutsbolts.solver.labelling.votes import ABSTAIN, Floats, Ints, Mask, Votes
from nutsbolts.solver.labelling.weights import Weights

_SILENT_MASS = 0.15  # What a row without votes counts for, until the end model has an opinion of it.
_VOICE = 2.7  # What the end model's log odds are multiplied by, where each row has a text of its own.
_VOICE_DOUBT = 0.7  # Gold labels move that from 1, with this standard deviation.
_BIAS_SPREAD = 0.5
_LEAST_UNIT = 0.01  # Vectors that differ by less are all but the same.


class _Spreads(NamedTuple):
    """Standard deviations of weights, as they are for about `rows` rows."""

    phrase: float
    layout: float
    vector: float
    rows: int


# A rule fires more often in a long stretch of text, so votes would teach the wrong thing about layout.
_BY_VOTES, _BY_GOLD = _Spreads(0.6, 0.0, 1.0, 2000), _Spreads(0.8, 0.3, 0.5, 500)


@dataclass(frozen=True)
class _Features:
    phrases: csr_array
    layout: Mask
    vectors: NDArray[np.float32]

    def terms(self, classes: int, spreads: _Spreads, ease: float) -> list[Free]:
        by_column = ease * np.where(self.layout, spreads.layout, spreads.phrase)[:, None]
        return [Free(self.phrases, classes, by_column), Free(self.vectors, classes, ease * spreads.vector)]


@dataclass(frozen=True)
class _Linear:
    by_phrase: Floats
    by_vector: Floats
    bias: Floats

    def __mul__(self, factor: float) -> "_Linear":
        return _Linear(factor * self.by_phrase, factor * self.by_vector, factor * self.bias)

    def scores(self, features: _Features) -> Floats:
        by_vector = features.vectors @ self.by_vector.astype(np.float32)
        return np.asarray(features.phrases @ self.by_phrase + by_vector + self.bias)


def taught(
    weights: Weights,
    votes: Votes,
    gold: Ints,
    passages: Sequence[Passage],
    encoder: str | None,
    *,
    seeking: bool,
) -> tuple[Weights, EndModel, Floats]:
    """The votes' weights beside the end model, that model, and its scores of the passages.

    `weights` are those that the votes have without labels. Silence teaches only where the functions are
    `seeking` a class. Else it is a guess, for want of a text.
    """
    vocabulary, (encoder, vectors) = Phrases.of(passages), _vectors(encoder, passages)
    centre = vectors.mean(axis=0)
    vectors -= centre
    unit = max(float(np.linalg.norm(vectors) / np.sqrt(len(vectors))), _LEAST_UNIT)
    vectors /= unit
    features = _Features(vocabulary.vectors(passages), vocabulary.layout, vectors)

    # Rows that share a text, as the pairs in one sentence do, may differ in class: it says less of each.
    voice, open_rows = _VOICE * len({each.text for each in passages}) / len(passages), gold == ABSTAIN
    weights = weights if seeking else replace(weights, silence=0 * weights.silence)
    scores = weights.scores(votes)
    first = _imitating(scores, np.where(votes.silent, _SILENT_MASS * seeking, 1) * open_rows, features)
    linear = _imitating(scores + voice * first.scores(features), 1.0 * open_rows, features)
    if open_rows.all():
        linear *= voice
    else:
        rows = np.flatnonzero(~open_rows)
        own = _Features(features.phrases[rows], features.layout, vectors[rows])
        texts = len({passages[row] for row in rows.tolist()})
        weights, linear = _with_gold(weights, linear, votes[rows], gold[rows], own, texts)
    by_vector = linear.by_vector / unit
    bias = linear.bias - centre @ by_vector
    end = EndModel(vocabulary, encoder, len(passages[0].order), linear.by_phrase, by_vector, bias)
    return weights, end, linear.scores(features)


def _vectors(encoder: str | None, passages: Sequence[Passage]) -> tuple[str | None, NDArray[np.float32]]:
    try:
        return encoder, encoded(encoder, passages)
    except OSError as error:
        cause = str(error).partition("\n")[0]
        warnings.warn(f"the encoder {encoder} can't be had, so only words are read: {cause}", stacklevel=5)
        return None, encoded(None, passages)


def _imitating(scores: Floats, mass: Floats, features: _Features) -> _Linear:
    """The log likelihood ratios of the texts, for classes as the scores have them.

    More rows repeat the same faults of the same rules, so the prior tightens as they grow.
    """
    classes, targets = scores.shape[1], softmax(scores, axis=1) * mass[:, None]
    ease = (_BY_VOTES.rows / max(int(np.count_nonzero(mass)), _BY_VOTES.rows / 4)) ** 0.25
    terms = [*features.terms(classes, _BY_VOTES, ease), Free(np.ones((len(mass), 1)), classes, _BIAS_SPREAD)]
    base_rates = np.log((targets.sum(axis=0) + 1) / (mass.sum() + classes))
    by_phrase, by_vector, [bias] = map(Free.weights, terms, regress(base_rates, targets, terms))
    return _Linear(by_phrase, by_vector, bias)


def _with_gold(
    weights: Weights, linear: _Linear, votes: Votes, gold: Ints, features: _Features, texts: int
) -> tuple[Weights, _Linear]:
    """The end model has not seen the gold rows, so they tell fairly how far to trust it."""
    said, used = linear.scores(features), np.unique(features.phrases.indices)
    present = _Features(features.phrases[:, used], features.layout[used], features.vectors)
    phrases, vectors = present.terms(votes.classes, _BY_GOLD, max(1, texts / _BY_GOLD.rows) ** 0.25)
    louder = Tied(csr_array(_VOICE_DOUBT * said.reshape(-1, 1)), votes.classes)
    weights, found = corrected(weights, votes, gold, said, [louder, phrases, vectors])
    linear *= 1 + _VOICE_DOUBT * float(found[0][0])
    linear.by_phrase[used] += phrases.weights(found[1])
    linear.by_vector[:] += vectors.weights(found[2])
    return weights, linear
