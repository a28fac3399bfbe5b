"""Weights corrected by gold labels.

Corrections come at three levels: to all votes together, to all for one class, and to each. So a few labels
settle what the functions have in common, and many settle each one.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array, csr_array, eye_array, hstack

from nutsbolts.solver.labelling.regression import Free, Term, Tied, regress
from nutsbolts.solver.labelling.votes import Floats, Ints, Votes
from nutsbolts.solver.labelling.weights import Weights

# Standard deviations. The first two are shares of a weight, and the rest are log odds.
_ALL, _CLASS = 0.4, 0.5
_EACH, _PRIOR, _SILENCE = 0.8, 0.8, 1.5


def corrected(
    weights: Weights, votes: Votes, gold: Ints, start: Floats | float = 0.0, others: Sequence[Term] = ()
) -> tuple[Weights, list[Floats]]:
    """The new weights, and the parameters of `others`: further terms of the score, which begin at `start`."""
    classes, targets = votes.classes, (gold[:, None] == np.arange(votes.classes)).astype(float)
    entries = _adjustable(weights, votes, gold)
    count, (column, favoured) = entries.nnz, entries.coords
    by_class = csr_array((entries.data, (np.arange(count), favoured)), (count, classes))
    levels = hstack([_ALL * csr_array(entries.data[:, None]), _CLASS * by_class, _EACH * eye_array(count)])
    uses = votes.matrix.tocsc()[:, column].tocoo()
    cells = uses.row.astype(np.int64) * classes + favoured[uses.col]
    tied = Tied(csr_array((uses.data, (cells, uses.col)), (targets.size, count)) @ levels, classes)
    prior = Free(np.ones((len(votes), 1)), classes, _PRIOR)
    silence = Free(votes.silent[:, None].astype(float), classes, _SILENCE)

    found = regress(weights.scores(votes) + start, targets, [tied, prior, silence, *others])
    changed = Weights(
        csr_array((entries.data + levels @ found[0], entries.coords), entries.shape),
        weights.prior + prior.weights(found[1])[0],
        weights.silence + silence.weights(found[2])[0],
    )
    return changed, found[3:]


def _adjustable(weights: Weights, votes: Votes, gold: Ints) -> coo_array:
    """The weights that may change. Of over two classes, a vote may come to favour any it was seen on."""
    entries = weights.votes.tocoo()
    if votes.classes > 2:
        seen = votes.matrix.indices, gold[votes.rows]
        places = tuple(map(np.concatenate, zip(entries.coords, seen, strict=True)))
        entries = coo_array((np.append(entries.data, np.zeros(votes.matrix.nnz)), places), entries.shape)
        entries.sum_duplicates()
    return entries
