"""Ways to turn one stage's votes into probabilities: those of the paper's Table 4, and boosted trees."""

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.ensemble import AdaBoostClassifier

from nutsbolts.ablations.baselines.stagewise import Ballot
from nutsbolts.ablations.baselines.tuning import best_f1, regression, with_kinds
from nutsbolts.solver.pipeline.forest import boost
from nutsbolts.solver.psl.compiled import Floats

_STUMPS = 100
_SUREST = 1e-4
_FEWEST_FOR_TREES = 50  # True, and false, labelled candidates. With fewer, a regression does better.


def best_predictor(ballot: Ballot) -> Floats:
    """For each kind, the approximator with the best F1."""
    vote = best_votes(ballot.votes, ballot.kinds, ballot.truth)
    return regression(vote[:, None], ballot.kinds, ballot.truth)


def best_votes(votes: pd.DataFrame, kinds: "pd.Series[str]", truth: Floats) -> Floats:
    """A kind that has no true label takes the mean vote."""
    table, best = votes.fillna(0).to_numpy(float), votes.mean(axis="columns").fillna(0).to_numpy(copy=True)
    for kind in kinds[truth == 1].unique():
        own = (kinds == kind).to_numpy()
        best[own] = max(table[own].T, key=lambda column: best_f1(column, truth[own])[0])
    return best


def majority_vote(ballot: Ballot) -> Floats:
    """The share that say yes. How large a majority each kind needs is tuned."""
    share = (ballot.votes >= 0.5).sum(axis="columns") / ballot.votes.count(axis="columns").clip(lower=1)
    return regression(share.to_numpy(float)[:, None], ballot.kinds, ballot.truth)


def weighted_average(ballot: Ballot) -> Floats:
    """The weights are a logistic regression's, and an abstention has one of its own."""
    columns = np.hstack([ballot.votes.fillna(0), ballot.votes.isna()]).astype(float)
    return regression(columns, ballot.kinds, ballot.truth)


def adaboost(ballot: Ballot) -> Floats:
    rows, known = with_kinds(ballot.votes.fillna(0.5).to_numpy(float), ballot.kinds), ~np.isnan(ballot.truth)
    model = AdaBoostClassifier(n_estimators=_STUMPS, random_state=ballot.seed)
    try:
        margin = model.fit(rows[known], ballot.truth[known]).decision_function(rows)
    except ValueError:  # No stump is better than chance.
        return weighted_average(ballot)
    return regression(margin[:, None] / (margin.std() or 1), ballot.kinds, ballot.truth)


def gradient_boosting(ballot: Ballot) -> Floats:
    """The stage's learned judges, which are boosted trees on votes and features.

    Without any, such trees on the votes alone, or a regression where the labels are few.
    """
    if ballot.judged.empty:
        if min((ballot.truth == side).sum() for side in (0, 1)) < _FEWEST_FOR_TREES:
            return weighted_average(ballot)
        rows, known = with_kinds(ballot.votes.to_numpy(float), ballot.kinds), ~np.isnan(ballot.truth)
        return np.asarray(boost(rows[known], ballot.truth[known] == 1, ballot.seed).predict_proba(rows)[:, 1])
    vote = ballot.judged.mean(axis="columns").fillna(ballot.votes.mean(axis="columns")).fillna(0)
    odds = logit(vote.to_numpy(float).clip(_SUREST, 1 - _SUREST))
    return regression(odds[:, None], ballot.kinds, ballot.truth)
