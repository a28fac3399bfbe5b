"""What every baseline is granted, as our model is: calibration per kind, and a threshold tuned for F1."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from nutsbolts.solver.psl.compiled import Floats

_LOOSENESS = 10.0
_FEWEST_TRUE = 20
_STEPS = 300


def has_both(truth: Floats) -> bool:
    """Whether there are true and false candidates to learn from. NaN is unlabelled."""
    return bool((truth == 1).any() and (truth == 0).any())


def with_kinds(columns: Floats, kinds: "pd.Series[str]") -> Floats:
    return np.column_stack([columns, pd.get_dummies(kinds).to_numpy(float)])


def regression(columns: Floats, kinds: "pd.Series[str]", truth: Floats) -> Floats:
    """Each row's probability, by logistic regression on the labelled rows, with a bias per kind."""
    rows, known = with_kinds(columns, kinds), ~np.isnan(truth)
    model = LogisticRegression(C=_LOOSENESS, max_iter=_STEPS).fit(rows[known], truth[known])
    return np.asarray(model.predict_proba(rows)[:, 1])


def best_f1(score: Floats, truth: Floats, gold: int = 0) -> tuple[float, float]:
    """The best F1 on the labelled rows of accepting all from some score up, and that score."""
    known = ~np.isnan(truth)
    values, place = np.unique(-score[known], return_inverse=True)
    right, taken = np.bincount(place, truth[known]).cumsum(), np.bincount(place).cumsum()
    if not len(values):
        return 0.0, 0.5
    f1 = 2 * right / (max(gold, right[-1]) + taken)
    return float(f1.max()), float(-values[f1.argmax()])


def threshold(probability: Floats, truth: Floats, gold: int) -> float:
    """Half of the best F1, which is the best threshold for calibrated probabilities."""
    return best_f1(probability, truth, gold)[0] / 2 if (truth == 1).sum() >= _FEWEST_TRUE else 0.5
