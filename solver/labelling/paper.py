"""The paper's model with one stage: its six rules, one trust for each function, and pseudolikelihood.

For a vote v and trust t, equations 1 and 2 together cost (y − t)² if v is 1, and (y − (1 − t))² if it is 0.
The two priors cost (y − v)². So a row's MAP state is the mean of those aims, projected on the simplex, and a
function's trust is its mean agreement with the states.
"""

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import log_softmax

from nutsbolts.solver.labelling.votes import ABSTAIN, Floats, Ints, Votes
from nutsbolts.solver.labelling.weights import Weights, on_simplex

ROUNDS = 12
_FIT_EVERY = 4
_FIRST_TRUST = 0.7
_STATED = np.ones(2)  # The weights of the equations, and of the priors.
_LEAST_WEIGHT = 1e-3
_TIE_BREAK, _UNSOUGHT = 1e-3, 4.0  # Log odds.


def paper_weights(votes: Votes, gold: Ints, *, seeking: bool = False) -> tuple[Weights, Floats]:
    """Also each function's trust.

    No rule speaks of a row that has no vote. It gets the usual class; or the first, if `seeking` the second.
    """
    votes, gold = votes[~votes.silent], gold[~votes.silent]
    classes, labelled, cast = votes.classes, gold != ABSTAIN, votes.credited().sum(axis=1)
    trust, rules = np.full(votes.functions, _FIRST_TRUST), _STATED
    for round_number in range(1, ROUNDS + 1):
        if round_number % _FIT_EVERY == 0 and labelled.any():
            rules = _likeliest(votes[labelled], gold[labelled], trust)
        state = map_state(votes, trust, rules)
        state[labelled] = gold[labelled, None] == np.arange(classes)
        # A vote agrees by y on its own class, and by 1 − y on each of the others.
        agreement = (2 * votes.credited(state).sum(axis=1) + (classes - 2) * cast) / classes
        trust = np.where(cast > 0, agreement / np.where(cast > 0, cast, 1), trust)
    usual = (state.sum(axis=0) + 1) / (len(state) + classes)
    silence = np.array([_UNSOUGHT, 0]) if seeking else _TIE_BREAK * usual
    return Weights.plain(2 * _pulls(trust, rules, classes), np.zeros(classes), silence), trust


def map_state(votes: Votes, trust: Floats, rules: Floats) -> Floats:
    """Of rows that each have a vote."""
    stiffness = rules.sum() * votes.summed().sum(axis=1, keepdims=True)
    return on_simplex(votes.summed(_pulls(trust, rules, votes.classes)) / stiffness)


def _pulls(trust: Floats, rules: Floats, classes: int) -> Floats:
    return np.asarray(np.outer(rules[0] * (2 * trust - 1) + rules[1], np.ones(classes)))


def _likeliest(votes: Votes, gold: Ints, trust: Floats) -> Floats:
    """The rules' weights, by the pseudolikelihood of each gold class against the others."""
    each = np.stack([2 * votes.summed(_pulls(trust, rule, votes.classes)) for rule in np.eye(2)], axis=2)
    rows = np.arange(len(gold))

    def objective(rules: Floats) -> tuple[float, Floats]:
        logs, offset = log_softmax(each @ rules, axis=1), rules - _STATED
        slope = np.einsum("nk,nkr->r", np.exp(logs), each) - each[rows, gold].sum(axis=0)
        return float(offset @ offset / 2 - logs[rows, gold].sum()), slope + offset

    return np.asarray(minimize(objective, _STATED, jac=True, bounds=Bounds(_LEAST_WEIGHT)).x)
