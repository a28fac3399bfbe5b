"""A probabilistic and-or grammar (Zhu and Mumford, 2006).

The hard rules are its and-nodes: a thing is derived only with its parts. At an or-node, each kind of
candidate has a probability of being derived. A terminal emits the vote of its kind's best approximator, as in
the paper, from one distribution if it is derived and from another if not. All are fitted by counting.
"""

import numpy as np

from nutsbolts.ablations.baselines.combiners import best_votes
from nutsbolts.ablations.baselines.tuning import has_both
from nutsbolts.ablations.bench import Material
from nutsbolts.solver.psl.compiled import Floats, Ints

_EMISSIONS = 10
_LEANING = 20.0  # How many candidates' worth a kind borrows from its whole stage.


def grammar(material: Material, truth: Floats) -> Floats:
    """A stage with no labels can't tell its best approximator, and takes the mean vote as the belief."""
    belief, atoms = np.zeros(len(truth)), material.evidence.atoms
    for votes in material.evidence.votes.values():
        own = votes.index.to_numpy(np.int64)
        kinds, labelled = atoms["kind"].iloc[own], atoms["truth"].to_numpy(float)[own]
        belief[own] = vote = best_votes(votes, kinds, labelled)
        if has_both(truth[own]):
            emitted = np.minimum(vote * _EMISSIONS, _EMISSIONS - 1).astype(int)
            pooled = _counts(emitted, truth[own]) + 1
            for kind in kinds.unique():
                alike = (kinds == kind).to_numpy()
                counts = _counts(emitted[alike], truth[own][alike]) + _LEANING * pooled / pooled.sum()
                belief[own[alike]] = (counts[1] / counts.sum(axis=0))[emitted[alike]]
    return belief


def _counts(emitted: Ints, truth: Floats) -> Floats:
    """By truth and emission: each is the chance of that branch, times that of the emission, unnormalised."""
    return np.array([np.bincount(emitted[truth == side], minlength=_EMISSIONS) for side in (0, 1)], float)
