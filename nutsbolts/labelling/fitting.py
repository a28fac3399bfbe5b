"""Fitting a label model: from agreement, then from gold labels, then from texts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from nutsbolts.labelling.fitted import END_MODEL, Fitted, Settings, Voice
from nutsbolts.labelling.passages import Passage
from nutsbolts.labelling.teaching import taught
from nutsbolts.solver.labelling.agreement import agreed_weights
from nutsbolts.solver.labelling.correction import corrected
from nutsbolts.solver.labelling.decision import Decision
from nutsbolts.solver.labelling.matrix import LabelMatrix
from nutsbolts.solver.labelling.paper import paper_weights
from nutsbolts.solver.labelling.tally import tally, trust_table
from nutsbolts.solver.labelling.votes import ABSTAIN, Floats, Ints
from nutsbolts.solver.labelling.weights import Weights

MOST_VOTES = 1_000_000
"""Weights are learned from rows with about this many votes, and as many again that have gold labels."""

MOST_TEXTS = 25_000
"""The same for the end model, in rows."""

_MOST_SCORES = 4_000_000
_PROBED_ROWS = 1000
_PAPER_RARITY = 2.0  # That mode has no prior, but each of its votes weighs more than this and _DOUBTFUL.
_RARE, _DOUBTFUL = 1.0, 0.25  # Log odds: against a rare class, and less than those of the weakest vote.


def fit(settings: Settings, matrix: LabelMatrix, gold: Ints, passages: Sequence[Passage] | None) -> Fitted:
    rng, seeking = np.random.default_rng(settings.seed), (settings.metric, settings.cardinality) == ("f1", 2)
    probe = matrix.take(np.arange(0, len(matrix), -(-len(matrix) // _PROBED_ROWS)))
    most = min(MOST_VOTES * len(probe) // (probe.matrix.nnz + 1) + 1, _MOST_SCORES // settings.cardinality)
    rows = _sample(np.arange(len(matrix)), gold, most, rng)
    votes, known = matrix.take(rows), gold[rows]
    labelled = known != ABSTAIN
    attested = votes.credited().any(axis=0) | np.isin(np.arange(votes.classes), known)

    def voice(weights: Weights, scores: Floats) -> Voice:
        least = np.where(attested, 0.0, 1.0)  # F1 would guess at a class that nothing speaks for.
        rarity = _PAPER_RARITY if settings.mode == "paper" else weights.prior[0] - weights.prior[1]
        if seeking and rarity > _RARE and not labelled.any():  # Nor may a vote against it count for it.
            least[1] = max(least[1], expit(-rarity - _DOUBTFUL))
        return Voice(weights, Decision.serving(settings.metric, softmax(scores, axis=1), least))

    if settings.mode == "paper":
        weights, trust = paper_weights(votes, known, seeking=seeking)
        agreed, table = weights, _trust(weights, matrix, gold).assign(trust=trust)
    else:
        agreed = agreed_weights(votes, seeking=seeking)
        weights = corrected(agreed, votes[labelled], known[labelled])[0] if labelled.any() else agreed
        table = _trust(weights, matrix, gold)
    fitted = Fitted(matrix.names, matrix.functions, voice(weights, weights.scores(votes)), None, table)
    if passages is None:
        return fitted

    written = np.flatnonzero([bool(each) for each in passages])
    if not len(written):
        raise ValueError("all the texts are empty")
    rows = _sample(written, gold, MOST_TEXTS, rng)
    votes, read = matrix.take(rows), [passages[row] for row in rows]
    weights, end, by_text = taught(agreed, votes, gold[rows], read, settings.encoder, seeking=seeking)
    scores = weights.scores(votes) + by_text
    sums = tally(votes.joined(by_text.argmax(axis=1)), softmax(scores, axis=1), gold[rows])
    own = trust_table(sums[-1:], len(rows) * len(matrix) / len(written), votes.classes, [END_MODEL])
    return replace(fitted, with_texts=(voice(weights, scores), end), trust=pd.concat([table, own]))


def _sample(rows: Ints, gold: Ints, most: int, rng: np.random.Generator) -> Ints:
    kinds = rows[gold[rows] == ABSTAIN], rows[gold[rows] != ABSTAIN]
    return np.sort(
        np.concatenate([k if len(k) <= most else rng.choice(k, most, replace=False) for k in kinds])
    )


def _trust(weights: Weights, matrix: LabelMatrix, gold: Ints) -> pd.DataFrame:
    """Over all rows, so this also checks every vote."""
    parts = [
        tally(votes, softmax(weights.scores(votes), axis=1), gold[rows]) for rows, votes in matrix.chunks()
    ]
    return trust_table(np.sum(parts, axis=0), len(matrix), len(weights.prior), matrix.names)
