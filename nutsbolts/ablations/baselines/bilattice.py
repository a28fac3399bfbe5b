"""Bi-lattice logic (Shet et al., 2007 and 2011).

A proposition has evidence for it and evidence against it. Each vote and each rule adds to one side, by its
weight, and a side's evidence is the probabilistic sum of its parts. Weights are learned by descent on
the squared error of "for less against".
"""

import numpy as np
from scipy.optimize import Bounds, minimize

from nutsbolts.ablations.baselines.tuning import has_both, regression
from nutsbolts.ablations.bench import Material
from nutsbolts.solver.pipeline.evidence import Evidence
from nutsbolts.solver.psl.compiled import Floats

_STATED = 0.5  # At 1, any sure yes with any sure no is a contradiction, and nothing is decided.
_HEAVIEST = 0.999
_STEPS = 40


def bilattice(material: Material, truth: Floats) -> Floats:
    """The votes are closed over first, and the rules then fire on those beliefs."""
    evidence = material.evidence
    unruled = np.zeros((2, len(truth), 0))
    return _closure(evidence, truth, _fired(evidence, _closure(evidence, truth, unruled)))


def _closure(evidence: Evidence, truth: Floats, fired: Floats) -> Floats:
    belief = np.zeros(len(truth))
    for votes in evidence.votes.values():
        own, cast = votes.index.to_numpy(np.int64), votes.to_numpy(float)
        by_rules = fired[:, own][..., fired[:, own].any(axis=(0, 1))]
        parts = np.concatenate([np.nan_to_num(np.stack([cast, 1 - cast])), by_rules], axis=2)
        weights, known = np.full((2, parts.shape[2]), _STATED), ~np.isnan(truth[own])
        if has_both(truth[own]):
            lean = _lean(parts, _fitted(parts[:, known], truth[own][known], weights))
            belief[own] = regression(lean[:, None], evidence.atoms["kind"].iloc[own], truth[own])
        else:
            belief[own] = (1 + _lean(parts, weights)) / 2
    return belief


def _lean(parts: Floats, weights: Floats) -> Floats:
    """Evidence for, less evidence against. `parts` is by side, candidate and source."""
    doubt_for, doubt_against = (1 - parts * weights[:, None]).prod(axis=2)
    return np.asarray(doubt_against - doubt_for)


def _fitted(parts: Floats, truth: Floats, start: Floats) -> Floats:
    def loss(flat: Floats) -> tuple[float, Floats]:
        left = 1 - parts * flat.reshape(start.shape)[:, None]
        doubt = left.prod(axis=2)
        error = doubt[1] - doubt[0] - (2 * truth - 1)
        slope = np.einsum("sn,snr->sr", doubt * error, parts / left) * [[1], [-1]]
        return float(error @ error) / 2, slope.ravel()

    found = minimize(
        loss,
        start.ravel(),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(0, _HEAVIEST),
        options={"maxiter": _STEPS},
    )
    return np.asarray(found.x.reshape(start.shape))


def _fired(evidence: Evidence, belief: Floats) -> Floats:
    """By side, candidate and rule: how far the rest of its strongest grounding calls for it, or against."""
    factors = evidence.knowledge
    row, slope = np.repeat(np.arange(len(factors)), np.diff(factors.start)), factors.coefficient
    without = factors.distances(belief)[row] - slope * belief[factors.variable]
    fired = np.zeros((2, len(belief), len(evidence.weights)))
    place = (slope > 0).astype(int), factors.variable, factors.rule[row]
    np.maximum.at(fired, place, ((without + slope.clip(0)) / abs(slope)).clip(0, 1))
    return fired
