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

_SHARPEN = 2.0  # The votes' scores are multiplied by this, to teach.
_SILENT_MASS = 0.15  # What a row without votes counts for, until the end model has an opinion of it.
_VOICE = 2.5  # What the end model's log odds are multiplied by, where each row has a text of its own.
_VOICE_DOUBT = 0.7  # Gold labels move that from 1, with this standard deviation.


class _Spreads(NamedTuple):
    """Standard deviations of weights, as they are for about `rows` rows."""

    phrase: float
    vector: float
    rows: int


_BY_VOTES, _BY_GOLD = _Spreads(0.6, 1.0, 2000), _Spreads(0.7, 0.5, 500)
_BIAS_SPREAD = 0.5


@dataclass(frozen=True)
class _Linear:
    by_phrase: Floats
    by_vector: Floats
    bias: Floats

    def __mul__(self, factor: float) -> "_Linear":
        return _Linear(factor * self.by_phrase, factor * self.by_vector, factor * self.bias)

    def scores(self, phrases: csr_array, vectors: NDArray[np.float32]) -> Floats:
        return np.asarray(phrases @ self.by_phrase + vectors @ self.by_vector.astype(np.float32) + self.bias)


def taught(
    weights: Weights,
    votes: Votes,
    gold: Ints,
    passages: Sequence[Passage],
    encoder: str | None,
    *,
    seeking: bool,
) -> tuple[Weights, EndModel]:
    """The end model, and the votes' weights beside it. `weights` are those that they have without labels.

    Silence teaches only where the functions are `seeking` a class. Else it is a guess, for want of a text.
    """
    weights = weights if seeking else replace(weights, silence=0 * weights.silence)
    vocabulary, (encoder, vectors) = Phrases.of(passages), _vectors(encoder, passages)
    phrases, centre = vocabulary.vectors(passages), vectors.mean(axis=0)
    vectors -= centre
    unit = float(np.linalg.norm(vectors) / np.sqrt(len(vectors))) or 1.0
    vectors /= unit

    # Rows that share a text, as the pairs in one sentence do, may differ in class: it says less of each.
    voice, labelled = _VOICE * len(set(passages)) / len(passages), gold != ABSTAIN
    scores, mass = weights.scores(votes), np.where(votes.silent, _SILENT_MASS * seeking, 1) * ~labelled
    first = _imitating(scores, mass, phrases, vectors)
    linear = _imitating(scores + voice * first.scores(phrases, vectors), 1.0 * ~labelled, phrases, vectors)
    if labelled.any():
        texts = len({passages[row] for row in np.flatnonzero(labelled)})
        weights, linear = _with_gold(weights, linear, votes, gold, labelled, phrases, vectors, texts)
    else:
        linear *= voice
    by_vector = linear.by_vector / unit
    bias = linear.bias - centre @ by_vector
    return weights, EndModel(vocabulary, encoder, len(passages[0].order), linear.by_phrase, by_vector, bias)


def _vectors(encoder: str | None, passages: Sequence[Passage]) -> tuple[str | None, NDArray[np.float32]]:
    try:
        return encoder, encoded(encoder, passages)
    except OSError as error:
        cause = str(error).partition("\n")[0]
        warnings.warn(f"the encoder {encoder} can't be had, so only words are read: {cause}", stacklevel=5)
        return None, encoded(None, passages)


def _imitating(scores: Floats, mass: Floats, phrases: csr_array, vectors: NDArray[np.float32]) -> _Linear:
    """The log likelihood ratios of the texts, for classes as the scores have them.

    More rows repeat the same faults of the same rules, so the prior tightens as they grow.
    """
    classes, targets = scores.shape[1], softmax(_SHARPEN * scores, axis=1) * mass[:, None]
    ease = (_BY_VOTES.rows / max(np.count_nonzero(mass), _BY_VOTES.rows / 4)) ** 0.25
    terms = [
        Free(phrases, classes, _BY_VOTES.phrase * ease),
        Free(vectors, classes, _BY_VOTES.vector * ease),
        Free(np.ones((len(mass), 1)), classes, _BIAS_SPREAD),
    ]
    base_rates = np.log((targets.sum(axis=0) + 1) / (mass.sum() + classes))
    by_phrase, by_vector, [bias] = map(Free.weights, terms, regress(base_rates, targets, terms))
    return _Linear(by_phrase, by_vector, bias)


def _with_gold(
    weights: Weights,
    linear: _Linear,
    votes: Votes,
    gold: Ints,
    labelled: Mask,
    phrases: csr_array,
    vectors: NDArray[np.float32],
    texts: int,
) -> tuple[Weights, _Linear]:
    """The end model has not seen the gold rows, so they tell fairly how far to trust it."""
    classes, ease = votes.classes, max(1, texts / _BY_GOLD.rows) ** 0.25
    phrases, vectors = phrases[labelled], vectors[labelled]
    said, used = linear.scores(phrases, vectors), np.unique(phrases.indices)
    words = Free(phrases[:, used], classes, _BY_GOLD.phrase * ease)
    senses = Free(vectors, classes, _BY_GOLD.vector * ease)
    louder = Tied(csr_array(_VOICE_DOUBT * said.reshape(-1, 1)), classes)
    weights, found = corrected(weights, votes[labelled], gold[labelled], said, [louder, words, senses])
    linear *= 1 + _VOICE_DOUBT * float(found[0][0])
    linear.by_phrase[used] += words.weights(found[1])
    linear.by_vector[:] += senses.weights(found[2])
    return weights, linear
