"""Weights from the votes alone: a prior on each vote, corrected by how often the others bear it out.

A function that votes for several classes can be checked against the others, as Dawid and Skene do. One that
only ever says one class tells by when it fires, and rules of that kind fire together for reasons of their
own. So it stays near the prior, by which a narrow rule is surer than a broad one.
"""

import numpy as np
from scipy.special import expit, logit, softmax

from nutsbolts.solver.labelling.votes import Floats, Votes
from nutsbolts.solver.labelling.weights import Weights

ROUNDS = 10
_BETTER_THAN_CHANCE = 1.0  # Log odds that a vote which covers every row is right.
_NARROWNESS, _NARROWEST = 0.3, 0.01  # More, for each factor of e by which it covers less, down to this share.
_HEED_ONE_CLASS, _HEED_SEVERAL = 0.15, 0.75  # The most that agreement counts, against the prior.
_SEVERAL_FROM = 0.05  # The share of a function's votes that must be for other classes than its usual one.
_FUNCTION_DOUBT, _VOTE_DOUBT = 5.0, 30.0  # The priors' strengths, in votes.
_TEMPER = 0.65  # Votes aren't independent, so their sum is too sure.
_SILENCE = 0.5  # Of two classes, the first is the usual default: log odds for it, where nothing fired.
_DEFAULT_DISCOUNT = 0.2  # So a rule that only ever says that class is this much weaker.
_RARE_SILENCE, _RARITY = 2.0, 0.85  # The same where class 1 is sought; and the heed paid to how rare it is.
_USUAL_CLASS = 0.5  # Of more classes, silence suggests the common ones, to this power.


def agreed_weights(votes: Votes, *, seeking: bool) -> Weights:
    """`seeking` says that the second of two classes is what the functions look for, as under F1."""
    cast, covered = votes.credited(), votes[~votes.silent]
    totals = cast.sum(axis=1, keepdims=True)
    several = ((totals - cast.max(axis=1, keepdims=True)) / (_SEVERAL_FROM * totals + 1e-9)).clip(0, 1)
    coverage = ((cast + 1) / (len(votes) + 1)).clip(np.where(several > 0.5, 0.5 / votes.classes, _NARROWEST))
    own = prior = _BETTER_THAN_CHANCE + np.log(votes.classes - 1) - _NARROWNESS * np.log(coverage)
    for _ in range(ROUNDS):
        beliefs = softmax(covered.summed(own), axis=1)
        shares = (beliefs.sum(axis=0) + 1) / (len(covered) + votes.classes)
        own = logit(_precision(expit(prior + logit(shares)), cast, covered.credited(beliefs), several))
        own -= logit(shares)

    nothing, first = np.zeros(votes.classes), np.arange(votes.classes) == 0
    if votes.classes > 2:
        return Weights.plain(_TEMPER * own, nothing, _USUAL_CLASS * np.log(shares))
    own[:, 0] *= 1 - _DEFAULT_DISCOUNT * (1 - several[:, 0])
    if not seeking:
        return Weights.plain(_TEMPER * own, nothing, _SILENCE * first)
    found = (covered.summed(own).argmax(axis=1).sum() + 1) / (len(votes) + 2)
    return Weights.plain(_TEMPER * own, -_RARITY * logit(found) * first, _RARE_SILENCE * first)


def _precision(expected: Floats, cast: Floats, right: Floats, several: Floats) -> Floats:
    """Of each function's vote for each class. It leans on the whole function's, and that on the prior."""
    heed = _HEED_ONE_CLASS + several * (_HEED_SEVERAL - _HEED_ONE_CLASS)
    totals = cast.sum(axis=1, keepdims=True)
    usual = ((cast + 1e-9) * expected).sum(axis=1, keepdims=True) / (totals + 1e-9 * cast.shape[1])
    surplus = (right - cast * expected).sum(axis=1, keepdims=True)
    whole = usual + several * heed * surplus / (totals + _FUNCTION_DOUBT)
    expected = expit(logit(expected) + logit(whole) - logit(usual))
    return np.asarray(expected + heed * (right - cast * expected) / (cast + _VOTE_DOUBT))
